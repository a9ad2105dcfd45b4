import { RE2JS } from "re2js";
import { memoized } from "../base/memoized.js";
import type { Answers, Value } from "./variable.js";

/** A test of one variable. Without `oneOf`, `min`, `max`, `contains` or `matches`, any value passes. */
export interface AnswerTest {
  item: string;
  variable: string;
  oneOf?: Value[];
  min?: number;
  max?: number;
  contains?: string;
  matches?: string;
}

/** A display or screen-out rule for one condition. Tests of the condition itself are already true or false. */
export type Rule =
  | boolean
  | AnswerTest
  | { draw: string; oneOf: string[] }
  /** Guards a text that quotes the answer to this item: true, or undecided if that answer is unknown. */
  | { quotes: string }
  | { all: Rule[] }
  | { any: Rule[] }
  | { not: Rule };

export interface Facts {
  draws: ReadonlyMap<string, string>;
  answers: Answers;
  /** Items whose answer is unknown, as after a model's unreadable reply. Skipped items are not included. */
  unknown?: ReadonlySet<string>;
}

/** Evaluates a rule in Kleene's three-valued logic: null if the result depends on an unknown value. */
export function holds(rule: Rule | undefined, facts: Facts): boolean | null {
  if (rule === undefined || typeof rule === "boolean") return rule ?? true;
  if ("not" in rule) {
    const inner = holds(rule.not, facts);
    return inner === null ? null : !inner;
  }
  if ("all" in rule || "any" in rule) {
    const decisive = "any" in rule;
    const outcomes = partsOf(rule).map((part) => holds(part, facts));
    return outcomes.includes(decisive) ? decisive : outcomes.includes(null) ? null : !decisive;
  }
  if ("quotes" in rule) return facts.unknown?.has(rule.quotes) ? null : true;
  if ("draw" in rule) {
    const drawn = facts.draws.get(rule.draw);
    return drawn === undefined ? null : rule.oneOf.includes(drawn);
  }
  return facts.unknown?.has(rule.item) ? null : passes(rule, facts.answers.get(rule.variable));
}

/** RE2 takes time in proportion to the text, so no answer can stall the server. Throws for a pattern it cannot take. */
export function compilePattern(pattern: string): RE2JS {
  return RE2JS.compile(RE2JS.translateRegExp(pattern));
}

const patternOf = memoized(({ matches = "" }: AnswerTest) => compilePattern(matches));

function passes(test: AnswerTest, value: Value | undefined) {
  const { oneOf, min, max, contains, matches } = test;
  if (value === undefined) return false;
  // The page drops spaces around what people type, but an imported text keeps them.
  if (matches !== undefined) return patternOf(test).test(String(value).trim());
  if (contains !== undefined) return String(value).toLowerCase().includes(contains.toLowerCase());
  if (oneOf) return oneOf.includes(value);
  if (min === undefined && max === undefined) return true;
  // Free text is in a range only if it is a number.
  const number = typeof value === "number" ? value : value.trim() ? Number(value) : Number.NaN;
  return number >= (min ?? number) && number <= (max ?? number);
}

function partsOf(rule: Rule | undefined): Rule[] {
  if (typeof rule !== "object") return [];
  return "all" in rule ? rule.all : "any" in rule ? rule.any : "not" in rule ? [rule.not] : [];
}

export function itemsBehind(rule: Rule | undefined): string[] {
  if (typeof rule !== "object") return [];
  if ("quotes" in rule) return [rule.quotes];
  return "item" in rule ? [rule.item] : partsOf(rule).flatMap(itemsBehind);
}

export function answerTestsIn(rule: Rule | undefined): AnswerTest[] {
  return typeof rule === "object" && "item" in rule ? [rule] : partsOf(rule).flatMap(answerTestsIn);
}

export function drawTestsIn(rule: Rule | undefined): string[] {
  return typeof rule === "object" && "draw" in rule ? [rule.draw] : partsOf(rule).flatMap(drawTestsIn);
}

export function allOf(rules: (Rule | undefined)[]): Rule {
  const open = rules.filter((rule): rule is Rule => rule !== undefined && rule !== true);
  return open.includes(false) ? false : open.length > 1 ? { all: open } : (open[0] ?? true);
}

export function anyOf(rules: Rule[]): Rule {
  const open = rules.filter((rule) => rule !== false);
  return open.includes(true) ? true : open.length > 1 ? { any: open } : (open[0] ?? false);
}

export function notOf(rule: Rule): Rule {
  return typeof rule === "boolean" ? !rule : { not: rule };
}
