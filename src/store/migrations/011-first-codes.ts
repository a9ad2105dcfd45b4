import type { Migration } from "./migration.js";

export const firstCodes: Migration = async (db) => {
  await db.schema.alterTable("codings").addColumn("first_codes", "text").execute();
};
