// Turns one respondent's rows of a long file into the cells that a wide file would have.
import { groupBy } from "../../../base/group-by.js";
import type { ConjointProfile } from "../../../instrument/questionnaire.js";
import { NO_PROFILE } from "../../../instrument/resolving/conjoint.js";
import { profileNames } from "../../../instrument/schema/conjoint.js";
import type { SheetRow } from "../../../tables/sheet.js";
import type { ImportErrors } from "../errors.js";
import { type FileLayout, holdsValue } from "../layout.js";
import type { ImportMap } from "../map/map-file.js";
import { excerpt, listed } from "../map/wording.js";
import { codeOf, missingCodes, unguarded } from "../rows/cell-reader.js";
import { NO_TICKS, TICKS } from "../rows/option-cells.js";
import type { LongPlan, LongSource } from "./long-plan.js";

/** The wide cells by their column's id, each with the number of the row that it came from. */
export type TaskCells = Map<string, { text: string; row: number }>;

type Conjoint = LongPlan["conjoints"][number];

interface ProfileRow {
  row: SheetRow;
  profile: ConjointProfile;
}

export function taskCellReader(plan: LongPlan, layout: FileLayout, map: ImportMap, errors: ImportErrors) {
  const missing = missingCodes(layout, map);
  const cellOf = (row: SheetRow, { index }: { index: number }) => unguarded(row.cells[index] ?? "", layout);
  const valueIn = (row: SheetRow, { column, values }: LongSource) =>
    values?.get(cellOf(row, column)) ?? values?.get(codeOf(cellOf(row, column)));
  const isGiven = (row: SheetRow, source: LongSource) =>
    valueIn(row, source) !== undefined ||
    (holdsValue(row, source.column) && !missing.has(codeOf(cellOf(row, source.column))));

  /** Null for a row that only pads out a task which the respondent did not get. */
  function conjointOf(row: SheetRow): Conjoint | null {
    const describes = (conjoint: Conjoint) =>
      conjoint.sources.some((one) => one.kind === "attribute" && isGiven(row, one));
    const [first, second] = plan.conjoints.filter(describes);
    if (second)
      errors.inRow(
        row.number,
        `it has attributes of both ${first?.section} and ${second.section}. Give each its own rows`,
      );
    return first ?? plan.conjoints.find(({ sources }) => sources.some((one) => isGiven(row, one))) ?? null;
  }

  function profileIn(row: SheetRow, { written, profiles }: Conjoint): ConjointProfile | undefined {
    const names = profileNames(written);
    const task = Number(codeOf(cellOf(row, plan.task)));
    if (!Number.isInteger(task) || task < 1 || task > written.tasks)
      return void errors.inCell(row, plan.task, `is not a task's number, from 1 to ${written.tasks}`);
    const cell = plan.profile ? codeOf(cellOf(row, plan.profile)) : "1";
    // A name goes before a letter, since the study may call its second profile A.
    const spellings = [
      names.map((_, index) => String(index + 1)),
      names.map(codeOf),
      [..."abcdef"].slice(0, names.length),
    ];
    const place = spellings.map((each) => each.indexOf(cell)).find((index) => index >= 0);
    if (place !== undefined) return profiles[(task - 1) * names.length + place];
    if (plan.profile)
      errors.inCell(row, plan.profile, `is not a profile's name, or its number from 1 to ${names.length}`);
    return undefined;
  }

  /** The option that one task's rows choose. Undefined if the task is unanswered or has a mistake. */
  function chosenIn(rows: [ProfileRow, ...ProfileRow[]], source: LongSource, { written }: Conjoint, whose: string) {
    const marked = rows.filter(({ row }) => isGiven(row, source));
    const markOf = ({ row }: ProfileRow) => codeOf(cellOf(row, source.column));
    const unclear = marked.filter((one) => !TICKS.has(markOf(one)) && !NO_TICKS.has(markOf(one)));
    for (const { row } of unclear)
      errors.inCell(row, source.column, "does not say whether the profile was chosen. It takes 1 or 0");
    if (marked.length === 0 || unclear.length > 0) return undefined;

    const [first, second] = marked.filter((one) => TICKS.has(markOf(one)));
    const count = profileNames(written).length;
    const refuse = ({ row }: ProfileRow, cause: string) =>
      void errors.inRow(row.number, `task ${rows[0].profile.task} of ${whose} ${cause}`);
    if (first && second) return refuse(second, `has two chosen profiles, here and in row ${first.row.number}`);
    if (rows.length < count) return refuse(rows[0], `has rows for only ${rows.length} of its ${count} profiles`);
    if (first) return String(first.profile.profile);
    if (written.choice?.none !== undefined && marked.length === count) return NO_PROFILE;
    return refuse(rows[0], `has no chosen profile. If it was not answered, leave ${excerpt(source.column.name)} empty`);
  }

  function addTask(cells: TaskCells, rows: [ProfileRow, ...ProfileRow[]], conjoint: Conjoint, whose: string) {
    for (const source of conjoint.sources) {
      const { kind, column, wideId, values } = source;
      if (kind === "choice") {
        const text = chosenIn(rows, source, conjoint, whose);
        if (text !== undefined) cells.set(wideId(rows[0].profile), { text, row: rows[0].row.number });
        continue;
      }
      for (const { row, profile } of rows) {
        const text = values ? valueIn(row, source) : row.cells[column.index];
        if (values && text === undefined)
          errors.inCell(row, column, `is not a value of ${source.id} (${listed([...new Set(values.values())])})`);
        // The reasons for a choice belong to the whole task, so several rows may hold them.
        const earlier = cells.get(wideId(profile));
        if (!earlier && text?.trim()) cells.set(wideId(profile), { text, row: row.number });
        else if (earlier && isGiven(row, source) && earlier.text !== text)
          errors.inCell(row, column, `differs from row ${earlier.row}, which has the same task`);
      }
    }
  }

  /** `whose` names the respondent in messages. */
  return (rows: SheetRow[], whose: string): TaskCells => {
    const placed = new Map<ConjointProfile, ProfileRow & { conjoint: Conjoint }>();
    for (const row of rows) {
      const conjoint = conjointOf(row);
      const profile = conjoint && profileIn(row, conjoint);
      if (!conjoint || !profile) continue;
      const earlier = placed.get(profile)?.row.number;
      if (earlier === undefined) placed.set(profile, { row, profile, conjoint });
      else
        errors.inRow(row.number, `${whose} has task ${profile.task}, profile ${profile.profile} in row ${earlier} too`);
    }
    const cells: TaskCells = new Map();
    for (const task of groupBy(placed.values(), ({ profile }) => profile.page).values())
      addTask(cells, task, task[0].conjoint, whose);
    return cells;
  };
}
