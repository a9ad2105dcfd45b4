import { type Migration, required } from "./migration.js";

export const respondents: Migration = async (db) => {
  await db.schema
    .alterTable("setups")
    .addColumn("asking", "text", (column) => column.notNull().defaultTo("item"))
    .execute();
  await db.schema.alterTable("setups").addColumn("persona", "text").execute();
  await db.schema.alterTable("setups").addColumn("assigned", "text").execute();
  await db.schema.alterTable("cells").addColumn("part", "integer").execute();
  await db.schema.alterTable("prompts").addColumn("follows", "text").execute();
  await db.schema.alterTable("prompts").addColumn("after_reply", "text").execute();

  await db.schema
    .createTable("respondents")
    .addColumn("setup", "integer", (column) => column.notNull().references("setups.number"))
    .addColumn("condition", "text", required)
    .addColumn("repeat", "integer", required)
    .addColumn("pages", "text")
    .addColumn("details", "text")
    .addColumn("unasked", "integer", required)
    .addPrimaryKeyConstraint("respondents_key", ["setup", "condition", "repeat"])
    .execute();
};
