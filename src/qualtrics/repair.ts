// The last safeguard: whatever `check` would refuse in a converted study is taken out and reported, so that one oddity
// costs its own question and never the survey.
import type { Path, Problem } from "../base/problem.js";
import { LABELLED_BLANK } from "../instrument/blanks.js";
import { fillOpen, namesIn } from "../instrument/draws.js";
import { textsIn, withTexts } from "../instrument/shown-page.js";
import { crossReferenceProblems, sizeProblems } from "../study/checks/cross-references.js";
import { definitionSchema } from "../study/schema/definition.js";
import { resolveInstrument } from "../study/study.js";
import { type ConversionNotes, isQuestion, type Subject, withFirstWords } from "./notes.js";
import { ADD_RULE } from "./remarks.js";

import type { QsfQuestion } from "./survey-file.js";

/** Any part of a study file. */
export type Written = { [key: string]: unknown };

const MAX_ROUNDS = 12;
export const LISTS = ["sections", "pages", "groups", "items"];
/** Settings that the study can do without, each with the note on its loss. */
const DISPENSABLE = new Map(
  Object.entries({
    showIf: `In Qualtrics, it was shown to some people only. That logic does not work here, as when it tests a question that may come later. So everyone sees it. ${ADD_RULE}`,
    screenOutIf:
      "In Qualtrics, the survey ended here for some people. That logic does not work here, so everyone goes on. Add a rule for who is screened out.",
    validIf:
      "Qualtrics checked its answer before people could go on (validation). That check does not work here. If you need it, add a rule for which answers are accepted.",
    order:
      "In Qualtrics, the conditions got these pages in different orders. Here all get one order. Check whether your design needs the others.",
    sample:
      "In Qualtrics, each person got a random few of these pages. Here everyone gets all of them. Set how many each person should get.",
    start: "Its slider started at a set position, which is not kept. If you need it, set the start again.",
    minSeconds:
      "The page made people wait before going on, which is not kept. If you need that, give it a least reading time.",
    maxSeconds: "The page had a time limit, which is not kept. If you need it, set it again.",
    analysis: "No main outcomes or effects could be proposed for the report. Choose them under Analysis.",
  }),
);

export const childrenOf = (part: Written) => LISTS.flatMap((key) => (part[key] as Written[] | undefined) ?? []);

/** A part and all the sections, pages, groups and items inside it. */
export const partsIn = (part: Written): Written[] => [part, ...childrenOf(part).flatMap(partsIn)];
export const itemsIn = (part: Written) => partsIn(part).flatMap(({ items }) => (items as Written[] | undefined) ?? []);

/** Adds a note to those that an item has. */
export function addUnsettled(item: Written, text: string): void {
  const before = String(item.unsettled ?? "");
  if (!before.includes(text)) item.unsettled = `${before} ${text}`.trim();
}

function problemsOf(study: Written): Problem[] | "too large" {
  const parsed = definitionSchema.safeParse(JSON.parse(JSON.stringify(study)));
  if (!parsed.success) return parsed.error.issues;
  if (sizeProblems(parsed.data).length > 0) return "too large";
  const findings = { problems: [] as Problem[], pictures: new Map() };
  const instrument = resolveInstrument(parsed.data, findings);
  return findings.problems.length > 0 ? findings.problems : crossReferenceProblems(instrument);
}

function valuesAlong(whole: unknown, [key, ...rest]: Path): unknown[] {
  return key === undefined ? [whole] : [whole, ...valuesAlong(Object(whole)[key], rest)];
}

/** Removes what has nothing left in it. False if that is `part` itself. */
export function pruned(part: Written, dropped: Set<Written>): boolean {
  for (const key of LISTS) {
    const kept = (part[key] as Written[] | undefined)?.filter((one) => !dropped.has(one) && pruned(one, dropped));
    if (kept) part[key] = kept.length > 0 ? kept : undefined;
  }
  const ids = new Set(childrenOf(part).map(({ id }) => id));
  for (const order of Object.values((part.order ?? {}) as Record<string, string[]>))
    order.splice(0, Infinity, ...order.filter((id) => ids.has(id)));
  return ids.size > 0 || Boolean(part.text || part.leadIn || part.conjoint || part.options || part.type || part.scale);
}

