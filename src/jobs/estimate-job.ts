import { basisOf } from "../analysis/protocol/decisions.js";
import { sumOf } from "../base/sum-of.js";
import { counted } from "../base/words/counted.js";
import { estimateJudge } from "../coding/judge/judge.js";
import { callsOf } from "../models/asking/cell-calls.js";
import type { Prompt } from "../models/calls/call.js";
import { nameOf } from "../models/providers/model-spec.js";
import { estimateStudy, planNotices, rereadAnswers } from "../models/run-study.js";
import { editionFor } from "../models/setups/by-edition.js";
import { describeSetup, isSendable, type PlannedSetup } from "../models/setups/planned-setup.js";
import { forecastProtocol, type Need, totalNeed } from "../protocol/forecast.js";
import type { Store } from "../store/store.js";
import type { Study } from "../study/study.js";
import { judgesOf, planRun } from "./plans.js";
import { basisSentence } from "./sentences.js";
import type { CallingSpec, SpecOf } from "./spec.js";

/** The estimate for one model, or one phase of model selection. */
interface EstimatePart extends Need {
  label: string;
  /** The lower bound, which is below `calls` if answers decide which items follow. */
  fewestCalls: number;
  /** All planned calls, including those already answered. Unset for model selection. */
  planned?: number;
  /** False for a phase that depends on decisions yet to be made. */
  exact: boolean;
}

export interface JobEstimate {
  parts: EstimatePart[];
  total: Need & Pick<EstimatePart, "fewestCalls">;
  notices: string[];
  sample: { about: string | null; prompt: Prompt } | null;
  /** For each participant whom the model imitates: the system message that describes them. */
  twins?: string[];
  /** The most tries of a call with unreadable replies. Only model selection's cost estimate includes retries. */
  attempts: number;
}

type Estimated = Omit<JobEstimate, "total">;

/** What a job would send and cost. Nothing is sent, and without a store every call is new. */
export async function estimateJob(store: Store | null, study: Study, spec: CallingSpec): Promise<JobEstimate> {
  if (store) await rereadAnswers(store);
  const estimated = await estimatedOf(store, study, spec);
  const total = { ...totalNeed(estimated.parts), fewestCalls: sumOf(estimated.parts, (part) => part.fewestCalls) };
  return { ...estimated, notices: [...new Set(estimated.notices)], total };
}

function estimatedOf(store: Store | null, study: Study, spec: CallingSpec): Promise<Estimated> {
  if (spec.command === "run") return ofRun(store, study, spec);
  if (spec.command === "protocol") return ofProtocol(store, study, spec);
  if (!store) throw new Error("A judge's estimate needs the stored explanations.");
  return ofJudges(store, study, spec);
}

async function aboutSetups(store: Store | null, study: Study, planned: PlannedSetup[]) {
  const first = planned.find(isSendable);
  const [call] = first ? callsOf(editionFor(study, first), first) : [];
  const about = call && `item ${call.item.id} in condition ${call.condition}, ${describeSetup(call.setup)}`;
  return {
    sample: call && about ? { about, prompt: call.prompt } : null,
    notices: await planNotices(store?.reader ?? null, study, planned),
    attempts: planned.reduce((most, { maxAttempts }) => Math.max(most, maxAttempts), 1),
  };
}

async function ofRun(store: Store | null, study: Study, spec: SpecOf<"run">): Promise<Estimated> {
  const { planned, notices } = await (await planRun(study, spec))(store, { estimate: true });
  const estimates = await estimateStudy(store?.reader ?? null, study, planned, spec);
  const parts = estimates.map(({ model, ...estimate }) => ({ ...estimate, label: nameOf(model), exact: true }));
  const about = await aboutSetups(store, study, planned);
  const twins = [...new Set(planned.map(({ role }) => role))].flatMap(({ twin, system }) => (twin && system) || []);
  return { parts, ...about, notices: [...notices, ...about.notices], ...(twins.length > 0 && { twins }) };
}

async function ofProtocol(store: Store | null, study: Study, spec: SpecOf<"protocol">): Promise<Estimated> {
  const { phases, phaseSetups, dataset } = await (store
    ? store.snapshot((db) => forecastProtocol(db, study, spec, spec))
    : forecastProtocol(null, study, spec, spec));
  const planned = phaseSetups.map((phaseSetup) => phaseSetup.planned);
  const { notices, ...about } = await aboutSetups(store, study, planned);
  const basis = basisOf(dataset);
  if (basis) notices.unshift(basisSentence(basis, study));
  if (spec.limit !== undefined) notices.push(`The limit would stop the run after ${counted(spec.limit, "call")}.`);
  return {
    ...about,
    notices,
    parts: phases.map(({ phase, ...need }) => ({ ...need, fewestCalls: need.calls, label: phase })),
  };
}

async function ofJudges(store: Store, study: Study, spec: SpecOf<"judge">): Promise<Estimated> {
  const estimated: Estimated = {
    parts: [],
    notices: [],
    sample: null,
    attempts: study.definition.coding.judge.attempts,
  };
  let limit = spec.limit ?? Number.POSITIVE_INFINITY;
  for (const judge of await judgesOf(store, study, spec)) {
    const { notices, sample, ...estimate } = await estimateJudge(store.reader, judge, { ...spec, limit });
    limit -= estimate.calls;
    estimated.parts.push({ ...estimate, label: `${nameOf(judge.model)} (${judge.codebook.id})`, exact: true });
    estimated.notices.push(...notices);
    if (sample) estimated.sample ??= { about: null, prompt: sample };
  }
  return estimated;
}
