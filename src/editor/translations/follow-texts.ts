// A sheet finds a translation by its source's words, so an edit of those words has to take the translation along.
import { fill, placeholdersOf, templateParts } from "../../instrument/resolving/template.js";
import { STATUS } from "../../study/languages/sheet-rows.js";
import { sheetForm } from "../../study/languages/translator.js";
import type { Layout } from "../layout.js";
import { placeholdersIn } from "../references/placeholders.js";
import { eachHolder, entriesOf, type Holder, type Key, type Part } from "../tree.js";
import type { DraftSheets } from "./draft-sheets.js";

function textsIn(study: Part) {
  const holders = new Map<Holder, { place: string; texts: Map<Key, string> }>();
  const all = new Set<string>();
  eachHolder(study, (holder, path) => {
    const texts = new Map<Key, string>();
    for (const [key, value] of entriesOf(holder))
      if (typeof value === "string" && key !== "id") texts.set(key, sheetForm(value));
    for (const text of texts.values()) all.add(text);
    holders.set(holder, { place: path.join(" "), texts });
  });
  return { holders, all };
}

/** The new name of each placeholder, if nothing else differs between the two texts. */
function renamings(old: string, text: string, isGone: (name: string) => boolean): Map<string, string> | null {
  const [before, after] = [placeholdersOf(old), placeholdersOf(text)];
  const renamed = new Map(before.map((name, index) => [name, after[index] ?? name]));
  const isOnlyThat =
    withNames(old, renamed) === text && [...renamed].every(([from, to]) => from === to || isGone(from));
  return isOnlyThat ? renamed : null;
}

function withNames(text: string, renamed: Map<string, string>): string {
  const isLiteral = (parts: string[], index: number) =>
    parts[index - 1]?.endsWith("{") && parts[index + 1]?.startsWith("}");
  const parts = templateParts(text).map((part, index, all) => {
    const name = /^\{\w+\}$/.test(part) && !isLiteral(all, index) && renamed.get(part.slice(1, -1));
    return name ? `{${name}}` : part;
  });
  return parts.join("");
}

/** Call this before an edit, and what it returns afterwards. */
export function followTexts(layout: Layout, sheets: DraftSheets): (after: Layout) => void {
  if (sheets.languages.length === 0) return () => {};
  const before = textsIn(layout.study);
  const placeholders = placeholdersIn(layout);

  return (edited) => {
    const after = textsIn(edited.study);
    const count = (all: { name: string }[], wanted: string) => all.filter(({ name }) => name === wanted).length;
    const isGone = (name: string) => count(placeholdersIn(edited), name) < count(placeholders, name);
    // A list that is typed a line at a time is replaced whole, and is then known only by its place.
    const replaced = new Map(
      [...before.holders].flatMap(([holder, old]) =>
        Array.isArray(holder) && !after.holders.has(holder) ? [[old.place, old] as const] : [],
      ),
    );
    const left = new Set<string>();
    for (const [holder, { place, texts }] of after.holders) {
      const earlier = (before.holders.get(holder) ?? replaced.get(place))?.texts;
      for (const [key, text] of texts) {
        const old = earlier?.get(key);
        if (!earlier || !old || old === text || !/[\p{L}\d]/u.test(fill(text, () => ""))) continue;
        // A list's entries shift when one is added or deleted, and that edits none of them.
        if (Array.isArray(holder) && ([...texts.values()].includes(old) || [...earlier.values()].includes(text)))
          continue;
        const renamed = renamings(old, text, isGone);
        for (const language of sheets.languages) carry(sheets, language, old, text, renamed);
        if (!after.all.has(old)) left.add(old);
      }
    }
    // Each pause in typing is an edit. Only the wording that was translated stays, in case it is typed again.
    for (const { language, source, changed, was } of sheets.rows)
      if (changed && was === "" && left.has(source)) sheets.forget(language, source);
  };
}

function carry(
  sheets: DraftSheets,
  language: string,
  old: string,
  source: string,
  renamed: Map<string, string> | null,
) {
  const entry = sheets.entry(language, old);
  if (!entry?.translation || (!renamed && sheets.entry(language, source)?.translation)) return;
  if (renamed) return sheets.set(language, { ...entry, source, translation: withNames(entry.translation, renamed) });
  const status = entry.changed ? entry.status : `${STATUS.changed}. The text was: ${old}`;
  sheets.set(language, { ...entry, source, changed: true, status });
}
