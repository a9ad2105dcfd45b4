import type { Path, Problem } from "../../base/problem.js";
import { entryOf } from "../../base/record.js";
import { counted } from "../../base/words/counted.js";
import { IMPLICIT_FACTOR } from "../../instrument/factors.js";
import { itemRule } from "../../instrument/flow.js";
import { allowedValue } from "../../instrument/variable.js";
import type { Study } from "../../study/study.js";
import { absentFields, formatOf, type ImportField, importFields } from "./fields.js";
import { type LanguageSource, languageSource } from "./languages.js";
import { type ColumnFinder, type FileColumn, type FileLayout, holdsValue } from "./layout.js";
import { type LevelSource, levelCodes, levelSources } from "./levels.js";
import type { ImportMap } from "./map/map-file.js";
import { valueKindOf } from "./map/value-kind.js";
import { bareWords, excerpt, listed } from "./map/wording.js";
import { type ProfileTables, planProfileTables } from "./profile-tables.js";
import { type CellReader, type Coding, cellReader, codingOf, describeFormat, keyOfListed } from "./rows/cell-reader.js";
import { type OpenQuestion, openQuestions } from "./undecided.js";

/** A column, and the conditions in which it is read (null for all). */
export interface ColumnSource {
  column: FileColumn;
  conditions: string[] | null;
  /** The column's name and place in the map's list, for a question that the survey had in several places. */
  listed?: { name: string; place: number; of: number };
}

export interface PlannedField extends ImportField {
  sources: (ColumnSource & { coding: Coding; read: CellReader })[];
}

export type ConditionSource =
  | { kind: "always"; condition: string }
  | { kind: "levels" }
  | { kind: "column"; column: FileColumn; codes: Map<string, string> }
  | { kind: "shown" | "blocks"; columns: { column: FileColumn; condition: string }[] };

/** How to read one imported file: which column holds what. */
export interface ImportPlan {
  layout: FileLayout;
  map: ImportMap;
  id: FileColumn | undefined;
  finished: FileColumn | undefined;
  weight: FileColumn | undefined;
  condition: ConditionSource;
  language: LanguageSource;
  levels: LevelSource[];
  tables: ProfileTables[];
  fields: PlannedField[];
  absent: ImportField[];
  undecided: OpenQuestion[];
  metadata: ColumnFinder["metadata"];
  /** The columns that are read. It grows as `metadata` finds more. */
  bound: ReadonlySet<FileColumn>;
}

type Bind = ColumnFinder["bind"];

/**
 * Decides which column holds what, following the user's mapping `written`. A problem's `path` points into that mapping,
 * or is empty if the data file is at fault.
 */
