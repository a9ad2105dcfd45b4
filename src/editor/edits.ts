import { UserError } from "../base/user-error.js";
import { IdSet } from "../base/words/names.js";
import { NEW_QUESTION } from "../humans/readiness.js";
import { isRecord, type PathKey, type StudyDocument } from "./document.js";
import { everyField, type FormField, pathName, pathOf, schemaIn } from "./form.js";
import { entryWord } from "./labels.js";
import { ruleFrom, subjectsOf } from "./rule-rows.js";
import { shapeOf } from "./shape.js";

/** Looks up a submitted form field, with line ends normalised. Undefined if the form has no such field. */
export type Submitted = (name: string) => string | undefined;

const MAX_PASTED_LINES = 500;

/** Writes the fields that the user changed, and returns their labels. */
export function applyFields(document: StudyDocument, fields: FormField[], sent: Submitted): string[] {
  const changed: string[] = [];
  const subjects = subjectsOf(document.get([]));
  for (const field of everyField(fields)) {
    const { name, path } = field;
    if (field.kind === "control") {
      // A browser sends nothing for an unticked box, so a hidden `|shown` field says that the box was there.
      const typed = field.control.kind === "flag" && sent(`${name}|shown`) ? (sent(name) ?? "") : sent(name);
      if (typed === undefined || typed.trim() === field.control.shown.trim()) continue;
      document.set(path, field.control.read(typed));
    } else if (field.kind === "rule" && sent(`${name}|0|subject`) !== undefined) {
      const row = (index: number) => ({
        subject: sent(`${name}|${index}|subject`) ?? "",
        test: sent(`${name}|${index}|test`) ?? "",
        value: sent(`${name}|${index}|value`)?.trim() ?? "",
      });
      const rows = Array.from({ length: field.rule.rows.length + 1 }, (_, index) => row(index)).filter(
        ({ subject }) => subject,
      );
      const typed = { join: sent(`${name}|join`) ?? "all", rows };
      if (JSON.stringify(typed) === JSON.stringify(field.rule)) continue;
      document.set(path, ruleFrom(typed, subjects));
    } else continue;
    changed.push(field.label);
  }
  const retyped = fields.find(({ path, label }) => path.at(-1) === "type" && changed.includes(label));
  if (retyped) fitToType(document, retyped.path.slice(0, -1));
  return changed;
}

/** After an entry's `type` changed: removes the settings that the new type lacks, and adds those it requires. */
function fitToType(document: StudyDocument, path: PathKey[]): void {
  const [schema, entry] = [schemaIn(document, path), document.get(path)];
  const shape = schema && shapeOf(schema, entry);
  if (shape?.kind !== "object" || !isRecord(entry)) return;
  for (const key of Object.keys(entry))
    if (!Object.hasOwn(shape.settings, key)) document.set([...path, key], undefined);
  const needed = blankAt(document, path, idsIn(document), { type: entry.type });
  for (const [key, value] of Object.entries(needed)) if (entry[key] === undefined) document.set([...path, key], value);
  for (const key of isRecord(entry.options) && shape.settings.options ? Object.keys(entry.options) : []) {
    const at = [...path, "options", Number(key)];
    if (isRecord(document.get(at))) fitToType(document, at);
  }
}

function idsIn(document: StudyDocument) {
  const within = (part: unknown): string[] =>
    isRecord(part) ? [...(part.id === undefined ? [] : [String(part.id)]), ...Object.values(part).flatMap(within)] : [];
  return new IdSet(
    ["sections", "demographics", "factors", "draws", "scores"].flatMap((key) => within(document.get([key]))),
  );
}

function freeId(names: IdSet, stem: string) {
  let number = 1;
  while (names.has(`${stem}_${number}`)) number++;
  return names.claim(`${stem}_${number}`, stem);
}

