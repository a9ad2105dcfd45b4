// Compares two versions of a questionnaire, to tell whether they differ in structure or only in wording.

import { canonicalJson } from "../base/digest.js";
import { fingerprintOf, type Item } from "../instrument/item.js";
import type { ProfileTable } from "../instrument/profile-table.js";
import type { Questionnaire } from "../instrument/questionnaire.js";
import { candidateFiles, picturesIn } from "../instrument/text-pictures.js";
import type { Study } from "./study.js";

export interface WordChange {
  /** Where the text is, such as `option other of item job`. */
  place: string;
  before: string;
  after: string;
}

export type Difference = { kind: "words"; changes: WordChange[] } | { kind: "structure"; difference: string };

/** A questionnaire flattened for comparison. Each key is a place in words, such as "the scale of item mood". */
interface Pieces {
  structure: Map<string, string>;
  words: Map<string, string>;
}

const ids = (parts: Iterable<{ id: string }>) => [...parts].map(({ id }) => id).join(", ") || "none";
const written = (value: unknown) => (value === undefined || value === null ? "none" : canonicalJson(value));
const unlabelled = <Option extends object>(options: Option[]) => options.map((option) => ({ ...option, label: "" }));

function addItem(item: Item, { structure, words }: Pieces) {
  const place = `item ${item.id}`;
  const bare = { ...item, text: "", validIf: undefined };
  structure.set(`the type of ${place}`, item.type);
  words.set(place, item.text);
  if ("scale" in item) {
    const { min, max, labels } = item.scale;
    const labelled = labels.flatMap((label, index) => (label ? min + index : []));
    structure.set(`the scale of ${place}`, `${min} to ${max}, labelled at ${labelled.join(", ") || "no point"}`);
    for (const [index, label] of labels.entries()) words.set(`point ${min + index} of ${place}`, label);
    Object.assign(bare, { scale: { ...item.scale, labels: [] } });
  }
  if ("labels" in item && item.labels) {
    const { labels } = item;
    const name = (index: number) => (labels.length > 2 ? `label ${index + 1}` : `the ${index ? "high" : "low"} end`);
    for (const [index, label] of labels.entries()) words.set(`${name(index)} of ${place}`, label);
    Object.assign(bare, { labels: labels.map(Boolean) });
  }
  if ("options" in item) {
    structure.set(`the options of ${place}`, ids(item.options));
    for (const { id, label } of item.options) words.set(`option ${id} of ${place}`, label);
    Object.assign(bare, { options: unlabelled(item.options) });
  }
  structure.set(`the non-answers of ${place}`, ids(item.nonAnswers ?? []));
  for (const { id, label } of item.nonAnswers ?? []) words.set(`non-answer ${id} of ${place}`, label);
  structure.set(`the rule for showing ${place}`, written(item.showIf));
  structure.set(`the rule for accepting an answer to ${place}`, written(item.validIf));
  words.set(`the message for an answer that is not accepted to ${place}`, item.invalidText ?? "");
  // Any other setting counts as structure, so that changing it never passes as a mere fix of wording.
  structure.set(
    `the limits and settings of ${place}`,
    written(fingerprintOf({ ...bare, nonAnswers: undefined }).slice(3)),
  );
}

function addTable({ id, columns, rows, shuffle }: ProfileTable, { structure, words }: Pieces) {
  const order = shuffle ? `shuffled (fixed: ${ids(rows.filter(({ fixed }) => fixed))})` : "as written";
  structure.set(`the table of conjoint ${id}`, `${ids(rows)}, ${order}`);
  for (const [index, name] of columns.entries()) words.set(`profile ${index + 1} of conjoint ${id}`, name);
  for (const row of rows) words.set(`the label of attribute ${row.id}`, row.label);
}

