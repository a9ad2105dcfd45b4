// Works out the headings of a survey's export, for files that have lost their row of import ids. Qualtrics documents
// no rule. These come from real exports: today's, those of 2016, and the legacy ones that start with V1 to V10.
import { groupBy } from "../base/group-by.js";
import { fromHtml } from "./markdown.js";
import { everyStep, type QsfQuestion, type QsfSurvey } from "./survey-file.js";

type Pairs = [id: string, value: string][];

/** Columns that an export heads in one of several ways, all alike. Each way gives headings by import id. */
interface ColumnGroup {
  text: string;
  /** The words with which each column's question text ends, in the export's order. */
  choices: Pairs;
  current: Pairs[];
  older: Pairs[];
  /** Whether its headings count rows that were moved or deleted, so that a wrong reading would look right. */
  moved?: boolean;
}

/** How a heading refers to a choice or an answer: by its number, its recode value or its place in the list. */
type Numbering = "key" | "recode" | "place";

const IMPORT_ID = /^(x?\d+_)?(QID[^_]+)(?:_(.+))?$/;
const TIMER = new Map([
  ["FIRST_CLICK", "First Click"],
  ["LAST_CLICK", "Last Click"],
  ["PAGE_SUBMIT", "Page Submit"],
  ["CLICK_COUNT", "Click Count"],
]);
const WORDS_KEPT = 60;

/**
 * The map's `headings` for the columns with these import ids, in the export's order. It also lists the other columns
 * that could have the same heading, so that the import can tell them apart or refuse.
 */
export function headingsOf(survey: QsfSurvey, importIds: string[]): Record<string, string | string[] | object> {
  const wanted = groupBy(
    importIds.flatMap((id) => {
      const [, loop = "", question, suffix = ""] = IMPORT_ID.exec(id) ?? [];
      return question ? { loop, question, suffix } : [];
    }),
    ({ question }) => question,
  );
  const asked = [...survey.blocks.values()].flatMap((block) => {
    const ids = new Set(block.BlockElements.map(({ QuestionID }) => QuestionID));
    const questions = [...survey.questions.values()].filter(({ QuestionID }) => ids.has(QuestionID.split("#")[0]));
    const named = questions.flatMap(({ QuestionID }) => wanted.get(QuestionID) ?? []);
    const loops = new Set(named.map(({ loop }) => loop));
    return [...(loops.size > 0 ? loops : [""])].flatMap((loop) => questions.map((question) => ({ question, loop })));
  });
  const groups = new Map(
    asked.flatMap((each) => {
      const named = wanted.get(each.question.QuestionID)?.filter(({ loop }) => loop === each.loop);
      const suffixes = named?.map(({ suffix }) => suffix);
      return suffixes ? [[each, groupsOf(each.question, each.loop, suffixes)] as const] : [];
    }),
  );
  const tags = new Set([...groups.keys()].map(({ question, loop }) => loop + tagOf(question)));
  const taken = new Set([...[...groups.values()].flat().flatMap((group) => pairsOf(group).map(([, name]) => name))]);
  const isRival = (heading: string) => tags.has(heading) || taken.has(heading);

  const all = [
    ...asked.flatMap(
      (each) =>
        groups.get(each) ?? (isRival(each.loop + tagOf(each.question)) ? groupsOf(each.question, each.loop, []) : []),
    ),
    ...flowGroups(survey, new Set(importIds), taken),
  ];
  const idsByHeading = groupBy(all.flatMap(pairsOf), ([, heading]) => heading);
  const isShared = ([id, heading]: Pairs[number]) => idsByHeading.get(heading)?.some(([other]) => other !== id);
  return Object.fromEntries(all.flatMap((group) => entriesFor(group, group.moved || pairsOf(group).some(isShared))));
}

const tagOf = ({ DataExportTag, QuestionID }: QsfQuestion) => (DataExportTag ?? QuestionID).trim();
const pairsOf = ({ current, older }: ColumnGroup) => [...current, ...older].flat();

/** A group as the map has it: each column's possible headings, or in full if a heading could mean two columns. */
function entriesFor(group: ColumnGroup, inFull: boolean): [string, string | string[] | object][] {
  const byId = groupBy(pairsOf(group), ([id]) => id);
  if (!inFull)
    return [...byId].map(([id, pairs]) => {
      const headings = [...new Set(pairs.map(([, heading]) => heading))];
      return [id, headings.length === 1 ? headings.join() : headings];
    });
  const seen = new Set<string>();
  const distinct = (ways: Pairs[]) =>
    ways.filter((way) => way.length > 0 && seen.size < seen.add(way.join()).size).map(Object.fromEntries);
  const [current, older] = [distinct(group.current), distinct(group.older)];
  const { text, choices } = group;
  const full = {
    ...(text !== "" && { text }),
    ...(choices.length > 0 && { choices: Object.fromEntries(choices) }),
    current,
    ...(older.length > 0 && { older }),
  };
  return [...byId.keys()].slice(0, 1).map((id) => [id, full]);
}

