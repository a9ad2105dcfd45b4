import { type Migration, required } from "./migration.js";

export const spending: Migration = async (db, types) => {
  await db.schema
    .createTable("batches")
    .addColumn("number", types.serial, (column) => column.primaryKey())
    .addColumn("study", "text", required)
    .addColumn("model", "text", required)
    .addColumn("folder", "text", required)
    .addColumn("requests_out", "integer", required)
    .addColumn("held_usd", "double precision", required)
    .execute();

  await db.schema
    .createTable("batch_requests")
    .addColumn("call", "integer", (column) => column.notNull().references("calls.number"))
    .addColumn("attempt", "integer", required)
    .addColumn("copy", "integer", required)
    .addColumn("batch", "integer", (column) => column.references("batches.number"))
    .addColumn("usd", "double precision", required)
    .addColumn("state", "text", required)
    .addPrimaryKeyConstraint("batch_requests_key", ["call", "attempt", "copy"])
    .execute();

  await db.schema
    .createTable("kept_replies")
    .addColumn("number", types.serial, (column) => column.primaryKey())
    .addColumn("call", "integer", (column) => column.notNull().references("calls.number"))
    .addColumn("attempt", "integer", required)
    .addColumn("reported", "text", required)
    .addColumn("reply", "text", required)
    .execute();
  await db.schema.createIndex("kept_replies_call").on("kept_replies").column("call").execute();

  await db.schema
    .createTable("usage_peaks")
    .addColumn("model", "text", required)
    .addColumn("measure", "text", required)
    .addColumn("peak", "double precision", required)
    .addPrimaryKeyConstraint("usage_peaks_key", ["model", "measure"])
    .execute();

  await db.schema.alterTable("runs").addColumn("held_calls", "integer").execute();
};
