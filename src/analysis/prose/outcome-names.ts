import { memoized } from "../../base/memoized.js";
import { fillOpen } from "../../instrument/draws.js";
import type { Variable } from "../../instrument/variable.js";
import { categoriesOf, valueRange } from "../../instrument/variable.js";
import { countValues } from "../../stats/moments.js";
import { LANGUAGE, severalLanguages } from "../../study/languages/variable.js";
import { outcomesNamed, repeatedOutcomesOf } from "../../study/outcomes.js";
import type { Instrument } from "../../study/study.js";
import { labelOf } from "../results.js";
import { isRating } from "../units.js";
import type { Printed } from "./apa.js";
import { capitalised, inSentence, worded } from "./apa.js";
import { spoken } from "./prose.js";

/** What a reader is told in place of an outcome's id. */
export interface OutcomeName extends Printed {
  /** For a table or a figure. */
  label: string;
  /** For a sentence, as its subject: Fairness, the rating of “How fair is that?”, the share who chose “Yes” for “…”. */
  phrase: string;
  /** Such as "1 to 7", where the answers have ends. */
  range: string | null;
  /** What follows a difference: " points", " percentage points", or nothing for a number. */
  unit: string;
  /** For the share who chose an option. */
  choice?: { question: string; option: string };
  /** For an option of any question that has them, with what respondents did to it. */
  ofOption?: { question: string; option: string; verb: "chose" | "ticked" | "ranked" };
}

const LONGEST_WORDING = 90;
/** The text of an option to tick, rank or give an amount: "Question [option]". */
const LISTED = /^(.*) \[(.*)\]( \(.*\))?$/s;
const isListed = ({ itemType, measure }: Variable) =>
  ["multiple", "ranking", "allocation"].includes(itemType) && measure !== "text";
const GAP = "…";

/** The words that all versions of a text share at its start and end, with a gap for the rest. */
function sharedWording(versions: string[]): string {
  const [first = [], ...others] = versions.map((text) =>
    fillOpen(text, () => GAP)
      .trim()
      .split(/\s+/),
  );
  const agreeing = (place: (index: number) => number) => {
    const found = first.findIndex((_, index) =>
      others.some((words) => words.at(place(index)) !== first.at(place(index))),
    );
    return found < 0 ? first.length : found;
  };
  const [start, end] = [agreeing((index) => index), agreeing((index) => -1 - index)];
  const words =
    start === first.length
      ? first
      : [...first.slice(0, start), GAP, ...first.slice(Math.max(start, first.length - end))];
  const text = words.join(" ").replace(/(?<!\.)\.$/, "");
  if (text.length <= LONGEST_WORDING) return text;
  // A long item usually ends with the question itself.
  const last = text.split(/(?<=[.?!:])\s+/).at(-1) ?? text;
  return last.length <= LONGEST_WORDING && last.length > LONGEST_WORDING / 4
    ? last
    : `${text.slice(0, LONGEST_WORDING).replace(/\s+\S*$/, "")} ${GAP}`;
}

function wordingOf(study: Instrument, ids: string[]): string | null {
  const asked = study.questionnaires.flatMap(({ variables }) => ids.flatMap((id) => variables.get(id) ?? []));
  const all = [...asked, ...study.demographicVariables.filter(({ id }) => ids.includes(id))];
  const texts = [...new Set(all.map(({ text }) => text))];
  // Question and option are shortened apart, so that a long question does not crowd out its option.
  const part = (place: number) => sharedWording(texts.map((text) => text.match(LISTED)?.[place] ?? text));
  const wording = all.length > 0 && all.every(isListed) ? `${part(1)} [${part(2)}]` : sharedWording(texts);
  return /\p{L}/u.test(wording) ? wording : null;
}

const wordingCounts = memoized((study: Instrument) =>
  countValues(study.variables.map(({ id }) => wordingOf(study, [id]))),
);

/** A question by its wording. The id is added where other questions read the same, and stands in where none is left. */
export function questionLabel(study: Instrument, name: string, ids = [name]): string {
  const wording = wordingOf(study, ids);
  if (wording === null) return capitalised(spoken(name));
  return (wordingCounts(study).get(wording) ?? 0) > ids.length ? `${wording} (${spoken(name)})` : wording;
}

/** A score by its label, or else a question by its wording in quotation marks. */
export function variablePhrase(study: Instrument, id: string): string {
  if (id === LANGUAGE && severalLanguages(study).length > 0) return LANGUAGE;
  return study.scores.some((score) => score.id === id)
    ? outcomeName(study, id).phrase
    : `“${questionLabel(study, id)}”`;
}

