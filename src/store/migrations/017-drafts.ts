import { key, type Migration, required } from "./migration.js";

export const drafts: Migration = async (db) => {
  await db.schema
    .createTable("study_files")
    .addColumn("study", "text", key)
    .addColumn("file", "text", required)
    .addColumn("published", "integer", required)
    .execute();

  await db.schema
    .createTable("draft_steps")
    .addColumn("study", "text", required)
    .addColumn("step", "integer", required)
    .addColumn("base", "text", required)
    .addColumn("text", "text", required)
    .addColumn("change", "text", required)
    .addColumn("saved_at", "text", required)
    .addPrimaryKeyConstraint("draft_steps_key", ["study", "step"])
    .execute();
};
