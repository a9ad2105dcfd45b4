import type { Path } from "../../base/problem.js";
import { type Draw, namesIn } from "../draws.js";
import type { Condition, Factor } from "../factors.js";
import { type Item, type ItemDefinition, variablesOf } from "../item.js";
import { TICKED } from "../items/multiple.js";
import { allOf, answerTestsIn, anyOf, compilePattern, notOf, type Rule } from "../rule.js";
import type { RuleDefinition } from "../schema/rule.js";
import { allowedValue, isNumeric, type Variable, valueRange } from "../variable.js";
import type { Resolver } from "./wording.js";

/** What a rule at one place of the study file may refer to. */
interface Surroundings {
  resolver: Resolver;
  factors: Factor[];
  condition: Condition;
  draw(name: string): Draw | undefined;
  /** The item that has this id or a variable of this id. Records an error if it is missing or comes later. */
  earlierItem(id: string, path: Path): Item | undefined;
}

export function resolveRule(written: RuleDefinition, around: Surroundings, path: Path): Rule {
  return combined(written, path, (test, at) => resolveTest(test, around, at));
}

/** Adds an item's `validIf`, which may test only the item itself, and the message for answers that fail it. */
export function withValidation(item: Item, written: ItemDefinition, resolver: Resolver, path: Path): Item {
  const invalidText = resolver.prose(written.invalidText, [...path, "invalidText"]);
  if (!written.validIf) {
    if (invalidText) resolver.error([...path, "invalidText"], "needs a validIf, which says when it is shown");
    return item;
  }
  const own = new Set([item, ...variablesOf(item)].map(({ id }) => id));
  const validIf = combined(written.validIf, [...path, "validIf"], (test, at) => {
    const id = resolver.text(test.item ?? "", [...at, "item"]);
    if (own.has(id)) return itemTest(item, id, test, resolver, at);
    resolver.error(at, `may test only this item's own answer: ${[...own].join(", ")}`);
    return true;
  });
  // Tests are fixed before anything is drawn, so nobody could meet this one.
  const [open] = answerTestsIn(validIf).flatMap(({ oneOf = [] }) => oneOf.map(String).flatMap(namesIn));
  if (open) resolver.error([...path, "validIf"], `cannot use {${open}}, which is filled for each respondent`);
  return { ...item, validIf, ...(invalidText && { invalidText }) };
}

function combined(written: RuleDefinition, path: Path, test: (written: RuleDefinition, path: Path) => Rule): Rule {
  const inner = (name: "all" | "any") =>
    (written[name] ?? []).map((part, index) => combined(part, [...path, name, index], test));
  if (written.all) return allOf(inner("all"));
  if (written.any) return anyOf(inner("any"));
  return written.not ? notOf(combined(written.not, [...path, "not"], test)) : test(written, path);
}

function wantedBy({ oneOf }: RuleDefinition, resolver: Resolver, path: Path) {
  return oneOf?.map((value, index) => resolver.text(value, [...path, "oneOf", index]));
}

function itemTest(item: Item, id: string, written: RuleDefinition, resolver: Resolver, path: Path) {
  const refuse = (field: string, message: string) => resolver.error([...path, field], message);
  // People type their answers in their own language.
  const isTyped = variablesOf(item).some((variable) => variable.id === id && variable.measure === "text");
  const oneOf = isTyped
    ? written.oneOf?.map((value, index) => resolver.words(value, [...path, "oneOf", index]))
    : wantedBy(written, resolver, path);
  const contains = written.contains && resolver.literal(written.contains, [...path, "contains"]);
  // Escapes and classes, such as \d and [a-z], are no words.
  const hasWords = /\p{L}/u.test(written.matches?.replace(/\\[pP]\{\w+\}|\\.|\[[^\]]*\]|\(\?\w+\)/g, "") ?? "");
  const matches =
    written.matches && hasWords ? resolver.literal(written.matches, [...path, "matches"]) : written.matches;
  return answerRule(item, id, { ...written, oneOf, contains, matches }, refuse);
}