/** Mends `study` in place. False if it is too large to be a study. `questions` names the questions behind each item. */
export function repair(study: Written, questions: Map<string, QsfQuestion[]>, notes: ConversionNotes): boolean {
  const allItems = new Set(itemsIn(study));
  const subjectsOf = (part: Written): Subject[] => {
    if (part === study) return [{ about: "The survey" }];
    const words = partsIn(part).flatMap(({ text, leadIn }) => textsIn([text, leadIn]));
    const about = words[0] ? withFirstWords("The text", words[0]) : "A part of the survey";
    return (allItems.has(part) && questions.get(String(part.id))) || [{ about, parts: [part] }];
  };
  const unsettle = (part: Written, text: string, detail: string) => {
    const items = allItems.has(part) ? [part] : part === study ? [] : itemsIn(part);
    for (const subject of (items.length > 0 ? items : [part]).flatMap(subjectsOf))
      notes.unsettled(subject, text, detail);
    for (const item of items) addUnsettled(item, text);
  };

  /** Replaces placeholders by gaps, in a part's own texts. */
  function blank(part: Written, names: Set<string>, page: Written, why: string) {
    const own = Object.entries(part).filter(
      ([key, value]) =>
        !LISTS.includes(key) && textsIn({ [key]: value }).some((text) => namesIn(text).some((name) => names.has(name))),
    );
    for (const [key, value] of own)
      part[key] = withTexts(value, (text) => fillOpen(text, (name) => (names.has(name) ? LABELLED_BLANK : undefined)));
    if (own.length > 0)
      unsettle(
        page,
        "In Qualtrics, it showed piped text, which cannot be filled in here. Write the words into the gap in square brackets.",
        why,
      );
    return own.length > 0;
  }

  /** `chain` holds the values along the problem's path, from the study itself. */
  function mend({ path, message }: Problem, chain: unknown[], dropped: Set<Written>) {
    const draws = (study.draws as Written[] | undefined) ?? [];
    const holder = (depth: number) => chain[depth] as Written;
    const setting = path.findIndex((key, depth) => DISPENSABLE.has(String(key)) && path[depth - 1] !== "vars");
    if (path[0] === "draws" && chain[2]) {
      const names = new Set([String(holder(2).id)]);
      study.draws = draws.filter((draw) => draw !== chain[2]);
      for (const part of partsIn(study)) blank(part, names, part, message);
    } else if (setting >= 0) {
      const [key, part] = [String(path[setting]), holder(setting)];
      if (part[key] === undefined) return;
      part[key] = undefined;
      const [text, detail] = [DISPENSABLE.get(key) ?? "", `${key} is left out: ${message}`];
      if (key === "showIf") unsettle(part, text, detail);
      else for (const subject of subjectsOf(part)) notes.changed(subject, text, detail);
    } else {
      const depth =
        path.findLastIndex((key, at) => typeof key === "number" && LISTS.includes(String(path[at - 1]))) + 1;
      const part = holder(depth);
      const page = holder(Math.min(depth, path.indexOf("pages") + 2));
      if (depth === 0 || dropped.has(part)) return;
      const isItem = path[depth - 2] === "items";
      const open = new Set(
        textsIn(part)
          .flatMap(namesIn)
          .filter((name) => draws.some(({ id, values }) => id === name && !values)),
      );
      if (!mended.has(part) && blank(part, open, isItem ? part : page, message)) mended.add(part);
      if (mended.has(part)) return;
      dropped.add(part);
      const text = "As Qualtrics has it, it would not be valid here, so it is left out. If you need it, add it again.";
      for (const subject of [part, ...itemsIn(part)].flatMap(subjectsOf))
        notes.leftOut(isQuestion(subject) ? subject : { ...subject, parts: [page] }, text, message);
    }
  }

  const mended = new Set<Written>();
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const problems = problemsOf(study);
    if (problems === "too large") return false;
    const dropped = new Set<Written>();
    const distinct = [...new Map(problems.map((problem) => [problem.path.join(), problem])).values()];
    if (distinct.length === 0) break;
    mended.clear();
    // The paths are followed before anything moves.
    for (const [problem, chain] of distinct.map((one) => [one, valuesAlong(study, one.path)] as const))
      mend(problem, chain, dropped);
    pruned(study, dropped);
    if ((study.draws as Written[] | undefined)?.length === 0) study.draws = undefined;
  }
  return true;
}
