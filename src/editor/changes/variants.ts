// A text, picture or right answer that differs by level or by row.
import { isDeepStrictEqual } from "node:util";
import type { Edit } from "../edit.js";
import { type Condition, type Factor, keyFor, type Layout, type Located, tagOf } from "../layout.js";
import type { Names } from "../references/names.js";
import { rulesAndWordings } from "../shape.js";
import { isPart, type Part, Place, partsOf, put, textOf, valueAt } from "../tree.js";
import { firstWords } from "../words.js";
import { addColumn, dropColumnIfUnused, rowTitle } from "./rows.js";

/** What something differs by: one factor, every condition, or nothing. */
export type Variation = Factor | "conditions" | null;

/** The level or condition that one variant is for. */
export interface Slot {
  key: string;
  label: string;
  conditions: Condition[];
}

export function slotsOf(names: Names, variation: Variation): Slot[] {
  const { conditions } = names.layout;
  if (variation === "conditions")
    return conditions.map((one) => ({ key: one.id, label: one.label, conditions: [one] }));
  return (variation?.levels ?? []).map((level) => ({
    key: names.byKey.get(`slot ${tagOf(level.part)}`)?.name ?? level.id,
    label: level.label,
    conditions: conditions.filter(({ levels }) => levels.includes(level)),
  }));
}

/** What the first of `wordings` that differs at all differs by. */
export function variationOf(names: Names, wordings: unknown[]): Variation {
  const [records, { factors }] = [wordings.filter(isPart), names.layout];
  if (records.length === 0 || factors.length === 0) return null;
  const keys = records.flatMap((record) => Object.keys(record)).filter((key) => key !== "default");
  const isAmbiguous = (key: string) => factors.filter(({ levels }) => levels.some(({ id }) => id === key)).length > 1;
  const by = new Set(keys.flatMap((key) => names.find(["slot"], key)?.levels?.map(({ factor }) => factor) ?? []));
  return by.size > 1 || keys.some(isAmbiguous) ? "conditions" : ([...by][0] ?? factors[0] ?? null);
}

/** The key of `wording` that a slot is read from. It may be `default`, or that of one of a condition's levels. */
export function keyIn(wording: Part, { conditions: [first], key }: Slot): string | undefined {
  return first ? keyFor(wording, first) : key;
}

export function valueIn(wording: unknown, slot: Slot): unknown {
  if (!isPart(wording)) return wording;
  const key = keyIn(wording, slot);
  return key === undefined ? undefined : wording[key];
}

/** Lets the wordings at `cells` differ by something else. Each new slot starts with the words that it had. */
export function vary(edit: Edit, cells: Place[], variation: Variation): void {
  const { names } = edit;
  const everyone = { key: "", label: "", conditions: names.layout.conditions };
  for (const cell of cells) {
    const old = cell.value;
    const first = isPart(old) ? Object.values(old)[0] : old;
    const slots = slotsOf(names, variation).map((slot) => [slot.key, valueIn(old, slot) ?? ""]);
    cell.set(variation ? Object.fromEntries(slots) : (valueIn(old, everyone) ?? first));
    sayLost(edit, [old], [cell.value]);
  }
}

function sayLost(edit: Edit, before: unknown[], after: unknown[]) {
  const textsIn = (values: unknown[]) =>
    values.flatMap((value) => (isPart(value) ? Object.values(value) : [value])).map(textOf);
  const kept = new Set(textsIn(after));
  for (const text of new Set(textsIn(before)))
    if (text && !kept.has(text)) edit.losses.push(`“${firstWords(text)}” is lost.`);
}

/** The section whose table of rows a setting could take its values from. */
export function tableAround(layout: Layout, { path }: Place): Located | undefined {
  return layout
    .repeatedAround(path)
    .findLast(({ part, place }) => part.each && ["pages", "sections"].includes(`${path[place.path.length]}`));
}

/** The column that a setting consists of, as `{story}` does. */
export function columnOf(layout: Layout, place: Place): string | undefined {
  const name = place.text.match(/^\{(\w+)\}$/)?.[1];
  const rows = partsOf(name && tableAround(layout, place)?.part.each);
  return rows.some((row) => Object.hasOwn(row, name ?? "")) ? name : undefined;
}

/** Where a setting's words stand: at its own place, or in one cell of each row. */
export function cellsOf(layout: Layout, place: Place): { place: Place; row?: number; label: string }[] {
  const [column, table] = [columnOf(layout, place), tableAround(layout, place)];
  if (!column || !table) return [{ place, label: "" }];
  return table.place.at("each").entries.map((row, index) => ({
    place: new Place(place.root, [...row.path, column], `${place.name}|row${index}`),
    row: index,
    label: rowTitle(row.part, index),
  }));
}

