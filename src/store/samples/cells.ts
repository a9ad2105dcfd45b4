// Reads the answers of many model configurations in one query, since a query for each would be slow.

import { type InferResult, sql } from "kysely";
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
  /** Items to leave out. */
  without?: string[];
  /** The outcome of a neighbouring call, if one is known. It affects only the speed. */
  like?: Record<"reported_model" | "day", string | null>;
}

/** Pages through the model configurations' answers, in ranges of at most about `size` rows. */
export async function* rangesOf(db: Db, setups: StoredSetup[], size = CELLS_AT_A_TIME): AsyncGenerator<Range> {
  let [joined, cells] = [[] as number[], 0];
  for (const { number, repeats, calls_per_repeat } of setups) {
    const planned = repeats * calls_per_repeat;
    if (joined.length > 0 && (cells + planned > size || joined.length === BATCH_SIZE)) {
      yield { setups: joined, after: 0 };
      [joined, cells] = [[], 0];
    }
    if (planned > size) yield* rangesWithin(db, number, size);
    else [joined, cells] = [[...joined, number], cells + planned];
  }
  if (joined.length > 0) yield { setups: joined, after: 0 };
}

async function* rangesWithin(db: Db, setup: number, size: number): AsyncGenerator<Range> {
  for (let after = 0; ; ) {
    const rest = db.selectFrom("cells").select("number").where("setup", "=", setup).where("number", ">", after);
    const end = await rest.orderBy("number").limit(1).offset(size).executeTakeFirst();
    yield { setups: [setup], after, last: end?.number };
    if (!end) return;
    after = end.number;
  }
}

export function cellsIn(db: Db, { setups, after, last, without = [] }: Range) {
  const cells = cellsWithCalls(db, setups)
    .select(["setup", "cells.repeat", "condition", "item", "part"])

    .where("cells.number", ">", after)
    .$if(without.length > 0, (cells) => cells.where("item", "not in", without))
    .orderBy("setup")
    .orderBy("cells.number");
  return last === undefined ? cells : cells.where("cells.number", "<=", last);
}

const OF_CALLS = ["cell", "setup", "repeat", "part", "call", "host"] as const;
const OF_COSTS = ["input_tokens", "output_tokens", "picodollars"] as const;
const OF_ANSWERS = ["condition", "item", "value", "words"] as const;

/** A row for each attempt at each cell's call, and one for a cell whose call has none. They are in no order. */
function cellAttempts(db: Db, range: Range) {
  return (
    cellsIn(db, range)
      .clearOrderBy()
      .leftJoin("attempts", "attempts.call", "calls.number")
      .select(["cells.number as cell", "cells.call", "calls.state", "calls.attempt as counted", "attempts.attempt"])
      .select(["host", "reported_model", "input_tokens", "output_tokens", "distribution", "words"])
      .select(sql<string | null>`substr(received_at, 1, 10)`.as("day"))
      // In whole numbers, since JSON would round a float, and a sum of floats depends on their order.
      .select(sql<number | null>`cast(floor(usd * 1e12 + 0.5) as bigint)`.as("picodollars"))
      .select(
        sql<string | null>`case when part is null and attempts.attempt = calls.attempt then value end`.as("value"),
      )
  );
}

type CellAttempt = InferResult<ReturnType<typeof cellAttempts>>[number];

/** The columns that seldom vary within a range. */
export type Outcome = Pick<CellAttempt, "state" | "counted" | "attempt" | "reported_model" | "day">;
type Attempts = Record<"setup" | "cell", number[]> & { rest: Outcome[] };

/** Most calls are rated at the first attempt, by the same model and on the same day as their neighbours. */
async function usualOutcome(db: Db, range: Range): Promise<Outcome> {
  const first = () => cellAttempts(db, range).orderBy("setup").orderBy("cells.number").limit(1).executeTakeFirst();
  const { reported_model = null, day = null } = range.like ?? (await first()) ?? {};
  return { state: "rated", counted: 1, attempt: 1, reported_model, day };
}

/** The row numbers by setup, cell and attempt. Sorting in SQL would keep the lists from being made during the join. */
function orderOf({ setup, cell, rest }: Attempts): Int32Array {
  const order = new Int32Array(cell.length);
  const compare = (left: number, right: number) =>
    (setup[left] as number) - (setup[right] as number) ||
    (cell[left] as number) - (cell[right] as number) ||
    (rest[left]?.attempt as number) - (rest[right]?.attempt as number);
  let isSorted = true;
  for (let row = 1; row < order.length; row++) {
    order[row] = row;
    if (compare(row - 1, row) > 0) isSorted = false;
  }
  return isSorted ? order : order.sort(compare);
}

/** One row number for each cell whose call has ended: that of its analysed attempt, if it has one. */
function endedOf({ cell, rest }: Attempts, order: Int32Array): Int32Array {
  const ended = new Int32Array(order.length);
  let count = 0;
  let last: number | undefined;
  for (let place = 0; place < order.length; place++) {
    const row = order[place] as number;
    const { state, attempt, counted } = rest[row] as Outcome;
    if (state === "pending") continue;
    if (cell[row] !== last) ended[count++] = row;
    else if (attempt === counted) ended[count - 1] = row;
    last = cell[row];
  }
  return ended.subarray(0, count);
}

function ordered<Columns extends Attempts>(columns: Columns) {
  const order = orderOf(columns);
  return Object.assign(columns, { order, ended: endedOf(columns, order) });
}

/** The attempts at some cells' calls, as columns. */
export type CallColumns = Awaited<ReturnType<typeof callsIn>>;

export async function callsIn(db: Db, range: Range) {
  const usual = await usualOutcome(db, range);
  return ordered(await columnsOf(db, cellAttempts(db, range), [...OF_CALLS, ...OF_COSTS], usual));
}

/** `callsIn` with the answers, which are to be read from the `ended` rows. */
export async function outcomesIn(db: Db, range: Range) {
  const usual = { ...(await usualOutcome(db, range)), distribution: null };
  const cells = await columnsOf(db, cellAttempts(db, range), [...OF_CALLS, ...OF_COSTS, ...OF_ANSWERS], usual);
  // A reply to many items is long, so it is read once, and not with each of them.
  const shared = new Map<number, string | null>();
  for (const some of chunks([...new Set(cells.call.filter((_, place) => cells.part[place] !== null))])) {
    const replies = db.selectFrom("calls").innerJoin("attempts", onCountedAttempt).select(["call", "value"]);
    for (const { call, value } of await replies.where("calls.number", "in", some).execute()) shared.set(call, value);
  }
  if (shared.size > 0) cells.value = cells.call.map((call, place) => cells.value[place] ?? shared.get(call) ?? null);
  return ordered(cells);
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