export function planImport(
  study: Study,
  layout: FileLayout,
  written: ImportMap,
): { plan: ImportPlan; problems: Problem[] } {
  const problems: Problem[] = [];
  const bound = new Set<FileColumn>();
  const bind: Bind = (name, path) => {
    const found = layout.find(name);
    if (found.length === 1 && found[0] && path[0] !== "ignore") bound.add(found[0]);
    if (found.length === 1) return found[0];
    const names = listed(found.map((column) => excerpt(column.name)));
    const message =
      found.length === 0
        ? `the file has no column ${excerpt(name)}`
        : `${found.length} columns are headed ${excerpt(name)}. A map tells them apart as ${names}`;
    problems.push({ path, message });
    return undefined;
  };
  const bindListed: Bind = (name, path) => {
    const unsure = layout.unsure?.get(name);
    if (unsure) problems.push({ path: [], message: doubtAbout(unsure.column, unsure.ids) });
    return written.importIds && layout.find(name).length === 0 ? undefined : bind(name, path);
  };

  const all = importFields(study);
  const planned = all.map((field) => ({
    ...field,
    sources: sourcesOf(field, study, layout, written, bindListed, problems).map((source) => ({
      ...source,
      coding: codingOf(field, written, source.listed?.name),
    })),
  }));
  const map = { ...written, values: valueKindOf(layout, written, planned) };
  const fields = planned
    .filter(({ sources }) => sources.length > 0)
    .map((field) => {
      const columns = field.sources.map(({ column }) => column);
      const readers = new Map<string | undefined, CellReader>();
      const sources = field.sources.map((source) => {
        const read = readers.get(source.coding.own) ?? cellReader(field, layout, map, columns, source.coding);
        readers.set(source.coding.own, read);
        return { ...source, read };
      });
      return { ...field, sources };
    });
  // A box beside "Other" may be left out, so it is missed only if the map names a column for it.
  const boxes = planned.filter(
    ({ id, variable, sources }) => variable.role === "specified" && sources.length === 0 && entryOf(map.columns, id),
  );
  const absent = [...absentFields(all, fields), ...boxes];

  const used = new Map<FileColumn, string>();
  for (const { id, sources } of fields) {
    for (const { column } of sources) {
      const other = used.get(column);
      const path = entryOf(map.columns, id) ? ["columns", id] : [];
      if (other) problems.push({ path, message: `column ${excerpt(column.name)} would fill both ${other} and ${id}` });
      used.set(column, id);
    }
  }
  const ignored = (map.ignore ?? []).map((name, index) => bind(name, ["ignore", index]));
  const metadata = (...names: string[]) => {
    // Qualtrics fills its own columns in every row, so an empty one was blanked for anonymity and says nothing.
    const isBlanked = (column: FileColumn) =>
      layout.platform === "Qualtrics" && !layout.rows.some((row) => holdsValue(row, column));
    const isFree = (column: FileColumn) => !used.has(column) && !ignored.includes(column) && !isBlanked(column);
    const name = names.find((candidate) => layout.find(candidate).some(isFree));
    return name === undefined ? undefined : bind(name, []);
  };

  const lacking = absent.filter(
    ({ id, kind, item }) =>
      kind === "answer" &&
      item.required &&
      !item.check &&
      layout.named(id).length === 0 &&
      study.questionnaires.every((asked) => itemRule(asked, item.id) === true),
  );
  if (!map.columns && lacking.length > 0) {
    const message = `no column is named for ${counted(lacking.length, "item")} of ${study.id}: ${listed(lacking.map(({ id }) => id))}`;
    problems.push({ path: [], message });
  } else if (problems.length === 0 && !fields.some(({ kind }) => kind === "answer")) {
    problems.push({ path: [], message: `no column is tied to an item of ${study.id}` });
  }
  problems.push(...unknownNames(all, map));

  const defaultId = () =>
    layout.platform === "Qualtrics"
      ? metadata("ResponseId", "id")
      : metadata("id", "Response ID", ...(layout.platform === "SurveyMonkey" ? ["Respondent ID"] : []));
  const id = map.id === undefined ? defaultId() : map.id === null ? undefined : bind(map.id, ["id"]);
  const finishedName = typeof map.finished === "object" ? map.finished.column : map.finished;
  const finished = finishedName === undefined ? undefined : bind(finishedName, ["finished"]);
  const defaultWeight = () =>
    layout.platform === "plain"
      ? metadata(all.some((field) => field.id === "weight") ? "sample_weight" : "weight")
      : undefined;
  const weight =
    map.weight === undefined ? defaultWeight() : map.weight === null ? undefined : bind(map.weight, ["weight"]);
  for (const name of Object.keys(map.consent ?? {})) bindListed(name, ["consent", name]);
  const finder = { bind, bindListed, metadata, problems };
  const levels = levelSources(study, layout, map, finder);
  const condition = conditionSource(study, map, fields, levels, finder);
  const tables = planProfileTables(study, map, finder);
  const undecided = openQuestions(map, finder);
  const language = languageSource(study, layout, map, finder);
  const columns = { id, finished, weight, condition, language, levels, tables, fields };
  return { plan: { layout, map, ...columns, absent, undecided, metadata, bound }, problems };
}

function doubtAbout(column: FileColumn, ids: string[]) {
  return `nothing shows for certain whether column ${excerpt(column.name)} is ${ids.join(" or ")}. Use an export with all three heading rows, or replace the heading with the column's import id`;
}

function sourcesOf(
  field: ImportField,
  study: Study,
  layout: FileLayout,
  map: ImportMap,
  bind: Bind,
  problems: Problem[],
): ColumnSource[] {
  const entry = entryOf(map.columns, field.id);
  const path = ["columns", field.id];
  if (entry === undefined) {
    const column = layout.named(field.id).length > 0 ? bind(field.id, []) : undefined;
    return column ? [{ column, conditions: null }] : [];
  }
  const sources: ColumnSource[] = [];
  const names: [string | null, string][] =
    typeof entry === "string" || Array.isArray(entry)
      ? [entry].flat().map((name) => [null, name])
      : Object.entries(entry ?? {});
  for (const [place, [condition, name]] of names.entries()) {
    if (condition !== null) checkCondition(study, condition, [...path, condition], problems);
    const column = bind(name, condition === null ? path : [...path, condition]);
    if (!column) continue;
    if (column.personal && bareWords(column.heading) !== bareWords(field.id))
      problems.push({ path, message: `column ${excerpt(column.name)} identifies people, and is never stored` });
    if (column.records === "time" && column.heading !== field.id)
      problems.push({
        path,
        message: `column ${excerpt(column.name)} holds the time that people took, and no answers`,
      });
    const shared = sources.find((source) => source.column === column);
    const listed = Array.isArray(entry) ? { name, place, of: entry.length } : undefined;
    if (!shared) sources.push({ column, conditions: condition === null ? null : [condition], listed });
    else if (condition !== null) shared.conditions?.push(condition);
  }
  return sources;
}

