import { type Migration, required } from "./migration.js";

export const subsampleStrata: Migration = async (db) => {
  await db.schema
    .createTable("subsample_strata")
    .addColumn("study", "text", required)
    .addColumn("version", "text", required)
    .addColumn("codebook", "text", (column) => column.notNull().references("codebooks.version"))
    .addColumn("draw", "integer", required)
    .addColumn("respondent", "text", required)
    .addColumn("strata", "text", required)
    .addPrimaryKeyConstraint("subsample_strata_key", ["study", "respondent", "version", "codebook", "draw"])
    .execute();
};
