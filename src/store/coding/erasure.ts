import { groupBy } from "../../base/group-by.js";
import { addUnknownSpending } from "../calls/attempts.js";
import { closeRequests, listRequests } from "../spending/batches.js";
import type { Db } from "../tables.js";

/**
 * Removes every copy of a participant's explanations that coding made, with all that was written about them:
 * the subsample's texts, people's codes and notes, and the judges' prompts and replies.
 */
export async function eraseCodedTexts(db: Db, study: string, respondent: string): Promise<void> {
  const coders = db.selectFrom("coders").select("number").where("study", "=", study);
  await db.deleteFrom("subsample_texts").where("study", "=", study).where("respondent", "=", respondent).execute();
  await db.deleteFrom("codings").where("coder", "in", coders).where("respondent", "=", respondent).execute();
  const links = await db
    .deleteFrom("judged_texts")
    .where("coder", "in", coders)
    .where("respondent", "=", respondent)
    .returning("call")
    .execute();
  if (links.length === 0) return;
  const prompts = db
    .selectFrom("calls")
    .select("prompt")
    .where(
      "number",
      "in",
      links.map(({ call }) => call),
    );
  const calls = await db
    .selectFrom("calls")
    .select(["number", "prompt", "max_attempts"])
    .where("prompt", "in", prompts)
    .execute();
  // Someone else who wrote the very same words keeps the call and the prompt that they shared.
  const others = await db
    .selectFrom("judged_texts")
    .select("call")
    .where(
      "call",
      "in",
      calls.map(({ number }) => number),
    )
    .execute();
  const kept = new Set(others.map(({ call }) => call));
  for (const [prompt, alike] of groupBy(calls, (call) => call.prompt)) {
    for (const call of alike) if (!kept.has(call.number)) await blankCall(db, call);
    if (!alike.some(({ number }) => kept.has(number))) await blankPrompt(db, prompt);
  }
}

export async function blankPrompt(db: Db, number: number): Promise<void> {
  const blank = { user_text: "", images: "[]", reply_schema: null, form: "null", follows: null, after_reply: null };
  await db
    .updateTable("prompts")
    .set({ ...blank, digest: `erased ${number}` })
    .where("number", "=", number)
    .execute();
}

/**
 * The id goes too, being a hash against which a guess at the text could be tested. Every attempt is filled with an
 * empty row, so that a reply still in flight is turned away as a duplicate.
 */
export async function blankCall(
  db: Db,
  { number, max_attempts }: { number: number; max_attempts: number },
): Promise<void> {
  const erased = { id: `erased ${number}`, state: "failed", attempt: max_attempts, error: "Erased." } as const;
  await db.updateTable("calls").set(erased).where("number", "=", number).execute();
  await writeOffRequests(db, number);
  await db.deleteFrom("kept_replies").where("call", "=", number).execute();
  await db.deleteFrom("replies").where("call", "=", number).execute();
  await db.deleteFrom("attempts").where("call", "=", number).execute();
  const empty = { call: number, received_at: "", finish: "other", state: "unreadable", words: 0 } as const;
  await db
    .insertInto("attempts")
    .values(Array.from({ length: max_attempts }, (_, index) => ({ ...empty, attempt: index + 1 })))
    .execute();
}

/** The result of an erased call's batch request can no longer be matched to it, and will be charged for all the same. */
async function writeOffRequests(db: Db, call: number): Promise<void> {
  const out = (await listRequests(db, [call])).filter(({ state }) => state === "out");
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

/** Those among these respondents who are participants and have withdrawn. */
export async function withdrawnAmong(db: Db, study: string, respondents: string[]): Promise<string[]> {
  const rows = await db
    .selectFrom("participants")
    .select("id")
    .where("study", "=", study)
    .where("id", "in", respondents)
    .where("status", "=", "withdrawn")
    .execute();
  return rows.map(({ id }) => id);
}
