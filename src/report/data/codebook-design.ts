import type { Row, Table } from "../../analysis/table.js";
import { IMPLICIT_FACTOR } from "../../instrument/factors.js";
import type { AnswerTest, Rule } from "../../instrument/rule.js";
import type { Study } from "../../study/study.js";
import { column } from "./data-file.js";

/** Null for a rule that always holds. */
export function ruleInWords(rule: Rule | undefined): string | null {
  return rule === undefined || rule === true ? null : words(rule);
}

function words(rule: Rule): string {
  if (typeof rule === "boolean") return rule ? "always" : "never";
  if ("not" in rule) return `not (${words(rule.not)})`;
  if ("all" in rule) return rule.all.map(bracketed).join(" and ");
  if ("any" in rule) return rule.any.map(bracketed).join(" or ");
  if ("quotes" in rule) return `the answer to ${rule.quotes} can be quoted`;
  return "draw" in rule ? `${rule.draw} is ${among(rule.oneOf)}` : `${rule.variable} ${testInWords(rule)}`;
}

function bracketed(rule: Rule): string {
  return typeof rule === "object" && ("all" in rule || "any" in rule) ? `(${words(rule)})` : words(rule);
}

function among(values: (string | number)[]): string {
  return values.length === 1 ? String(values[0]) : `one of ${values.join(", ")}`;
}

function testInWords({ oneOf, min, max, contains, matches }: AnswerTest): string {
  if (matches !== undefined) return `matches the pattern ${matches}`;
  if (contains !== undefined) return `contains "${contains}"`;
  if (oneOf) return `is ${among(oneOf)}`;
  if (min !== undefined) return max === undefined ? `is at least ${min}` : `is from ${min} to ${max}`;
  return max === undefined ? "is answered" : `is at most ${max}`;
}

/** The combinations that a conjoint's `never` rules forbid. */
export function neverInWords(never: Record<string, string | string[]>[]): string {
  const described = (rule: (typeof never)[number]) =>
    Object.entries(rule)
      .map(([attribute, values]) => `${attribute} ${[values].flat().join(" or ")}`)
      .join(" with ");
  return never.map(described).join("; nor ");
}

export function designTable({ factors, conditions, questionnaires }: Study): Table {
  const levels = factors.flatMap(({ id, label, levels }) =>
    levels.map((level) => ({
      kind: id === IMPLICIT_FACTOR ? "condition" : "factor",
      id,
      label,
      value: level.id,
      text: level.label,
      conditions: conditions.flatMap((one) => (one.levels[id] === level.id ? one.id : [])).join(";"),
    })),
  );
  // Conditions with the same wording for a value share one row.
  const open = new Map<string, { row: Row; conditions: string[] }>();
  const add = (condition: string, row: Row) => {
    const key = JSON.stringify(row);
    const known = open.get(key) ?? { row, conditions: [] };
    open.set(key, known);
    known.conditions.push(condition);
  };
  for (const { condition, draws, quotes } of questionnaires) {
    for (const { id, label, values, unlike, tie } of draws) {
      const rule =
        unlike.length > 0
          ? `differs from ${unlike.join(" and ")}`
          : tie
            ? `no profile has ${neverInWords(tie.never)}`
            : null;
      for (const { id: value, weight, words } of values) {
        const others = Object.entries(words).flatMap(([name, text]) => (name === id ? [] : `{${name}} = ${text}`));
        add(condition, { kind: "draw", id, label, value, text: [words[id], ...others].join("; "), weight, rule });
      }
    }
    for (const { id, item, texts, otherwise } of quotes) {
      for (const { when, text } of texts) add(condition, { kind: "quote", id, text, rule: words(when) });
      if (item !== null)
        add(condition, { kind: "quote", id, text: `the answer to ${item}`, rule: `${item} is answered` });
      add(condition, { kind: "quote", id, text: otherwise, rule: "otherwise" });
    }
  }
  return {
    id: "codebook_design",
    title: "Conditions, factors, draws and quoted answers",
    columns: [
      column("kind", "condition, factor, draw, or quote for a placeholder that an earlier answer fills"),
      column("id", "Its id. A text in the codebook shows a draw or a quote as {id}"),
      column("label", "Its name"),
      column("value", "The id of a level or a value, as in the data"),
      column("text", "The level's name, or the words that respondents read"),
      column("weight", "A value's chance of being drawn, relative to the others", "number"),
      column("rule", "When it applies. Of a quote's rows, the first that holds does"),
      column("conditions", "The conditions that have it, parted by semicolons"),
    ],
    rows: [
      ...levels,
      ...[...open.values()].map(({ row, conditions }) => ({ ...row, conditions: conditions.join(";") })),
    ],
    notes: [],
  };
}
