// Adding, retyping, copying and moving questions.
import { entryOf } from "../../base/record.js";
import { UserError } from "../../base/user-error.js";
import { ITEM_TYPES } from "../../instrument/items/index.js";
import type { Edit } from "../edit.js";
import type { Question } from "../layout.js";
import type { Names } from "../references/names.js";
import { shapeOf } from "../shape.js";
import { eachHolder, isPart, listOf, type Part, Place, partOf, partsOf, put, textOf } from "../tree.js";
import { fitIds } from "./rows.js";
import { addScale, COMMON_SCALES } from "./scales.js";

/** Settings that mean the same in every type that has them. */
const CARRIED = new Set(["options", "shuffle", "reverse"]);

export const fieldsOfType = (type: string) => entryOf<{ fields: object }>(ITEM_TYPES, type)?.fields ?? {};

/** How a question is answered, as one word: its type, or for a rating `likert:` and its scale. */
export function formatOf(names: Names, question: Question): string {
  return question.type === "likert" ? `likert:${names.scaleOf(question)?.name ?? ""}` : question.type;
}

/** Reads such a word. `new:` and the name of a common scale adds that scale to the study. */
export function readFormat(edit: Edit, format: string): { type: string; scale?: string } {
  const [type = "", name = ""] = format.split(/:(.*)/s);
  const common = type === "new" && entryOf(COMMON_SCALES, name);
  if (common) return { type: "likert", scale: addScale(edit, common) };
  if (!entryOf(ITEM_TYPES, type)) throw new UserError("Choose how the question is answered.");
  return type === "likert" ? { type, scale: name } : { type };
}

/** Changes a question's type. What the new type lacks is set aside, and comes back with the old one. */
export function retype(edit: Edit, question: Part, { type, scale }: ReturnType<typeof readFormat>): void {
  const was = textOf(question.type) || "likert";
  if (was !== type) {
    const aside = new Place(edit.data.setAside, [textOf(question.id)]);
    const [had, has] = [Object.keys(fieldsOfType(was)), Object.keys(fieldsOfType(type))];
    // A right answer means nothing under another type, so a check is set aside too.
    const own = [...had, "check"].filter((key) => question[key] !== undefined);
    if (question.check) edit.losses.push(`“${textOf(question.id)}” will be no check, unless you change its type back.`);
    if (own.length > 0 || aside.value)
      aside.at(was).set(structuredClone(Object.fromEntries(own.map((key) => [key, question[key]]))));
    for (const key of had) if (!(CARRIED.has(key) && has.includes(key))) delete question[key];
    const earlier: Part[] = [aside.at(type).part, ...aside.entries.map(({ part }) => ({ options: part.options }))];
    for (const key of has.filter((name) => !CARRIED.has(name) || !had.includes(name)))
      put(question, key, structuredClone(earlier.find((settings) => settings[key] !== undefined)?.[key]));
    put(question, "check", structuredClone(aside.at(type).part.check));
    put(question, "type", type === "likert" ? undefined : type);
    if (has.includes("options")) fitOptions(question, type, partsOf(aside.at(type).part.options));
    if (has.includes("total")) question.total ??= 100;
  }
  if (scale) question.scale = scale;
}

/** Keeps only the option settings that this type has, and gives back those that it had. */
function fitOptions(question: Part, type: string, earlier: Part[]) {
  const list = shapeOf(Reflect.get(fieldsOfType(type), "options"));
  const shape = list.kind === "list" && shapeOf(list.entry, {});
  question.options ??= [];
  for (const option of partsOf(question.options)) {
    for (const key of Object.keys(option))
      if (shape && shape.kind === "object" && !entryOf(shape.settings, key)) delete option[key];
    for (const [key, value] of Object.entries(earlier.find(({ id }) => id === option.id) ?? {})) option[key] ??= value;
  }
}

export const labelledEntries = (edit: Edit, labels: string[], owner: string, word: string, key = "label"): Part[] =>
  labels.map((label) => ({ id: edit.freshId(label, word, owner), [key]: label }));

