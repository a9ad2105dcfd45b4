import { normal, pick, type Random, seededRandom } from "../../base/random.js";
import { entryOf } from "../../base/record.js";
import { sumOf } from "../../base/sum-of.js";
import { exampleAnswer } from "../../instrument/answer.js";
import { type Item, nonAnswerId } from "../../instrument/item.js";
import type { Presentation } from "../../instrument/presentation.js";
import { allowedValue, isReversed, typedValue, type Variable } from "../../instrument/variable.js";
import { normalBelow } from "../../stats/power.js";
import { optionPlace, simulatedTraits } from "../../study/simulated-traits.js";
import {
  type AnswerRange,
  NON_ANSWER_RATE,
  type NumericVariable,
  partyAt,
  rangeOf,
  Simulator,
  valueAt,
} from "../../study/simulator.js";
import type { Study } from "../../study/study.js";
import { type ItemResponse, MAX_EXPLANATION_LENGTH } from "../pages/form.js";
import { reaching, simulatedCategory } from "./population.js";

/** Target means, by condition and then by score or item id. They apply after reverse-scoring. */
export type Means = Readonly<Record<string, Readonly<Record<string, number>>>>;

export interface SimulatedPerson {
  /** Names the traits behind their covariates, which their simulated twin shares. */
  id: string;
  random: Random;
  careless: boolean;
  /** The person's number, which seeds their stable traits, so that their answers correlate across items. */
  seed: string;
}

/**
 * Standard deviations of the parts of a rating, as shares of the scale's range: the person's general level, their level
 * on one score, and noise. They give a five-item score a Cronbach's alpha near 0.8.
 */
const SPREAD = { person: 0.09, score: 0.13, item: 0.16 };
const TOTAL_SPREAD = Math.hypot(SPREAD.person, SPREAD.score, SPREAD.item);

/** The part of that spread that stays in a covariate, most of which is its trait. */
const COVARIATE_NOISE = 0.45;

const REASONS = [
  "It leads to the better outcome for most of those involved.",
  "Some things are wrong whatever comes of them.",
  "It seemed the fairest answer to me.",
  "I thought about who would be harmed the most.",
  "People have a duty to help when they can.",
  "I was unsure, so I went with my first feeling.",
];

/**
 * Finds by bisection where to centre a normal distribution (0 to 1 spans the scale) so that ratings have this `mean`
 * after being clipped at the scale's ends.
 */
function centreFor(mean: number, range: AnswerRange, deviates: number[]) {
  let [low, high] = [-1, 2];
  for (let step = 0; step < 16; step++) {
    const middle = (low + high) / 2;
    const sum = sumOf(deviates, (deviate) => valueAt(middle + TOTAL_SPREAD * deviate, range));
    if (sum / deviates.length < mean) low = middle;
    else high = middle;
  }
  return low;
}

