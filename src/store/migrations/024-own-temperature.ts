import { sql } from "kysely";
import type { Migration } from "./migration.js";

export const ownTemperature: Migration = async (db) => {
  await db.schema
    .alterTable("setups")
    .addColumn("own_temperature", "integer", (column) => column.notNull().defaultTo(0))
    .execute();
  // Earlier formats recorded this only in the words of a caveat.
  await sql`update setups set own_temperature = 1 where caveats like '%sampling settings%'`.execute(db);
};
