import { entryOf } from "../base/record.js";
import { compilePattern } from "../instrument/rule.js";
import type { ItemRow } from "./questions.js";
import type { Expression, Logic } from "./survey-file.js";
import { all, any, not, type When } from "./when.js";

/** Looks up what Qualtrics logic refers to at one position in the flow. Null means that it cannot be converted. */
export interface LogicLookup {
  /** A question's items, and the rule under which it is shown, if a rule can say so. */
  question(id: string): { rows: ItemRow[]; shown: When | null } | null;
  /** Whether a choice gives consent, so that every participant chose it. Null if `question` is not about consent. */
  consented(question: string, choice: string): boolean | null;
  field(name: string, test: (value: string) => boolean): When | null;
}

/**
 * Converts logic to a rule, or to null if that depends on a test that cannot be converted. `unknown` stands in for such
 * tests. As in Qualtrics, "and" binds more tightly than "or".
 */
export function ruleOf(logic: Logic, subjects: LogicLookup, unknown: boolean | null = null): When | null {
  const joined = (parts: { or: boolean; when: When | null }[]): When | null => {
    const alternatives: (When | null)[][] = [[]];
    for (const [index, { or, when }] of parts.entries()) {
      if (or && index > 0) alternatives.push([]);
      alternatives.at(-1)?.push(when ?? unknown);
    }
    const isKnown = (tests: (When | null)[]): tests is When[] => !tests.includes(null);
    const outcomes = alternatives.map((tests) => (tests.includes(false) ? false : isKnown(tests) ? all(tests) : null));
    return outcomes.includes(true) || (isKnown(outcomes) ? any(outcomes) : null);
  };
  return joined(
    logic.map(({ Type, expressions }) => ({
      or: Type !== "AndIf",
      when: joined(
        expressions.map((each) => ({
          or: (each.Conjuction ?? each.Conjunction) === "Or",
          when: testOf(each, subjects),
        })),
      ),
    })),
  );
}

const NEGATED = new Map(
  Object.entries({
    NotSelected: "Selected",
    NotEqualTo: "EqualTo",
    DoesNotContain: "Contains",
    Empty: "NotEmpty",
    NotDisplayed: "Displayed",
    QuotaNotMet: "QuotaMet",
  }),
);

export function testOf(expression: Expression, subjects: LogicLookup): When | null {
  const { LogicType, LeftOperand = "", Operator = "", RightOperand = "" } = expression;
  const opposite = NEGATED.get(Operator);
  if (opposite) {
    const test = testOf({ ...expression, Operator: opposite }, subjects);
    return test === null ? null : not(test);
  }
  if (LogicType === "BooleanValue") return expression.Value ?? false;
  // A study has its own quotas, so Qualtrics's count as open.
  if (Operator === "QuotaMet") return false;
  if (RightOperand.includes("${")) return null;
  if (LogicType === "EmbeddedField") {
    const test = textTest(expression);
    return test && subjects.field(LeftOperand, test);
  }
  return LogicType === "Question" ? answerTest(LeftOperand, Operator, RightOperand, subjects) : null;
}

/** A pattern as Qualtrics's users write it, with or without slashes. Null if it is not valid in linear time. */
function patternOf(written: string) {
  const [, body = written, flags = ""] = /^\/(.*)\/([a-z]*)$/s.exec(written) ?? [];
  const source = flags.includes("i") ? `(?i)${body}` : body;
  try {
    return { source, compiled: compilePattern(source) };
  } catch {
    return null;
  }
}

/** The test that an expression makes of a field's value. */
export function textTest({
  Operator = "",
  RightOperand: wanted = "",
  IgnoreCase,
}: Expression): ((value: string) => boolean) | null {
  const opposite = NEGATED.get(Operator);
  if (opposite) {
    const test = textTest({ Operator: opposite, RightOperand: wanted, IgnoreCase });
    return test && ((value) => !test(value));
  }
  const by = (compare: (difference: number) => boolean) => (value: string) =>
    value !== "" && compare(Number(value) - Number(wanted));
  const folded = (text: string) => (IgnoreCase ? text.toLowerCase() : text).trim();
  const tests: Record<string, (value: string) => boolean> = {
    EqualTo: (value) =>
      folded(value) === folded(wanted) || (wanted !== "" && by((difference) => difference === 0)(value)),
    NotEmpty: (value) => value !== "",
    Contains: (value) => value.toLowerCase().includes(wanted.toLowerCase()),
    GreaterThan: by((difference) => difference > 0),
    GreaterThanOrEqual: by((difference) => difference >= 0),
    LessThan: by((difference) => difference < 0),
    LessThanOrEqual: by((difference) => difference <= 0),
  };
  if (Operator !== "MatchesRegex") return entryOf(tests, Operator) ?? null;
  const pattern = patternOf(wanted);
  return pattern && ((value) => pattern.compiled.test(value));
}

