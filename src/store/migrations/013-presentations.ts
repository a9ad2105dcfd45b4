import { sql } from "kysely";
import type { Migration } from "./migration.js";

export const presentations: Migration = async (db) => {
  await db.schema.alterTable("participants").addColumn("presentation", "text").execute();
  await db.schema
    .createIndex("participants_of_version")
    .on("participants")
    .columns(["study", "version", "origin", "number"])
    .execute();
  await db.schema
    .createIndex("participants_withdrawn")
    .on("participants")
    .columns(["study", "number"])
    .where(sql.ref("status"), "=", "withdrawn")
    .execute();
};
