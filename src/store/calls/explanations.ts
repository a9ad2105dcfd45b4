import { contributors } from "../participants/withdrawals.js";
import { onAttempt, onCountedAttempt } from "../rows.js";
import type { Db } from "../tables.js";
import { cellsWithCalls } from "./setups.js";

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

export interface ModelAuthor {
  condition: string;
  repeat: number;
}

/**
 * Model configurations' readable replies, or just `author`'s. If one request asked many items, their explanations are
 * inside `value`.
 */
export function ratedReplies(db: Db, setups: number[], author?: ModelAuthor) {
  const all = cellsWithCalls(db, setups)
    .innerJoin("attempts", onCountedAttempt)
    .innerJoin("replies", onAttempt)
    .select(["setup", "condition", "cells.repeat", "item", "part", "value", "explanation"])
    .where("calls.state", "=", "rated")
    .orderBy("setup")
    .orderBy("item");
  return (
    author ? all.where("condition", "=", author.condition).where("cells.repeat", "=", author.repeat) : all
  ).execute();
}
