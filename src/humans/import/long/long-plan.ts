// Tells whether a file has a row for each task and profile of a conjoint, and finds its columns.

import { entryOf } from "../../../base/record.js";
import { UserError } from "../../../base/user-error.js";
import { offeredEditions } from "../../../study/languages/editions.js";
import { type LongColumn, type LongConjoint, longConjoints } from "../../../study/long-format.js";
import { withoutMarks } from "../../../study/prose.js";
import type { Study } from "../../../study/study.js";
import { importFields } from "../fields.js";
import { compact, type FileColumn, type FileLayout } from "../layout.js";
import { levelCodes } from "../levels.js";
import type { ImportMap } from "../map/map-file.js";
import { excerpt } from "../map/wording.js";
import { codeOf } from "../rows/cell-reader.js";
import { NO_TICKS, TICKS } from "../rows/option-cells.js";

/** Twinpanel's own names come first. The others are those of cjoint's and cregg's data. */
const ID_NAMES = ["id", "respondent", "Response ID", "ResponseId", "CaseID"];
const TASK_NAMES = ["task", "contest_no"];
const CHOICE_NAMES = ["selected", "chosen"];

export interface LongSource extends LongColumn {
  column: FileColumn;
  /** For an attribute: its values' ids by the ids, texts and codes that a cell may hold. */
  values?: Map<string, string>;
}

export interface LongPlan {
  id: FileColumn;
  task: FileColumn;
  /** May be absent if each task has one profile. */
  profile: FileColumn | undefined;
  conjoints: (LongConjoint & { sources: LongSource[] })[];
}

/** The names by which a long file's heading row is recognised. */
export function longHeadings(study: Study): string[] {
  const names = longConjoints(study).flatMap(({ columns, written }) => [
    ...columns.map(({ id }) => id),
    ...written.attributes.flatMap(({ label }) => label ?? []),
  ]);
  return names.length > 0 ? [...names, ...ID_NAMES, ...TASK_NAMES, "profile"] : [];
}

/** A column that a long file must have, and that neither its headings nor the map name. */
export interface Lacking {
  id: string;
  /** Whether a column with these distinct cells could be it. Absent where cells cannot tell. */
  fits?(cells: string[]): boolean;
}

/** Refuses a long file for the columns that were not found. `unused` are those that they could be. */
export class ColumnsLacking extends UserError {
  constructor(
    file: string,
    readonly lacking: Lacking[],
    readonly unused: FileColumn[],
  ) {
    super(
      `${file}: the file has a row for each task or profile, but no column is named ${lacking.map(({ id }) => id).join(", ")}. Rename its columns, or name them in a map; --dry-run without --map drafts one. Nothing was imported.`,
    );
  }
}

