import { memoized } from "../base/memoized.js";
import { pick, type Random } from "../base/random.js";
import { exampleAnswer, isNonAnswer, wellFormedAnswer } from "../instrument/answer.js";
import type { Item } from "../instrument/item.js";
import type { Answer } from "../instrument/items/item-type.js";
import type { Presentation } from "../instrument/presentation.js";
import { type Questionnaire, questionnaire } from "../instrument/questionnaire.js";
import { type AnswerTest, answerTestsIn, anyOf, holds, itemsBehind, notOf, type Rule } from "../instrument/rule.js";
import { allowedValue, categoriesOf, type Value, type Variable } from "../instrument/variable.js";
import type { Study } from "./study.js";

const MAX_TRIES = 100;
/** Texts of the kinds that patterns usually ask for: numbers, postcodes, addresses and panel IDs. */
const USUAL_TEXTS = ["7", "42", "1990", "12345", "0123456789", "simulated", "simulated@example.org", "5f".repeat(12)];

/** The rules that can end the study early, by the id of each item that they test. */
const screeningOf = memoized((asked: Questionnaire) => {
  const rules = new Map<string, Rule[]>();
  for (const { screenOutIf = false } of asked.pages.values())
    for (const item of new Set(itemsBehind(screenOutIf))) rules.set(item, [...(rules.get(item) ?? []), screenOutIf]);
  return rules;
});

/**
 * Keeps simulated respondents from being screened out or failing the item's `validIf`: returns `drawn`, unless a random
 * search finds an answer that triggers fewer of those rules.
 */
export function avoidScreenOut(
  study: Study,
  { condition, draws }: Pick<Presentation, "condition" | "draws">,
  item: Item,
  drawn: Answer,
  random: Random,
): Answer {
  return avoiding(screeningOf(questionnaire(study, condition)).get(item.id) ?? [], draws, item, drawn, random);
}

/** The same search for those who may be screened out, but cannot go on with an invalid answer. */
export function avoidInvalid(item: Item, drawn: Answer, random: Random): Answer {
  return avoiding([], new Map(), item, drawn, random);
}

function avoiding(exits: Rule[], draws: Presentation["draws"], item: Item, drawn: Answer, random: Random): Answer {
  const rules = item.validIf === undefined || isNonAnswer(item, drawn) ? exits : [...exits, notOf(item.validIf)];
  if (rules.length === 0) return drawn;
  const tests = answerTestsIn(anyOf(rules));
  const unknown = new Set(rules.flatMap(itemsBehind).filter((id) => id !== item.id));
  const riskOf = (answer: Answer) => {
    const facts = { draws, unknown, answers: new Map(Object.entries(answer)) };
    return rules.reduce((risk: number, rule) => risk + Number(holds(rule, facts) ?? 0.5), 0);
  };
  const draw = (variable: Variable) => pick(valuesToTry(variable, tests, drawn[variable.id], random), random);

  let best = drawn;
  for (let tries = 0; tries < MAX_TRIES && riskOf(best) > 0; tries++) {
    const whole = wellFormedAnswer(item, exampleAnswer(item, draw, random));
    if ("answer" in whole && riskOf(whole.answer) < riskOf(best)) best = whole.answer;
  }
  return best;
}

/** Values to try for a variable. They include the words and numbers in `tests`, which chance would never hit. */
function valuesToTry(variable: Variable, tests: AnswerTest[], drawn: Value | undefined, random: Random): Value[] {
  const categories = categoriesOf(variable);
  if (categories.length > 0) return categories.map(({ value }) => value);
  const relevant = tests.filter((test) => test.variable === variable.id);
  const words = relevant
    .flatMap(({ contains }) => (contains !== undefined && random() < 0.5 ? contains : []))
    .join(" ");
  const named = relevant.flatMap(({ oneOf = [], min = [], max = [] }) => [oneOf, min, max].flat());
  const beside = named.flatMap((value) => (typeof value === "number" ? [value - 1, value + 1] : []));
  const usual = relevant.some(({ matches }) => matches !== undefined) ? USUAL_TEXTS : [];
  const tried = [`${words} ${drawn ?? ""}`.trim(), words, ...named, ...beside, ...usual].filter(
    (value) => value !== "",
  );
  const allowed = tried.flatMap((value) => allowedValue(variable, String(value)) ?? []);
  return allowed.length > 0 ? allowed : [drawn ?? (variable.measure === "number" ? (variable.min ?? 0) : "Simulated")];
}
