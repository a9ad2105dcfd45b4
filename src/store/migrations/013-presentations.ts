import type { Migration } from "./migration.js";

export const presentations: Migration = async (db) => {
  await db.schema.alterTable("participants").addColumn("presentation", "text").execute();
};
