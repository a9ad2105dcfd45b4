// Sets statistics as the APA's Publication Manual (7th ed., 6.44) asks. Nothing in a text is read as markup, and no
// character is added or lost: the spans only say which parts to slant, lower or highlight.
import type { TextKind } from "./blocks.js";

export interface Span {
  text: string;
  /** `gap` marks something that the researcher has to fill in. */
  style?: "italic" | "subscript" | "gap";
}

const START = String.raw`(?<![\p{L}\p{N}_'’./-])`;
const END = String.raw`(?![\p{L}\p{Nd}_'’-])`;
const LETTER = "(?:dz|[FHMNRUVWdfknprtz])";

/** Abbreviations that are statistics wherever they stand. */
const ABBREVIATION = `${START}(?:SD|SE|SS|Mdn|df)(?=s?${END})`;
/** A letter is a statistic before its value, as in "t(12) = 2.1", and in phrases such as "F test", "d is" and "Cohen's d". */
const BEFORE_VALUE = String.raw`${START}${LETTER}(?=²?(?:\([\d.,\s]+\))?\s[=<>≤≥]\s)`;
const IN_PHRASE = [
  String.raw`${START}[HMdnprtz](?=\s(?:is|denotes)\s)`,
  String.raw`${START}[FHptz](?=\s(?:test|value|interval|statistic|distribution)s?${END})`,
  String.raw`(?<=(?:Cohen|Pearson|Cramér|Welch|Student|Dunn)['’]s\s|Wallis\s)${LETTER}${END}`,
];
/** In a column's head it also is one in "p (Holm)", "Mean r" and "Rating (M)". */
const IN_HEAD = [
  String.raw`^${LETTER}(?=$|[²,]|\s[[(]|\s\p{Ll})`,
  String.raw`(?<=\s)[dnpr](?=$|\s[[(])`,
  String.raw`(?<=[(,]\s?)${LETTER}(?=[),]|\s[[(])`,
];

/** Words in quotation marks are the researcher's or a respondent's, and are left alone. */
function finder(...symbols: string[]): RegExp {
  const parts = [String.raw`(?<gap>\[Fill in: [^\]]*\])`, "“[^”]*”", "(?<subscript>(?<=η²)p)"];
  return new RegExp([...parts, ...(symbols.length > 0 ? [`(?<italic>${symbols.join("|")})`] : [])].join("|"), "gu");
}

const PROSE = finder(ABBREVIATION, BEFORE_VALUE, ...IN_PHRASE);

/** `words` and `numbers` are a table's cells. Those with words hold labels, in which nothing is a statistic. */
export type Place = TextKind | "head" | "words" | "numbers";

const FINDERS: Record<Place, RegExp | null> = {
  paragraph: PROSE,
  note: PROSE,
  caution: PROSE,
  numbers: PROSE,
  head: finder(ABBREVIATION, BEFORE_VALUE, ...IN_PHRASE, ...IN_HEAD),
  words: finder(),
  notice: null,
  source: null,
  verbatim: null,
};

export function spansOf(text: string, place: Place): Span[] {
  const found = FINDERS[place];
  const spans: Span[] = [];
  let done = 0;
  for (const { 0: part, index, groups } of found ? text.matchAll(found) : []) {
    const style = (["gap", "subscript", "italic"] as const).find((name) => groups?.[name]);
    if (!style) continue;
    spans.push({ text: text.slice(done, index) });
    if (part === "dz") spans.push({ text: "d", style }, { text: "z", style: "subscript" });
    else spans.push({ text: part, style });
    done = index + part.length;
  }
  return [...spans, { text: text.slice(done) }].filter((span) => span.text !== "");
}
