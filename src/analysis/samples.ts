import { groupBy } from "../base/group-by.js";
import { ORIGINS, type Origin } from "../base/origin.js";
import { languageName } from "../base/words/language-name.js";
import { variablesReachedByChance } from "../instrument/chance.js";
import type { Score } from "../instrument/score.js";
import { sum } from "../stats/descriptives.js";
import type { Study } from "../study/study.js";
import {
  CALL_STATES,
  type Dataset,
  lacksLanguages,
  type ModelRespondent,
  type Participant,
  type Respondent,
  type Setup,
  type SetupKind,
} from "./dataset.js";
import type { Columns, Frame } from "./frame/frame.js";
import { frameOf } from "./frame/frame.js";
import { type Measure, scoreMeasure, withNulls } from "./frame/measures.js";
import { sampleColumns } from "./frame/sample-columns.js";
import { NO_MODELS, NO_PEOPLE } from "./tabulate.js";

/** Sums of scores that differ by less than this differ by rounding alone, and count as tied. */
export const TIE = 1e-9;

/** The respondents of one source, the participants or one model configuration, as a frame of columns. */
export interface Sample<R extends Respondent = Respondent> extends Frame<R> {
  kind: "people" | SetupKind;
  /** Whether the same prompt could give other answers. To know whether asking again could, see `isSampledIn`. */
  sampled: boolean;
  /**
   * Where it could not: the variables whose prompts hold something that is drawn for each respondent, by the
   * conditions that have any.
   */
  drawn: ReadonlyMap<string, ReadonlySet<string>>;
  /** Whether the design is within subjects: the same personas answer several conditions. */
  within: boolean;
  /** The same respondents without their weights. Null if they have none. */
  unweighted: Sample<R> | null;
  /** Every row in the condition, including each repeat of a persona. */
  respondents(condition: string): R[];
  /** The score of each unit in the condition, for statistics that are no means, such as rank tests. */
  scores(score: Score, condition: string): (number | null)[];
}

/** The values that identify a model configuration in a table row. */
type SetupEntry = Pick<Setup, "model" | "role" | "variant" | "asking"> & {
  temperature: number | null;
  images: boolean;
  language: string | null;
  readable_share: number | null;
  caveat: boolean;
  origin: Origin;
};

export interface ModelSample extends Sample<ModelRespondent> {
  setup: Setup;
  /** The identifying values for a table row about this model alone. */
  alone: SetupEntry;
  /** The identifying values for a table row that compares it with people; marked simulated if either side is. */
  compared: SetupEntry & { lacks_languages?: true };
}

export interface Samples {
  dataset: Dataset;
  study: Study;
  conditions: string[];
  people: Sample<Participant & Respondent>;
  models: ModelSample[];
}

export function sampleOf<R extends Respondent>(
  study: Study,
  about: Pick<Sample, "kind" | "sampled" | "drawn">,
  columns: Columns<R>,
): Sample<R> {
  const frame = frameOf(columns);
  const inCondition = (condition: string) => frame.subset({ condition });
  const cells = () => sum(study.conditions.map(({ id }) => inCondition(id).units.length));
  return {
    ...{ ...frame, ...about },
    within: about.kind !== "repeats" && about.kind !== "people" && new Set(frame.units).size < cells(),
    unweighted: columns.weights && sampleOf(study, about, { ...columns, weights: null }),
    respondents: (condition: string) => inCondition(condition).rows,
    scores: (score: Score, condition: string) => withNulls(scoreMeasure(score).column(inCondition(condition))),
  };
}

/** Temperatures up to this count as zero, since some servers refuse 0 or raise it to this. */
const GREEDY_TEMPERATURE = 0.01;

function isSampled({ kind, temperature, ownTemperature, respondents }: Setup): boolean {
  // A model that answers as many different people is a random sample at any temperature.
  if (kind !== "repeats") return true;
  if (temperature > GREEDY_TEMPERATURE || ownTemperature) return true;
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

function drawnFor({ questionnaires }: Study, { asking, checks }: Setup): Sample["drawn"] {
  const reached = questionnaires.map((one) => [one.condition, variablesReachedByChance(one, asking, checks)] as const);
  return new Map(reached.filter(([, variables]) => variables.size > 0));
}

/**
 * Whether asking again could give another value of a measure in a condition, since the model samples its answers or
 * was shown something random. Without a measure or a condition, whether that holds for any.
 */
export function isSampledIn({ sampled, drawn }: Sample, measure?: Measure, condition: string | null = null): boolean {
  const reached = condition === null ? [...drawn.values()] : present([drawn.get(condition)]);
  return sampled || reached.some((variables) => measure?.variables?.some((id) => variables.has(id)) ?? true);
}

export function hasSampledScore(sample: Sample, { scores }: Study): boolean {
  return scores.some((score) => isSampledIn(sample, scoreMeasure(score)));
}

export function samplesOf(dataset: Dataset): Samples {
  const { study } = dataset;
  const columns = sampleColumns(dataset);
  const people = sampleOf(study, { kind: "people", sampled: true, drawn: new Map() }, columns.people);

  const isNarrower = lacksLanguages(dataset);
  const models = dataset.setups.map((setup) => {
    const { model, role, variant, images, asking, language = null, origin } = setup;
    const temperature = setup.imported ? null : setup.temperature;
    const quality = { readable_share: readableShare([setup]), caveat: caveatsOf(setup).length > 0 };
    const alone = { model, role, variant, temperature, images, asking, language, ...quality, origin };
    const lessReal = people.all.length > 0 && ORIGINS.indexOf(dataset.origin) > ORIGINS.indexOf(origin);
    const sampled = isSampled(setup);
    const drawn = sampled ? new Map() : drawnFor(study, setup);
    return {
      ...sampleOf(study, { kind: setup.kind, sampled, drawn }, columns.ofModel(setup)),
      setup,
      alone,
      compared: {
        ...alone,
        ...(lessReal && { origin: dataset.origin }),
        ...(isNarrower(setup) && { lacks_languages: true as const }),
      },
    };
  });
  return { dataset, study, conditions: study.conditions.map(({ id }) => id), people, models };
}

/** Warnings on a model's run: it differed from what was requested, or several hosts or model versions answered. */
export function caveatsOf({ caveats, hosts, reportedModels }: Setup): string[] {
  const mixed = (kind: string, names: string[]) =>
    names.length > 1 ? [`Its replies came from ${names.length} ${kind} (${names.join(", ")}).`] : [];
  return [...caveats, ...mixed("hosts", hosts), ...mixed("models, as the server named them", reportedModels)];
}

/** The share of finished calls that gave a readable answer. */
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

export function setupLabel({ model, role, variant, temperature, images, asking, language, imported }: Setup): string {
  const asked = language ? `, in ${languageName(language)}` : "";
  if (imported) return `${model} (${role}${asked})`;
  const further = `${images ? ", images" : ""}${asking === "item" || model.includes(`by ${asking}`) ? "" : `, by ${asking}`}`;
  return `${model} (${role}, ${variant}, temperature ${temperature}${further}${asked})`;
}

/** The models that can be compared with people, and the message to show if there are none. */
export function comparable({ people, models }: Samples) {
  return people.all.length === 0 ? { models: [], empty: NO_PEOPLE } : { models, empty: NO_MODELS };
}