/** The columns that follow the questions': display orders of blocks and randomisers, then embedded data. */
function flowGroups({ flow, blocks, questions }: QsfSurvey, wanted: Set<string>, taken: Set<string>): ColumnGroup[] {
  const groupOf = (current: Pairs[], older: Pairs[] = []) => ({ text: "", choices: [], current, older });
  const steps = everyStep(flow);
  const ofBlocks = [...blocks.values()].flatMap(({ ID, Description = "", BlockElements }) => {
    const [id, name] = [`${ID}_DO`, Description.replace(/\s/g, "")];
    const tags = BlockElements.flatMap(({ QuestionID = "" }) => questions.get(QuestionID) ?? []).map(tagOf);
    const split = tags.map((tag): Pairs[number] => [`${id}_${tag}`, `${name}_DO_${tag}`]);
    const isWanted = wanted.has(id) || split.some(([part]) => wanted.has(part));
    return isWanted ? groupOf([[[id, `${name}_DO`]], split], [[[id, `DO-BL-${name}`]]]) : [];
  });
  const ofRandomisers = steps
    .filter(({ Type, FlowID }) => Type === "BlockRandomizer" && FlowID)
    .map(({ FlowID }) => groupOf([[[`${FlowID}_DO`, `${FlowID}_DO`]]], [[[`${FlowID}_DO`, `DO-BR-${FlowID}`]]]));
  const fields = new Set(steps.flatMap(({ EmbeddedData }) => EmbeddedData.flatMap(({ Field }) => Field ?? [])));
  const ofFields = [...fields].filter((field) => taken.has(field)).map((field) => groupOf([[[field, field]]]));
  return [...ofBlocks, ...ofRandomisers, ...ofFields];
}

/** The keys of a question's choices or answers, in the order shown, each with its place from 1. */
function placesOf(table: QsfQuestion["Choices"], order: string[]) {
  const keys = order.length > 0 ? order.filter((key) => table.has(key)) : [...table.keys()];
  return new Map(keys.map((key, index) => [key, index + 1]));
}

/** How a question's display-order columns number its choices, by their keys. A matrix counts its rows instead. */
export function orderKeysOf({ QuestionType, Choices, ChoiceOrder }: QsfQuestion): Map<string, string> {
  const places = [...placesOf(Choices, ChoiceOrder)];
  return new Map(places.map(([key, place]) => [key, QuestionType === "Matrix" ? String(place) : key]));
}

