import { counted } from "../../base/counted.js";
import type { Path, Problem } from "../../base/problem.js";
import { allowedValue } from "../../instrument/variable.js";
import type { Study } from "../../study/study.js";
import { type Field, fieldsOf, formatOf } from "./fields.js";
import type { Column, Layout } from "./layout.js";
import { entryOf, type ImportMap } from "./map/map-file.js";
import { listed, quoted } from "./map/wording.js";
import { type CellReader, cellReader, codeOf, describeFormat } from "./rows/cell-reader.js";

/** A column, and the conditions in which it is read; null for all of them. */
export interface Source {
  column: Column;
  conditions: string[] | null;
}

export interface PlannedField extends Field {
  sources: Source[];
  read: CellReader;
}

export type ConditionSource =
  | { kind: "always"; condition: string }
  | { kind: "column"; column: Column; codes: Map<string, string> }
  | { kind: "shown" | "blocks"; columns: { column: Column; condition: string }[] };

/** A map, or the want of one, tied to a file's columns. */
export interface Plan {
  layout: Layout;
  map: ImportMap;
  id: Column | undefined;
  finished: Column | undefined;
  condition: ConditionSource;
  fields: PlannedField[];
  /** Items and demographics for which the file has no column. */
  absent: Field[];
  /** The file's own column of this name, unless it holds answers or the map ignores it. */
  own(...names: string[]): Column | undefined;
}

type Bind = (name: string, path: Path) => Column | undefined;

/** A problem with an empty path lies in the file; the others lie in the map. */
export function planImport(study: Study, layout: Layout, map: ImportMap): { plan: Plan; problems: Problem[] } {
  const problems: Problem[] = [];
  const bind: Bind = (name, path) => {
    const found = layout.find(name);
    if (found.length === 1) return found[0];
    const names = listed(found.map((column) => quoted(column.name)));
    const message =
      found.length === 0
        ? `the file has no column ${quoted(name)}`
        : `${found.length} columns are headed ${quoted(name)}. A map tells them apart as ${names}`;
    problems.push({ path, message });
    return undefined;
  };

  const all = fieldsOf(study);
  const planned = all.map((field) => ({ ...field, sources: sourcesOf(field, study, layout, map, bind, problems) }));
  const fields = planned
    .filter(({ sources }) => sources.length > 0)
    .map((field) => ({ ...field, read: cellReader(field, layout, map) }));
  const absent = planned.filter(
    ({ sources, kind, item }) => sources.length === 0 && (kind !== "explanation" || item.explain !== "no"),
  );

  const used = new Map<Column, string>();
  for (const { id, sources } of fields) {
    for (const { column } of sources) {
      const other = used.get(column);
      const path = entryOf(map.columns, id) ? ["columns", id] : [];
      if (other) problems.push({ path, message: `column ${quoted(column.name)} would fill both ${other} and ${id}` });
      used.set(column, id);
    }
  }
  const ignored = (map.ignore ?? []).map((name, index) => bind(name, ["ignore", index]));
  const own = (...names: string[]) => {
    const isFree = (column: Column) => !used.has(column) && !ignored.includes(column);
    const name = names.find((candidate) => layout.find(candidate).some(isFree));
    return name === undefined ? undefined : bind(name, []);
  };

  const lacking = absent.filter(
    ({ id, kind, item }) => kind === "answer" && item.required && !item.check && layout.named(id).length === 0,
  );
  if (!map.columns && lacking.length > 0) {
    const message = `no column is named for ${counted(lacking.length, "item")} of ${study.id}: ${listed(lacking.map(({ id }) => id))}`;
    problems.push({ path: [], message });
  } else if (problems.length === 0 && !fields.some(({ kind }) => kind === "answer")) {
    problems.push({ path: [], message: `no column is tied to an item of ${study.id}` });
  }
  problems.push(...unknownNames(all, map));

  const ownId = () =>
    layout.platform === "Qualtrics"
      ? own("ResponseId", "id")
      : own("id", "Response ID", ...(layout.platform === "SurveyMonkey" ? ["Respondent ID"] : []));
  const id = map.id === undefined ? ownId() : map.id === null ? undefined : bind(map.id, ["id"]);
  const finishedName = typeof map.finished === "object" ? map.finished.column : map.finished;
  const finished = finishedName === undefined ? undefined : bind(finishedName, ["finished"]);
  const condition = conditionSource(study, map, fields, { bind, own, problems });
  return { plan: { layout, map, id, finished, condition, fields, absent, own }, problems };
}

