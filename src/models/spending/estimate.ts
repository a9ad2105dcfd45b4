import type { Db } from "../../store/tables.js";
import type { Call } from "../calls/call.js";
import { inBatches, standingOf } from "../calls/pending.js";
import { costOf, type ModelSpec } from "../providers/model-spec.js";
import { sizeOf, tokenCap } from "./cost.js";
import { HeldDraws } from "./held-draws.js";
import { Tariff } from "./tariff.js";

export interface Estimate {
  planned: number;
  /** Those without a stored outcome. The figures below are for one draw of each. */
  calls: number;
  /** Less than `calls` where answers that are not in yet decide which branches are taken. */
  fewestCalls: number;
  inputTokens: number;
  /** If every reply uses its whole allowance. */
  mostOutputTokens: number;
  /** Null without a price. */
  mostUsd: number | null;
}

/** What sending the calls would take. It writes nothing, and without a database takes every call to be new. */
export async function estimateCalls(
  db: Db | null,
  model: ModelSpec,
  calls: Iterable<Call> | AsyncIterable<Call>,
  { limit = Number.POSITIVE_INFINITY, retryFailed = false } = {},
): Promise<Estimate> {
  const sum = { planned: 0, calls: 0, inputTokens: 0, mostOutputTokens: 0 };
  // 52 bits of each id tell calls apart, in far less memory than the ids.
  const seen = new Set<number>();
  for await (const batch of inBatches(calls)) {
    const stored = db && (await standingOf(db, batch));
    const draws = [...(stored?.values() ?? [])].map(({ number, attempt }) => ({ number, attempt: attempt + 1 }));
    const held = db && (await new HeldDraws({ retryFailed }).among(db, draws));
    const tariff = db ? await Tariff.read(db, model, batch.map(sizeOf)) : new Tariff(model);
    sum.planned += batch.length;
    for (const call of batch) {
      const row = stored?.get(call.id);
      const redrawn = row && row.state !== "rated" && row.state !== "failed" && row.attempt < call.maxAttempts;
      const owed = !row || redrawn || (retryFailed && row.state === "failed");
      const key = Number.parseInt(call.id.slice(0, 13), 16);
      if (!owed || (row && held?.has(row.number)) || seen.has(key) || sum.calls >= limit) continue;
      seen.add(key);
      sum.calls++;
      sum.inputTokens += tariff.likelyInputTokens(sizeOf(call));
      sum.mostOutputTokens += tokenCap(call);
    }
  }
  const usage = { inputTokens: sum.inputTokens, outputTokens: sum.mostOutputTokens, costUsd: null };
  return { ...sum, fewestCalls: sum.calls, mostUsd: sum.calls === 0 ? 0 : costOf(model, usage) };
}
