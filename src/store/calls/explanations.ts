import { type Cohort, inSample } from "../participants/reads.js";
import { contributors } from "../participants/withdrawals.js";
import type { Db } from "../tables.js";
import { cellsOf } from "./setups.js";

export interface Explanation {
  item: string;
  text: string;
}

export async function explanationsByParticipant(db: Db, study: string, id: string): Promise<Explanation[]> {
  const rows = await contributors(db)
    .innerJoin("answers", "answers.participant", "participants.number")
    .select(["item", "explanation as text"])
    .where("study", "=", study)
    .where("id", "=", id)
    .orderBy("item")
    .execute();
  return rows.flatMap(({ item, text }) => (text ? { item, text } : []));
}

/** Needs a snapshot's connection, which it holds until the last row is read. */
export function streamExplanations(db: Db, sample: Cohort) {
  return inSample(db, sample)
    .innerJoin("answers", "answers.participant", "participants.number")
    .select(["id", "item", "explanation as text"])
    .where("explanation", "is not", null)
    .stream(5000);
}

/** One model respondent: a setup's number, a condition and a repeat. */
export interface ModelAuthor {
  setup: number;
  condition: string;
  repeat: number;
}

function ratedCells(db: Db, { setup, condition, repeat }: ModelAuthor) {
  return cellsOf(db, setup)
    .where("condition", "=", condition)
    .where("cells.repeat", "=", repeat)
    .where("calls.state", "=", "rated");
}

/** The explanations that came with readable answers. */
export function explanationsByModel(db: Db, author: ModelAuthor): Promise<Explanation[]> {
  return ratedCells(db, author)
    .innerJoin("replies", (join) =>
      join.onRef("replies.call", "=", "calls.number").onRef("replies.attempt", "=", "calls.attempt"),
    )
    .select(["item", "explanation as text"])
    .where("explanation", "!=", "")
    .orderBy("item")
    .execute();
}
