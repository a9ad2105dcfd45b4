// What the editor calls the parts and settings of a study.
import { entryOf } from "../base/record.js";
import { isPart, type Key, type Part, partOf, partsOf, textOf, valueAt } from "./tree.js";

const LONGEST_TITLE = 60;

/** The start of a text, or of its first wording if it differs by condition. */
export function firstWords(text: unknown, most = LONGEST_TITLE): string {
  const words = textOf(isPart(text) ? Object.values(text).find(Boolean) : text)
    .slice(0, most * 3)
    .replace(/\*+|~~/g, "")
    .replace(/\s+/g, " ")
    .trim();
  return words.length > most ? `${words.slice(0, most).replace(/ \S*$/, "")}…` : words;
}

/** Settings whose key is unclear. `parent.key` wins over `key`, and any other key is just split into words. */
const LABELS: Record<string, string> = {
  id: "Name in the data",
  alt: "Description for those who cannot see it",
  "analysis.contrasts": "Paired tests of two scores",
  "analysis.include": "Analyses to run",
  anova: "Two-way ANOVAs with a demographic question",
  answer: "Question",
  attention: "Rule for attention checks",
  back: "Let people go back and change an answer",
  balanceBy: "Spread evenly over",
  by: "Also give results for each group of",
  check: "Check",
  "choice.none": "An option for choosing none of them",
  complete: "Finished",
  consent: "Consent text",
  covariates: "Covariates",
  debriefing: "Last page (debriefing)",
  description: "What the study asks",
  each: "Rows",
  "effects.contrasts": "Planned contrasts",
  "effects.draws": "Random values to contrast",
  eligibility: "Who may take part",
  ends: "Words at the two ends",
  exclude: "Leave these people out of the analyses",
  exclusive: "Exclusive",
  explain: "Ask for reasons",
  facets: "Tags",
  fastPages: "Flag people who rush through pages",
  fielding: "Recruiting",
  fixed: "Not shuffled",
  focusLoss: "Flag people who leave the window",
  full: "Came when the study was full",
  grid: "Show as a grid (matrix)",
  idleMinutes: "Minutes until an idle person's place is free",
  idParameter: "Name of the ID in the link",
  image: "Picture",
  instruction: "Instruction above the questions",
  integer: "Whole numbers only",
  interface: "Words on buttons and messages",
  invalidText: "Message for an answer that is not accepted",
  item: "Question",
  items: "Questions",
  leadIn: "Passage before the questions",
  manipulation: "Rule for manipulation checks",
  markdown: "Allow **bold**, *italics*, lists and tables",
  max: "Maximum",
  maxFailed: "Failures allowed",
  maxLength: "Most characters",
  maxRun: "Most equal ratings in a row",
  maxSeconds: "Time limit, in seconds",
  min: "Minimum",
  minAnswered: "Least share answered",
  minLength: "Fewest characters",
  minSeconds: "Seconds before they can go on",
  nonAnswers: "Non-answers",
  oneOf: "Answers",
  otherwise: "If there is no answer, say",
  pass: "Right answer",
  primary: "Main outcomes",
  quality: "Quality rules",
  required: "Must be answered",
  resumed: "Rule for people who came back in another browser",
  reverse: "Reverse-scored",
  "sample.size": "How many",
  screenOutIf: "End the study after this page if",
  showIf: "Show only if",
  shuffle: "Shuffle the order",
  simulation: "Effects for the simulated report",
  specify: "Text box",
  speeding: "Flag people who finish too fast",
  "speeding.minSeconds": "Least time for the whole study, in seconds",
  straightLining: "Flag long runs of the same rating",
  strata: "Balance the conditions within",
  target: "Target number of participants",
  textRequired: "Text required",
  texts: "Say something else for an answer",
  unlike: "Never the same as",
  validIf: "Accept an answer only if",
  vars: "Placeholders",
  where: "Tags that its questions have",
  within: "Within-subjects factors",
};

/** `maxTokens` as "Max tokens". */
export const keyInWords = (key: string) =>
  key.charAt(0).toUpperCase() + key.slice(1).replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);

export function settingLabel(path: readonly Key[]): string {
  const [parent, key = ""] = ["", ...path.filter((step) => typeof step === "string")].slice(-2);
  // These hold built-in phrases. The word on the Back button is not the setting `back`.
  if (parent === "interface" || parent === "wording") return keyInWords(key);
  return entryOf(LABELS, `${parent}.${key}`) ?? entryOf(LABELS, key) ?? keyInWords(key);
}

const SINGULARS: Record<string, string> = {
  among: "list of parties",
  anova: "ANOVA",
  compare: "comparison",
  demographics: "question",
  draws: "random value",
  each: "row",
  eligibility: "requirement",
  items: "question",
  never: "combination",
  nonAnswers: "non-answer",
  parties: "party",
  sections: "block",
  sizes: "pair of sizes",
  strata: "grouping",
  vars: "placeholder",
  facets: "tag",
  within: "factor",
};

/** What one entry of the list under `key` is called. */
export function entryWord(key: Key | undefined): string {
  const words = keyInWords(String(key)).toLowerCase();
  return entryOf(SINGULARS, String(key)) ?? (words.endsWith("s") ? words.slice(0, -1) : "entry");
}

export function pageTitle(page: Part): string {
  const [group] = partsOf(page.groups);
  const texts = [page.title, page.text, group?.leadIn, partsOf(group?.items)[0]?.text].map((text) =>
    firstWords(text, 40),
  );
  // A text that is only a placeholder, such as {story}, says less than words do.
  return (
    texts.find((text) => text && !/^\{\w+\}$/.test(text)) ??
    texts.find(Boolean) ??
    (page.image ? "Picture" : "Empty page")
  );
}

const TITLED = new Set(["pages", "sections", "items", "demographics", "scores", "factors", "draws", "attributes"]);

/** A place in a study, in words, such as `Question “q3” (Show only if)`. */
export function placeInWords(study: Part, path: readonly Key[]): string {
  const depth = path.findLastIndex(
    (key, at) =>
      typeof key === "number" && TITLED.has(String(path[at - 1])) && isPart(valueAt(study, path.slice(0, at + 1))),
  );
  const rest = path
    .slice(depth + 1)
    .flatMap((key, at) => (typeof key === "string" && key !== "groups" ? depth + at + 2 : []));
  const settings = rest.slice(0, depth < 0 ? 2 : 1).map((length) => settingLabel(path.slice(0, length)));
  const inWords = ([whole = "The study", part]: string[]) => (part ? `${whole} (${part})` : whole);
  if (depth < 0) return inWords(settings);
  const [part, word] = [partOf(valueAt(study, path.slice(0, depth + 1))), entryWord(path[depth - 1])];
  const [page] = word === "page" ? [part] : partsOf(part.pages);
  const title = page ? pageTitle(page) : firstWords(part.label) || textOf(part.id);
  return inWords([`${keyInWords(word)} “${title}”`, ...(path[depth + 1] === "items" ? [] : settings)]);
}