export function varyByRow(edit: Edit, place: Place, differs: boolean, wantedName: string): void {
  const { layout } = edit.names;
  const [table, column] = [tableAround(layout, place), columnOf(layout, place)];
  if (!table || differs === (column !== undefined)) return;
  if (!column) {
    place.set(`{${addColumn(edit, table, wantedName, () => structuredClone(place.value ?? ""))}}`);
    return;
  }
  const values = cellsOf(layout, place).map((cell) => cell.place.value);
  place.set(structuredClone(values[0]));
  if (dropColumnIfUnused(edit, table, column)) sayLost(edit, values, [place.value]);
}

/** The shortest wording that gives each condition its value. */
function byLevel(names: Names, valueFor: (condition: Condition | undefined) => unknown): unknown {
  const { conditions, factors } = names.layout;
  const values = new Map(conditions.map((condition) => [condition, valueFor(condition)]));
  const isAlike = (some: Condition[]) => new Set(some.map((condition) => values.get(condition))).size <= 1;
  if (isAlike(conditions)) return valueFor(conditions[0]);
  const factor = factors.find((one) => slotsOf(names, one).every((slot) => isAlike(slot.conditions)));
  const slots = slotsOf(names, factor ?? "conditions");
  return Object.fromEntries(slots.map(({ key, conditions: [first] }) => [key, first && values.get(first)]));
}

const isWhole = (value: unknown): boolean =>
  isPart(value) ? Object.values(value).every(isWhole) : typeof value === "string";
const hasPlaceholder = (value: unknown) => /\{[A-Za-z]\w*\}/.test(JSON.stringify(value ?? ""));

/**
 * The changes that spell out what a draft derives from ids and labels: a picture such as `{condition}.png`, a right
 * answer such as `{condition}`, and a text for `low` where two factors have that level. Nobody is shown anything else
 * for it, and afterwards each level and row has a value of its own, which no renaming can change.
 */
export function spellingsOut(names: Names): ((edit: Edit) => void)[] {
  const { layout } = names;
  const files = [layout.root.at("introduction"), ...layout.pages.map(({ place }) => place)].map((page) =>
    page.at("image").at("file"),
  );
  const answers = layout.questions.flatMap(({ part, place }) =>
    part.check ? place.at("check").at("pass").entries : [],
  );
  const derived = [...files, ...answers].flatMap((place) => {
    const cells = cellsOf(layout, place);
    if (!cells.some((cell) => hasPlaceholder(cell.place.value))) return [];
    const table = tableAround(layout, place);
    const rows = table ? layout.rowsOf(table).map((row) => [row]) : [[]];
    const values = rows.map((row) => byLevel(names, (condition) => layout.filled(place.value, row, condition)));
    if (!values.every(isWhole)) return [];
    return (edit: Edit) => {
      if (cells[0]?.row !== undefined) for (const [row, cell] of cells.entries()) cell.place.set(values[row]);
      else if (!table || values.every((value) => isDeepStrictEqual(value, values[0]))) place.set(values[0]);
      else place.set(`{${columnWith(edit, table, values, place.key === "file" ? "picture" : "right_answer")}}`);
    };
  });
  const ids = layout.factors.flatMap(({ levels }) => levels.map(({ id }) => id));
  const shared = ids.filter((id, index) => ids.indexOf(id) < index);
  const ambiguous = (shared.length > 0 ? rulesAndWordings(layout.study).wording : []).flatMap((path) => {
    const wording = valueAt(layout.study, path);
    if (!isPart(wording) || !shared.some((id) => Object.hasOwn(wording, id))) return [];
    const spelt = byLevel(names, (condition) => condition && wording[keyFor(wording, condition) ?? ""]);
    return isWhole(spelt) ? () => new Place(layout.study, path).set(spelt) : [];
  });
  return [...ambiguous, ...derived];
}

/** Pages that showed the same pictures go on sharing them. */
function columnWith(edit: Edit, table: Located, values: unknown[], wantedName: string): string {
  const rows = partsOf(table.part.each);
  const same = Object.keys(rows[0] ?? {}).find(
    (name) => name.startsWith(wantedName) && rows.every((row, index) => isDeepStrictEqual(row[name], values[index])),
  );
  return same ?? addColumn(edit, table, wantedName, (index) => values[index]);
}

/** Sets what one slot of a wording says, and no other. */
export function setSlot(cell: Place, variation: Variation, slot: Slot, value: unknown): void {
  const key = keyIn(cell.part, slot);
  const isOwn = key !== undefined && key !== "default" && variation !== "conditions";
  put(cell.part, isOwn ? key : slot.key, value);
}
