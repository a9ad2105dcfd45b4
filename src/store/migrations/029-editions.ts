import type { Migration } from "./migration.js";

export const editions: Migration = async (db) => {
  await db.schema.alterTable("revisions").addColumn("translation_of", "text").execute();
  await db.schema.alterTable("revisions").addColumn("language", "text").execute();
};
