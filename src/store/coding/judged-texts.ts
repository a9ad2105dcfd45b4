/**
 * Records which model call codes each text. Its analysed attempt holds the result: ranked code ids in `attempts.value`
 * (space-separated), and their supporting quotations in `replies.explanation` (JSON).
 */

import { type Insertable, sql } from "kysely";
import { onAttempt, onCountedAttempt } from "../rows.js";
import type { Db } from "../tables.js";
import type { CodingTables } from "./tables.js";

export async function linkTexts(db: Db, texts: Insertable<CodingTables["judged_texts"]>[]) {
  if (texts.length === 0) return;
  await db
    .insertInto("judged_texts")
    .values(texts)
    .onConflict((conflict) =>
      conflict.columns(["coder", "respondent", "item"]).doUpdateSet(({ ref }) => ({
        digest: ref("excluded.digest"),
        call: ref("excluded.call"),
        earlier_calls: sql<string>`case when judged_texts.call = excluded.call then judged_texts.earlier_calls
            else judged_texts.earlier_calls || ' ' || judged_texts.call end`,
      })),
    )
    .execute();
}

function givenTo(db: Db, coder: number) {
  return db
    .selectFrom("judged_texts")
    .innerJoin("calls", "calls.number", "judged_texts.call")
    .where("coder", "=", coder);
}

export function judgingStates(db: Db, coder: number, respondent: string) {
  return givenTo(db, coder)
    .select(["item", "digest", "state", "max_attempts"])
    .where("respondent", "=", respondent)
    .execute();
}

/** The prompt in which each of a respondent's texts was sent to a model for coding, by item. */
export async function messagesOfTexts(db: Db, coder: number, respondent: string): Promise<Map<string, string>> {
  const rows = await givenTo(db, coder)
    .innerJoin("prompts", "prompts.number", "calls.prompt")
    .select(["item", "user_text"])
    .where("respondent", "=", respondent)
    .execute();
  return new Map(rows.map(({ item, user_text }) => [item, user_text]));
}

function verdicts(db: Db, coder: number) {
  return givenTo(db, coder).leftJoin("attempts", onCountedAttempt).where("calls.state", "!=", "pending");
}

/** Why a judging model gave a text no codes, or null if it gave some. */
const UNCODED = sql<string | null>`case calls.state
  when 'rated' then null when 'unreadable' then attempts.reason else calls.state end`.as("uncoded");

/** The codes that a judging model gave these respondents' texts, without the bulky quotations. */
export function rankingsOf(db: Db, coder: number, respondents: string[]) {
  const rows = verdicts(db, coder).select(["respondent", "item", "value as codes", UNCODED]);
  return rows.where("respondent", "in", respondents).execute();
}

export async function verdictsOf(db: Db, coder: number, respondent: string) {
  const rows = await verdicts(db, coder)
    .leftJoin("replies", onAttempt)
    .select(["item", "value as codes", UNCODED, "explanation"])
    .where("respondent", "=", respondent)
    .execute();
  return rows.map(({ explanation, ...row }) => {
    const passages: (string | null)[] = row.uncoded === null ? JSON.parse(explanation ?? "[]") : [];
    return { ...row, passages };
  });
}

export async function respondentsJudgedBy(db: Db, coder: number) {
  const rows = await db.selectFrom("judged_texts").select("respondent").distinct().where("coder", "=", coder).execute();
  return rows.map(({ respondent }) => respondent);
}

/** Counts a judging model's texts by the reason they got no codes. Null counts those that did. */
export function countVerdicts(db: Db, coder: number) {
  return verdicts(db, coder)
    .select(({ fn }) => [UNCODED, fn.countAll<number>().as("texts")])
    .groupBy("uncoded")
    .execute();
}
