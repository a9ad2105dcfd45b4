import { typedValue, type Value } from "../../../instrument/variable.js";
import type { ImportedParticipant } from "../../../store/participants/imports.js";
import type { Study } from "../../../study/study.js";
import { isFilled, type SheetRow } from "../../../tables/sheet.js";
import { exclusionsOf, flagsOf } from "../../quality.js";
import { stratumOf } from "../../strata.js";
import type { ImportErrors } from "../errors.js";
import type { KEEPABLE } from "../map/map-file.js";
import { listed } from "../map/wording.js";
import type { Plan, PlannedField, Source } from "../plan.js";
import type { CellReading } from "./cell-reader.js";
import { conditionsIn, holdsValue } from "./row-condition.js";
import { idReader } from "./row-id.js";
import { standingReader } from "./row-standing.js";

export type SetAside = Record<(typeof KEEPABLE)[number] | "empty" | "repeated" | "totals", number>;

export interface ReadParticipant extends ImportedParticipant {
  row: number;
}

/** A field's column, with each distinct cell that it held, how that was read and how often. */
export interface ReadColumn extends Source {
  field: PlannedField;
  cells: Map<string, { reading: CellReading; count: number }>;
}

export interface ReadRows {
  participants: ReadParticipant[];
  setAside: SetAside;
  columns: ReadColumn[];
  /** How many ids were replaced by a digest because they could identify someone. */
  maskedIds: number;
}

export function readRows(study: Study, plan: Plan, fileDigest: string, errors: ImportErrors): ReadRows {
  const read: ReadRows = {
    participants: [],
    setAside: {
      preview: 0,
      test: 0,
      spam: 0,
      screened: 0,
      unfinished: 0,
      empty: 0,
      repeated: 0,
      totals: plan.layout.totals,
    },
    columns: plan.fields.flatMap((field) => field.sources.map((source) => ({ ...source, field, cells: new Map() }))),
    maskedIds: 0,
  };
  const standingOf = standingReader(study, plan, errors);
  const places = new Map(study.variables.map(({ id }, index) => [id, index]));
  const answerColumns = read.columns.filter(({ field }) => field.kind === "answer");
  // Our own export lists people who finished without answering, and says so in its status column.
  const keepsEmpty = plan.layout.platform === "plain" && plan.own("status") !== undefined;
  const idOf = idReader(study, plan, fileDigest, errors);

  for (const row of plan.layout.rows) {
    const standing = standingOf(row);
    if ("setAside" in standing) {
      read.setAside[standing.setAside]++;
      continue;
    }
    const answered = answerColumns.some((column) => !isMissing(readingOf(column, row)?.reading));
    if (!answered && !keepsEmpty) {
      read.setAside.empty++;
      continue;
    }
    const condition = conditionOf(row, study, plan, answered || standing.status === "complete", errors);
    const { id, masked } = idOf(row);
    if (masked) read.maskedIds++;
    const participant: ReadParticipant = {
      row: row.number,
      id,
      status: standing.status,
      origin: standing.origin,
      condition,
      stratum: null,
      verdict: null,
      demographics: {},
      answers: new Array(study.variables.length),
      explanations: [],
    };
    // Whatever a file still holds of someone who withdrew is not taken in.
    for (const source of standing.status === "withdrawn" ? [] : read.columns) {
      const cell = readingOf(source, row);
      if (!cell) continue;
      const { field, column, conditions } = source;
      cell.count++;
      if ("error" in cell.reading) errors.inCell(row, column, cell.reading.error);
      if ("error" in cell.reading || cell.reading.value === null) continue;
      const { value } = cell.reading;
      const place = places.get(field.item.id) ?? -1;
      if (conditions && condition !== null && !conditions.includes(condition)) {
        if (holdsValue(row, column))
          errors.inCell(row, column, `is not in a column of the row's condition, ${condition}`);
      } else if (field.kind === "demographic") participant.demographics[field.id] = typedValue(field.item, value);
      else if (field.kind === "answer") participant.answers[place] = value;
      else if (participant.answers[place] !== undefined) participant.explanations[place] = value;
      else if (holdsValue(row, column)) errors.inCell(row, column, `explains no answer to ${field.item.id}`);
    }
    if (condition !== null && standing.status !== "withdrawn")
      participant.stratum = stratumOf(study, participant.demographics);
    if (standing.included !== undefined) participant.verdict = verdictFor(study, participant, standing.included);
    read.participants.push(participant);
  }
  return read;
}

/** An export does not carry times and page orders, so an exclusion that rested on them is kept as a decision. */
function verdictFor(study: Study, participant: ImportedParticipant, included: boolean): ImportedParticipant["verdict"] {
  if (participant.status !== "complete") return null;
  const answers = new Map<string, Value>();
  study.variables.forEach((item, place) => {
    const answer = participant.answers[place];
    if (answer !== undefined) answers.set(item.id, typedValue(item, answer));
  });
  const unrecorded = { pageOrder: null, seconds: null, fastPages: 0, focusLosses: 0, resumed: false };
  const passes = exclusionsOf(study, flagsOf(study, { ...participant, ...unrecorded, answers })).length === 0;
  if (passes === included) return null;
  return included ? "include" : "exclude";
}

function readingOf({ column, field, cells }: ReadColumn, row: SheetRow) {
  const cell = row.cells[column.index] ?? "";
  let known = cells.get(cell);
  if (!known && isFilled(cell)) {
    known = { reading: field.read(cell), count: 0 };
    cells.set(cell, known);
  }
  return known;
}

function isMissing(reading: CellReading | undefined): boolean {
  return !reading || ("value" in reading && reading.value === null);
}

function conditionOf(row: SheetRow, study: Study, plan: Plan, needed: boolean, errors: ImportErrors): string | null {
  const source = plan.condition;
  const found = conditionsIn(row, source, plan.layout);
  if (found.length === 1) return found[0] ?? null;
  if (found.length > 1) errors.inRow(row.number, `the row belongs to several conditions: ${listed(found)}`);
  else if (source.kind === "column") {
    if (needed || holdsValue(row, source.column))
      errors.inCell(row, source.column, `is not a condition (${listed(study.conditions.map(({ id }) => id))})`);
  } else if (needed) errors.inRow(row.number, "none of the columns that tell the condition is filled");
  return null;
}
