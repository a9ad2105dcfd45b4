import type { Db } from "../tables.js";
import { cellsOf } from "./setups.js";

/** Far more than one call's attempts, so that a full page always holds a whole cell. */
const PAGE_SIZE = 2000;

function pageOfAttempts(db: Db, setup: number, after: number) {
  return cellsOf(db, setup)
    .leftJoin("attempts", "attempts.call", "calls.number")
    .leftJoin("replies", (join) =>
      join.onRef("replies.call", "=", "attempts.call").onRef("replies.attempt", "=", "attempts.attempt"),
    )
    .select(["cells.number as cell", "cells.repeat", "condition", "item", "part", "calls.id as call", "error"])
    .select(["calls.state as call_state", "calls.attempt as counted", "attempts.attempt", "attempts.state"])
    .select(["value", "reason", "explanation", "text", "reasoning", "finish", "sent", "reported_model", "host"])
    .select(["input_tokens", "output_tokens", "usd", "received_at"])
    .where("cells.number", ">", after)
    .where((where) => where.or([where("attempts.attempt", "is not", null), where("calls.state", "=", "failed")]))
    .orderBy("cells.number")
    .orderBy("attempts.attempt")
    .limit(PAGE_SIZE)
    .execute();
}

/** Every attempt of a setup, a page at a time. A call that failed before any reply has one row with no attempt. */
export async function* pagesOfAttempts(db: Db, setup: number) {
  for (let after: number | undefined = 0; after !== undefined; ) {
    const page = await pageOfAttempts(db, setup, after);
    // A full page may end amid a cell's attempts, so that cell opens the next page.
    const unfinished: number | undefined = page[PAGE_SIZE - 1]?.cell;
    yield page.filter(({ cell }) => cell !== unfinished);
    after = unfinished === undefined ? undefined : unfinished - 1;
  }
}
