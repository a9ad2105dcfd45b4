import { ANALYSES } from "../../analysis/analyse.js";
import { includedParticipants } from "../../analysis/dataset.js";
import { count, decimal, percent } from "../../analysis/prose/numbers.js";
import { listOf, paragraph, rangeOf, spoken } from "../../analysis/prose/prose.js";
import { type Results, withNumbers } from "../../analysis/results.js";
import { sampleRows } from "../../analysis/sample/tables.js";
import { groupBy } from "../../base/group-by.js";
import { counted } from "../../base/words/counted.js";
import { countedVisits, standingOf } from "../../study/standing.js";
import { SOFTWARE } from "../software.js";
import { correctionMethods } from "./correction-methods.js";
import { designMethods } from "./design-methods.js";
import { blockText, type MethodsSection, section } from "./methods-section.js";
import { modelMethods } from "./model-methods.js";

function materials({ dataset: { study } }: Results): string {
  const { conditions, items, scores } = study;
  const scales = new Map(
    study.variables.flatMap((item) => (item.measure === "rating" ? [[item.scale.id, item.scale] as const] : [])),
  );
  const point = (value: number, label?: string) => (label ? `${value} (${label})` : value);
  const ranges = [...scales.values()].map(
    ({ min, max, labels }) => `from ${point(min, labels[0])} to ${point(max, labels.at(-1))}`,
  );
  const worded = study.questionnaires.flatMap((questionnaire) => [...questionnaire.items.values()]);
  const sources = [...groupBy(worded, ({ item }) => item.source)];
  return paragraph(
    `The questionnaire had ${counted(items.length, "item")}${
      conditions.length > 1
        ? ` in each of ${conditions.length} conditions: ${listOf(
            conditions.map(({ label }) => label),
            8,
          )}`
        : ""
    }.`,
    ranges.length > 0 && `Ratings ran ${listOf(ranges)}.`,
    sources.some(([source]) => source !== "original") &&
      (sources.length === 1
        ? `All wordings were ${sources[0]?.[0]}.`
        : `Of the ${count(worded.length)} wordings, ${listOf(sources.map(([source, group]) => `${count(group.length)} ${group.length === 1 ? "was" : "were"} ${source}`))}.`),
    scores.length > 0 &&
      `${scores.length === 1 ? "The score" : `Each of ${scores.length} scores`} is the mean of its items after reverse-scoring, and is missing when fewer than ${rangeOf(
        scores.map((score) => score.minAnswered),
        percent,
      )} of them were answered.`,
  );
}

function people(results: Results): string {
  const { study, origin } = results.dataset;
  const participants = countedVisits(results.dataset.participants);
  if (participants.length === 0) return "";
  const included = includedParticipants(results.dataset);
  const finished = participants.filter((person) => standingOf(person) === "finished");
  const screenedOut = participants.filter((person) => standingOf(person) === "screened_out").length;
  const left = participants.filter((person) => ["unfinished", "withdrawn"].includes(standingOf(person))).length;
  const withdrew = finished.filter(({ status }) => status === "withdrawn").length;
  const imported = participants.filter(({ source }) => source === "import").length;
  const reasons = [
    ...groupBy(
      finished.flatMap(({ exclusions }) => exclusions),
      spoken,
    ),
  ].map(([reason, group]) => `${reason}: ${group.length}`);
  const sizes = study.conditions.map(({ id }) => included.filter(({ condition }) => condition === id).length);
  const everyone = sampleRows(results, "sample").filter(({ condition }) => condition === null);
  const described = study.demographics.flatMap((item) => {
    const rows = everyone.filter(({ variable }) => variable === item.id);
    const asked = included.filter(({ notAsked }) => !notAsked?.includes(item.id)).length;
    const name = asked < included.length ? `${item.id} (asked of ${count(asked)})` : item.id;
    const [numbers] = withNumbers(rows, "mean", "sd", "min", "max");
    if (numbers)
      return `${name} ranged from ${numbers.min} to ${numbers.max} (M = ${decimal(numbers.mean)}, SD = ${decimal(numbers.sd)})`;
    const levels = withNumbers(rows, "share").filter(({ share }) => share > 0);
    return levels.length > 0
      ? `${name} was ${listOf(
          levels.map(({ level, share }) => `${percent(share, 1)} ${level}`),
          6,
        )}`
      : [];
  });
  const surveyed = participants.length - imported;
  return paragraph(
    `Of ${counted(participants.length, `${origin === "real" ? "" : `${origin} `}participant`)}, ${count(finished.length)} finished and ${count(included.length)} ${included.length === 1 ? "was" : "were"} analysed${sizes.length > 1 ? ` (${rangeOf(sizes, count)} in a condition)` : ""}.`,
    screenedOut > 0 && `The study screened out ${count(screenedOut)}.`,
    left > 0 && `Before the end, ${count(left)} dropped out or withdrew.`,
    withdrew > 0 && `The answers of ${count(withdrew)} who had finished were withdrawn afterwards.`,
    reasons.length > 0 && `The reasons for exclusion, of which one person may have several, were ${listOf(reasons)}.`,
    described.length > 0 && `Among those analysed, ${described.join("; ")}.`,
    surveyed > 0 &&
      origin !== "simulated" &&
      `${imported > 0 ? count(surveyed) : "They"} answered in a web browser${sizes.length > 1 ? ", each in one condition, assigned so as to keep the groups balanced" : ""}.`,
    ...study.definition.sections.map(
      ({ id, sample }) =>
        surveyed > 0 &&
        sample &&
        `In the survey, each met a random ${sample.size} of the situations in section “${id}”${sample.balanceBy.length > 0 ? `, balanced by ${listOf(sample.balanceBy.map(spoken))}` : ""}.`,
    ),
    included.some(({ weight }) => weight !== undefined) &&
      "They carry weights, which only the results that say so use.",
    imported > 0 && `The answers of ${surveyed > 0 ? count(imported) : "all"} were imported from a file.`,
  );
}

/** The methods section, written from the stored data. */
export function methodsOf(results: Results): MethodsSection[] {
  const told = results.withoutRehearsals ?? results;
  return [
    ...section(
      "design",
      "Design and materials",
      told.notice,
      paragraph(materials(told), designMethods(told.dataset.study)),
    ),
    ...section("participants", "Participants", people(told), correctionMethods(told.dataset)),
    ...section("models", "Language models", modelMethods(told)),
    ...section(
      "analysis",
      "Analysis",
      ...ANALYSES.map(({ procedure }) => procedure?.(told)),
      paragraph(
        ...ANALYSES.map(({ methods }) => methods?.(told)),
        `The results were computed with Twinpanel ${SOFTWARE.version}.`,
      ),
    ),
  ];
}

/** The methods as a list of strings, without their headings. */
export function methodsText(results: Results): string[] {
  return methodsOf(results).flatMap(({ blocks }) => blocks.flatMap(blockText));
}
