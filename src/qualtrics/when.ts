import { memoized } from "../base/memoized.js";
import type { RuleDefinition } from "../instrument/schema/rule.js";

/** A display rule, or a boolean where the result is the same for everyone. */
export type When = RuleDefinition | boolean;

const keyOfRule = memoized((rule: RuleDefinition) => JSON.stringify(rule));
/** The same for equal rules. */
export const keyOf = (when: When) => (typeof when === "boolean" ? String(when) : keyOfRule(when));

export function all(parts: When[]): When {
  return joined("all", parts);
}

export function any(parts: When[]): When {
  return joined("any", parts);
}

function joined(kind: "all" | "any", parts: When[]): When {
  const decisive = kind === "any";
  if (parts.includes(decisive)) return decisive;
  const rules = parts.flatMap((part) => (typeof part === "boolean" ? [] : (part[kind] ?? part)));
  const distinct = [...new Map(rules.map((rule) => [keyOf(rule), rule])).values()];
  return distinct.length > 1 ? { [kind]: distinct } : (distinct[0] ?? !decisive);
}

export function not(when: When): When {
  return typeof when === "boolean" ? !when : (when.not ?? { not: when });
}

export function testsOf(when: When): RuleDefinition[] {
  if (typeof when === "boolean") return [];
  return (when.all ?? when.any ?? (when.not && [when.not]))?.flatMap(testsOf) ?? [when];
}

/** Replaces each test in a rule. */
export function assuming(when: When, verdict: (test: RuleDefinition) => When): When {
  if (typeof when === "boolean") return when;
  if (when.all) return all(when.all.map((part) => assuming(part, verdict)));
  if (when.any) return any(when.any.map((part) => assuming(part, verdict)));
  return when.not ? not(assuming(when.not, verdict)) : verdict(when);
}

/** Simplifies a rule, given the `levels` to which a respondent was randomised. */
export function given(when: When, levels: ReadonlyMap<string, string>): When {
  return assuming(when, (test) => {
    const level = levels.get(test.factor ?? test.draw ?? "");
    return level === undefined ? test : (test.oneOf ?? []).includes(level);
  });
}

/** Whether only someone who has answered can meet a rule. */
export function needsAnAnswer(when: When): boolean {
  return assuming(when, (test) => (test.item === undefined ? test : test.answered === false)) === false;
}

export function withItems(when: When | undefined, renamed: (item: string) => string): When | undefined {
  return when && assuming(when, (test) => (test.item === undefined ? test : { ...test, item: renamed(test.item) }));
}

export function showIf(when: When): { showIf?: RuleDefinition } {
  return typeof when === "boolean" ? {} : { showIf: when };
}

/** Splits alternatives into what all of them demand, and what is left of each. */
export function factored(alternatives: When[]): [shared: When, rests: When[]] {
  const demands = alternatives.map(
    (one) => new Map((typeof one === "object" ? (one.all ?? [one]) : [one]).map((part) => [keyOf(part), part])),
  );
  const [first = new Map<string, When>()] = demands;
  const shared = [...first].filter(([key]) => demands.every((own) => own.has(key)));
  for (const own of demands) for (const [key] of shared) own.delete(key);
  return [all(shared.map(([, part]) => part)), demands.map((own) => all([...own.values()]))];
}

/** Limits the search below, which is exponential at worst. */
const MAX_TRIES = 300;

/**
 * Whether any respondent can meet a rule. `valuesOf` gives the values of a factor, a draw or an item that has exactly
 * one of them, or null for other items. Where the search is too long, the answer is yes.
 */
export function isPossible(when: When, valuesOf: (subject: string) => string[] | null): boolean {
  let tries = 0;
  const subjectOf = ({ factor, draw, item, oneOf }: RuleDefinition) => oneOf && (factor ?? draw ?? item);
  const isRange = ({ min, max }: RuleDefinition) => (min ?? max) !== undefined;

  /** For each case that the first of these tests can tell apart, the verdict on any test. */
  function casesOf(first: RuleDefinition, tests: RuleDefinition[]): ((test: RuleDefinition) => When)[] {
    const subject = subjectOf(first);
    const values = subject ? valuesOf(subject) : null;
    if (values) {
      const lists = new Map(
        tests.flatMap((test) => (subjectOf(test) === subject ? [[test, new Set(test.oneOf)]] : [])),
      );
      // Values that pass the same tests have the same outcome, so one stands for them.
      const distinct = new Map(
        values.map((value) => [[...lists.values()].map((list) => Number(list.has(value))).join(""), value]),
      );
      return [...distinct.values()].map((value) => (test) => lists.get(test)?.has(value) ?? test);
    }
    if (!isRange(first)) return [true, false].map((holds) => (test) => (keyOf(test) === keyOf(first) ? holds : test));
    const isOwn = (test: RuleDefinition) => test.item === first.item && isRange(test);
    const bounds = [...new Set(tests.filter(isOwn).flatMap(({ min, max }) => [min ?? [], max ?? []].flat()))];
    const numbers = [Number.NaN, ...bounds.flatMap((bound) => [bound - 1e-6, bound, bound + 1e-6])];
    return numbers.map(
      (value) => (test) => (isOwn(test) ? value >= (test.min ?? value) && value <= (test.max ?? value) : test),
    );
  }

  function search(rule: When): boolean {
    const tests = testsOf(rule);
    // Arms settle most questions, so they are tried first.
    const first = tests.find(({ item }) => item === undefined) ?? tests[0];
    if (!first || ++tries > MAX_TRIES) return rule !== false;
    return casesOf(first, tests).some((verdict) => search(assuming(rule, verdict)));
  }
  return search(when);
}

const subjectsOfRule = memoized((rule: RuleDefinition) =>
  testsOf(rule).map(({ item, factor, draw }) => (item === undefined ? `${factor ?? draw}` : `item ${item}`)),
);
/** What a rule tests: factors and draws by their ids, and items as `item ID`. */
export const subjectsOf = (when: When) => (typeof when === "boolean" ? [] : subjectsOfRule(when));

const kindsOf = memoized((rule: RuleDefinition) => new Set(testsOf(rule).map(({ item }) => item === undefined)));
export const testsAnswers = (when: When) => typeof when === "object" && kindsOf(when).has(false);
export const testsChance = (when: When) => typeof when === "object" && kindsOf(when).has(true);

/** Logic that builds on earlier logic can double at each step. A rule longer than this is given up. */
const MAX_RULE_CHARACTERS = 20_000;
export const unlessTooLong = (when: When | null) =>
  when === null || keyOf(when).length > MAX_RULE_CHARACTERS ? null : when;
