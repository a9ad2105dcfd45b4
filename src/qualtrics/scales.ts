// Tells rating scales from lists of categories, and gives a scale's points.
import type { ListedChoice } from "./choices.js";
import type { Decisions } from "./decisions.js";
import { fromHtml, PIPE } from "./markdown.js";
import { nameOf } from "./notes.js";
import type { QsfQuestion } from "./survey-file.js";

const words = (...parts: string[]) => new RegExp(`(?<![\\p{L}])(${parts.join("|")})(?![\\p{L}])`, "iu");

/** "Don't know" and the like, in English, German, French, Spanish, Italian, Portuguese and Dutch. */
const NON_ANSWER = words(
  "n/a|^na$|not applicable|(does|did) ?n(o|['’])t apply|(don['’]?t|do not) know|no opinion|^(i['’]m |i am )?(not sure|unsure)\\W*$",
  "(prefer|rather) not|decline to|no basis|can(not|['’]t) (say|judge|choose)|no answer",
  "wei(ß|ss) (ich )?nicht|keine (angabe|antwort|meinung)|ne sai[st] pas|sans (avis|opinion)|nsp|no (lo )?s[eé]|no sabe",
  "prefiero no|non (lo )?so|não sei|weet (ik |het )?niet|geen mening",
);
const MAX_NON_ANSWER = 60;

/** Words of degree, which stand at the ends of scales, in the same languages. */
const DEGREE = words(
  "strongly|extremely|very|not at all|completely|totally|entirely|definitely|certainly|absolutely|highly|never|always",
  "a great deal|a lot|none at all|(much|far) \\w+|excellent|poor|terrible|(dis)?agree|(un)?likely|(dis|un)?satisfied",
  "somewhat|slightly|moderately|significantly|a little|nothing|rarely|sometimes|often|frequently",
  "sehr|gar nicht|überhaupt|völlig|voll|äußerst|nie|immer|ziemlich|eher|très|pas du tout|tout à fait|jamais|toujours",
  "plutôt|muy|nada|totalmente|nunca|siempre|molto|per niente|mai|sempre|muito|helemaal|zeer|nooit|altijd",
);

/** The number with which a label starts or ends, as in "1 = Rarely" or "Extremely 7", and the words beside it. */
function numberIn(label: string): { number: number; words: string } | null {
  const bare = label.replace(/(?<!\\)\*/g, "").trim();
  const [, first, after] =
    /^\(?[$€£]?([-+−]?\d+)%?\)?(?:\s*[-–—=:.]\s*(?![\d\s$€£])|\s+(?![-–—\s])|$)(.*)$/.exec(bare) ?? [];
  const [, before, last] = /^(.*?)(?:\s*[=:]\s*|\s+)\(?([-+−]?\d+)%?\)?$/.exec(bare.slice(0, 200)) ?? [];
  const number = Number((first ?? last)?.replace("−", "-"));
  return Number.isNaN(number) ? null : { number, words: (first === undefined ? before : after) ?? "" };
}

/** The step between numbers that are evenly spaced. */
function stepOf(numbers: number[]): number | undefined {
  const [first = Number.NaN, second = Number.NaN] = numbers;
  const isEven = numbers.every(
    (number, index) => Number.isInteger(number) && number === first + (second - first) * index,
  );
  return (isEven && second - first) || undefined;
}

export interface ScalePoints {
  /** The choices that are points, in the order shown, with the value and the words of each. */
  points: { entry: ListedChoice; value: number; label: string }[];
  /** From one point to the next. It is negative if the highest is shown first. */
  step: number;
  nonAnswers: ListedChoice[];
  /** Words above the answers that fit no point. */
  unplaced: string[];
}

/** The words that stand above a question's answers, spread evenly over them. */
export function headingsAbove({ ColumnLabels, Labels }: QsfQuestion): string[] {
  const all =
    ColumnLabels.length > 0 ? ColumnLabels : [...Labels].flatMap(([key, label]) => (key === "NA" ? [] : label));
  const found = all.map(({ Display }) => fromHtml(Display, { withPictures: true }).paragraphs.join(" "));
  return found.some(Boolean) ? found : [];
}