function resolveTest(written: RuleDefinition, around: Surroundings, path: Path): Rule {
  const { resolver } = around;
  if (written.item !== undefined) {
    const id = resolver.text(written.item, [...path, "item"]);
    const item = around.earlierItem(id, [...path, "item"]);
    return item ? itemTest(item, id, written, resolver, path) : true;
  }

  const oneOf = wantedBy(written, resolver, path);
  const kind = written.factor === undefined ? "draw" : "factor";
  const name = written[kind] ?? "";
  const draw = kind === "draw" ? around.draw(name) : undefined;
  const known = kind === "draw" ? draw?.values : around.factors.find(({ id }) => id === name)?.levels;
  const ids = known?.map(({ id }) => id);
  const stranger = oneOf?.find((id) => !ids?.includes(id));
  if (!ids) resolver.error([...path, kind], `there is no ${kind} ${name}`);
  else if (stranger !== undefined)
    resolver.error([...path, "oneOf"], `${name} has no "${stranger}", only ${ids.join(", ")}`);
  return draw ? { draw: draw.id, oneOf: oneOf ?? [] } : (oneOf ?? []).includes(around.condition.levels[name] ?? "");
}

type Tests = Pick<RuleDefinition, "oneOf" | "min" | "max" | "answered" | "contains" | "matches">;

function faultOf(pattern: string) {
  try {
    compilePattern(pattern);
    return null;
  } catch (error) {
    const why = (error as Error).message.replace("error parsing regexp: ", "");
    return `the pattern ${pattern} cannot be used (${why}). Patterns cannot look ahead, look behind or refer back`;
  }
}

/** Builds the display rule that tests the answer `id`. Calls `refuse` for a test that no answer could pass. */
export function answerRule(
  item: Item,
  id: string,
  { oneOf, min, max, answered, contains, matches }: Tests,
  refuse: (field: string, message: string) => unknown,
): Rule {
  const variables = variablesOf(item).filter((variable) => id === item.id || variable.id === id);
  const on = (variable: Variable) => ({ item: item.id, variable: variable.id });
  const named = variables.find((variable) => variable.id === id);

  if (answered !== undefined) {
    // A lone box that is left empty is no answer, even where a model has said that it leaves it.
    const hasValue = (variable: Variable) =>
      variable.constant && variable.option ? { ...on(variable), oneOf: [TICKED] } : on(variable);
    const given = anyOf(variables.filter((variable) => variable === named || variable.role === "answer").map(hasValue));
    return answered ? given : notOf(given);
  }
  if (contains !== undefined) {
    if (named?.measure !== "text") refuse("contains", `${id} is no free text; use oneOf`);
    return named ? { ...on(named), contains } : true;
  }
  if (matches !== undefined) {
    if (named?.measure !== "text") refuse("matches", `${id} is no free text; use oneOf`);
    const fault = faultOf(matches);
    if (fault) refuse("matches", fault);
    return named && !fault ? { ...on(named), matches } : true;
  }
  if (oneOf) {
    const test = (wanted: string): Rule => {
      // In a tick-all or ranking item an option counts as chosen if its variable is 1: ticked, or ranked first.
      const candidates: [Variable | undefined, string][] = [
        [named, wanted],
        [variables.find(({ option, role }) => !named && role === "answer" && option === wanted), "1"],
        [variables.find(({ role }) => role === "nonAnswer"), wanted],
      ];
      for (const [variable, text] of candidates) {
        const value = variable ? allowedValue(variable, text) : null;
        if (variable && value !== null) return { ...on(variable), oneOf: [value] };
      }
      refuse("oneOf", `"${wanted}" is not an answer to ${id}`);
      return true;
    };
    return anyOf(oneOf.map(test));
  }

  const bound = min === undefined ? "max" : "min";
  if (named?.measure === "text") return { ...on(named), min, max };
  if (!named || !isNumeric(named)) {
    refuse(bound, `${id} is no number; use oneOf`);
    return true;
  }
  const limits = named.measure === "number" ? named : valueRange(named);
  const low = Math.max(min ?? -Infinity, limits?.min ?? -Infinity);
  const high = Math.min(max ?? Infinity, limits?.max ?? Infinity);
  const whole = named.measure === "rating" || named.integer;
  if ((min ?? -Infinity) > (max ?? Infinity)) refuse("max", "must not be below min");
  else if ((whole ? Math.ceil(low) : low) > high) refuse(bound, `no answer to ${id} lies in this range`);
  return { ...on(named), min, max };
}
