import { key, type Migration, required } from "./migration.js";

export const weights: Migration = async (db, types) => {
  await db.schema.alterTable("imported").addColumn("weight", "double precision").execute();
  await db.schema.alterTable("imports").addColumn("model", "text").execute();
  await db.schema.alterTable("imports").addColumn("hidden_from", "text").execute();
  await db.schema
    .createTable("model_rows")
    .addColumn("number", types.serial, key)
    .addColumn("import", "integer", (column) => column.notNull().references("imports.number"))
    .addColumn("id", "text", required)
    .addColumn("revision", "text", (column) => column.notNull().references("revisions.revision"))
    .addColumn("version", "text", required)
    .addColumn("origin", "text", required)
    .addColumn("condition", "text", required)
    .addColumn("twin_of", "integer", (column) => column.references("participants.number").onDelete("cascade"))
    .addColumn("weight", "double precision")
    .addColumn("page_order", "text")
    .addColumn("details", "text")
    .addColumn("demographics", "text", required)
    .addColumn("answers", "text", required)
    .addUniqueConstraint("model_rows_id", ["import", "id"])
    .execute();
  await db.schema.createIndex("model_rows_twin").on("model_rows").column("twin_of").execute();
};
