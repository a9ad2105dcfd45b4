import type { Migration } from "./migration.js";

export const visits: Migration = async (db) => {
  await db.schema
    .alterTable("withdrawn_lookups")
    .addColumn("finished", "integer", (column) => column.notNull().defaultTo(0))
    .execute();
};
