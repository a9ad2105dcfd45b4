import { z } from "zod";
import { entryOf } from "../base/record.js";
import { type Item, nonAnswerId, typeOf, variablesOf } from "./item.js";
import type { Answer, Objection } from "./items/item-type.js";
import { isUnspecified, specifiedId, straySpecified } from "./items/options.js";
import { holds } from "./rule.js";
import { type Answers, categoriesOf, typedValue, type Value, type Variable } from "./variable.js";

type Completed = { answer: Answer } | { objection: Objection };

/** A person's answer: it must be well formed, and meet the item's `validIf` unless it is "Don't know" or the like. */
export function completeAnswer(item: Item, given: Answer): Completed {
  const completed = wellFormedAnswer(item, given);
  if (item.validIf === undefined || "objection" in completed || isNonAnswer(item, given)) return completed;
  if (holds(item.validIf, { draws: new Map(), answers: new Map(Object.entries(completed.answer)) })) return completed;
  return { objection: { message: "answerNotValid", wording: item.invalidText } };
}

/**
 * Checks that the values given for an item fit together, and adds implied ones (0 for an unticked option). A model's
 * answer needs no more than this: it gets no second try, and dropping its wrong answers would flatter it.
 * `given` must not be empty, and its values must have passed `allowedValue`.
 */
export function wellFormedAnswer(item: Item, given: Answer): Completed {
  const nonAnswer = item.nonAnswers?.find(({ id }) => id === given[nonAnswerId(item)]);
  if (nonAnswer) {
    if (Object.keys(given).length === 1) return { answer: given };
    return { objection: whyNotBeside(item, given, nonAnswer.label) };
  }
  const type = typeOf(item);
  const objection = type.objection?.(item, given);
  return objection ? { objection } : { answer: { ...type.implied?.(item), ...given } };
}

/**
 * The error for "Don't know" sent together with an answer. Typed text gets a separate message, since people do not
 * think of it as an answer.
 */
function whyNotBeside(item: Item, given: Answer, option: string): Objection {
  const answered = variablesOf(item).find(({ id, role }) => role === "answer" && Object.hasOwn(given, id));
  const stray = !answered && "options" in item && straySpecified(item, given, []);
  const typed = answered?.measure === "text" || (answered?.measure === "number" && answered.option === undefined);
  return stray || { message: typed ? "typedBesideNonAnswer" : "optionStandsAlone", values: { option } };
}

export function isNonAnswer(item: Item, answer: Answer): boolean {
  return item.nonAnswers !== undefined && nonAnswerId(item) in answer;
}

/** Whether only options such as "Other" were chosen, with their text boxes left empty. */
export function isBareOther(item: Item, answer: Answer): boolean {
  return (
    typeOf(item)
      .chosen?.(item, answer)
      .every((option) => isUnspecified(item, answer, option)) ?? false
  );
}

/** The text that the store keeps for an answer: the value itself, or JSON if there are several values. */
export function encodeAnswer(item: Item, answer: Answer): string {
  const value = entryOf(answer, item.id);
  const alone = value !== undefined && Object.keys(answer).length === 1;
  return alone && (variablesOf(item).length === 1 || !String(value).startsWith("{"))
    ? String(value)
    : JSON.stringify(answer);
}

const storedAnswer = z.record(z.string(), z.union([z.string(), z.number()]));

export function decodeAnswer(item: Item, stored: string): Answer {
  const variables = variablesOf(item);
  if ((variables.length > 1 || variables[0]?.id !== item.id) && stored.startsWith("{"))
    return storedAnswer.parse(JSON.parse(stored));
  return { [item.id]: variables[0] ? typedValue(variables[0], stored) : stored };
}

export function answerTo(item: Item, answers: Answers): Answer | null {
  const entries: [string, Value][] = [];
  for (const { id } of variablesOf(item)) {
    const value = answers.get(id);
    if (value !== undefined) entries.push([id, value]);
  }
  return entries.length > 0 ? Object.fromEntries(entries) : null;
}

/** Whether an attention or manipulation check was passed. Null if it was skipped; "Don't know" fails it. */
export function passesCheck(item: Item, answers: Answers): boolean | null {
  return answerTo(item, answers) && (item.check?.pass.includes(String(answers.get(item.id))) ?? false);
}

/** An answer in words: labels instead of ids, one phrase for each ticked or ranked option. */
export function answerInWords(item: Item, answer: Answer): string[] {
  const quoted = isNonAnswer(item, answer) ? undefined : typeOf(item).quote?.(item, answer);
  const inWords = (variable: Variable, value: Value) =>
    categoriesOf(variable).find((category) => category.value === value)?.label || String(value);
  return (
    quoted ??
    variablesOf(item).flatMap((variable) => {
      const value = entryOf(answer, variable.id);
      return value === undefined ? [] : inWords(variable, value);
    })
  );
}

/** A valid answer for a simulated respondent. `pick` supplies a value for each of the item's data columns. */
export function exampleAnswer(item: Item, pick: (variable: Variable) => Value, random: () => number): Answer {
  const asked = variablesOf(item).filter(({ role }) => role === "answer");
  const drawn = Object.fromEntries(asked.map((variable) => [variable.id, pick(variable)]));
  const type = typeOf(item);
  const answer = { ...type.implied?.(item), ...(type.example?.(item, drawn, random) ?? drawn) };
  for (const option of type.chosen?.(item, answer) ?? [])
    if (option.textRequired) answer[specifiedId(item, option)] = "Simulated words";
  return answer;
}

export const isManipulationCheck = ({ check }: Pick<Item, "check">) => check?.kind === "manipulation";