/** The place of each of `headings` among `count` points. Null if they do not fall on points. */
function spread(headings: string[], count: number): Map<number, string> | null {
  const gap = (count - 1) / (headings.length - 1);
  if (headings.length > 0 && !(Number.isInteger(gap) && gap > 0)) return null;
  return new Map(headings.map((heading, index) => [index * gap, heading]));
}

/** The choices without "Don't know" and the like. Null if they cannot be the points of a scale. */
export function possiblePoints(question: QsfQuestion, entries: ListedChoice[]): ListedChoice[] | null {
  const isOff = ({ key, plain }: ListedChoice, place: number) =>
    question.AnalyzeChoices.get(key)?.toLowerCase() === "no" ||
    // In the middle of a scale, "Not sure" is its neutral point.
    (NON_ANSWER.test(plain) && plain.length < MAX_NON_ANSWER && Math.abs(2 * place + 1 - entries.length) > 1);
  const shown = entries.filter((entry, place) => !isOff(entry, place));
  return shown.length < 3 || shown.some(({ TextEntry, label }) => TextEntry || label.match(PIPE)) ? null : shown;
}

/** The scale whose points are `shown`. The other `entries` are non-answers. */
export function scaleOf(question: QsfQuestion, shown: ListedChoice[], entries: ListedChoice[]): ScalePoints {
  const numbered = shown.map(({ label }) => numberIn(label));
  const printed = numbered.map((each) => each?.number ?? Number.NaN);
  const codes = shown.map(({ code }) => Number(code));
  // Without recodes, a choice's code is its number in the editor, which says little.
  const isCoded =
    Math.abs(stepOf(codes) ?? 0) === 1 && (question.RecodeValues.size > 0 || codes[0] === 0 || codes[0] === 1);
  const values = stepOf(printed) ? printed : isCoded ? codes : shown.map((_, index) => index + 1);
  const step = stepOf(values) ?? 1;
  const headings = headingsAbove(question);
  const above = spread(headings, shown.length);
  const points = shown.map((entry, index) => {
    const value = values[index] ?? 0;
    // A page prints each point's number by itself, but not a unit that goes with it.
    const isNumberShown = values === printed && Math.abs(step) === 1 && !/[$€£%]/.test(entry.label);
    const own = isNumberShown ? (numbered[index]?.words ?? "") : entry.label;
    const parts = new Set([above?.get(index), own].filter((part) => part && part !== String(value)));
    return { entry, value, label: [...parts].join(": ") };
  });
  return {
    points,
    step,
    nonAnswers: entries.filter((entry) => !shown.includes(entry)),
    unplaced: above ? [] : headings,
  };
}

const MOST_POINTS = 11;
/** A longer label is a statement, which may hold a word of degree by chance. */
const LONGEST_POINT = 50;
const MIDPOINT = words("neither|neutral|no change|weder|teils|ni|né|nem");
/** Choices that no scale has: a letter for a name, or a place for all other answers. */
const NOMINAL = /^([A-Z]|Other|Others|Sonstiges?|Andere[sr]?|Autres?|Otr[oa]s?)\W*$/;
/** Answers that this many questions share are likely to be a scale, in any language. */
const OFTEN = 3;

/** A sentence on how a scale's values differ from the export's codes, if they do. */
export function recodingNote({ points }: ScalePoints): string | null {
  if (points.every(({ entry, value }) => Number(entry.code) === value)) return null;
  return `Qualtrics coded its answers ${points.map(({ entry }) => entry.code).join(", ")}. Here they count as ${points.map(({ value }) => value).join(", ")}, also in imported data, so means may differ from those in Qualtrics. Check that the scale runs the way you intend.`;
}

export class ScaleFinder {
  /** By their labels, how many questions have these answers. */
  private readonly uses = new Map<string, number>();
  private readonly decided = new Map<string, string>();

