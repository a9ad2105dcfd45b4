import type { RuleDefinition } from "../instrument/schema/rule.js";

/** A display rule, or a boolean where the result is the same for everyone. */
export type When = RuleDefinition | boolean;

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
  const distinct = [...new Map(rules.map((rule) => [JSON.stringify(rule), rule])).values()];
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

/** Limits the search below, which is exponential at worst. */
const MAX_TRIES = 2000;

/**
 * Whether any respondent can meet a rule. `valuesOf` gives the values of a factor, a draw or an item that has exactly
 * one of them, or null for other items. Where the search is too long, the answer is yes.
 */
export function isPossible(when: When, valuesOf: (subject: string) => string[] | null): boolean {
  let tries = 0;
  const subjectOf = ({ factor, draw, item, oneOf }: RuleDefinition) => oneOf && (factor ?? draw ?? item);
  const search = (rule: When): boolean => {
    const tests = testsOf(rule);
    const [first] = tests;
    if (!first || ++tries > MAX_TRIES) return rule !== false;
    const subject = subjectOf(first);
    const values = subject ? valuesOf(subject) : null;
    if (!values) {
      const key = JSON.stringify(first);
      return [true, false].some((holds) =>
        search(assuming(rule, (test) => (JSON.stringify(test) === key ? holds : test))),
      );
    }
    // Values that the rule does not name all have the same outcome, so one stands for them.
    const named = new Set(tests.flatMap((test) => (subjectOf(test) === subject ? (test.oneOf ?? []) : [])));
    return [...named, ...values.filter((value) => !named.has(value)).slice(0, 1)].some((value) =>
      search(assuming(rule, (test) => (subjectOf(test) === subject ? (test.oneOf ?? []).includes(value) : test))),
    );
  };
  return search(when);
}

export const testsAnswers = (when: When) => testsOf(when).some(({ item }) => item !== undefined);
export const testsChance = (when: When) => testsOf(when).some(({ item }) => item === undefined);
