import type { Insertable, Selectable } from "kysely";
import type { Db } from "../tables.js";
import type { CodingTables, Round } from "./tables.js";

export type SubsampleText = Selectable<CodingTables["subsample_texts"]>;

const inRound = ({ study, version, codebook }: Round) => ({ study, version, codebook });

export function readSubsample(db: Db, round: Round): Promise<SubsampleText[]> {
  return db
    .selectFrom("subsample_texts")
    .selectAll()
    .where((where) => where.and(inRound(round)))
    .orderBy("number")
    .execute();
}

export async function clearSubsample(db: Db, round: Round): Promise<void> {
  await db
    .deleteFrom("subsample_texts")
    .where((where) => where.and(inRound(round)))
    .execute();
}

export async function addToSubsample(db: Db, text: Insertable<CodingTables["subsample_texts"]>): Promise<void> {
  await db.insertInto("subsample_texts").values(text).execute();
}

/** The rounds for which a subsample has been drawn, the oldest first. */
export function listRounds(db: Db, study: string): Promise<Round[]> {
  return db
    .selectFrom("subsample_texts")
    .select(["study", "version", "codebook"])
    .where("study", "=", study)
    .groupBy(["study", "version", "codebook"])
    .orderBy(({ fn }) => fn.min("number"))
    .execute();
}
