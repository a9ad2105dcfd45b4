import { addCalls, BATCH_SIZE, findCalls, savePrompts, updateCall } from "../../store/calls/calls.js";
import type { Store } from "../../store/store.js";
import type { Db } from "../../store/tables.js";
import { acceptModelChange, HeldDraws } from "../spending/held-draws.js";
import { type Call, type Draw, modelKey, type Prompt, type Work } from "./call.js";
import { rereadReplies } from "./reread.js";

export async function* inBatches<T>(values: Iterable<T> | AsyncIterable<T>, size = BATCH_SIZE): AsyncGenerator<T[]> {
  let batch: T[] = [];
  for await (const value of values) {
    if (batch.push(value) < size) continue;
    yield batch;
    batch = [];
  }
  if (batch.length > 0) yield batch;
}

/** Calls are numbered in runs, so sixteen to an entry keeps a long run's memory small. */
class NumberSet {
  private readonly words = new Map<number, number>();

  /** False if it was there already. */
  add(number: number): boolean {
    const [key, bit] = [Math.floor(number / 16), 1 << (number % 16)];
    const word = this.words.get(key) ?? 0;
    this.words.set(key, word | bit);
    return (word & bit) === 0;
  }
}

/**
 * Stores the work's calls a batch at a time, and yields each one that is owed a draw, once.
 * A draw that is bought already is left out.
 */
export async function* pendingDraws<C extends Call>(
  store: Store,
  work: Work<C>,
  options: {
    retryFailed?: boolean;
    acceptModelChange?: boolean;
    /** Hears of the calls that have a readable reply already. */
    onRated?: (call: C) => void;
    /** Learns which draws were left out. */
    held?: HeldDraws;
    batchSize?: number;
  } = {},
): AsyncGenerator<Draw<C>> {
  const { retryFailed, onRated, batchSize, held = new HeldDraws(options) } = options;
  if (options.acceptModelChange) await acceptModelChange(store, work);
  const yielded = new NumberSet();
  for await (const batch of inBatches(work.calls, batchSize)) {
    let { stored, changed } = await store.write((db) => register(db, work, batch));
    if (changed) {
      await rereadReplies(store, work.reader);
      stored = await standingOf(store.reader, batch);
    }
    for (const call of batch) if (stored.get(call.id)?.state === "rated") onRated?.(call);
    const owed: Draw<C>[] = [];
    for (const call of batch) {
      const row = stored.get(call.id);
      if (!row || (row.state !== "pending" && !(retryFailed && row.state === "failed"))) continue;
      if (yielded.add(row.number)) owed.push({ call, number: row.number, attempt: row.attempt + 1 });
    }
    const bought = await held.among(store.reader, owed);
    yield* owed.filter(({ number }) => !bought.has(number));
  }
}

/** The stored rows of a batch of calls, by id. */
export async function standingOf(db: Db, calls: Call[]) {
  const ids = calls.map(({ id }) => id);
  return new Map((await findCalls(db, ids)).map((row) => [row.id, row]));
}

function promptRow({ digest, system, user, images, constraint, form }: Prompt) {
  return {
    digest,
    system,
    user_text: user,
    images: JSON.stringify(images.map((image) => image.digest)),
    reply_schema: constraint ? JSON.stringify(constraint) : null,
    form: JSON.stringify(form ?? null),
  };
}

async function register<C extends Call>(db: Db, work: Work<C>, batch: C[]) {
  const distinct = new Map(batch.map(({ prompt }) => [prompt.digest, prompt]));
  const prompts = await savePrompts(db, [...distinct.values()].map(promptRow));
  const stored = await standingOf(db, batch);
  const model = modelKey(work.model);
  const fresh: Parameters<typeof addCalls>[1] = [];
  let changed = false;
  for (const call of new Map(batch.map((each) => [each.id, each])).values()) {
    const prompt = prompts.get(call.prompt.digest) ?? 0;
    const row = stored.get(call.id);
    if (!row) {
      fresh.push({
        id: call.id,
        study: work.study,
        model,
        prompt,
        settings: JSON.stringify(call.settings),
        repeat: call.repeat,
        max_attempts: call.maxAttempts,
        reader: work.reader.name,
        reader_version: work.reader.version,
        state: "pending",
        attempt: 0,
      });
    } else if (row.prompt !== prompt || row.max_attempts !== call.maxAttempts) {
      // The same request under another form or retry rule: its replies stand, and are judged again.
      await updateCall(db, row.number, { prompt, max_attempts: call.maxAttempts, reader_version: 0 });
      changed = true;
    }
  }
  for (const row of await addCalls(db, fresh)) stored.set(row.id, row);
  await work.link?.(
    db,
    batch.map((call) => ({ call, number: stored.get(call.id)?.number ?? 0 })),
  );
  return { stored, changed };
}
