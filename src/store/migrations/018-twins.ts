import { type Migration, required } from "./migration.js";

export const twins: Migration = async (db) => {
  for (const column of ["twin_of", "twin", "sample"])
    await db.schema.alterTable("setups").addColumn(column, "text").execute();
  await db.schema.createIndex("setups_twin").on("setups").columns(["study", "twin_of"]).execute();
  await db.schema.alterTable("prompts").addColumn("owner", "text").execute();
  await db.schema.createIndex("prompts_owner").on("prompts").column("owner").where("owner", "is not", null).execute();

  await db.schema
    .createTable("twin_consents")
    .addColumn("participant", "integer", (column) =>
      column.notNull().references("participants.number").onDelete("cascade"),
    )
    .addColumn("items", "text", required)
    .addColumn("disclosure", "text", required)
    .addColumn("confirmed_at", "text", required)
    .addPrimaryKeyConstraint("twin_consents_key", ["participant", "confirmed_at"])
    .execute();
};