/** Shorter options, such as "Yes" or "Often", mean nothing without their question. */
const SHORTEST_OPTION = 6;

function speaksForItself({ variables }: Instrument, id: string, option: string): boolean {
  const has = (one: Variable) =>
    one.text.endsWith(`[${option}]`) || categoriesOf(one).some(({ label }) => label === option);
  const isElsewhere = variables.some((one) => one.id !== id && has(one));
  return option.length >= SHORTEST_OPTION && !isElsewhere;
}

/** The phrase for an outcome's first mention, which always has the question. */
export function introduced({ phrase, ofOption }: OutcomeName): string {
  return ofOption ? `${optionPhrase(ofOption)} for “${ofOption.question}”` : phrase;
}

function optionPhrase({ option, verb }: NonNullable<OutcomeName["ofOption"]>): string {
  return `the ${verb === "ranked" ? "rank number of" : `share who ${verb}`} “${option}”`;
}

/** Names what is measured by these variables, which are one question or its repetitions. */
export function questionName(
  study: Instrument,
  name: string,
  variables: Variable[],
  option: string | null,
): OutcomeName {
  const [variable] = variables;
  const label = questionLabel(
    study,
    name,
    variables.map(({ id }) => id),
  );
  const share = { isShare: true, range: null, unit: " percentage points" };
  const named = (ofOption: NonNullable<OutcomeName["ofOption"]>) => ({
    ...{ ofOption, label: `${ofOption.question} — ${ofOption.option}` },
    phrase: `${optionPhrase(ofOption)}${speaksForItself(study, name, ofOption.option) ? "" : ` for “${ofOption.question}”`}`,
  });
  const bounds = variable && valueRange(variable);
  if (variable && isListed(variable) && variable.itemType !== "allocation") {
    const [, question = label, listed = label, id = ""] = label.match(LISTED) ?? [];
    const own = { question: question + id, option: listed };
    if (variable.itemType === "multiple") return { ...share, ...named({ ...own, verb: "ticked" }) };
    const range = `1 = first to ${bounds?.max} = last`;
    return { isShare: false, range, unit: " places", ...named({ ...own, verb: "ranked" }) };
  }
  if (option !== null) {
    const options = variable?.measure === "category" ? variable.options : [];
    const choice = { question: label, option: sharedWording([labelOf(options, option)]) };
    return { ...share, choice, ...named({ ...choice, verb: "chose" }) };
  }
  const range = bounds ? `${bounds.min} to ${bounds.max}` : null;
  const isRated = variable?.measure === "rating";
  return {
    isShare: false,
    label,
    phrase: `the ${isRated ? "rating of" : "answer to"} “${label}”`,
    range,
    unit: isRated ? " points" : "",
  };
}

const knownNames = memoized((_: Instrument) => new Map<string, OutcomeName>());

function nameOf(study: Instrument, id: string): OutcomeName {
  const repeated = repeatedOutcomesOf(study).find((one) => one.id === id);
  const measures = repeated?.levels.flatMap(({ outcomes }) => outcomes) ?? outcomesNamed(study, id).slice(0, 1);
  const [first] = measures;
  if (!first) return questionName(study, id, [], null);
  const isLabelled = repeated ? repeated.label !== id : false;
  if (first.option !== null || !(isLabelled || study.scores.includes(first.score))) {
    const name = repeated ? id.slice(0, first.option === null ? undefined : -first.option.length - 1) : first.score.id;
    return questionName(
      study,
      name,
      measures.flatMap(({ score }) => score.items),
      first.option,
    );
  }
  const label = capitalised(worded(repeated?.label ?? first.label));
  const { range } = first.score;
  return {
    isShare: false,
    label,
    phrase: inSentence(label),
    range: range && `${range.min} to ${range.max}`,
    unit: isRating(first.score) ? " points" : "",
  };
}

export function outcomeName(study: Instrument, id: string | null): OutcomeName {
  const name = knownNames(study).get(id ?? "") ?? nameOf(study, id ?? "");
  knownNames(study).set(id ?? "", name);
  return name;
}

/** An outcome with its range or unit, to head a panel or a group of rows. */
export function outcomeTitle({ label, range, isShare }: OutcomeName, shareUnit = "%"): string {
  return isShare || range ? `${label} (${isShare ? shareUnit : range})` : label;
}
