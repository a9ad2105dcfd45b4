import { z } from "zod";
import { id, wording } from "../schema/fields.js";
import type { Answer, ItemContext, ItemOption, Objection, VariableOf } from "./item-type.js";

export const MAX_SPECIFIED_LENGTH = 500;

export const option = z.strictObject({
  id,
  label: wording,
  fixed: z.boolean().optional().describe("Keeps its place when the options are shuffled."),
});

export const specifiable = option.extend({
  specify: z.boolean().optional().describe('Adds a box to type in, as for "Other".'),
  textRequired: z.boolean().optional().describe("Whoever chooses this option must type something in its box."),
});

export function optionFields<Written extends z.ZodType>(written: Written, fewest = 2) {
  return {
    options: z.array(written).min(fewest).max(300),
    shuffle: z.boolean().optional().describe("Each respondent gets the options in a random order."),
  };
}

export function resolveOptions(
  written: (z.output<typeof option> & Omit<ItemOption, "label">)[],
  { resolver, path }: ItemContext,
  field = "options",
): ItemOption[] {
  const ids = new Set<string>();
  return written.map((option, index) => {
    const at = [...path, field, index];
    if (ids.has(option.id)) resolver.error(at, `the id ${option.id} is used twice`);
    ids.add(option.id);
    const label = resolver.required(option.label, [...at, "label"]);
    return { ...option, label, ...(option.textRequired && { specify: true }) };
  });
}

export function optionsFingerprint({ options, shuffle }: { options: ItemOption[]; shuffle?: boolean }): unknown[] {
  const each = options.map(({ id, label, fixed, specify, textRequired, exclusive }) => {
    const marks = Object.entries({ fixed: shuffle && fixed, specify, textRequired, exclusive }).filter(([, on]) => on);
    return [id, label, ...marks.map(([name]) => name)];
  });
  return shuffle ? [each, "shuffled"] : [each];
}

export function optionVariableId(item: { id: string }, option: { id: string }): string {
  return `${item.id}_${option.id}`;
}

export function specifiedId(item: { id: string }, option: { id: string }): string {
  return `${optionVariableId(item, option)}_text`;
}

type WithOptions = { id: string; text: string; options: ItemOption[] };

export function optionVariable(item: WithOptions, option: ItemOption) {
  return { id: optionVariableId(item, option), text: `${item.text} [${option.label}]`, option: option.id };
}

export function constantIfAlone({ options }: WithOptions) {
  return options.length === 1 && { constant: true as const };
}

export function specifiedVariables(item: WithOptions): VariableOf[] {
  return item.options
    .filter(({ specify }) => specify)
    .map((option) => ({
      ...optionVariable(item, option),
      id: specifiedId(item, option),
      measure: "text",
      maxLength: MAX_SPECIFIED_LENGTH,
      role: "specified",
      required: false,
    }));
}

/** Refuses text typed beside an option that was not chosen, which would otherwise be stored as an answer. */
export function straySpecified(item: WithOptions, answer: Answer, chosen: ItemOption[]): Objection | null {
  const stray = item.options.find((option) => specifiedId(item, option) in answer && !chosen.includes(option));
  return stray ? { message: "specifiedUnchosen", values: { option: stray.label } } : null;
}

export function isUnspecified(item: { id: string }, answer: Answer, option: ItemOption): boolean {
  return option.specify === true && !(specifiedId(item, option) in answer);
}

export function missingSpecified(item: WithOptions, answer: Answer, chosen: ItemOption[]): Objection | null {
  const bare = chosen.find((option) => option.textRequired && isUnspecified(item, answer, option));
  return bare ? { message: "specifiedMissing", values: { option: bare.label } } : null;
}

export function quotedOption(item: WithOptions, answer: Answer, option: ItemOption): string {
  return String(answer[specifiedId(item, option)] ?? option.label);
}
