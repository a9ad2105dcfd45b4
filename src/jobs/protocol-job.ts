import { analyse } from "../analysis/analyse.js";
import { readDataset } from "../dataset/read-dataset.js";
import type { ModelSpec } from "../models/providers/model-spec.js";
import { runProtocol } from "../protocol/run-protocol.js";
import { checkEmbedder, embedExplanations } from "../protocol/semantic-consistency.js";
import type { JobEnding } from "./events.js";
import type { OpenJob } from "./run-job.js";
import type { SpecOf } from "./spec.js";

export async function followProtocol(job: OpenJob, spec: SpecOf<"protocol">): Promise<JobEnding> {
  const { store, study, options, onEvent } = job;
  const { embedder, phase: alone } = spec;
  if (embedder) await checkEmbedder(store, study, embedder, options);
  const outcome = await runProtocol(store, study, spec, {
    ...options,
    onBegin: (basis, followed) => onEvent({ kind: "basis", basis, followed }),
    onPhase: (phase) => onEvent({ kind: "phase", phase }),
    onDecision: (standing, replaced) => onEvent({ kind: "decision", standing, replaced }),
  });
  try {
    const embeds = embedder && outcome.kind !== "halted" && !options.signal?.aborted && alone !== "selection";
    const embedding = embeds ? await embed(job, embedder) : "finished";
    return outcome.kind === "finished" && outcome.complete ? embedding : "stopped";
  } finally {
    onEvent({ kind: "concluded", outcome, alone });
  }
}

export async function embed({ store, study, options, onEvent }: OpenJob, model: ModelSpec): Promise<JobEnding> {
  const onSetup = (done: number, total: number) => onEvent({ kind: "embedding", done, total });
  const embedding = await embedExplanations(store, study, model, { ...options, onSetup });
  const finished = !embedding.interrupted && !embedding.stop;
  const tables =
    finished && embedding.units > 0
      ? analyse(await store.snapshot((db) => readDataset(db, study)), ["consistency"])
      : [];
  const table = tables.find(({ id }) => id === "semantic_consistency");
  onEvent({ kind: "embedded", model: model.id, embedding, table });
  return finished ? "finished" : "stopped";
}
