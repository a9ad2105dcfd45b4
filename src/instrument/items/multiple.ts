import { z } from "zod";
import { shuffled } from "../../base/random.js";
import { type Answer, type ItemOption, itemType, type VariableOf } from "./item-type.js";
import {
  constantIfAlone,
  missingSpecified,
  optionFields,
  optionsFingerprint,
  optionVariable,
  optionVariableId,
  quotedOption,
  resolveOptions,
  specifiable,
  specifiedVariables,
  straySpecified,
} from "./options.js";

export const TICKED = "1";
const UNTICKED = "0";
const STATES = [
  { id: UNTICKED, label: "Not ticked" },
  { id: TICKED, label: "Ticked" },
];

export function ticked(item: { id: string; options: ItemOption[] }, answer: Answer): ItemOption[] {
  return item.options.filter((option) => answer[optionVariableId(item, option)] === TICKED);
}

export function tickedAnswer(item: { id: string }, options: ItemOption[]): Answer {
  return Object.fromEntries(options.map((option) => [optionVariableId(item, option), TICKED]));
}

/** "Tick all that apply". */
export const multipleItem = itemType({
  fields: {
    ...optionFields(
      specifiable.extend({ exclusive: z.boolean().optional().describe('Stands alone, as "None of these" does.') }),
      1,
    ),
    min: z.int().min(1).default(1).describe("The fewest options to tick."),
    max: z.int().min(1).optional().describe("The most options to tick."),
  },
  resolve({ shuffle, min, max, ...written }, context) {
    const options = resolveOptions(written.options, context);
    const most = Math.min(max ?? Infinity, Math.max(1, options.filter(({ exclusive }) => !exclusive).length));
    if (min > most) context.resolver.error([...context.path, "min"], `must not be above ${most}`);
    return { options, shuffle, min, max: max ?? null };
  },
  fingerprint: (format) => [...optionsFingerprint(format), format.min, format.max],
  variables: (item) => [
    ...item.options.map(
      (option): VariableOf => ({
        ...optionVariable(item, option),
        measure: "category",
        options: STATES,
        ...constantIfAlone(item),
      }),
    ),
    ...specifiedVariables(item),
  ],
  objection(item, answer) {
    const { max } = item;
    // A model cannot skip an item, so it leaves an optional box by saying so.
    const min = item.options.length === 1 && item.required === false ? 0 : item.min;
    const chosen = ticked(item, answer);
    const alone = chosen.find(({ exclusive }) => exclusive);
    if (alone && chosen.length > 1) return { message: "optionStandsAlone", values: { option: alone.label } };
    if (max !== null && chosen.length > max) return { message: "tickAtMost", values: { max } };
    const stray = straySpecified(item, answer, chosen);
    if (!stray && !alone && chosen.length < min) return { message: "tickAtLeast", values: { min } };
    return stray ?? missingSpecified(item, answer, chosen);
  },
  chosen: ticked,
  implied: (item) => Object.fromEntries(item.options.map((option) => [optionVariableId(item, option), UNTICKED])),
  quote: (item, answer) => ticked(item, answer).map((option) => quotedOption(item, answer, option)),
  example(item, drawn, random) {
    const liked = shuffled(ticked(item, drawn), random);
    if (liked[0]?.exclusive) return tickedAnswer(item, liked.slice(0, 1));
    const inTurn = [...new Set([...liked, ...shuffled(item.options, random)])];
    const combinable = inTurn.filter(({ exclusive }) => !exclusive);
    const count = Math.min(
      Math.max(liked.filter(({ exclusive }) => !exclusive).length, item.min),
      item.max ?? Infinity,
    );
    return tickedAnswer(item, combinable.length > 0 ? combinable.slice(0, count) : inTurn.slice(0, 1));
  },
});
