import { fromHtml, PIPE } from "./markdown.js";
import type { AdvancedOrder, Choice, Question } from "./survey-file.js";

/** A choice, an answer or a row of a question. */
export interface Entry extends Choice {
  /** Its number in Qualtrics, by which logic and columns name it. */
  key: string;
  /** What an export with codes holds for it. */
  code: string;
  /** What an export with choice text holds for it. */
  exported: string;
  label: string;
  plain: string;
  lost: string[];
  fixed: boolean;
}

export interface Entries {
  entries: Entry[];
  shuffle: boolean;
  /** What of their order or selection was not carried over. */
  doubt: string | null;
}

const RANDOM_PLACE = "{~Randomized~}";

/** Ids in the order of an "advanced randomization", and which of them keep their places. */
export function advancedPlaces({
  FixedOrder,
  RandomizeAll,
  RandomSubSet,
}: AdvancedOrder): { id: string; fixed: boolean }[] {
  const waiting = [...RandomizeAll, ...RandomSubSet];
  const last = FixedOrder.lastIndexOf(RANDOM_PLACE);
  return FixedOrder.flatMap((id, place): { id: string; fixed: boolean }[] =>
    id === RANDOM_PLACE
      ? waiting.splice(0, place === last ? waiting.length : 1).map((id) => ({ id, fixed: false }))
      : [{ id, fixed: true }],
  );
}

export function entriesOf(question: Question, side: "Choices" | "Answers"): Entries {
  const table = question[side];
  const { Type, Advanced, TotalRandSubset } =
    side === "Choices" ? question.Randomization : question.AnswerRandomization;
  const listed = side === "Choices" ? question.ChoiceOrder : question.AnswerOrder;
  const advanced = Type === "Advanced" ? advancedPlaces(Advanced) : [];
  const places =
    advanced.length > 0
      ? advanced
      : (listed.length > 0 ? listed : [...table.keys()]).map((id) => ({ id, fixed: false }));
  // Recodes belong to the side that is answered.
  const coded = side === "Answers" || question.QuestionType === "MC";
  const entries = places.flatMap(({ id: key, fixed }): Entry[] => {
    const choice = table.get(key);
    if (!choice) return [];
    const { paragraphs, plain, lost } = fromHtml(choice.Display);
    if (choice.Image) lost.push("a picture");
    const code = (coded && question.RecodeValues.get(key)) || key;
    const exported = (coded && fromHtml(question.VariableNaming.get(key)).plain) || plain;
    return [{ ...choice, key, code, exported, label: paragraphs.join(" "), plain, lost, fixed }];
  });

  const subset =
    Type === "SubSet"
      ? Number(TotalRandSubset) < entries.length
      : Number(Advanced.TotalRandSubset) < Advanced.RandomSubSet.length;
  const doubt =
    Type === "ScaleReversal"
      ? "It showed some people its answers in reverse order; here all get one order."
      : subset && (Type === "SubSet" || Type === "Advanced")
        ? "It showed each person a random few of its choices; here all are shown."
        : null;
  const shuffle = Type === "All" || Type === "SubSet" || advanced.filter(({ fixed }) => !fixed).length > 1;
  return { entries, shuffle, doubt };
}

const WAY_OUT =
  /^(n\/?a|not applicable|does not apply|(i )?(don['’]t|do not) know|no opinion|(i )?(prefer|would rather|rather) not to (say|answer))\.?$/i;

/** "Don't know" and its like, and whatever the researcher excluded from analysis in Qualtrics. */
export function isWayOut(question: Question, { key, plain }: Entry): boolean {
  return question.AnalyzeChoices.get(key)?.toLowerCase() === "no" || WAY_OUT.test(plain);
}

/** The number with which a label starts or ends, as in "1 = Rarely" or "Extremely 7", and the words beside it. */
function numberIn(label: string): { number: number; words: string } | null {
  const bare = label.replace(/(?<!\\)\*/g, "").trim();
  const [, first, after] = /^\(?([-+]?\d+)\)?(?:\s*[-–—=:.]\s*(?!\d)|\s+|$)(.*)$/.exec(bare) ?? [];
  const [, before, last] = /^(.*?)(?:\s*[=:]\s*|\s+)\(?([-+]?\d+)\)?$/.exec(bare.slice(0, 200)) ?? [];
  if (first !== undefined) return { number: Number(first), words: after ?? "" };
  return last === undefined ? null : { number: Number(last), words: before ?? "" };
}

const SCALE_WORDS =
  /\b(strongly|extremely|very|not at all|completely|totally|definitely|never|always|a great deal|none at all|much (less|more|worse|better)|excellent|poor|terrible|(dis)?agree)\b/i;

export interface Points {
  min: number;
  max: number;
  labels: string[];
  descending: boolean;
  /** Each entry's point, in the order shown. */
  values: number[];
}

/**
 * The entries as a rating scale, or null if they are none. Its points are the export's codes where those count up or
 * down. `ordered` says that the question's layout already makes it a scale.
 */
export function pointsOf(question: Question, entries: Entry[], ordered: boolean): Points | null {
  if (entries.length < 3 || entries.some(({ TextEntry, label }) => TextEntry || label.match(PIPE))) return null;
  const stepOf = (numbers: number[]) =>
    [1, -1].find((step) =>
      numbers.every((number, index) => Number.isInteger(number) && number === (numbers[0] ?? 0) + step * index),
    );
  const numbered = entries.map(({ label }) => numberIn(label));
  const printed = numbered.map((each) => each?.number ?? Number.NaN);
  const codes = entries.map(({ code }) => Number(code));
  const ends = [entries[0], entries.at(-1)].map((entry) => SCALE_WORDS.test(entry?.plain ?? ""));
  // "1 hour, 2 hours, 3 hours" counts up too, so some of the labels must be bare numbers or words of a scale.
  const countsPoints =
    stepOf(printed) !== undefined && (ordered || ends.includes(true) || numbered.some((each) => each?.words === ""));
  if (!ordered && !countsPoints && (ends.includes(false) || entries.length < 4)) return null;

  const recoded = entries.some(({ key, code }) => key !== code) || question.RecodeValues.size > 0;
  // Codes that the researcher set and that contradict the printed numbers can be kept only as a choice's ids.
  if (recoded && (stepOf(codes) === undefined || (countsPoints && codes.join() !== printed.join()))) return null;
  const values = countsPoints
    ? printed
    : stepOf(codes) && (recoded || codes[0] === 1 || codes[0] === 0)
      ? codes
      : entries.map((_, index) => index + 1);
  const labels = entries.map(({ label }, index) =>
    numbered[index]?.number === values[index] && countsPoints ? (numbered[index]?.words ?? "") : label,
  );
  const descending = stepOf(values) === -1;
  return {
    min: Math.min(...values),
    max: Math.max(...values),
    labels: descending ? labels.toReversed() : labels,
    descending,
    values,
  };
}