export function simulatedAnswers(study: Study, seed: string, means: Means) {
  const randomFor = (...key: string[]) => seededRandom(JSON.stringify([seed, ...key]));
  const sampler = randomFor("deviates");
  const deviates = Array.from({ length: 500 }, () => normal(sampler)).flatMap((deviate) => [deviate, -deviate]);
  // An item in several scores is simulated as part of the score with the fewest items.
  const scores = study.scores.toSorted((left, right) => left.items.length - right.items.length);
  const scoresOf = (item: Variable) => scores.filter(({ items }) => items.some(({ id }) => id === item.id));
  const simulator = new Simulator(study);
  const traits = simulatedTraits(study);
  const tendencies = new Map<string, { trait: string; centre: number }>();

  function tendencyOf(item: Variable, range: AnswerRange, condition: string) {
    const names = [item.id, ...scoresOf(item).map(({ id }) => id)];
    const trait = names[1] ?? item.id;
    const mean = names
      .map((name) => entryOf(entryOf(means, condition), name))
      .find((given) => typeof given === "number");
    const invented =
      0.3 +
      0.3 * randomFor(trait)() +
      0.25 * (simulator.inventsEffectOn(item.id) ? randomFor(trait, condition)() : 0.5);
    return { trait, centre: mean === undefined ? invented : centreFor(mean, range, deviates) };
  }

  function rating(item: NumericVariable, person: SimulatedPerson, presentation: Presentation) {
    const { condition } = presentation;
    const range = rangeOf(item);
    if (person.careless) return valueAt(randomFor(person.seed, "habit")(), range);
    const key = `${condition}/${item.id}`;
    const tendency = tendencies.get(key) ?? tendencyOf(item, range, condition);
    tendencies.set(key, tendency);
    const leaning =
      SPREAD.person * normal(randomFor(person.seed)) + SPREAD.score * normal(randomFor(person.seed, tendency.trait));
    const shift = simulator.shift(item.id, presentation) + traits.shift(item.id, person.id);
    const noise = traits.levelBehind(item.id, person.id) === null ? 1 : COVARIATE_NOISE;
    const value = valueAt(
      tendency.centre + TOTAL_SPREAD * shift + noise * (leaning + SPREAD.item * normal(person.random)),
      range,
    );
    return isReversed(item) ? range.min + range.max - value : value;
  }

  function appealOf(variable: Variable, option: string, index: number, presentation: Presentation) {
    const { condition } = presentation;
    const item = variable.id;
    if (simulator.isOfConjoint(item)) return simulator.shift(item, presentation, option);
    const { party, isLarger } = partyAt(variable, index);
    const ofCondition = simulator.inventsEffectOn(item)
      ? 0.3 * normal(randomFor(party ?? `${item}/${option}`, condition))
      : 0;
    if (party === undefined) return 0.6 * normal(randomFor(item, option)) + ofCondition;
    return simulator.bias(party) + ofCondition + Number(isLarger);
  }

  function choice(
    item: Variable & { measure: "category" },
    { id: person, random, careless }: SimulatedPerson,
    presentation: Presentation,
  ): string {
    if (careless) return pick(item.options, random).id;
    const shift = simulator.isOfConjoint(item.id) ? 0 : traits.shift(item.id, person);
    // Probit choice: the option with the highest appeal plus normal noise wins.
    const drawn = item.options.map(({ id }, index) => ({
      id,
      utility:
        appealOf(item, id, index, presentation) + shift * optionPlace(index, item.options.length) + normal(random),
    }));
    return drawn.reduce((best, option) => (option.utility > best.utility ? option : best)).id;
  }

  function answer(item: Variable, person: SimulatedPerson, presentation: Presentation | null) {
    if (item.check && !person.careless) return pick(item.check.pass, person.random);
    if (presentation === null) return demographic(study, item, person, traits.levelBehind(item.id, person.id));
    if (item.measure === "text") return reason(person, item.maxLength);
    if (item.measure === "category") return choice(item, person, presentation);
    return String(rating(item, person, presentation));
  }

  return (items: Item[], person: SimulatedPerson, presentation: Presentation | null): ItemResponse[] =>
    items.flatMap((item): ItemResponse | [] => {
      const { random } = person;
      if (!item.required && random() < 0.1) return [];
      if (item.nonAnswers && !item.check && random() < NON_ANSWER_RATE)
        return { item, answer: { [nonAnswerId(item)]: pick(item.nonAnswers, random).id }, explanation: null };
      const draw = (variable: Variable) => typedValue(variable, answer(variable, person, presentation));
      const given = exampleAnswer(item, draw, random);
      const explains = item.explain === "required" || (item.explain === "optional" && random() < 0.5);
      return { item, answer: given, explanation: explains ? reason(person, MAX_EXPLANATION_LENGTH) : null };
    });
}

function reason({ random, careless }: SimulatedPerson, maxLength: number) {
  return `Simulated: ${careless ? "no idea" : pick(REASONS, random)}`.slice(0, maxLength);
}

/**
 * An answer to a demographic question that meets the study's eligibility rules for it. The first options and the low
 * end of a range are made the most common, as in most real samples. The answer to a covariate rises with its `trait`.
 */
function demographic(study: Study, item: Variable, { random, seed }: SimulatedPerson, trait: number | null) {
  const rank = trait === null ? null : normalBelow(trait);
  const choose = <T>(list: T[]) => pick(list, rank === null ? random : () => rank);
  const category = simulatedCategory(study, item.id, Number(seed), rank);
  if (category && !category.range) return category.id;
  const rules = study.definition.fielding.eligibility.filter((rule) => rule.item === item.id);
  const accepted = rules.find(({ oneOf }) => oneOf)?.oneOf?.filter((value) => allowedValue(item, value) !== null);
  if (accepted?.length) return choose(accepted);
  if (item.measure === "text") return "Simulated".slice(0, item.maxLength);
  if (item.measure === "category") return choose(random() < 0.85 ? item.options.slice(0, 2) : item.options).id;
  const { min, max, integer } = rangeOf(reaching(item, category?.range));
  const range = {
    min: Math.max(min, category?.range?.min ?? min, ...rules.map((rule) => rule.min ?? min)),
    max: Math.min(max, category?.range?.max ?? max, ...rules.map((rule) => rule.max ?? max)),
    integer,
  };
  const lowEnd = () => (rank === null ? 0.12 * Math.abs(normal(random)) : rank / 2);
  const value = valueAt(item.measure === "rating" ? (rank ?? random()) : lowEnd(), range);
  return String(allowedValue(item, String(value)) ?? Math.ceil(value));
}