  constructor(
    questions: Iterable<QsfQuestion>,
    private readonly decisions: Decisions,
    private readonly isEnglish: boolean,
  ) {
    for (const question of questions) this.uses.set(keyOf(question), (this.uses.get(keyOf(question)) ?? 0) + 1);
  }

  /** Reads choices as a scale, or gives null if they are categories. */
  find(question: QsfQuestion, entries: ListedChoice[]): ScalePoints | null {
    const shown = possiblePoints(question, entries);
    const kind = shown && this.kindOf(question, shown, shown.length === entries.length);
    if (!shown || kind === "categories") return null;
    return scaleOf(question, kind === "scale-but-last" ? shown.slice(0, -1) : shown, entries);
  }

  private kindOf(question: QsfQuestion, shown: ListedChoice[], mayEndOff: boolean) {
    const { QuestionType, Selector = "" } = question;
    const numbered = shown.map(({ label }) => numberIn(label));
    const printed = numbered.map((each) => each?.number ?? Number.NaN);
    const degrees = shown.map(({ plain }) => DEGREE.test(plain) && plain.length < LONGEST_POINT);
    const degreeCount = degrees.filter(Boolean).length;
    const isGrid = QuestionType === "Matrix";
    const isAcross = isGrid || Selector === "SAHR";
    // "1 hour, 2 hours, 3 hours" counts up too, so some of the labels must be bare numbers or words of a scale.
    const counts =
      stepOf(printed) && (isAcross || degrees.includes(true) || numbered.some((each) => each?.words === ""));
    const hasEnds = degrees[0] && degrees.at(-1);
    const hasGaps = shown.slice(1, -1).every(({ plain }) => /^[\d.·-]*$/.test(plain)) && shown.length > 3;
    if (counts && shown.length <= 101 && Selector !== "DL") return "scale";
    if (Selector === "NPS" || Selector === "Bipolar") return "scale";
    if (shown.length > MOST_POINTS || NOMINAL.test(shown.at(-1)?.plain ?? "")) return "categories";
    const hasMidpoint =
      MIDPOINT.test(shown[(shown.length - 1) / 2]?.plain ?? "") &&
      shown.every(({ plain }) => plain.length < LONGEST_POINT);
    if (hasMidpoint || (degreeCount > 2 && degreeCount >= shown.length - 2)) return "scale";
    if (hasGaps || (hasEnds && (isAcross || shown.length > 3)) || headingsAbove(question).length > 1) return "scale";

    const key = keyOf(question);
    const isCommon = (this.uses.get(key) ?? 0) >= OFTEN;
    if (!isGrid && !counts && degreeCount < 2 && !((isAcross || (isCommon && !this.isEnglish)) && shown.length > 3))
      return "categories";
    const isLikely = counts || degreeCount >= 2 || (!this.isEnglish && (isGrid || isCommon) && shown.length > 3);
    const last = shown.at(-1)?.plain;
    const more = (this.uses.get(key) ?? 1) - 1;
    const decided =
      this.decided.get(key) ??
      this.decisions.ask<string>({
        id: `scale-${question.QuestionID}`,
        about: [question.QuestionID],
        question: `Are the answers ${shown.map(({ plain }) => `“${plain.slice(0, 40)}”`).join(", ")} of ${nameOf(question)}${more > 0 ? ` and ${more} more` : ""} a scale?`,
        options: {
          scale: "Yes, they are in order, and their mean is reported",
          ...(mayEndOff &&
            shown.length > 3 && { "scale-but-last": `Yes, but “${last?.slice(0, 40)}” is no point of it` }),
          categories: "No, the share of each is reported",
        },
        proposal: isLikely ? "scale" : "categories",
      });
    this.decided.set(key, decided);
    return decided;
  }
}

function keyOf({ QuestionType, Choices, Answers }: QsfQuestion) {
  return [...(QuestionType === "MC" ? Choices : Answers).values()].map(({ Display }) => Display).join("\n");
}
