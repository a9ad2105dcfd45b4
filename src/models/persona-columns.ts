/** Recognises the columns of a personas file that are not traits: weights, conditions and record numbers. */
import { readNumber } from "../base/written-number.js";
import { type Factor, IMPLICIT_FACTOR } from "../instrument/factors.js";
import { placeholdersOf } from "../instrument/resolving/template.js";
import type { Study } from "../study/study.js";
import { MAKING_COLUMN } from "./made-personas/making.js";

type Columns = Readonly<Record<string, string | number>>;

const folded = (text: string | number) => String(text).trim().toLowerCase();

/** Usual names of survey weights, the most explicit first. A bare `weight` may be someone's body weight. */
const WEIGHTS = ["sample_weight", "survey_weight", "sampling_weight", "weight", "weights", "wt", "wgt", "pweight"];
const OWNERS = "respondent|participant|persona?|response|case|subject|user|worker|record|row|panel|prolific|session";
/** Names such as `respondent_id` or `psu`. Not every name that ends in id matches, since `party_id` is a trait. */
const RECORD_KEEPING = new RegExp(
  `^(?:(?:${OWNERS})[ _.-]?(?:p?id|no|number)|uu?id|pid|index|row|psu|stratum|strata|` +
    "exclusions|quality_flags|collected_by|total_seconds|page_order|" +
    `${MAKING_COLUMN})$`,
);

/** A column describes the persona if it is named like a question of the study, or the persona template prints it. */
function isTrait({ demographics, items, definition }: Study, name: string) {
  const traits = [...demographics, ...items]
    .map(({ id }) => id)
    .concat(placeholdersOf(definition.models.persona ?? ""));
  return traits.some((trait) => folded(trait) === folded(name));
}

export function weightColumn(study: Study, names: string[]): string | undefined {
  const found = WEIGHTS.flatMap((weight) => names.find((name) => folded(name) === weight) ?? []);
  return found.find((name) => !isTrait(study, name));
}

/**
 * Reads a sampling weight, or returns null if it is not a number from 0 up. Weights are near 1, so `1.250` is read as
 * 1.25.
 */
export function readWeight(cell: string | number): number | null {
  const read = readNumber(String(cell));
  const plain = read.kind === "ambiguous" ? read.plainBy[String(cell).includes(",") ? "," : "."] : null;
  // R writes small weights as 5e-04.
  const weight = Number(
    read.kind === "number" ? read.plain : (plain ?? (/^[\d.]+e[+-]?\d+$/i.test(`${cell}`) ? cell : NaN)),
  );
  return Number.isFinite(weight) && weight >= 0 ? weight : null;
}

export function weightOf(study: Study, columns: Columns): number | undefined {
  const name = weightColumn(study, Object.keys(columns));
  return name === undefined ? undefined : (readWeight(columns[name] ?? "") ?? undefined);
}

/** The experimental factor that a column of this name refers to. A `condition` column has the conditions as levels. */
export function factorNamed(study: Study, column: string): Factor | undefined {
  if (study.conditions.length < 2) return undefined;
  const name = folded(column);
  if (name === IMPLICIT_FACTOR) return { id: IMPLICIT_FACTOR, label: "Condition", levels: study.conditions };
  // If a column such as `gender` matches both a demographic question and a factor, it means the question.
  const isAsked = study.demographics.some(({ id }) => folded(id) === name);
  return study.factors.find(({ id }) => name === `factor_${folded(id)}` || (name === folded(id) && !isAsked));
}

export function levelNamed({ levels }: Factor, cell: string | number): string | undefined {
  const labelled = levels.filter(({ label }) => folded(label) === folded(cell));
  const level = levels.find(({ id }) => id === cell) ?? levels.find(({ id }) => folded(id) === folded(cell));
  return (level ?? (labelled.length === 1 ? labelled[0] : undefined))?.id;
}

/** The conditions that match a persona's columns: all of them, if no column names a condition or a factor's level. */
export function conditionsFor(study: Study, columns: Columns = {}): string[] {
  let open = study.conditions;
  for (const [name, cell] of Object.entries(columns)) {
    const factor = factorNamed(study, name);
    const level = factor && levelNamed(factor, cell);
    if (level)
      open = open.filter(({ id, levels }) => (factor.id === IMPLICIT_FACTOR ? id : levels[factor.id]) === level);
  }
  return open.map(({ id }) => id);
}

/** Whether a column holds ids, weights or the like, which are not put into the prompt. */
export function isRecordKeeping(study: Study, name: string) {
  return (WEIGHTS.includes(folded(name)) || RECORD_KEEPING.test(folded(name))) && !isTrait(study, name);
}
