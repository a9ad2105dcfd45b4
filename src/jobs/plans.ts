import { UserError } from "../base/user-error.js";
import { type PlannedJudge, planJudges } from "../coding/judge/judge-plan.js";
import { loadWriters } from "../dataset/writers.js";
import { readPersonas } from "../models/personas.js";
import { isSendable, type PlannedSetup, planSetups } from "../models/plan.js";
import type { Store } from "../store/store.js";
import type { Study } from "../study/study.js";
import type { SpecOf } from "./spec.js";

/** A run's setups, of which at least one can be sent. */
export async function setupsOf(study: Study, spec: SpecOf<"run">): Promise<PlannedSetup[]> {
  const personas = spec.personas === undefined ? undefined : await readPersonas(spec.personas, study);
  const planned = planSetups(study, { ...spec, personas });
  if (planned.some(isSendable)) return planned;
  const causes = planned.flatMap(({ caveats }) => caveats.filter(({ blocking }) => blocking));
  throw new UserError(`Nothing can be sent. ${[...new Set(causes.map(({ sentence }) => sentence))].join(" ")}`);
}

export async function judgesOf(store: Store, study: Study, spec: SpecOf<"judge">): Promise<PlannedJudge[]> {
  return planJudges(store.reader, study, await loadWriters(store, study), spec);
}
