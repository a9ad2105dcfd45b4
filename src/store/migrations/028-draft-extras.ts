import type { Migration } from "./migration.js";

export const draftExtras: Migration = async (db) => {
  await db.schema.alterTable("draft_steps").addColumn("extras", "text").execute();
  await db.schema
    .createTable("spent_ids")
    .addColumn("study", "text", (column) => column.notNull())
    .addColumn("id", "text", (column) => column.notNull())
    .addPrimaryKeyConstraint("spent_ids_key", ["study", "id"])
    .execute();
};
