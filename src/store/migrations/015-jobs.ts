import type { Migration } from "./migration.js";

const COUNT_LINE = /^(\d+) of (\d+) calls, (\d+) without an answer\n?/gm;

/** A job's counts move out of its printed output into a column of their own. */
export const jobs: Migration = async (db) => {
  await db.schema.alterTable("jobs").addColumn("progress", "text").execute();
  await db.schema.alterTable("jobs").addColumn("waiting", "text").execute();
  const typed = db.withTables<{ jobs: { number: number; output: string; progress: string | null } }>();
  for (const { number, output } of await typed.selectFrom("jobs").select(["number", "output"]).execute()) {
    const [done, total, unanswered] = [...output.matchAll(COUNT_LINE)].at(-1)?.slice(1).map(Number) ?? [];
    const progress = total ? JSON.stringify({ done, total, unanswered }) : null;
    const rest = output.replace(COUNT_LINE, "").replace(/ Press Ctrl-C.*/, "");
    await typed.updateTable("jobs").set({ progress, output: rest }).where("number", "=", number).execute();
  }
};