function blankAt(
  document: StudyDocument,
  path: PathKey[],
  names: IdSet,
  given: Record<string, unknown> = {},
): Record<string, unknown> {
  const word = entryWord(path.at(-2)).replaceAll("-", "_");
  const schema = schemaIn(document, path);
  const shape = schema && shapeOf(schema, given);
  if (shape?.kind !== "object") return given;
  const numbered = (stem: string, length: number) =>
    Array.from({ length }, (_, index) => ({
      id: `${stem}_${index + 1}`,
      label: `${stem[0]?.toUpperCase()}${stem.slice(1)} ${index + 1}`,
    }));
  const blank: Record<string, unknown> = {};
  for (const [key, setting] of Object.entries(shape.settings)) {
    const inner = shapeOf(setting);
    if (inner.optional || given[key] !== undefined) continue;
    if (key === "id") blank.id = freeId(names, word);
    else if (inner.kind === "select") blank[key] = inner.options[0];
    // One option is allowed, for a box to acknowledge, but most questions need two.
    else if (key === "options") blank.options = numbered("option", 2);
    else if (key === "total") blank.total = 100;
    else if (inner.kind === "list")
      blank[key] = shapeOf(inner.entry, {}).kind === "object" ? numbered(entryWord(key), inner.least) : [];
    else if (key === "label" || key === "text") blank[key] = `New ${entryWord(path.at(-2))}`;
  }
  const [scale, second] = Object.keys(document.get(["scales"]) ?? {});
  const starts: Record<string, () => object> = {
    section: () => ({ pages: [{ id: freeId(names, "page") }] }),
    group: () => ({ items: [{ id: freeId(names, "question"), text: NEW_QUESTION, ...(second && { scale }) }] }),
    question: () => (shape.settings.scale && second ? { scale } : {}),
    scale: () => ({ min: 1, max: 5, labels: ["Not at all", "", "", "", "Very much"] }),
    draw: () => ({ values: ["first", "second"] }),
    attribute: () => ({ values: ["first", "second"] }),
  };
  return { ...blank, ...starts[word]?.(), ...given };
}

interface Done {
  change: string;
  /** The editor page to show next, if it is not the current one. */
  at?: string;
}

/** Runs a form button's `action`: a verb and a field's name, such as `up sections.0.pages.2`. */
export function applyAction(
  document: StudyDocument,
  fields: FormField[],
  action: string,
  sent: Submitted,
): Done | null {
  const [verb, name] = action.split(" ");
  const all = everyField(fields);
  const field = all.find((each) => each.name === name);
  if (verb === "vary" && field?.kind === "control") return vary(document, field.path, sent(`${name}|by`) ?? "");
  if (verb === "add" && field?.kind === "list") return add(document, field, sent);
  if (verb === "relocate" && name) return relocate(document, name, sent("relocate") ?? "");

  const list = all.find((each) => each.kind === "list" && each.entries.some((entry) => entry.name === name));
  const entry = list?.kind === "list" && list.entries.find((each) => each.name === name);
  if (!list || !entry) return null;
  const index = Number(entry.path.at(-1));
  if (verb === "delete") document.set(entry.path, undefined);
  else if (list.keyed) return null;
  else if (verb === "duplicate")
    document.insert(list.path, index + 1, [withFreshIds(document.get(entry.path), idsIn(document))]);
  else if (verb === "up" || verb === "down")
    document.move(entry.path, list.path, Math.max(0, index + (verb === "up" ? -1 : 1)));
  else return null;
  // An empty group of questions is invalid, and the editor has nowhere to show that error.
  if (list.path.at(-1) === "items" && Object.keys(document.get(list.path.slice(0, -1)) ?? {}).length === 0)
    document.set(list.path.slice(0, -1), undefined);
  return { change: `${verb === "up" || verb === "down" ? "move" : verb} ${entry.title}` };
}

/** Adds one entry for each line pasted into a list's text box. Returns descriptions of the changes. */
export function applyPastes(document: StudyDocument, fields: FormField[], sent: Submitted): string[] {
  return everyField(fields).flatMap((field) => {
    const lines = (sent(`${field.name}|paste`) ?? "")
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean);
    if (field.kind !== "list" || lines.length === 0) return [];
    if (lines.length > MAX_PASTED_LINES) throw new UserError(`Paste up to ${MAX_PASTED_LINES} lines at a time.`);
    const mark = /^(\d+[.)]|[-•*])\s+/;
    const texts =
      lines.length > 1 && lines.every((line) => mark.test(line)) ? lines.map((line) => line.replace(mark, "")) : lines;
    // Questions pasted into a page without groups go into a new first group.
    const list = field.word === "group" ? [...field.path, 0, "items"] : field.path;
    if (field.word === "group") document.insert(field.path, 0, [{ items: [] }]);
    const present = document.get(list);
    const untouched =
      Array.isArray(present) &&
      present.every((entry) => /^(Option|Level) \d+$/.test(entry?.label) && Object.keys(entry).length === 2);
    const kept = untouched || !Array.isArray(present) ? [] : present;
    if (untouched) document.set(list, []);
    const entries =
      field.paste === "labels"
        ? labelled(texts, kept)
        : questions(document, list, texts, sent(`${field.name}|type`) ?? "");
    document.insert(list, kept.length, entries);
    return `add ${texts.length} to ${field.label.toLowerCase()}`;
  });
}

function labelled(labels: string[], others: { id?: unknown }[]): object[] {
  const names = new IdSet(others.map(({ id }) => String(id)));
  return labels.map((label, index) => ({ id: names.claim(label.toLowerCase(), String(index + 1), 24), label }));
}