function checkCondition({ conditions }: Study, id: string, path: Path, problems: Problem[]) {
  const ids = conditions.map((condition) => condition.id);
  if (!ids.includes(id)) problems.push({ path, message: `${excerpt(id)} is not a condition (${listed(ids)})` });
}

function unknownNames(fields: ImportField[], map: ImportMap) {
  const byId = new Map(fields.map((field) => [field.id, field]));
  const byColumn = new Map(
    Object.entries(map.columns ?? {}).flatMap(([id, names]) =>
      Array.isArray(names) ? names.map((name) => [keyOfListed(id, name), byId.get(id)] as const) : [],
    ),
  );
  const problems: Problem[] = Object.keys(map.columns ?? {})
    .filter((id) => !byId.has(id))
    .map((id) => ({ path: ["columns", id], message: "is not an item or a demographic question of the study" }));
  for (const key of ["codes", "labels"] as const) {
    for (const [id, codes] of Object.entries(map[key] ?? {})) {
      const onScale = (field: ImportField) => field.formats.some((f) => f.measure === "rating" && f.scale.id === id);
      const named = byId.get(id) ?? byColumn.get(id);
      const field = named ?? (key === "codes" ? fields.find(onScale) : undefined);
      if (!field) problems.push({ path: [key, id], message: "is not a scale or a question of the study" });
      for (const [code, value] of Object.entries(codes)) {
        const format = field && formatOf(field);
        if (!format || value === null || allowedValue(format, value) !== null) continue;
        if (named?.nonAnswers.some((nonAnswer) => nonAnswer.id === value)) continue;
        const takes =
          format.measure === "rating" ? `${format.scale.min} to ${format.scale.max}` : describeFormat(format);
        problems.push({ path: [key, id, code], message: `${excerpt(value)} is no answer here: it takes ${takes}` });
      }
    }
  }
  return problems;
}

function conditionSource(
  study: Study,
  map: ImportMap,
  fields: PlannedField[],
  levels: LevelSource[],
  { bind, metadata, problems }: ColumnFinder,
): ConditionSource {
  const { condition: written = {} } = map;
  const check = (id: string, ...path: string[]) => checkCondition(study, id, ["condition", ...path], problems);
  if (written.always) {
    check(written.always, "always");
    return { kind: "always", condition: written.always };
  }
  if (written.shown) {
    const columns = Object.entries(written.shown).flatMap(([condition, name]) => {
      check(condition, "shown", condition);
      const column = bind(name, ["condition", "shown", condition]);
      return column ? [{ column, condition }] : [];
    });
    return { kind: "shown", columns };
  }
  if (written.blocks) {
    const columns = fields
      .flatMap(({ sources }) => sources)
      .flatMap(({ column, conditions }) =>
        conditions?.length === 1 ? conditions.map((condition) => ({ column, condition })) : [],
      );
    if (columns.length === 0)
      problems.push({ path: ["condition", "blocks"], message: "needs items with a column for each condition" });
    return { kind: "blocks", columns };
  }

  const isMapped = study.factors.some(({ id }) => entryOf(map.levels, id) ?? entryOf(map.arms, id));
  const defaultColumn = () => (isMapped || map.importIds ? undefined : metadata("condition"));
  const column = written.column ? bind(written.column, ["condition", "column"]) : defaultColumn();
  if (column) {
    const codes = Object.entries(written.codes ?? {});
    for (const [code, id] of codes) check(id, "codes", code);
    return { kind: "column", column, codes: levelCodes(study.conditions, codes) };
  }
  if (!written.column && study.conditions.length > 1) {
    const lacking = study.factors.filter(({ id }) => !levels.some((source) => source.id === id));
    if (lacking.length === 0) return { kind: "levels" };
    const factors = lacking.flatMap(({ id }) => (id === IMPLICIT_FACTOR ? [] : ` or "${id}"`)).join("");
    problems.push({
      path: [],
      message: `no column is named "condition"${factors}, and no map says where the condition is`,
    });
  }
  return { kind: "always", condition: study.conditions[0]?.id ?? "" };
}