/** A question's columns: its answers, the boxes beside its choices, and its display order. */
function groupsOf(question: QsfQuestion, loop: string, wanted: string[]): ColumnGroup[] {
  const { QuestionID, QuestionType: type, Selector = "", Choices, Answers, RecodeValues } = question;
  const tag = tagOf(question);
  const rows = placesOf(Choices, question.ChoiceOrder);
  const answers = placesOf(Answers, question.AnswerOrder);
  // A piped text is not in the export as it is in the survey, so only the words before it count.
  const wordsOf = (html: string | undefined) => fromHtml(html?.split("${")[0]).plain.replace(/\s+/g, " ");
  const text = wordsOf(question.QuestionText).slice(0, WORDS_KEPT);
  const idOf = (...parts: string[]) => [loop + QuestionID, ...parts].join("_");
  const group = (current: Pairs[], older: Pairs[] = [], more: Partial<ColumnGroup> = {}): ColumnGroup => {
    const prefixed = (ways: Pairs[]) => ways.map((way): Pairs => way.map(([id, heading]) => [id, loop + heading]));
    return { text, choices: [], current: prefixed(current), older: prefixed(older), ...more };
  };
  if (type === "DB" || type === "SBS") return [];
  if (type === "Timing") {
    const named = [...TIMER].map(([id, name]): Pairs[number] => [idOf(id), `${tag}_${name}`]);
    return [group([named], [named.map(([id], index) => [id, `${tag}_${index + 1}`])])];
  }
  if (type === "TE" && Selector !== "FORM") return [group([[[idOf("TEXT"), tag]]], [[[idOf("TEXT"), `${tag}_TEXT`]]])];

  const isMatrix = type === "Matrix";
  const numberOf = (key: string, how: Numbering, places: Map<string, number>) =>
    how === "place" ? String(places.get(key)) : (how === "recode" && RecodeValues.get(key)) || key;
  /** A row that has an export tag is headed by that alone, except in 2016, when the question's tag came first. */
  const rowHeading = (key: string, how: Numbering, tagFirst: boolean) => {
    const own = question.ChoiceDataExportTags.get(key)?.trim();
    if (own) return tagFirst ? `${tag}_${own}` : own;
    return `${tag}_${numberOf(key, isMatrix && how === "recode" ? "key" : how, rows)}`;
  };
  // In the exports at hand a matrix counts its rows, and other questions use their choices' numbers. The second
  // numbering of each is listed so that a file which has it is not misread.
  const today: Numbering[] = isMatrix ? ["place", "key"] : ["key", "recode"];
  const waysOf = (columns: string[][], { current, older }: { current: string; older: string }) => {
    const way = (row: Numbering, answer: Numbering, ending: string, tagFirst = false): Pairs =>
      columns.map(([key = "", second]) => [
        idOf(key, ...(second === undefined ? [] : [second])),
        rowHeading(key, row, tagFirst) +
          (second && answers.has(second) ? `_${numberOf(second, answer, answers)}` : "") +
          ending,
      ]);
    return {
      current: today.flatMap((row) => [way(row, "key", current), way(row, "recode", current)]),
      older: [way("place", "place", older), way("key", "key", older), way("recode", "recode", older, true)],
    };
  };

  const isSingle = type === "MC" && !/^(MA|MSB)/.test(Selector);
  const whole: Pairs[] = type === "MC" || type === "RO" || rows.size === 0 ? [[[idOf(), tag]]] : [];
  const parts = [...new Set(wanted)].map((suffix) => suffix.split("_"));
  const cells = parts
    .filter(([row = "", answer = "", more]) => rows.has(row) && answers.has(answer) && more === undefined)
    .map((keys) => ({ keys, row: rows.get(keys[0] ?? "") ?? 0, answer: answers.get(keys[1] ?? "") ?? 0 }))
    .sort((left, right) => left.row - right.row || left.answer - right.answer)
    .map(({ keys }) => keys);
  const perRow = isSingle ? [] : [...rows.keys()].map((key) => [key]);
  const typed = { current: "", older: type === "TE" || Selector === "TE" ? "_TEXT" : "" };
  const [ofRows, ofCells] = [waysOf(perRow, typed), waysOf(cells, typed)];
  const choices = [...perRow, ...cells].map(([row = "", answer]): Pairs[number] => {
    const labels = [Choices.get(row), ...(answer ? [Answers.get(answer)] : [])].map((each) => wordsOf(each?.Display));
    return [idOf(row, ...(answer ? [answer] : [])), labels.join(" - ").slice(-WORDS_KEPT)];
  });
  const moved = isMatrix && [...rows].some(([key, place]) => key !== String(place));
  const current = [...whole, ...ofRows.current, ...ofCells.current];

  const boxes = type === "TE" ? [] : [...rows.keys()].filter((key) => Choices.get(key)?.TextEntry);
  const ofBoxes = waysOf(
    boxes.map((key) => [key, "TEXT"]),
    { current: "_TEXT", older: "_TEXT" },
  );
  // Older exports have one column for all the boxes of a single choice, which is clear only if there is one box.
  if (isSingle && boxes.length === 1) ofBoxes.older.push(boxes.map((key) => [idOf(key, "TEXT"), `${tag}_TEXT`]));

  const shown = [...orderKeysOf(question).values()];
  const orderBy = (how: Numbering): Pairs =>
    shown.map((key) => [idOf("DO", key), `${tag}_DO_${numberOf(key, isMatrix ? "key" : how, rows)}`]);
  const known = new Set([...rows.keys(), "", "TEXT", "DO"]);
  const others = parts.filter(([first = ""]) => !known.has(first));
  return [
    group(current, [...ofRows.older, ...ofCells.older], { choices, moved }),
    group(ofBoxes.current, ofBoxes.older),
    ...(wanted.includes("DO") ? [group([[[idOf("DO"), `${tag}_DO`]], orderBy("key"), orderBy("recode")])] : []),
    ...others.map((keys) => group([[[idOf(...keys), [tag, ...keys].join("_")]]])),
  ];
}
