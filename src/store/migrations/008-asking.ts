import { key, type Migration, required } from "./migration.js";

export const asking: Migration = async (db, types) => {
  await db.schema.alterTable("setups").addColumn("planned_id", "text").execute();
  await db.schema.alterTable("setups").addColumn("drawn_as", "text").execute();

  await db.schema
    .createTable("set_aside_cells")
    .addColumn("number", types.serial, key)
    .addColumn("setup", "integer", (column) => column.notNull().references("setups.number"))
    .addColumn("repeat", "integer", required)
    .addColumn("condition", "text", required)
    .addColumn("item", "text", required)
    .addColumn("call", "integer", (column) => column.notNull().references("calls.number"))
    .addColumn("reason", "text", required)
    .addUniqueConstraint("set_aside_cells_place", ["setup", "condition", "item", "repeat"])
    .execute();
};
