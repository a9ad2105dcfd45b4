import { type ModelSample, type Sample, setupLabel } from "../samples.js";
import { listOf } from "./prose.js";

/** A note that names the samples in which `what` uses survey weights. There is none if no sample has any. */
export function weightNotes(what: string, samples: (Sample | ModelSample)[]): string[] {
  const names = samples.flatMap((sample) => {
    if (!sample.weights) return [];
    return "setup" in sample ? setupLabel(sample.setup) : "the people";
  });
  return names.length === 0 ? [] : [`${what} use the survey weights of ${listOf(names, 8)}.`];
}
