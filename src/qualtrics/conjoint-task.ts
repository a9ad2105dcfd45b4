// Reads one task of a conjoint: a table of profiles, with a choice among them, a rating of each, or both.

import { entriesOf, type ListedChoice } from "./choices.js";
import { type ProfileTable, profileTableIn, withoutEmphasis } from "./conjoint-table.js";
import * as formats from "./formats.js";
import { fromHtml } from "./markdown.js";
import { lossNote, PREFILLED, REVERSED } from "./remarks.js";
import { headingsAbove, possiblePoints, recodingNote, scaleOf } from "./scales.js";
import type { QsfQuestion } from "./survey-file.js";

export interface ConjointNote {
  question: string;
  text: string;
}

/** An answer's column in the export, with the answer that each of its codes and choice texts stands for. */
export interface AnswerColumn {
  importId: string;
  meanings: [entry: ListedChoice, answer: string][];
}

interface RatingFormat {
  settings: object;
  scale?: object;
}

export interface Task {
  questions: QsfQuestion[];
  table: ProfileTable;
  text: string;
  choice?: { text: string; none: string | undefined; required: boolean; column: AnswerColumn };
  rating?: { text: string; format: RatingFormat; required: boolean; columns: AnswerColumn[] };
  notes: ConjointNote[];
}

/** A rating question, or one row of a matrix or of a set of sliders. */
interface Rated {
  text: string;
  format: RatingFormat;
  required: boolean;
  column: AnswerColumn;
}

const ONE_ANSWER = /^(SAVR|SAHR|SACOL|DL|SB|NPS)$/;

export const isTimer = ({ QuestionType }: QsfQuestion) => QuestionType === "Timing";
export const isText = ({ QuestionType }: QsfQuestion) => QuestionType === "DB";

/**
 * Reads the questions from a table's introduction to the end of its page. Null if any of them is no part of a task,
 * since it could not be asked beside the table.
 */
export function readTask(questions: QsfQuestion[], isOutside: (field: string) => boolean): Task | null {
  const notes: ConjointNote[] = [];
  const above: string[] = [];
  const rated: Rated[] = [];
  let table: ProfileTable | null = null;
  let choice: Task["choice"];
  /** The paragraphs since the table or the last question. */
  let below: string[] = [];

  for (const question of questions.filter((each) => !isTimer(each))) {
    if (dependsOnAnswers(question)) return null;
    const note = (text: string) => notes.push({ question: question.QuestionID, text });
    const { paragraphs, lost } = fromHtml(question.QuestionText);
    const shown = [...entriesOf(question, "Choices").entries, ...entriesOf(question, "Answers").entries];
    for (const loss of new Set([...lost, ...shown.flatMap((entry) => entry.lost)])) note(lossNote(loss));
    if (question.Graphics) note(lossNote("a picture"));
    if (question.DefaultChoices.size > 0) note(PREFILLED);

    let own: string[] = [];
    for (const paragraph of paragraphs) {
      const found: ProfileTable | null = table ? null : profileTableIn(paragraph, isOutside);
      if (found) {
        table = found;
        // A conjoint asks below its table, so a question that ends in its table takes the paragraph before.
        const asks = !isText(question) && paragraph === paragraphs.at(-1) ? own.splice(-1) : [];
        if (asks.length > 0)
          note(
            "Its question stood above the table of profiles, and here stands below. Check that its words still fit.",
          );
        above.push(...own);
        own = asks;
      } else own.push(paragraph);
    }
    if (isText(question)) {
      (table ? below : above).push(...own);
      continue;
    }
    if (!table) return null;
    const chosen = choice ? null : choiceIn(question, table.profiles, note);
    if (chosen) {
      if (rated.length > 0)
        note("The choice came after the ratings, and here comes before them. Check that its words still fit.");
      choice = { ...chosen, text: [...below, ...own].join("\n\n") };
      below = [];
      continue;
    }
    const rows = ratingsIn(question, own.join("\n\n"), note);
    if (!rows) return null;
    rated.push(...rows);
  }

  if (!table || choice?.text === "") return null;
  const rating = rated.length > 0 ? ratingOf(rated, table.profiles) : undefined;
  if (rating === null || (!choice && !rating)) return null;
  if (below.length > 0) {
    const text = `“${below.join(" ")}” stood below the table of profiles, and here stands above. Check that its words still fit.`;
    notes.push({ question: questions[0]?.QuestionID ?? "", text });
  }
  return { questions, table, text: [...above, ...below].join("\n\n"), choice, rating, notes };
}

function dependsOnAnswers(question: QsfQuestion): boolean {
  const parts = [question, ...question.Choices.values(), ...question.Answers.values()];
  return (
    parts.some(({ DisplayLogic }) => DisplayLogic.length > 0) ||
    question.InPageDisplayLogic.length > 0 ||
    Boolean(question.DynamicChoices.Locator ?? question.DynamicAnswers.Locator)
  );
}

const wordsOf = (text: string) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** The one profile that a choice names: "Car A" is named by "Car A", "I would buy car A" and "Option A". */
function profileNamedBy(label: string, profiles: string[]): number | null {
  const words = wordsOf(label);
  const tests = [
    (name: string[]) => name.join() === words.join(),
    (name: string[]) => `,${words.join()},`.includes(`,${name.join()},`),
    (name: string[]) => words.length <= 2 && name.at(-1) === words.at(-1),
  ];
  const found = tests
    .map((test) => profiles.flatMap((name, place) => (test(wordsOf(name)) ? place : [])))
    .find(({ length }) => length > 0);
  return found?.length === 1 ? (found[0] ?? null) : null;
}

