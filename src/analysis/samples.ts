import { groupBy } from "../base/group-by.js";
import { ORIGINS } from "../base/origin.js";
import { type Score, scoreOf } from "../instrument/score.js";
import type { Study } from "../study/study.js";
import {
  CALL_STATES,
  type Dataset,
  includedParticipants,
  type ModelRespondent,
  type Participant,
  type Respondent,
  type Setup,
} from "./dataset.js";
import type { Entry } from "./tabulate.js";

/** Sums of scores that differ by less than this differ by rounding alone, and count as tied. */
export const TIE = 1e-9;

/** Respondents by condition. Each score is computed once, however many analyses ask for it. */
export interface Sample<R extends Respondent = Respondent> {
  all: R[];
  respondents(condition: string): R[];
  /** One value for each of `respondents(condition)`. */
  scores(score: Score, condition: string): (number | null)[];
}

export interface ModelSample extends Sample<ModelRespondent> {
  setup: Setup;
  /** Whether its answers are draws from a distribution, so that asking again could give others. */
  sampled: boolean;
  /** The setup's cells in a row about it alone. */
  alone: Entry;
  /** The same in a row that compares it with people, which is simulated if either side is. */
  compared: Entry;
}

/** A dataset as the analyses read it. */
export interface Samples {
  dataset: Dataset;
  study: Study;
  conditions: string[];
  people: Sample<Participant & Respondent>;
  models: ModelSample[];
}

function sampleOf<R extends Respondent>(all: R[]): Sample<R> {
  const byCondition = groupBy(all, ({ condition }) => condition);
  const scored = new Map<Score, Map<string, (number | null)[]>>();
  return {
    all,
    respondents: (condition) => byCondition.get(condition) ?? [],
    scores(score, condition) {
      if (!scored.has(score)) {
        const scoresOf = (group: R[]) => group.map(({ answers }) => scoreOf(score, answers));
        scored.set(score, new Map([...byCondition].map(([id, group]) => [id, scoresOf(group)])));
      }
      return scored.get(score)?.get(condition) ?? [];
    },
  };
}

/** Up to here a temperature stands for zero, which some servers refuse or raise to this. */
const GREEDY_TEMPERATURE = 0.01;

/** The caveats of a model that rejects or ignores the temperature say this. Such a model samples at its own. */
const OWN_TEMPERATURE = /sampling settings/;

function isSampled({ temperature, caveats, respondents }: Setup): boolean {
  if (temperature > GREEDY_TEMPERATURE || caveats.some((caveat) => OWN_TEMPERATURE.test(caveat))) return true;
  return [...groupBy(respondents, ({ condition }) => condition).values()].some((repeats) => {
    const first = new Map<string, unknown>();
    for (const { answers } of repeats.length > 1 ? repeats : []) {
      for (const [item, value] of answers) {
        if (typeof value !== "number") continue;
        if ((first.get(item) ?? value) !== value) return true;
        first.set(item, value);
      }
    }
    return false;
  });
}

export function samplesOf(dataset: Dataset): Samples {
  const people = sampleOf(includedParticipants(dataset));
  const models = dataset.setups.map((setup) => {
    const { model, role, variant, temperature, images, origin } = setup;
    const quality = { readable_share: readableShare([setup]), caveat: caveatsOf(setup).length > 0 };
    const alone = { model, role, variant, temperature, images, ...quality, origin };
    const lessReal = people.all.length > 0 && ORIGINS.indexOf(dataset.origin) > ORIGINS.indexOf(origin);
    return {
      ...sampleOf(setup.respondents),
      setup,
      sampled: isSampled(setup),
      alone,
      compared: lessReal ? { ...alone, origin: dataset.origin } : alone,
    };
  });
  return { dataset, study: dataset.study, conditions: dataset.study.conditions.map(({ id }) => id), people, models };
}

/** Why a setup may not be what its name says: it ran otherwise than asked, or more than one system answered. */
export function caveatsOf({ caveats, hosts, reportedModels }: Setup): string[] {
  const mixed = (kind: string, names: string[]) =>
    names.length > 1 ? [`Its replies came from ${names.length} ${kind} (${names.join(", ")}).`] : [];
  return [...caveats, ...mixed("hosts", hosts), ...mixed("models, as the server named them", reportedModels)];
}

/** The share of finished calls that gave an answer. Pending calls say nothing about a model. */
export function readableShare(setups: Setup[]): number | null {
  let [rated, finished] = [0, 0];
  for (const { calls } of setups) {
    rated += calls.rated;
    for (const state of CALL_STATES) if (state !== "pending") finished += calls[state];
  }
  return finished === 0 ? null : rated / finished;
}

export interface ScoreCell {
  score: Score;
  condition: string;
}

/** Every score in every condition. */
export function cellsOf(study: Study): ScoreCell[] {
  return study.scores.flatMap((score) => study.conditions.map(({ id }) => ({ score, condition: id })));
}

export function present<T>(values: readonly (T | null | undefined)[]): T[] {
  return values.filter((value): value is T => value !== null && value !== undefined);
}

export function minus(first: number | null, second: number | null): number | null {
  return first === null || second === null ? null : first - second;
}

export function conditionLabel(study: Study, condition: string): string {
  return study.conditions.find(({ id }) => id === condition)?.label ?? condition;
}

export function setupLabel({ model, role, variant, temperature, images }: Setup): string {
  return `${model} (${role}, ${variant}, temperature ${temperature}${images ? ", images" : ""})`;
}
