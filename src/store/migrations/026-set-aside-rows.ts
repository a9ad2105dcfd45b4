import type { Migration } from "./migration.js";

export const setAsideRows: Migration = async (db) => {
  await db.schema.alterTable("imports").addColumn("set_aside", "text").execute();
};