function piecesOf({ pages, items, draws, quotes }: Questionnaire, { pictures, definition }: Study) {
  const pieces: Pieces = { structure: new Map(), words: new Map() };
  const { structure, words } = pieces;
  const checksumOf = (file: string) => `checksum ${pictures.get(file)?.digest.slice(0, 12)}`;
  structure.set("the pages", ids(pages.values()));
  for (const { id, title, text, image, table, groups, showIf, screenOutIf, maxSeconds } of pages.values()) {
    const place = `page ${id}`;
    const files = image ? (image.files ?? [image.file]) : [];
    structure.set(`the items of ${place}`, groups.map((group) => ids(group.items)).join(" | ") || "none");
    structure.set(`the rule for showing ${place}`, written(showIf));
    structure.set(`the rule for screening out after ${place}`, written(screenOutIf));
    structure.set(`the time limit of ${place}`, written(maxSeconds));
    structure.set(`the number of pictures of ${place}`, String(files.length));
    words.set(`the title of ${place}`, title ?? "").set(place, text ?? "");
    words.set(`the picture's description on ${place}`, image?.alt ?? "");
    if (table) addTable(table, pieces);
    for (const [index, file] of files.entries()) words.set(`picture ${index + 1} of ${place}`, checksumOf(file));
    for (const [index, group] of groups.entries()) {
      const at = groups.length > 1 ? `group ${index + 1} of ${place}` : place;
      const fixed = ids(group.items.filter((item) => item.fixed));
      structure.set(`the order of the items of ${at}`, group.shuffle ? `shuffled (fixed: ${fixed})` : "as written");
      structure.set(`the rule for showing the items of ${at}`, written(group.showIf));
      words.set(`the layout of ${at}`, group.grid ? "grid" : "list");
      words.set(`the lead-in of ${at}`, group.leadIn ?? "").set(`the instruction of ${at}`, group.instruction ?? "");
    }
  }
  for (const { item } of items.values()) addItem(item, pieces);
  structure.set("the draws", ids([...draws, ...quotes]));
  for (const { id, values, unlike, tie } of draws) {
    structure.set(`the never rules of draw ${id}`, written(tie?.never));
    const chances = values.map((value) => `${value.id} (weight ${value.weight})`).join(", ");
    structure.set(`the values of draw ${id}`, chances).set(`the unlike of draw ${id}`, unlike.join(", ") || "none");
    for (const value of values)
      for (const [name, text] of Object.entries(value.words)) words.set(`{${name}} for the value ${value.id}`, text);
  }
  for (const { id, item, texts, otherwise } of quotes) {
    structure.set(`the rules of draw ${id}`, written([item, ...texts.map(({ when }) => when)]));
    for (const [index, { text }] of texts.entries()) words.set(`text ${index + 1} of draw ${id}`, text);
    words.set(`the otherwise of draw ${id}`, otherwise);
  }
  let inTexts = 0;
  for (const [place, text] of definition.markdown ? [...words] : []) {
    const files = picturesIn(text).flatMap(({ file }) => candidateFiles({ draws, quotes }, file));
    for (const [index, file] of files.entries())
      words.set(`picture ${index + 1} in the text of ${place}`, checksumOf(file));
    inTexts += files.length;
  }
  structure.set("the number of pictures in texts", String(inTexts));
  return pieces;
}

function* changed(before: Map<string, string>, after: Map<string, string>): Generator<WordChange> {
  for (const place of new Set([...before.keys(), ...after.keys()])) {
    const change = { place, before: before.get(place) ?? "", after: after.get(place) ?? "" };
    if (change.before !== change.after) yield change;
  }
}

const structural = (difference: string): Difference => ({ kind: "structure", difference });

export function differenceBetween(earlier: Study, later: Study): Difference {
  const [was, is] = [earlier, later].map(({ conditions }) =>
    conditions
      .map(({ id }) => id)
      .sort()
      .join(", "),
  );
  if (was !== is) return structural(`the conditions changed from ${was} to ${is}`);

  const changes: (WordChange & { condition: string })[] = [];
  for (const asked of later.questionnaires) {
    const { condition } = asked;
    const old = earlier.questionnaires.find((one) => one.condition === condition) ?? asked;
    const [before, after] = [piecesOf(old, earlier), piecesOf(asked, later)];
    // A rule or a list of settings is held as JSON, which would tell a reader nothing.
    for (const first of changed(before.structure, after.structure))
      return structural(
        /^[[{]/.test(`${first.before}`) || /^[[{]/.test(`${first.after}`)
          ? `${first.place} changed`
          : `${first.place} changed from ${first.before} to ${first.after}`,
      );
    for (const change of changed(before.words, after.words)) changes.push({ ...change, condition });
  }

  // A text that moved (e.g. reversed scale labels) changes what stored answers mean, so it counts as structure.
  const left = new Map(changes.toReversed().map((change) => [change.before, change]));
  for (const change of changes) {
    const source = change.after && left.get(change.after);
    if (!source) continue;
    const [from, to] = [source, change].map(({ place, condition }) =>
      source.condition === change.condition ? place : `${place} in condition ${condition}`,
    );
    return structural(`“${change.after.slice(0, 80)}” moved from ${from} to ${to}`);
  }

  const distinct = new Map(changes.map(({ condition: _, ...change }) => [JSON.stringify(change), change]));
  const [before, after] = [earlier, later].map(({ definition }) => (definition.markdown ? "Markdown" : "plain text"));
  const formatting = before && after && before !== after ? [{ place: "the formatting", before, after }] : [];
  return { kind: "words", changes: [...distinct.values(), ...formatting] };
}
