import { groupBy } from "../../base/group-by.js";
import { entryOf } from "../../base/record.js";
import { languageName } from "../../base/words/language-name.js";
import { ALPHA, type Finding } from "../analysis.js";
import { showsEffect } from "../compare/rows.js";
import type { Verdict } from "../compare/verdict.js";
import { differsFromPeople, effectColumns, isApart } from "../compare/verdict-words.js";
import { grouped } from "../display.js";
import { amount, capitalised, confidence, unsigned, withInterval } from "../prose/apa.js";
import { doubtsAbout } from "../prose/doubts.js";
import { outcomeName, outcomeTitle } from "../prose/outcome-names.js";
import { paragraph } from "../prose/prose.js";
import { setupKey, setupNamer } from "../prose/setup-names.js";
import { mostReal, type Results } from "../results.js";
import { differencesIn } from "./differences.js";
import { type LanguageRow, languageRows, NOT_RANDOM } from "./tables.js";

const MOST = { models: 4, differences: 3 };

const BESIDE_PEOPLE: Record<Verdict, string> = {
  matched: "This is equivalent to the difference among people",
  undecided: "The data cannot tell whether this equals the difference among people",
  invented: "People did not show this difference",
  missed: "People did show a difference",
  reversed: "Among people the difference ran the other way",
  larger: "This difference is larger than among people",
  smaller: "This difference is smaller than among people",
};

/** A difference between answers that never vary has no p value to correct. */
const isClear = (row: LanguageRow) => showsEffect(row) && (row.p_holm ?? 0) < ALPHA;
const isTested = (row: LanguageRow) => row.ci_low !== null || (row.kind === "model" && row.se === 0);

function differenceClause(row: LanguageRow, { dataset: { study } }: Results): string {
  const printed = outcomeName(study, row.outcome);
  const [later, first] = [row.group, row.minus].map((tag) => languageName(String(tag)));
  if (!showsEffect(row))
    return `${printed.phrase} did not clearly differ between ${later} and ${first}, at ${amount(printed, row.estimate)}${printed.unit}${confidence(printed, row)}`;
  const size = unsigned(row);
  return `${printed.phrase} was ${amount(printed, size.estimate)}${printed.unit} ${(row.estimate ?? 0) > 0 ? "higher" : "lower"} in ${later} than in ${first}${confidence(printed, size)}${isClear(row) ? "" : " (which may be due to chance)"}`;
}

function gapSentence(row: LanguageRow, { dataset: { study } }: Results): string | false {
  const words = isApart(row) ? "This is not the same as among people" : entryOf(BESIDE_PEOPLE, row.verdict ?? "");
  const gap = { estimate: row.gap, ci_low: row.gap_ci_low, ci_high: row.gap_ci_high };
  return !!words && `${words} (gap = ${withInterval(outcomeName(study, row.outcome), gap)}).`;
}

/** The clearest differences first, and then those where a model parts from people. */
function mostTelling(rows: LanguageRow[]) {
  const notable = rows.filter((row) => showsEffect(row) || differsFromPeople(row));
  const ranked = (notable.length > 0 || rows.length > 1 ? notable : rows).toSorted(
    (first, second) => Number(isClear(second)) - Number(isClear(first)) || (first.p ?? 0) - (second.p ?? 0),
  );
  return { told: ranked.slice(0, MOST.differences), hasMore: ranked.length > MOST.differences };
}

function sampleParagraph(all: LanguageRow[], results: Results): string {
  const [first] = all;
  if (!first) return "";
  const isPeople = first.kind === "people";
  const who = isPeople ? "People" : setupNamer(results.dataset.setups)(first);
  const rows = all.filter(isTested);
  if (rows.length === 0) return `${who} gave too few answers, or too uniform ones, for a test between languages.`;
  const { told, hasMore } = mostTelling(rows);
  return paragraph(
    `${who} ${rows.some(isClear) ? "answered" : "did not clearly answer"} differently in another language.`,
    ...told.flatMap((row) => [`${capitalised(differenceClause(row, results))}.`, gapSentence(row, results)]),
    hasMore && "The supplement has further differences.",
    isPeople && NOT_RANDOM,
  );
}

export const languagesFinding: Finding = {
  topic: "Differences between languages",
  table: "language_differences",
  part: "languages",
  say(results) {
    const rows = languageRows(results, "language_differences");
    if (rows.length === 0) return "";
    const people = rows.filter(({ kind }) => kind === "people");
    const models = [...groupBy(mostReal(rows.filter(({ kind }) => kind === "model")), setupKey).values()];
    const told = new Set(models.slice(0, MOST.models).map(([row]) => setupKey(row)));
    const members = results.dataset.setups.filter((setup) => told.has(setupKey({ ...setup, language: null })));
    return [
      sampleParagraph(people, results),
      ...models.slice(0, MOST.models).map((own) => sampleParagraph(own, results)),
      paragraph(
        models.length > MOST.models && "The supplement has the other setups.",
        models.length === 0 && results.dataset.setups.length > 0 && "No model was asked alike in two languages.",
        doubtsAbout(members, results),
      ),
    ];
  },
  show(results) {
    const differences = differencesIn(languageRows(results, "language_differences"), results);
    if (differences.length === 0) return [];
    const { head, hasOwnColumn, cellsOf, note } = effectColumns(differences, results);
    const groups = [...groupBy(differences, ({ printed }) => printed)].map(([printed, own]) => ({
      heading: outcomeTitle(printed, "percentage points"),
      rows: own.map((one) => [one.name, ...cellsOf(one)]),
    }));
    const { rows, rest } = grouped(groups, "language_differences");
    const subject = groups.length === 1 ? `: ${groups[0]?.heading}` : "";
    return [
      {
        ...{ id: "languages", title: `Differences between languages${subject}`, head: ["Languages", ...head], rows },
        words: hasOwnColumn ? [0, head.length] : [0],
        note: paragraph("Differences with 95% CIs, with the conditions weighted equally.", note, rest),
      },
      { figure: "language_differences" },
    ];
  },
};