function choiceIn(question: QsfQuestion, profiles: string[], note: (text: string) => void) {
  if (question.QuestionType !== "MC" || !ONE_ANSWER.test(question.Selector ?? "") || profiles.length < 2) return null;
  const { entries, shuffle } = entriesOf(question, "Choices");
  const places = entries.map(({ label }) => profileNamedBy(label, profiles));
  const [none, ...others] = entries.filter((_, index) => places[index] === null);
  const named = places.filter((place) => place !== null);
  if (named.length !== profiles.length || new Set(named).size < named.length) return null;
  if (others.length > 0 || entries.some(({ TextEntry }) => TextEntry)) return null;

  const meanings = entries.map((entry, index): [ListedChoice, string] => {
    const place = places[index] ?? null;
    if (place !== null && withoutEmphasis(entry.label) !== profiles[place])
      note(`Its answer “${entry.plain}” here reads “${profiles[place]}”, as the table's heading does.`);
    return [entry, place === null ? "none" : String(place + 1)];
  });
  if (shuffle || profiles.some((_, place) => places[place] !== place))
    note("Its answers had an order of their own. Here they come in the order of the table's columns.");
  const required = question.Validation.Settings.ForceResponse;
  return { none: none?.label, required, column: { importId: question.QuestionID, meanings } };
}

function ratingsIn(question: QsfQuestion, text: string, note: (text: string) => void): Rated[] | null {
  const { QuestionID, QuestionType: type, Selector: selector = "", SubSelector } = question;
  const required = question.Validation.Settings.ForceResponse;
  const asked =
    type === "Slider"
      ? { format: sliderOf(question), meanings: [] }
      : type === "Matrix" && selector === "Likert" && SubSelector !== "MultipleAnswer"
        ? ratingFormat(question, "Answers", note)
        : type === "MC" && ONE_ANSWER.test(selector)
          ? ratingFormat(question, "Choices", note)
          : null;
  if (!asked) return null;
  const { format, meanings } = asked;
  if (type === "MC") return [{ text, format, required, column: { importId: QuestionID, meanings } }];
  const { entries, shuffle } = entriesOf(question, "Choices");
  if (entries.length > 1)
    note(
      "It rated the profiles in one matrix. Here each profile gets a question of its own, with the same text. Check that its words still fit.",
    );
  if (shuffle) note("Its rows were shuffled. Here they come in the order of the table's columns.");
  return entries.map(({ key, label }) => ({
    ...{ text: `${text} ${label}`.trim(), format, required },
    column: { importId: `${QuestionID}_${key}`, meanings },
  }));
}

/** What is asked about each profile is a rating, so its choices are a scale if they can be. */
function ratingFormat(question: QsfQuestion, side: "Choices" | "Answers", note: (text: string) => void) {
  const { entries, shuffle, isReversed, isSampled } = entriesOf(question, side);
  const points = shuffle || isSampled ? null : possiblePoints(question, entries);
  if (!points) return null;
  const found = scaleOf(question, points, entries);
  const recoding = recodingNote(found);
  if (recoding) note(recoding);
  if (isReversed) note(REVERSED);
  let scale: object | undefined;
  const { settings, answers } = formats.rating(found, (written) => {
    scale = written;
    return "";
  });
  const { scale: _, ...others } = settings;
  const meanings = entries.map((entry): [ListedChoice, string] => [entry, answers.get(entry.key) ?? ""]);
  return { format: { settings: others, scale }, meanings };
}

function sliderOf(question: QsfQuestion): RatingFormat {
  const [lone, second] = headingsAbove(question);
  const { settings } = formats.slider(question, { key: "" });
  // A lone label stands in the middle.
  return { settings: lone && second === undefined ? { ...settings, labels: ["", lone, ""] } : settings };
}

/** The one rating that `rated` asks of each profile. Null unless they differ only in the profile's name. */
function ratingOf(rated: Rated[], profiles: string[]): Task["rating"] | null {
  if (rated.length !== profiles.length) return null;
  const about = (name: string) => {
    if (profiles.length === 1) return rated;
    const escaped = name.replace(/[^\p{L}\p{N} ]/gu, (mark) => `\\u{${mark.codePointAt(0)?.toString(16)}}`);
    const mention = new RegExp(`(?<![\\p{L}\\p{N}])${escaped}(?![\\p{L}\\p{N}])`, "gu");
    // A matrix's text may name all the profiles; the last mention is its row's.
    return rated.flatMap((each) => {
      const at = [...each.text.matchAll(mention)].at(-1)?.index;
      const rest = each.text.slice((at ?? 0) + name.length);
      if (at === undefined || profiles.some((other) => other.length > 1 && rest.includes(other))) return [];
      return { ...each, text: `${each.text.slice(0, at)}{profile}${rest}` };
    });
  };
  const inOrder = profiles.flatMap((name) => about(name).slice(0, 1));
  const columns = inOrder.map(({ column }) => column);
  const kinds = new Set(inOrder.map(({ text, format }) => JSON.stringify([text, format])));
  const [first] = inOrder;
  if (!first?.text || kinds.size > 1 || new Set(columns).size < profiles.length) return null;
  return { text: first.text, format: first.format, required: inOrder.every(({ required }) => required), columns };
}
