import { z } from "zod";
import { memoized } from "../base/memoized.js";
import type { Path } from "../base/problem.js";
import { ITEM_TYPES, type ItemTypeName } from "./items/index.js";
import type { ItemContext, ItemOption, ItemType } from "./items/item-type.js";
import { option, resolveOptions } from "./items/options.js";
import type { Resolver } from "./resolving/wording.js";
import type { Rule } from "./rule.js";
import { ID_PATTERN, ID_RULE, source, variables, type Wording, wording, words } from "./schema/fields.js";
import { rule, showIfField } from "./schema/rule.js";
import { allowedValue, type ItemCommon, type Provenance, type Variable } from "./variable.js";

export const SOURCES: Provenance[] = ["published", "adapted", "original"];

const questionFields = {
  id: words,
  text: wording,
  source,
  required: z.boolean().default(true),
  explain: z.enum(["no", "optional", "required"]).default("no").describe("Asks people for their reasons."),
  facets: variables.default({}).describe("Labels by which scores and analyses select items."),
  check: z
    .strictObject({ kind: z.enum(["attention", "manipulation"]), pass: z.array(wording).min(1) })
    .optional()
    .describe("Makes this a check, which only people see."),
  nonAnswers: z
    .array(option.omit({ fixed: true }))
    .min(1)
    .max(10)
    .optional()
    .describe("Ways out, such as Don't know. They are recorded, and never count as values."),
  showIf: showIfField,
  validIf: rule.optional().describe("A rule about this item's own answer. People cannot go on while it fails."),
  invalidText: wording.optional().describe("What people are told when their answer fails that rule."),
  unsettled: z
    .string()
    .min(1)
    .optional()
    .describe("What it still lacks. Models are not asked it until this is deleted."),
  fixed: z.boolean().optional().describe("Keeps its place when its group is shuffled."),
};

type Types = typeof ITEM_TYPES;

export type ItemDefinition = {
  [Name in ItemTypeName]: z.output<z.ZodObject<typeof questionFields>> &
    Parameters<Types[Name]["resolve"]>[0] & { type: Name };
}[ItemTypeName];

const schemas = Object.entries(ITEM_TYPES).map(([name, { fields }]) =>
  z.strictObject({
    ...questionFields,
    type: name === "likert" ? z.literal(name).default(name) : z.literal(name),
    ...fields,
  }),
);

// TypeScript cannot infer the union's type from schemas built with `Object.entries`, hence the cast.
export const itemSchema = z.discriminatedUnion("type", schemas as never) as unknown as z.ZodType<ItemDefinition>;

interface Validation {
  validIf?: Rule;
  invalidText?: string;
}

interface Placing {
  showIf?: Rule;
  fixed?: boolean;
  unsettled?: string;
}

/** An item with its placeholders filled. `Item<"choice">` narrows it to choice items. */
export type Item<Names extends ItemTypeName = ItemTypeName> = {
  [Name in Names]: ItemCommon &
    Placing &
    Validation & { type: Name; nonAnswers?: ItemOption[] } & ReturnType<Types[Name]["resolve"]>;
}[Names];

/** A function for every item type, so that leaving a type out fails to compile. */
export type ByItemType<Result, Rest extends unknown[] = []> = {
  [Name in ItemTypeName]: (item: Item<Name>, ...rest: Rest) => Result;
};

export function forItem<Result, Rest extends unknown[], Name extends ItemTypeName>(
  table: ByItemType<Result, Rest>,
  item: Item<Name>,
  ...rest: Rest
): Result {
  return table[item.type as Name](item, ...rest);
}

export function typeOf({ type }: { type: ItemTypeName }): ItemType<z.ZodRawShape, object> {
  return ITEM_TYPES[type];
}

export function resolveItem(
  written: ItemDefinition,
  scales: ItemContext["scales"],
  resolver: Resolver,
  path: Path,
): Item {
  const context = { id: resolveId(written.id, resolver, [...path, "id"]), resolver, path, scales };
  const item = {
    type: written.type,
    ...typeOf(written).resolve(written, context),
    id: context.id,
    text: resolver.required(written.text, [...path, "text"]),
    source: resolveSource(written.source, resolver, [...path, "source"]),
    required: written.required,
    explain: written.explain,
    facets: resolver.all(written.facets, [...path, "facets"]),
    check: null,
    ...(written.unsettled && { unsettled: written.unsettled }),
    ...(written.fixed && { fixed: true }),
    ...(written.nonAnswers && { nonAnswers: resolveOptions(written.nonAnswers, context, "nonAnswers") }),
  } as Item;
  if (!written.check) return item;

  const checked = variablesOf(item).find(({ id }) => id === item.id);
  if (!checked) resolver.error([...path, "check"], `a ${item.type} item has several answers, so it cannot be a check`);
  const pass = written.check.pass.map((wording, index) => {
    const at = [...path, "check", "pass", index];
    const answer = checked?.measure === "text" ? resolver.words(wording, at) : resolver.text(wording, at);
    return checked
      ? String(allowedValue(checked, answer) ?? resolver.error(at, `"${answer}" is not an answer to this item`))
      : "";
  });
  return { ...item, check: { kind: written.check.kind, pass } };
}

export function resolveId(template: string, resolver: Resolver, path: Path): string {
  const id = resolver.text(template, path);
  if (!ID_PATTERN.test(id)) resolver.error(path, `"${id}" ${ID_RULE}`);
  return id;
}

export function resolveSource(wording: Wording, resolver: Resolver, path: Path): Provenance {
  const text = resolver.text(wording, path);
  const known = SOURCES.find((source) => source === text);
  if (!known) resolver.error(path, `"${text}" is not one of ${SOURCES.join(", ")}`);
  return known ?? "original";
}

export function nonAnswerId(item: { id: string }): string {
  return `${item.id}_nonanswer`;
}

export const variablesOf = memoized((item: Item): Variable[] => {
  const { id, text, source, required, explain, facets, check, nonAnswers } = item;
  const declared = typeOf(item).variables(item);
  if (nonAnswers)
    declared.push({
      id: nonAnswerId(item),
      measure: "category",
      options: nonAnswers,
      role: "nonAnswer",
      required: false,
    });
  return declared.map((variable, index): Variable => {
    const shared = { id, text, source, required, facets, item: id, itemType: item.type, role: "answer" as const };
    // An item has one explanation and one check result, so only its first variable carries them.
    const own = index === 0 ? { explain, check } : { explain: "no" as const, check: check && { ...check, pass: [] } };
    // Spreading three objects takes several times as long, and this runs for every item in every condition.
    return Object.assign(shared, own, variable);
  });
});

/** The items' data columns that are analysed: not text typed beside "Other", nor "Don't know". */
export function answerVariables(items: Item[]): Variable[] {
  // This runs for every participant, where `flatMap` is too slow.
  const variables: Variable[] = [];
  for (const item of items)
    for (const variable of variablesOf(item)) if (variable.role === "answer") variables.push(variable);
  return variables;
}

/** All that respondents see of an item, for the hash that identifies the questionnaire's version. */
export function fingerprintOf(item: Item): unknown[] {
  const nonAnswers = item.nonAnswers ? [{ nonAnswers: item.nonAnswers.map(({ id, label }) => [id, label]) }] : [];
  const { validIf, invalidText } = item;
  const validation = validIf === undefined ? [] : [{ validIf, invalidText }];
  return [item.id, item.type, item.text, ...typeOf(item).fingerprint(item), ...nonAnswers, ...validation];
}