/** Null if the file has one row for each respondent. */
export function planLongFile(file: string, study: Study, layout: FileLayout, map: ImportMap): LongPlan | null {
  const all = longConjoints(study);
  const isWide = all.some(({ columns, profiles: [first] }) =>
    columns.some(({ wideId }) => first && layout.find(wideId(first)).length > 0),
  );
  if (all.length === 0 || isWide) return null;

  const refuse = (cause: string) => new UserError(`${file}: ${cause}. Nothing was imported.`);
  // An attribute labelled "Age" must not take the column of the respondent's own age.
  const ofOtherItems = new Set(importFields(study).flatMap(({ id }) => layout.named(id)));
  const taken = new Set(ofOtherItems);
  // R's data sets run words together, as in LanguageSkills.
  const runTogether = (name: string) =>
    layout.columns.filter(({ heading }) => heading !== "" && compact(heading) === compact(name));
  const find = (written: unknown, names: string[]) => {
    if (written === null) return undefined;
    const candidates =
      typeof written === "string"
        ? [layout.find(written)]
        : [layout.find, runTogether].flatMap((lookUp) =>
            names.map((name) => lookUp(name).filter((column) => !ofOtherItems.has(column))),
          );
    const [column, other] = candidates.find(({ length }) => length > 0) ?? [];
    if (other) throw refuse(`several columns are headed ${excerpt(other.heading)}`);
    if (!column && typeof written === "string")
      throw refuse(`the map names a column ${excerpt(written)}, but there is none`);
    if (column) taken.add(column);
    return column;
  };
  const mapped = (id: string) => entryOf(map.columns, id);

  const found = all.map((conjoint) => {
    const sources = conjoint.columns.flatMap((one): LongSource | [] => {
      if (one.kind !== "attribute") {
        const column = find(mapped(one.id), [one.id, ...(one.kind === "choice" ? CHOICE_NAMES : [])]);
        return column ? { ...one, column } : [];
      }
      const level = entryOf(map.levels, one.id);
      const { column: name = mapped(one.id), codes = {} } = level && "column" in level ? level : {};
      const { label = one.id } = conjoint.written.attributes.find(({ id }) => id === one.id) ?? {};
      const column = find(name, [one.id, label]);
      return column ? { ...one, column, values: valueNames(study, conjoint, one, codes) } : [];
    });
    return { ...conjoint, sources };
  });
  const conjoints = found.filter(({ sources }) => sources.some(({ kind }) => kind === "attribute"));
  const task = find(mapped("task"), TASK_NAMES);
  const profile = find(mapped("profile"), ["profile"]);
  const isLong = task ? found.some(({ sources }) => sources.length > 0) : profile && conjoints.length > 0;
  if (!isLong) return null;

  const id = find(map.id ?? undefined, ID_NAMES);
  const hasOneProfile = conjoints.every(({ profiles }) => profiles.every((one) => one.profile === 1));
  const lacking: Lacking[] = [
    ...(id ? [] : [{ id: "id" }]),
    ...(task ? [] : [{ id: "task" }]),
    ...(profile || hasOneProfile ? [] : [{ id: "profile" }]),
    ...(conjoints.length > 0 ? conjoints : found).flatMap((conjoint) =>
      conjoint.columns.flatMap((one) => {
        const { id, kind } = one;
        const isAsked =
          (kind === "choice" || kind === "rating") && conjoint.written[kind]?.required && mapped(id) !== null;
        const isLacking = (kind === "attribute" || isAsked) && !conjoint.sources.some((source) => source.id === id);
        return isLacking ? { id, fits: fitsOf(study, conjoint, one) } : [];
      }),
    ),
  ];
  if (!id || !task || lacking.length > 0)
    throw new ColumnsLacking(
      file,
      lacking,
      layout.columns.filter((column) => !taken.has(column) && !column.personal),
    );
  return { id, task, profile, conjoints };
}

function fitsOf(study: Study, conjoint: LongConjoint, column: LongColumn): Lacking["fits"] {
  if (column.kind === "choice")
    return (cells) =>
      cells.length === 2 && [TICKS, NO_TICKS].every((marks) => cells.some((cell) => marks.has(codeOf(cell))));
  if (column.kind !== "attribute") return undefined;
  const values = valueNames(study, conjoint, column, {});
  return (cells) => cells.length > 1 && cells.every((cell) => values.has(cell) || values.has(codeOf(cell)));
}

function valueNames(
  study: Study,
  { profiles: [first] }: LongConjoint,
  { id, wideId }: LongColumn,
  codes: Record<string, string>,
) {
  const drawId = first ? wideId(first) : "";
  const values = offeredEditions(study)
    .flatMap(({ questionnaires }) => questionnaires)
    .flatMap(({ draws }) => draws.find((draw) => draw.id === drawId)?.values ?? []);
  const labelled = values.flatMap((value) => {
    const text = value.words[drawId] ?? value.id;
    return [text, withoutMarks(study, text)].map((label) => ({ id: value.id, label }));
  });
  for (const value of Object.values(codes))
    if (!values.some((known) => known.id === value))
      throw new UserError(`The map's codes for ${id} name ${excerpt(value)}, which is none of its values.`);
  const distinct = new Map(labelled.map((value) => [`${value.id}\n${codeOf(value.label)}`, value]));
  return levelCodes([...distinct.values()], Object.entries(codes));
}

/** The map for the widened file: without what `planLongFile` has used, and with a rating's codes for each profile. */
export function widenedMap({ conjoints }: LongPlan, map: ImportMap): ImportMap {
  const byId = new Map(
    conjoints.flatMap(({ columns, profiles }) => columns.map((one) => [one.id, profiles.map(one.wideId)])),
  );
  const rewritten = <T>(entries: Record<string, T> | undefined, isKept: (value: T) => boolean) =>
    entries &&
    Object.fromEntries(
      Object.entries(entries).flatMap(([id, value]) => {
        const wide = ["task", "profile"].includes(id) ? [] : byId.get(id);
        return (wide ? wide.filter(() => isKept(value)) : [id]).map((name) => [name, value]);
      }),
    );
  return {
    ...map,
    columns: rewritten(map.columns, () => false),
    levels: rewritten(map.levels, () => false),
    codes: rewritten(map.codes, () => true),
    labels: rewritten(map.labels, () => true),
  };
}
