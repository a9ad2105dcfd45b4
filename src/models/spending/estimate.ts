import type { Db } from "../../store/tables.js";
import type { Call } from "../calls/call.js";
import { inBatches, standingOf } from "../calls/pending.js";
import { nextTurns } from "../calls/turns.js";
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
  let certain = 0;
  // 52 bits of each id tell calls apart, in far less memory than the ids.
  const seen = new Set<number>();
  for await (const first of inBatches(calls)) {
    for (let batch = first; batch.length > 0; ) {
      const stored = db && (await standingOf(db, batch));
      const draws = [...(stored?.values() ?? [])].map(({ number, attempt }) => ({ number, attempt: attempt + 1 }));
      const held = db && (await new HeldDraws({ retryFailed }).among(db, draws));
      const tariff = db ? await Tariff.read(db, model, batch.map(sizeOf)) : new Tariff(model);
      const answered: Call[] = [];
      for (const call of batch) {
        sum.planned++;
        const row = stored?.get(call.id);
        const redrawn = row && row.state !== "rated" && row.state !== "failed" && row.attempt < call.maxAttempts;
        const owed = !row || redrawn || (retryFailed && row.state === "failed");
        if (!owed && call.turn && row.state !== "failed") answered.push(call);
        const key = Number.parseInt(call.id.slice(0, 13), 16);
        if (!owed || (row && held?.has(row.number)) || seen.has(key)) continue;
        seen.add(key);
        const { fewest, most } = call.turn?.ahead() ?? { fewest: 0, most: [] };
        sum.planned += most.length;
        for (const sent of [call, ...most].slice(0, limit - sum.calls)) {
          sum.calls++;
          sum.inputTokens += tariff.likelyInputTokens(sizeOf(sent));
          sum.mostOutputTokens += tokenCap(sent);
        }
        certain += 1 + Math.min(fewest, most.length);
      }
      batch = db ? (await nextTurns(db, answered)).next : [];
    }
  }
  const usage = { inputTokens: sum.inputTokens, outputTokens: sum.mostOutputTokens, costUsd: null };
  return { ...sum, fewestCalls: Math.min(certain, sum.calls), mostUsd: sum.calls === 0 ? 0 : costOf(model, usage) };
}
