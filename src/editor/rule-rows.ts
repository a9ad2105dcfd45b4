import { z } from "zod";
import { isRecord } from "./document.js";

export const TESTS = [
  "is",
  "is not",
  "is at least",
  "is at most",
  "is answered",
  "is not answered",
  "contains",
  "matches the pattern",
] as const;

/** One row of the form for a show-if rule. `subject` is what it tests, such as `item:age`. */
interface RuleRow {
  subject: string;
  test: string;
  value: string;
}

export interface RuleRows {
  join: string;
  rows: RuleRow[];
}

export interface Subject {
  id: string;
  label: string;
  answers: { id: string; label: string }[];
}

// Looser than the study file's schema, so that the form can show a half-filled rule.
const typed = z.union([z.string(), z.number()]).transform(String);
const test = z
  .strictObject({
    item: typed,
    factor: typed,
    draw: typed,
    min: typed,
    max: typed,
    contains: typed,
    matches: typed,
    oneOf: z.array(typed),
    answered: z.boolean(),
  })
  .partial();
const line = test.extend({ not: test.optional() });
const lines = line.extend({ all: z.array(line).optional(), any: z.array(line).optional() });

/** Converts a written rule to the form's rows. Null if it is too complex, and must be edited as YAML. */
export function rowsOf(value: unknown): RuleRows | null {
  if (value === undefined) return { join: "all", rows: [] };
  const rule = lines.safeParse(value).data;
  const rows = rule && (rule.all ?? rule.any ?? [rule]).map(rowOf);
  return rows?.every((row) => row !== null) ? { join: rule?.any ? "any" : "all", rows } : null;
}

function rowOf(rule: z.infer<typeof line>): RuleRow | null {
  const { item, factor, draw, oneOf, min, max, answered, contains, matches } = rule.not ?? rule;
  const subject = item ? `item:${item}` : factor ? `factor:${factor}` : draw && `draw:${draw}`;
  if (
    !subject ||
    (rule.not && !oneOf) ||
    (min !== undefined && max !== undefined) ||
    oneOf?.some((id) => id.includes(","))
  )
    return null;
  if (oneOf) return { subject, test: rule.not ? "is not" : "is", value: oneOf.join(", ") };
  if (matches !== undefined) return { subject, test: "matches the pattern", value: matches };
  if (answered !== undefined) return { subject, test: answered ? "is answered" : "is not answered", value: "" };
  return {
    subject,
    test: contains !== undefined ? "contains" : min === undefined ? "is at most" : "is at least",
    value: String(contains ?? min ?? max),
  };
}

export function ruleFrom({ join, rows }: RuleRows, subjects: Subject[]): unknown {
  const rules = rows.map(({ subject, test, value }) => {
    const [kind = "", id] = subject.split(/:(.*)/s);
    const about = { [kind]: id };
    const answers = subjects.find((each) => each.id === subject)?.answers ?? [];
    const idOf = (typed: string) =>
      (
        answers.find(({ id }) => id === typed) ??
        answers.find(({ label }) => label.toLowerCase() === typed.toLowerCase())
      )?.id;
    const oneOf =
      idOf(value) === undefined ? value.split(",").map((part) => idOf(part.trim()) ?? part.trim()) : [idOf(value)];
    const bound = value !== "" && Number.isFinite(Number(value)) ? Number(value) : value;
    const written: Record<(typeof TESTS)[number], object> = {
      is: { ...about, oneOf },
      "is not": { not: { ...about, oneOf } },
      "is at least": { ...about, min: bound },
      "is at most": { ...about, max: bound },
      "is answered": { ...about, answered: true },
      "is not answered": { ...about, answered: false },
      contains: { ...about, contains: value },
      "matches the pattern": { ...about, matches: value },
    };
    return written[TESTS.find((known) => known === test) ?? "is"];
  });
  return rules.length > 1 ? { [join === "any" ? "any" : "all"]: rules } : rules[0];
}

const listOf = (value: unknown) => (Array.isArray(value) ? value : []);

/** The questions, factors and random values that a rule can test. Reads raw YAML, so invalid drafts work too. */
export function subjectsOf(study: unknown): Subject[] {
  const named = (entry: unknown) =>
    isRecord(entry)
      ? { id: String(entry.id), label: typeof entry.label === "string" ? entry.label : "" }
      : { id: String(entry), label: "" };
  const subject = (kind: string, entry: Record<string, unknown>, answers: unknown[]) => ({
    id: `${kind}:${entry.id}`,
    label: kind === "item" ? `Answer to ${entry.id}` : `${kind === "draw" ? "Draw" : "Factor"} ${entry.id}`,
    answers: answers.map(named),
  });
  const within = (part: unknown): Subject[] => {
    if (!isRecord(part)) return [];
    const records = (key: string) => listOf(part[key]).filter(isRecord);
    return [
      ...records("factors").map((factor) => subject("factor", factor, listOf(factor.levels))),
      ...(records("conditions").length > 1 ? [subject("factor", { id: "condition" }, listOf(part.conditions))] : []),
      ...records("draws").flatMap((draw) => (draw.values ? subject("draw", draw, listOf(draw.values)) : [])),
      ...[...records("demographics"), ...records("items")].map((item) =>
        subject("item", item, [...listOf(item.options), ...listOf(item.nonAnswers)]),
      ),
      ...["sections", "pages", "groups"].flatMap(records).flatMap(within),
    ];
  };
  return within(study);
}
