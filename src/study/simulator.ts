import { groupBy } from "../base/group-by.js";
// Tendencies shared by simulated people and simulated models, so that the two agree to some degree in the demo.
import { seededRandom } from "../base/random.js";
import { entryOf } from "../base/record.js";
import { sumOf } from "../base/sum-of.js";
import type { Presentation } from "../instrument/presentation.js";
import type { Variable } from "../instrument/variable.js";
import type { Profile } from "./attribute-designs.js";
import { attributeDesigns } from "./attribute-designs.js";
import { covariateVariables } from "./covariates.js";
import { covariateNames } from "./simulated-traits.js";
import type { Study } from "./study.js";

/** How often a simulated respondent chooses "Don't know" or the like, where an item offers it. */
export const NON_ANSWER_RATE = 0.04;

/** The most that one value of a conjoint's attribute is invented to move an answer, in standard deviations. */
const ATTRIBUTE_SHIFT = 0.6;

/** The tendencies of simulated respondents. They derive from the study file, so every run has the same. */
export class Simulator {
  /** Whether the study file specifies the effects to simulate. If so, no others are invented. */
  readonly declaresEffects: boolean;
  /** By variable: the conjoint profiles that it rates or chooses among. */
  private readonly profiles: Map<string, { outcome: string; option: string | null; draws: Profile["draws"] }[]>;
  /** The covariates, and the variables that they are made of. */
  private readonly covariates: Set<string>;
  private readonly biases = new Map<string, number>();

  constructor(private readonly study: Study) {
    this.declaresEffects = study.definition.simulation?.effects !== undefined;
    const names = covariateNames(study);
    this.covariates = new Set([
      ...names,
      ...names.flatMap((name) => covariateVariables(study, name).map(({ id }) => id)),
    ]);
    const answers = attributeDesigns(study)
      .flatMap(({ kind, profiles }) => (kind === "conjoint" ? profiles : []))
      .flatMap(({ draws, answers }) => [...answers].map(([outcome, answer]) => ({ outcome, draws, ...answer })));
    this.profiles = groupBy(answers, ({ variable }) => variable);
  }

  /** A pseudo-random number from -1 to 1, which is always the same for the same parts. */
  readonly bias = (...parts: string[]) => {
    const key = parts.join("/");
    const value = this.biases.get(key) ?? seededRandom(`${this.study.id}/${key}`)() * 2 - 1;
    this.biases.set(key, value);
    return value;
  };

  /** Whether conditions get an invented effect on a score or variable. A covariate comes before them, and gets none. */
  inventsEffectOn(topic: string): boolean {
    return !this.declaresEffects && !this.covariates.has(topic);
  }

  /** The seed for a condition's invented effect. The same for all conditions if there is to be none. */
  conditionKey(condition: string, topic: string): string {
    return this.inventsEffectOn(topic) ? condition : "";
  }

  /** The typical answer to a score or an item (`topic`), from 0 to 1: its published mean, or else an invented one. */
  centre(topic: string, condition: string): number {
    const range = this.study.scores.find(({ id }) => id === topic)?.range;
    const published = range && entryOf(entryOf(this.study.definition.analysis.published?.means, topic), condition);
    if (published) return (published.mean - range.min) / (range.max - range.min);
    return 0.55 + 0.12 * this.bias(topic) + 0.22 * this.bias(topic, this.conditionKey(condition, topic));
  }

  isOfConjoint(variable: string): boolean {
    return this.profiles.has(variable);
  }

  /**
   * How far one respondent's answer, or an `option`'s appeal, is moved in standard deviations: by the study's
   * `simulation.effects` or, if it has none, by invented effects of a conjoint's attributes.
   */
  shift(
    variable: string,
    { condition, draws }: Pick<Presentation, "condition" | "draws">,
    option: string | null = null,
  ): number {
    const { definition, conditions, scores } = this.study;
    const profile = this.profiles.get(variable)?.find((one) => one.option === option);
    if (profile && !this.declaresEffects)
      return sumOf(
        [...profile.draws],
        ([attribute, id]) => ATTRIBUTE_SHIFT * this.bias(attribute, draws.get(id) ?? ""),
      );
    return sumOf(definition.simulation?.effects ?? [], ({ outcome, when, shift }) => {
      const levels = conditions.find(({ id }) => id === condition)?.levels;
      const drawn = (name: string) =>
        name === "condition" ? condition : (draws.get(profile?.draws.get(name) ?? name) ?? entryOf(levels, name));
      const moved = [{ id: outcome }, ...(scores.find(({ id }) => id === outcome)?.items ?? [])];
      const applies = Object.entries(when).every(([name, value]) => drawn(name) === value);
      return applies && moved.some(({ id }) => id === variable || id === profile?.outcome) ? shift : 0;
    });
  }
}

/**
 * In a choice between two groups (2 dogs or 1 cat): which one option `index` names, and whether it is the larger.
 * `party` is undefined for other items.
 */
export function partyAt({ facets: { contrast, order, larger } }: Variable, index: number) {
  const party = contrast?.split(":")[order === "flipped" ? 1 - index : index];
  return { party, isLarger: larger === ["first", "second"][index] };
}

export interface AnswerRange {
  min: number;
  max: number;
  integer: boolean;
}

export type NumericVariable = Variable & { measure: "rating" | "number" };

/** The range in which answers are simulated. A number that lacks a limit is given a range of 100. */
export function rangeOf(variable: NumericVariable): AnswerRange {
  if (variable.measure === "rating") return { min: variable.scale.min, max: variable.scale.max, integer: true };
  const min = variable.min ?? Math.min(0, (variable.max ?? 100) - 100);
  const max = variable.max ?? min + 100;
  return variable.integer ? { min: Math.ceil(min), max: Math.floor(max), integer: true } : { min, max, integer: false };
}

/** The allowed value nearest to a fraction (`share`) of the way from `min` to `max`. */
export function valueAt(share: number, { min, max, integer }: AnswerRange): number {
  const value = min + share * (max - min);
  return Math.min(max, Math.max(min, integer ? Math.round(value) : Number(value.toFixed(2))));
}
