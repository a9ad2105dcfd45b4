// Reads the answers of many model configurations in one query, since a query for each would be slow.

import { sql } from "kysely";
import type { StoredSetup } from "../calls/setups.js";
import { cellsWithCalls } from "../calls/setups.js";
import { BATCH_SIZE, chunks, columnsOf, onAttempt, onCountedAttempt } from "../rows.js";
import type { Db } from "../tables.js";

const CELLS_AT_A_TIME = 2000;

/** Splits `list` into parts for one query each, given the most answers that one of its entries can have. */
export function partsWithin<T>(list: T[], mostAnswers: number) {
  return chunks(list, Math.min(BATCH_SIZE, Math.ceil(CELLS_AT_A_TIME / mostAnswers)));
}

/** The rows of `cells` for these `setups` with a number above `after`, and up to `last` if given. */
interface Range {
  setups: number[];
  after: number;
  last?: number;
}

/** Pages through the model configurations' answers, in ranges of at most about CELLS_AT_A_TIME rows. */
export async function* rangesOf(db: Db, setups: StoredSetup[]): AsyncGenerator<Range> {
  let [joined, cells] = [[] as number[], 0];
  for (const { number, repeats, calls_per_repeat } of setups) {
    const planned = repeats * calls_per_repeat;
    if (joined.length > 0 && (cells + planned > CELLS_AT_A_TIME || joined.length === BATCH_SIZE)) {
      yield { setups: joined, after: 0 };
      [joined, cells] = [[], 0];
    }
    if (planned > CELLS_AT_A_TIME) yield* rangesWithin(db, number);
    else [joined, cells] = [[...joined, number], cells + planned];
  }
  if (joined.length > 0) yield { setups: joined, after: 0 };
}

async function* rangesWithin(db: Db, setup: number): AsyncGenerator<Range> {
  for (let after = 0; ; ) {
    const rest = db.selectFrom("cells").select("number").where("setup", "=", setup).where("number", ">", after);
    const end = await rest.orderBy("number").limit(1).offset(CELLS_AT_A_TIME).executeTakeFirst();
    yield { setups: [setup], after, last: end?.number };
    if (!end) return;
    after = end.number;
  }
}

export function cellsIn(db: Db, { setups, after, last }: Range) {
  const cells = cellsWithCalls(db, setups)
    .select(["setup", "cells.repeat", "condition", "item", "part"])

    .where("cells.number", ">", after)
    .orderBy("setup")
    .orderBy("cells.number");
  return last === undefined ? cells : cells.where("cells.number", "<=", last);
}

/** The questions whose model call has ended, as columns, with their analysed replies. A failed call may have none. */
export async function outcomesIn(db: Db, range: Range) {
  const rows = cellsIn(db, range)
    .leftJoin("attempts", onCountedAttempt)
    .select(["cells.call", "distribution", "words"])
    .select(sql<string | null>`case when part is null then value end`.as("value"))
    .where("calls.state", "!=", "pending");
  const cells = await columnsOf(db, rows, [
    "setup",
    "repeat",
    "condition",
    "item",
    "part",
    "call",
    "value",
    "distribution",
    "words",
  ]);
  // A reply to many items is long, so it is read once, and not with each of them.
  const shared = new Map<number, string | null>();
  for (const some of chunks([...new Set(cells.call.filter((_, place) => cells.part[place] !== null))])) {
    const replies = db.selectFrom("calls").innerJoin("attempts", onCountedAttempt).select(["call", "value"]);
    for (const { call, value } of await replies.where("calls.number", "in", some).execute()) shared.set(call, value);
  }
  if (shared.size > 0) cells.value = cells.call.map((call, place) => cells.value[place] ?? shared.get(call) ?? null);
  return cells;
}

const OF_ATTEMPTS = [
  "calls.id as call",
  "error",
  "calls.state as call_state",
  "calls.attempt as counted",
  "attempts.attempt",
  "attempts.state",
  "value",
  "attempts.reason",
  "explanation",
  "text as reply",
  "reasoning",
  "finish",
  "sent",
  "reported_model",
  "host",
  "input_tokens",
  "output_tokens",
  "usd",
  "received_at",
] as const;

/** Every attempt. A call that failed before any reply has one row with no attempt. */
export function attemptsIn(db: Db, range: Range) {
  return cellsIn(db, range)
    .leftJoin("attempts", "attempts.call", "calls.number")
    .leftJoin("replies", onAttempt)
    .select(OF_ATTEMPTS)
    .where((where) => where.or([where("attempts.attempt", "is not", null), where("calls.state", "=", "failed")]))
    .orderBy("attempts.attempt")
    .execute();
}

/** A model configuration's replies that were invalidated because their prompt was faulty. */
export function setAsideAttempts(db: Db, setup: number) {
  return db
    .selectFrom("set_aside_cells as cells")
    .innerJoin("calls", "calls.number", "cells.call")
    .innerJoin("attempts", "attempts.call", "calls.number")
    .innerJoin("replies", onAttempt)
    .select(["cells.repeat", "condition", "item", "cells.reason as set_aside"])
    .select(OF_ATTEMPTS)
    .where("setup", "=", setup)
    .orderBy("cells.number")
    .orderBy("attempts.attempt")
    .execute();
}