/** Makes a question of each text. `kind` is a question type, or `likert:` plus a rating scale's id. */
function questions(document: StudyDocument, list: PathKey[], texts: string[], kind: string): object[] {
  const [type, scale] = kind.split(":");
  const names = idsIn(document);
  const stem = list[0] === "sections" ? String(document.get([...list.slice(0, -3), "id"])) : "about";
  // If the page is repeated, as `story_{topic}`, its questions' ids need `{topic}` too, to stay unique.
  const ofRow =
    stem
      .match(/\{\w+\}/g)
      ?.map((name) => `_${name}`)
      .join("") ?? "";
  return texts.map((text) => {
    const id = freeId(names, stem.replace(/_?\{\w+\}/g, "").replace(/^page_/, "q") || "q") + ofRow;
    const given = scale ? { id, text, scale } : { id, text, type };
    return { id, text, ...blankAt(document, [...list, 0], names, given) };
  });
}

function add(document: StudyDocument, list: FormField & { kind: "list" }, sent: Submitted): Done | null {
  if (sent(`${list.name}|paste`)?.trim()) return null;
  const names =
    list.paste === "labels"
      ? new IdSet(list.entries.map(({ path }) => String(document.get([...path, "id"]))))
      : idsIn(document);
  const key = list.keyed
    ? new IdSet(list.entries.map(({ title }) => title)).claim(sent(`${list.name}|key`), list.word)
    : list.entries.length;
  const path = [...list.path, key];
  if (list.keyed) {
    pinScale(document, list.path);
    document.set(path, blankAt(document, path, names));
  } else document.insert(list.path, list.entries.length, [blankAt(document, path, names)]);
  const hasPage = ["page", "section", "factor", "question", "panel", "draw"].includes(list.word);
  return { change: `add a ${list.word}`, ...(hasPage && { at: pathName(path) }) };
}

/** Ratings may omit their scale while a study has only one. Call this before adding a second, to fill it in. */
function pinScale(document: StudyDocument, list: PathKey[]) {
  const [only, second] = Object.keys(document.get(["scales"]) ?? {});
  if (pathName(list) !== "scales" || !only || second) return;
  const visit = (path: PathKey[]): void => {
    const part = document.get(path);
    if (!isRecord(part)) return;
    const isItem =
      path.at(-2) === "items" || path.at(-2) === "demographics" || pathName(path.slice(-2)) === "conjoint.rating";
    if (!isItem) for (const key of Object.keys(part)) visit([...path, Array.isArray(part) ? Number(key) : key]);
    else if ((part.type ?? "likert") === "likert" && part.scale === undefined) document.set([...path, "scale"], only);
  };
  for (const key of ["sections", "demographics"]) visit([key]);
}

/** Lets a text vary by condition: makes one copy for each id in the space-separated `keys`. */
function vary(document: StudyDocument, path: PathKey[], keys: string): Done | null {
  const text = String(document.get(path) ?? "");
  if (keys === "") return null;
  document.set(path, Object.fromEntries(keys.split(" ").map((key) => [key, text])));
  return { change: "let a text differ by condition" };
}

function relocate(document: StudyDocument, name: string, pageName: string): Done | null {
  const [path, page] = [pathOf(document, name), pathOf(document, pageName)];
  if (path?.at(-2) !== "items" || page?.at(-2) !== "pages" || name.startsWith(`${pageName}.`)) return null;
  const count = (list: PathKey[]) => Object.keys(document.get(list) ?? {}).length;
  if (count([...page, "groups"]) === 0) document.insert([...page, "groups"], 0, [{ items: [] }]);
  const list = [...page, "groups", count([...page, "groups"]) - 1, "items"];
  const at = pathName([...list, count(list)]);
  document.move(path, list, count(list));
  const group = path.slice(0, -2);
  if (count([...group, "items"]) === 0 && document.get([...group, "leadIn"]) === undefined)
    document.set(group, undefined);
  return { change: "move a question to another page", at };
}

const WITH_IDS = new Set(["sections", "pages", "items"]);

/** Copies part of a study, with new ids for its sections, pages and items. Its show-if rules follow the new ids. */
function withFreshIds(entry: unknown, names: IdSet): unknown {
  const renamed = new Map<unknown, string>();
  const copy = (part: unknown, named: boolean): unknown => {
    if (Array.isArray(part)) return part.map((each) => copy(each, named));
    if (!isRecord(part)) return part;
    const entries = Object.entries(part).map(([key, value]) => {
      if (key !== "id" || !named)
        return [key, key === "item" ? (renamed.get(value) ?? value) : copy(value, WITH_IDS.has(key))];
      const old = String(value);
      renamed.set(
        value,
        old.includes("{")
          ? `${old}_copy`
          : /_\d+$/.test(old)
            ? freeId(names, old.replace(/_\d+$/, ""))
            : names.claim(`${old}_copy`, "copy"),
      );
      return [key, renamed.get(value)];
    });
    return Object.fromEntries(entries);
  };
  return copy(entry, true);
}
