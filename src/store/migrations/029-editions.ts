import { type Migration, required } from "./migration.js";

export const editions: Migration = async (db, types) => {
  await db.schema.alterTable("revisions").addColumn("translation_of", "text").execute();
  await db.schema.alterTable("revisions").addColumn("language", "text").execute();
  await db.schema
    .createTable("persona_files")
    .addColumn("study", "text", required)
    .addColumn("digest", "text", required)
    .addColumn("name", "text", required)
    .addColumn("bytes", types.bytes, required)
    .addColumn("size", "integer", required)
    .addColumn("notes", "text", required)
    .addColumn("saved_at", "text", required)
    .addPrimaryKeyConstraint("persona_files_key", ["study", "digest"])
    .execute();
};
