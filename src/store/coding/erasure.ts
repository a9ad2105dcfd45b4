import { sql } from "kysely";
import { groupBy } from "../../base/group-by.js";
import { addUnknownSpending } from "../calls/attempts.js";
import { chunks } from "../rows.js";
import { closeRequests, listRequests } from "../spending/batches.js";
import type { Db } from "../tables.js";
import { coderNumbers } from "./coders.js";

/**
 * Erases these respondents' explanations from the coding tables, with coders' codes and notes and the judging models'
 * prompts and replies.
 */
export async function eraseCodedTexts(db: Db, study: string, ...respondents: string[]) {
  const coders = coderNumbers(db, study);
  for (const table of ["subsample_texts", "subsample_strata"] as const)
    await db.deleteFrom(table).where("study", "=", study).where("respondent", "in", respondents).execute();
  await db.deleteFrom("codings").where("coder", "in", coders).where("respondent", "in", respondents).execute();
  const links = await db
    .deleteFrom("judged_texts")
    .where("coder", "in", coders)
    .where("respondent", "in", respondents)
    .returning(["call", "earlier_calls"])
    .execute();
  if (links.length === 0) return;
  const linked = links.flatMap(({ call, earlier_calls }) => [
    call,
    ...earlier_calls.split(" ").filter(Boolean).map(Number),
  ]);
  const prompts = db.selectFrom("calls").select("prompt").where("number", "in", linked);
  const calls = await db
    .selectFrom("calls")
    .select(["number", "prompt", "max_attempts"])
    .where("prompt", "in", prompts)
    .execute();
  // If another respondent wrote identical text, the shared call and prompt are kept.
  const numbers = calls.map(({ number }) => number);
  const others = await db.selectFrom("judged_texts").select("call").where("call", "in", numbers).execute();
  const kept = new Set(others.map(({ call }) => call));
  await blankCalls(
    db,
    calls.filter(({ number }) => !kept.has(number)),
  );
  const unshared = [...groupBy(calls, (call) => call.prompt)].flatMap(([prompt, same]) =>
    same.some(({ number }) => kept.has(number)) ? [] : prompt,
  );
  await blankPrompts(db, unshared);
}

/** Any one of these respondents whose texts were sent to a model for coding. */
export async function judgedAmong(db: Db, study: string, respondents: string[]) {
  const coders = coderNumbers(db, study);
  const judged = db.selectFrom("judged_texts").where("coder", "in", coders).where("respondent", "in", respondents);
  return (await judged.select("respondent").limit(1).executeTakeFirst())?.respondent;
}

const ERASED_NAME = sql<string>`'erased ' || number`;

export async function blankPrompts(db: Db, prompts: number[]) {
  const blank = { user_text: "", images: "[]", reply_schema: null, form: "null", follows: null, after_reply: null };
  for (const numbers of chunks(prompts))
    await db
      .updateTable("prompts")
      .set({ ...blank, digest: ERASED_NAME })
      .where("number", "in", numbers)
      .execute();
}

/**
 * Erases model calls, including their ids: those are hashes, which could confirm a guess at the text. Blank attempts
 * are inserted, so that a reply still in flight is rejected as a duplicate.
 */
export async function blankCalls(db: Db, calls: { number: number; max_attempts: number }[]) {
  for (const batch of chunks(calls)) {
    const numbers = batch.map(({ number }) => number);
    const erased = {
      id: ERASED_NAME,
      state: "failed",
      attempt: sql.ref<number>("max_attempts"),
      error: "Erased.",
    } as const;
    await db.updateTable("calls").set(erased).where("number", "in", numbers).execute();
    await writeOffRequests(db, numbers);
    for (const table of ["kept_replies", "replies", "attempts"] as const)
      await db.deleteFrom(table).where("call", "in", numbers).execute();
    const mostAttempts = Math.max(...batch.map(({ max_attempts }) => max_attempts));
    for (let attempt = 1; attempt <= mostAttempts; attempt++)
      await sql`insert into attempts (call, attempt, received_at, finish, state, words)
        select number, ${sql.lit(attempt)}, '', 'other', 'unreadable', 0 from calls
        where number in (${sql.join(numbers)}) and max_attempts >= ${attempt}`.execute(db);
  }
}

/** Counts erased calls' open batch requests as spent: the provider will charge, though the results are unusable. */
async function writeOffRequests(db: Db, calls: number[]) {
  const out = (await listRequests(db, calls)).filter(({ state }) => state === "out");
  for (const request of out) {
    const payer = await db
      .selectFrom("batches")
      .selectAll()
      .where("number", "=", request.batch)
      .executeTakeFirstOrThrow();
    await addUnknownSpending(db, payer, 1, request.usd);
  }
  await closeRequests(db, out, "paid");
}

export async function withdrawnAmong(db: Db, study: string, respondents: string[]) {
  const rows = await db
    .selectFrom("participants")
    .select("id")
    .where("study", "=", study)
    .where("id", "in", respondents)
    .where("status", "=", "withdrawn")
    .execute();
  return rows.map(({ id }) => id);
}