/** The groups of a Net Promoter question. */
const PROMOTERS: Record<string, object> = {
  IsDetractor: { max: 6 },
  IsPassive: { min: 7, max: 8 },
  IsPromoter: { min: 9 },
};

/**
 * Converts a test of an answer. The locator `q://QID4/SelectableChoice/2` names choice 2 of question QID4, and
 * `q://QID4/SelectableChoice/2/5` answer 5 in its row 2.
 */
function answerTest(locator: string, operator: string, wanted: string, subjects: LogicLookup): When | null {
  const [question = "", kind = "", first = "", second] = locator.replace("q://", "").replace("%23", "#").split("/");
  const consented = operator === "Selected" ? subjects.consented(question, first) : null;
  if (consented !== null) return consented;
  const asked = subjects.question(question);
  if (!asked) return null;
  const keyed = (key: string) => asked.rows.find((row) => row.key === key);
  const isTyped = kind === "ChoiceTextEntryValue";
  const row =
    (isTyped ? keyed(`${first}/${second ?? "TEXT"}`) : undefined) ??
    asked.rows.find(({ key }) => key === null || key === first) ??
    (first === "" && asked.rows.length === 1 ? asked.rows[0] : undefined);
  if (operator === "Displayed") {
    const own = kind === "ChoiceDisplayed" && row ? ruleOf(row.logic, { ...subjects, question: () => null }) : true;
    return asked.shown === null || own === null ? null : all([asked.shown, own]);
  }
  if (kind === "SelectableAnswer" && second === undefined && operator === "Selected")
    return any(
      asked.rows.flatMap(({ item, answers }) =>
        answers.has(first) ? { item: item.id, oneOf: [answers.get(first) ?? ""] } : [],
      ),
    );
  // A choice that was deleted after the logic was written is never selected.
  if (!row) return operator === "Selected" || asked.shown === false ? false : null;

  const { id, type } = row.item;
  const promoters = entryOf(PROMOTERS, kind);
  if (promoters) return /^(True|Selected)$/.test(operator) ? { item: id, ...promoters } : null;
  if (operator === "Selected") {
    const answer = row.answers.get(row.key === null ? first : (second ?? ""));
    return kind.startsWith("Selectable") ? answer !== undefined && { item: id, oneOf: [answer] } : null;
  }
  if (kind === "SelectedChoicesCount" && row.key === null) {
    const test = textTest({ Operator: operator, RightOperand: wanted });
    const [none, ...counts] = Array.from({ length: type === "multiple" ? row.answers.size + 1 : 2 }, (_, count) =>
      test?.(String(count)),
    );
    return test && counts.every((passes) => passes === !none) ? { item: id, answered: !none } : null;
  }
  if (!/^Choice(Text|Numeric)EntryValue$/.test(kind)) return null;
  const specified = (type === "choice" || type === "multiple") && `${id}_${row.answers.get(first)}_text`;
  const item = specified || (type === "ranking" || type === "allocation" ? `${id}_${first}` : id);
  if (!Object.hasOwn(row.columns, item)) return null;
  if (operator === "NotEmpty") return { item, answered: true };
  const isText = specified || type === "text";
  if (isText && operator === "Contains") return { item, contains: literal(wanted) };
  if (isText && operator === "EqualTo")
    return wanted === "" ? { item, answered: false } : { item, oneOf: [literal(wanted)] };
  if (operator === "MatchesRegex") {
    const matches = isText && patternOf(wanted)?.source;
    return matches ? { item, matches } : null;
  }
  const bound = Number(wanted);
  if (wanted === "" || !Number.isFinite(bound)) return null;
  const tests: Record<string, When> = {
    EqualTo: { item, min: bound, max: bound },
    GreaterThanOrEqual: { item, min: bound },
    LessThanOrEqual: { item, max: bound },
    GreaterThan: { all: [{ item, min: bound }, { not: { item, max: bound } }] },
    LessThan: { all: [{ item, max: bound }, { not: { item, min: bound } }] },
  };
  const whole = Number.isInteger(bound) && (row.item.step === 1 || row.item.integer === true || type === "ranking");
  if (whole) Object.assign(tests, { GreaterThan: { item, min: bound + 1 }, LessThan: { item, max: bound - 1 } });
  const test = entryOf(tests, operator);
  return test === undefined ? null : withinRange(test, row.item);
}

const literal = (text: string) => text.replace(/\{([A-Za-z]\w*)\}/g, "{{$1}}");

/** Decides a test that no answer in the item's range can pass, which a study file does not accept. */
function withinRange(test: When, item: ItemRow["item"]): When {
  if (typeof test === "boolean") return test;
  if (test.all) return all(test.all.map((part) => withinRange(part, item)));
  if (test.not) return not(withinRange(test.not, item));
  return (test.min ?? -Infinity) > Number(item.max ?? Infinity) ||
    (test.max ?? Infinity) < Number(item.min ?? -Infinity)
    ? false
    : test;
}