function sourcesOf(field: Field, study: Study, layout: Layout, map: ImportMap, bind: Bind, problems: Problem[]) {
  const entry = entryOf(map.columns, field.id);
  const path = ["columns", field.id];
  if (entry === undefined) {
    const column = layout.named(field.id).length > 0 ? bind(field.id, []) : undefined;
    return column ? [{ column, conditions: null }] : [];
  }
  const sources: Source[] = [];
  const names: [string | null, string][] = typeof entry === "string" ? [[null, entry]] : Object.entries(entry ?? {});
  for (const [condition, name] of names) {
    if (condition !== null) checkCondition(study, condition, [...path, condition], problems);
    const column = bind(name, condition === null ? path : [...path, condition]);
    if (!column) continue;
    if (column.personal && !layout.find(field.id).includes(column))
      problems.push({ path, message: `column ${quoted(column.name)} identifies people, and is never stored` });
    if (column.records === "time" && column.heading !== field.id)
      problems.push({ path, message: `column ${quoted(column.name)} holds the time that people took, and no answers` });
    const shared = sources.find((source) => source.column === column);
    if (shared && condition !== null) shared.conditions?.push(condition);
    else sources.push({ column, conditions: condition === null ? null : [condition] });
  }
  return sources;
}

function checkCondition({ conditions }: Study, id: string, path: Path, problems: Problem[]): void {
  const ids = conditions.map((condition) => condition.id);
  if (!ids.includes(id)) problems.push({ path, message: `${quoted(id)} is not a condition (${listed(ids)})` });
}

function unknownNames(fields: Field[], map: ImportMap): Problem[] {
  const formats = new Map(fields.map((field) => [field.id, formatOf(field)]));
  const problems: Problem[] = Object.keys(map.columns ?? {})
    .filter((id) => !formats.has(id))
    .map((id) => ({ path: ["columns", id], message: "is not an item or a demographic question of the study" }));
  for (const [id, codes] of Object.entries(map.codes ?? {})) {
    const format = formats.get(id) ?? [...formats.values()].find((f) => f.measure === "rating" && f.scale.id === id);
    if (!format) problems.push({ path: ["codes", id], message: "is not a scale or a question of the study" });
    for (const [code, value] of Object.entries(codes)) {
      if (!format || value === null || allowedValue(format, value) !== null) continue;
      const takes = format.measure === "rating" ? `${format.scale.min} to ${format.scale.max}` : describeFormat(format);
      problems.push({ path: ["codes", id, code], message: `${quoted(value)} is no answer here: it takes ${takes}` });
    }
  }
  return problems;
}

/** Each condition under its label and its id. An id wins over another condition's label. */
export function conditionNames({ conditions }: Study): Map<string, string> {
  const distinct = conditions.filter(({ label }) => conditions.filter((other) => other.label === label).length === 1);
  return new Map([
    ...distinct.map(({ id, label }) => [codeOf(label), id] as const),
    ...conditions.map(({ id }) => [codeOf(id), id] as const),
    ...conditions.map(({ id }) => [id, id] as const),
  ]);
}

function conditionSource(
  study: Study,
  { condition: written = {} }: ImportMap,
  fields: PlannedField[],
  { bind, own, problems }: { bind: Bind; own: Plan["own"]; problems: Problem[] },
): ConditionSource {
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

  const column = written.column ? bind(written.column, ["condition", "column"]) : own("condition");
  if (column) {
    const codes = Object.entries(written.codes ?? {});
    for (const [code, id] of codes) check(id, "codes", code);
    // Where a map gives codes, a number outside them must not pass for a condition's id.
    const names = [...conditionNames(study)].filter(([name]) => codes.length === 0 || Number.isNaN(Number(name)));
    return { kind: "column", column, codes: new Map([...names, ...codes.map(([c, id]) => [codeOf(c), id] as const)]) };
  }
  if (!written.column && study.conditions.length > 1)
    problems.push({ path: [], message: 'no column is named "condition", and no map says where the condition is' });
  return { kind: "always", condition: study.conditions[0]?.id ?? "" };
}