export function newQuestion(
  edit: Edit,
  text: string,
  format: ReturnType<typeof readFormat>,
  options: string[] = [],
): Part {
  const question: Part = { id: edit.numberedId("q"), text };
  retype(edit, question, format);
  if (question.options) question.options = labelledEntries(edit, options, textOf(question.id), "option");
  return question;
}

/** The list that takes a page's next question: that of its last group. */
export function lastList(page: Part): unknown[] {
  const groups = new Place(page, ["groups"]);
  return groups
    .at(Math.max(0, groups.list().length - 1))
    .at("items")
    .list();
}

/** Takes questions out of their lists. A group that is left with nothing to show goes too, unless it holds `kept`. */
export function takeQuestions(questions: Question[], kept?: unknown[]): void {
  const lists = questions.map(({ part, place, page }) => ({
    part,
    page,
    list: listOf(place.parent.value),
    group: place.parent.parent.part,
  }));
  for (const { part, page, list, group } of lists) {
    list.splice(list.indexOf(part), 1);
    const groups = listOf(page?.part.groups);
    if (page && list.length === 0 && list !== kept && !group.leadIn) groups.splice(groups.indexOf(group), 1);
  }
}

export function moveQuestions(edit: Edit, questions: Question[], list: unknown[], index = Infinity): void {
  takeQuestions(questions, list);
  list.splice(index, 0, ...questions.map(({ part }) => part));
  fitIds(edit);
}

/** Puts some of a page's questions into a group of their own, with `settings`, where the first of them stood. */
export function regroup(page: Part, questions: Question[], settings: Part): void {
  const [first] = questions;
  if (!first) return;
  const parts = questions.map(({ part }) => part);
  const others = (items: unknown[]) => items.filter((item) => !parts.some((part) => part === item));
  const [old, index] = [first.place.parent.parent.part, Number(first.place.key)];
  const groups = partsOf(page.groups).flatMap((group): Part[] => {
    const { leadIn, instruction, items, ...shared } = group;
    if (group !== old) return [Object.assign(group, { items: others(listOf(items)) })];
    const [before, after] = [listOf(items).slice(0, index), others(listOf(items).slice(index))];
    const rest = { ...structuredClone(shared), items: after };
    // The passage and the instruction stay above the group's first question.
    if (index === 0) return [Object.assign(group, settings, { items: parts }), rest];
    return [Object.assign(group, { items: before }), { ...structuredClone(shared), ...settings, items: parts }, rest];
  });
  page.groups = groups.filter(({ leadIn, items }) => leadIn !== undefined || listOf(items).length > 0);
}

/**
 * Copies a question or a page, with new ids, which its own rules follow. The copy is a new question: it has no tags,
 * by which it would join a score, and does not claim the original's source.
 */
export function copyOf(edit: Edit, original: Part, isPage: boolean): Part {
  const copy = structuredClone(original);
  const questions = isPage ? partsOf(copy.groups).flatMap(({ items }) => partsOf(items)) : [copy];
  const renamed = new Map<string, string>();
  for (const question of questions) {
    const old = textOf(question.id);
    const id = edit.numberedId("q") + (old.match(/\{\w+\}/g) ?? []).map((name) => `_${name}`).join("");
    for (const ending of [
      "",
      "_nonanswer",
      ...partsOf(question.options).flatMap((one) => [`_${one.id}`, `_${one.id}_text`]),
    ])
      if (ending === "" || !renamed.has(old + ending)) renamed.set(old + ending, id + ending);
    question.id = id;
    delete question.facets;
    delete question.source;
  }
  if (isPage) copy.id = edit.numberedId("page_");
  eachHolder(copy, (rule) => {
    if (isPart(rule) && renamed.has(textOf(rule.item))) rule.item = renamed.get(textOf(rule.item));
  });
  return copy;
}

/** Words that are changed are no longer the published ones. */
export function markAdapted(edit: Edit, part: unknown): void {
  if (partOf(part).source !== "published") return;
  partOf(part).source = "adapted";
  edit.remarks.push("Its source now reads “adapted”, since the words differ from the published ones.");
}
