import type { Insertable, Selectable } from "kysely";
import { z } from "zod";
import { respondentId } from "../calls/respondents.js";
import { askedToWithdraw } from "../participants/withdrawals.js";
import { insertMissing } from "../rows.js";
import type { Db } from "../tables.js";
import type { CodingTables, Round } from "./tables.js";

export type SubsampleText = Selectable<CodingTables["subsample_texts"]>;

const inRound = ({ study, version, codebook }: Round) => ({ study, version, codebook });

/** The texts sampled for coding, except those by people who asked to withdraw or by models imitating them. */
export async function readSubsample(db: Db, round: Round): Promise<SubsampleText[]> {
  const people = askedToWithdraw(db, round.study).select("id");
  const twins = await db
    .selectFrom("setups")
    .select(["id", "assigned"])
    .where("study", "=", round.study)
    .where("twin_of", "in", people)
    .execute();
  const hidden = new Set(twins.map(({ id, assigned }) => respondentId(id, assigned ?? "", 1)));
  const texts = await db
    .selectFrom("subsample_texts")
    .selectAll()
    .where((where) => where.and(inRound(round)))
    .where("respondent", "not in", people)
    .orderBy("number")
    .execute();
  return texts.filter(({ respondent }) => !hidden.has(respondent));
}

export async function clearSubsample(db: Db, round: Round) {
  for (const table of ["subsample_texts", "subsample_strata"] as const)
    await db
      .deleteFrom(table)
      .where((where) => where.and(inRound(round)))
      .execute();
}

/** Ignores texts that are already there, since a double click draws the same subsample twice. */
export async function addToSubsample(db: Db, texts: Insertable<CodingTables["subsample_texts"]>[]) {
  await insertMissing(db, "subsample_texts", texts);
}

export function listRounds(db: Db, study: string): Promise<Round[]> {
  return db
    .selectFrom("subsample_texts")
    .select(["study", "version", "codebook"])
    .where("study", "=", study)
    .groupBy(["study", "version", "codebook"])
    .orderBy(({ fn }) => fn.min("number"))
    .execute();
}

const strataSchema = z.array(z.tuple([z.string(), z.int()]));

/** One respondent's texts that took part in one draw, each as its item and the number of its stratum. */
export interface DrawnFrom {
  draw: number;
  respondent: string;
  strata: z.infer<typeof strataSchema>;
}

export async function addStrata(db: Db, round: Round, rows: DrawnFrom[]) {
  const stored = rows.map((row) => ({ ...inRound(round), ...row, strata: JSON.stringify(row.strata) }));
  await insertMissing(db, "subsample_strata", stored);
}

/** Empty for a subsample that was drawn before format 025. */
export async function readStrata(db: Db, round: Round): Promise<DrawnFrom[]> {
  const rows = await db
    .selectFrom("subsample_strata")
    .select(["draw", "respondent", "strata"])
    .where((where) => where.and(inRound(round)))
    .orderBy("draw")
    .execute();
  return rows.map((row) => ({ ...row, strata: strataSchema.parse(JSON.parse(row.strata)) }));
}
