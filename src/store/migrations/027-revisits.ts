import type { Migration } from "./migration.js";

export const revisits: Migration = async (db) => {
  await db.schema.alterTable("participants").addColumn("revisits", "text").execute();
};
