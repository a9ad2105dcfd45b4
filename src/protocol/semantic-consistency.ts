import { UserError } from "../base/user-error.js";
import { explainedUnits } from "../dataset/similarities.js";
import { modelKey } from "../models/calls/call.js";
import { INTERRUPTED, type Stop, Stopped } from "../models/calls/stop.js";
import type { ModelSpec } from "../models/providers/model-spec.js";
import { setupsOfEditions } from "../models/replies.js";
import { rereadAnswers } from "../models/run-study.js";
import { isFree } from "../models/spending/cost-model.js";
import type { StoredSetup } from "../store/calls/setups.js";
import { listSimilarities, replaceSimilarities, type StoredSimilarity } from "../store/calls/similarities.js";
import type { Store } from "../store/store.js";
import type { Study } from "../study/study.js";
import { type EmbedderOptions, type PaidEmbedder, withPaidEmbedder } from "./paid-embedder.js";

/** How many units (an item in one condition) are embedded at once, which bounds the vectors in memory. */
const UNITS_AT_ONCE = 64;

function dot(first: number[], second: number[]) {
  return first.reduce((sum, value, index) => sum + value * (second[index] ?? 0), 0);
}

/** The mean cosine over all pairs. Equal texts count as exactly 1, and need no vector. */
function meanPairwiseCosine(texts: string[], vectors: ReadonlyMap<string, number[]>) {
  const cosines = texts.flatMap((first, index) =>
    texts.slice(index + 1).map((second) => {
      if (first === second) return 1;
      const [a = [], b = []] = [vectors.get(first), vectors.get(second)];
      const cosine = dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
      if (a.length === b.length && Number.isFinite(cosine)) return Math.max(-1, Math.min(1, cosine));
      throw new UserError("The embedding model gave a vector of zeros, or vectors of different lengths.");
    }),
  );
  return cosines.reduce((sum, cosine) => sum + cosine, 0) / cosines.length;
}

export interface Embedding {
  units: number;
  /** Texts that were sent to the model in this run. */
  embedded: number;

  /** Why the embedding stopped early, if it did. */
  stop?: Stop;
}

/** Embeds one short text, to find a wrong model name or address before a long run. */
export async function checkEmbedder(store: Store, study: Study, model: ModelSpec, options: EmbedderOptions) {
  const texts = ["A short test."];
  const left = { what: "the test of the embedding model", texts: () => [texts] };
  await withPaidEmbedder(store, { study: study.id, model }, options, left, (embedder) => embedder.embed(texts));
}

interface Watch extends EmbedderOptions {
  onSetup?(done: number, all: number): void;
}

/**
 * Stores how similar a model's repeated explanations of each item are, so that exports need no embedding model. A later
 * run embeds only what has changed.
 */
export function embedExplanations(store: Store, study: Study, model: ModelSpec, watch: Watch = {}): Promise<Embedding> {
  async function* texts() {
    for (const setup of await repeatedSetups(store, study)) {
      const { units, textsToEmbed } = await unitsOf(store, study, setup, model);
      yield textsToEmbed(units);
    }
  }
  return withPaidEmbedder(
    store,
    { study: study.id, model },
    watch,
    { what: "the embeddings", texts },
    async (embedder) => {
      const tally: Embedding = { units: 0, embedded: 0 };
      try {
        await embedAll(store, study, { ...embedder, model }, tally, watch);
      } catch (error) {
        if (!(error instanceof Stopped)) throw error;
        tally.stop = error.stop;
      }
      return tally;
    },
  );
}

async function repeatedSetups(store: Store, study: Study): Promise<StoredSetup[]> {
  return (await setupsOfEditions(store.reader, study)).filter(({ repeats }) => repeats > 1);
}

/** A model's explanations by item and condition, their stored similarities, and a filter for texts still to embed. */
async function unitsOf(store: Store, study: Study, setup: StoredSetup, model: ModelSpec) {
  const stored = await listSimilarities(store.reader, setup.number, modelKey(model));
  const known = new Map(stored.map(({ texts, similarity }) => [texts, similarity]));
  const units = await explainedUnits(store.reader, study, setup);
  const textsToEmbed = (some: typeof units) => {
    const varied = some.filter(({ digest, texts }) => !known.has(digest) && new Set(texts).size > 1);
    return [...new Set(varied.flatMap(({ texts }) => texts))];
  };
  return { units, known, textsToEmbed };
}

async function embedAll(
  store: Store,
  study: Study,
  embedder: PaidEmbedder & { model: ModelSpec },
  tally: Embedding,
  { signal, onSetup }: Watch,
) {
  await rereadAnswers(store);
  const name = modelKey(embedder.model);
  const repeated = await repeatedSetups(store, study);
  for (const [index, setup] of repeated.entries()) {
    const { units, known, textsToEmbed } = await unitsOf(store, study, setup, embedder.model);
    const needed = textsToEmbed(units);
    await embedder.requireRoom(needed);
    const rows: StoredSimilarity[] = [];
    for (let at = 0; at < units.length; at += UNITS_AT_ONCE) {
      // On an interrupt, finish a model configuration that is partly paid for, since its results are only saved whole.
      if (signal?.aborted && needed.length > 0 && (at === 0 || isFree(embedder.model))) throw new Stopped(INTERRUPTED);
      const some = units.slice(at, at + UNITS_AT_ONCE);
      const wanted = textsToEmbed(some);
      const vectors = new Map((await embedder.embed(wanted)).map((vector, place) => [wanted[place] ?? "", vector]));
      tally.embedded += wanted.length;
      for (const { condition, item, texts, digest } of some) {
        const similarity = known.get(digest) ?? meanPairwiseCosine(texts, vectors);
        rows.push({ condition, item, texts: digest, explanations: texts.length, similarity });
      }
    }
    await store.write((db) => replaceSimilarities(db, setup.number, name, rows));
    tally.units += rows.length;
    onSetup?.(index + 1, repeated.length);
  }
}
