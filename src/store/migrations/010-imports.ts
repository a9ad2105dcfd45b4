import type { Kysely } from "kysely";
import { key, type Migration, required } from "./migration.js";

interface Tables {
  participants: { number: number; id: string; study: string; revision: string; origin: string; source: string };
  imports: { study: string; added: number; number?: number };
  imported: { participant: number; import: number };
}

const BATCH_SIZE = 500;

export const imports: Migration = async (db, types) => {
  await db.schema
    .createTable("imports")
    .addColumn("number", types.serial, key)
    .addColumn("study", "text", required)
    .addColumn("file", "text")
    .addColumn("added", "integer", required)
    .addColumn("imported_at", "text")
    .addColumn("undone_at", "text")
    .execute();
  await db.schema
    .createTable("imported")
    .addColumn("participant", "integer", (column) => key(column).references("participants.number").onDelete("cascade"))
    .addColumn("import", "integer", (column) => column.notNull().references("imports.number"))
    .execute();
  await db.schema.createIndex("imported_import").on("imported").column("import").execute();
  await recordEarlierImports(db as Kysely<Tables>);
};

/**
 * An import was one write, so its participants follow one another and share a study file. Those without an id of
 * their own also carry their file's digest. Files with ids that came one after another cannot be told apart.
 */
async function recordEarlierImports(db: Kysely<Tables>): Promise<void> {
  const participants = await db
    .selectFrom("participants")
    .select(["number", "id", "study", "revision", "origin", "source"])
    .orderBy("number")
    .execute();
  const groups = new Map<string, { study: string; numbers: number[] }>();
  let run = 0;
  participants.forEach(({ number, id, study, revision, origin, source }, index) => {
    if (source !== "import") return;
    const before = participants[index - 1];
    if (before?.source !== "import" || before.study !== study || before.revision !== revision) run++;
    const name = [run, origin, /^([0-9a-f]{12})-\d+$/.exec(id)?.[1]].join(" ");
    const group = groups.get(name) ?? { study, numbers: [] };
    groups.set(name, group);
    group.numbers.push(number);
  });
  for (const { study, numbers } of groups.values()) {
    const { number = 0 } = await db
      .insertInto("imports")
      .values({ study, added: numbers.length })
      .returning("number")
      .executeTakeFirstOrThrow();
    for (let start = 0; start < numbers.length; start += BATCH_SIZE) {
      const rows = numbers.slice(start, start + BATCH_SIZE).map((participant) => ({ participant, import: number }));
      await db.insertInto("imported").values(rows).execute();
    }
  }
}
