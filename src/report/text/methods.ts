import { ANALYSES } from "../../analysis/analyse.js";
import { ALPHA } from "../../analysis/analysis.js";
import type { Dataset } from "../../analysis/dataset.js";
import { coefficient } from "../../analysis/prose/numbers.js";
import { listOf, paragraph } from "../../analysis/prose/prose.js";
import type { Results } from "../../analysis/results.js";
import { hasRows } from "../../analysis/table.js";
import { groupBy } from "../../base/group-by.js";
import { correctionMethods } from "./correction-methods.js";
import { designMethods } from "./design-methods.js";
import { analysesOf, paragraphsOf } from "./findings.js";
import { languageMethods } from "./language-methods.js";
import type { MethodsSection } from "./methods-section.js";
import { blockText, section } from "./methods-section.js";
import { accessSentence, apiSentence, settingsInWords } from "./model-access.js";
import { modelMethods } from "./model-methods.js";
import { participantMethods } from "./participant-methods.js";
import { promptMethods, replyMethods } from "./prompt-methods.js";
import { availabilityMethods, ethicsMethods, fundingMethods, judgesOf } from "./statement-methods.js";

/**
 * The methods section, written from the stored data alone. It covers the items of the GUIDE-LLM checklist
 * (https://github.com/sfeuerriegel/llm-checklist), with a marked gap for each that only the researcher knows.
 */
export function methodsOf(results: Results): MethodsSection[] {
  const told = results.withoutRehearsals ?? results;
  const { dataset } = told;
  const sections = [
    ...section("participants", "Participants and recruiting", ...participantMethods(dataset)),
    ...section("design", "Design and materials", ...designMethods(dataset.study), correctionMethods(dataset)),
    ...section("languages", "Languages", ...languageMethods(dataset)),
    ...section("models", "Language models", ...modelMethods(dataset)),
    ...section("prompts", "Prompts", ...promptMethods(dataset)),
    ...section("replies", "Reading the replies", replyMethods(dataset)),
    ...ANALYSES.flatMap(({ name, procedure }) =>
      procedure
        ? section(name, procedure.heading, ...procedure.say(told), name === "coding" && judgeMethods(dataset))
        : [],
    ),
    ...section("analysis", "Analysis", ...analysisMethods(told)),
    ...section("ethics", "Ethics and preregistration", ...ethicsMethods(dataset)),
    ...section("availability", "Reproducibility", ...availabilityMethods(dataset)),
    ...section("funding", "Funding and interests", fundingMethods(dataset)),
  ];
  if (told.notice) sections[0]?.blocks.unshift({ paragraph: told.notice });
  return sections;
}

/** The methods as a list of strings, without their headings. */
export function methodsText(results: Results): string[] {
  return methodsOf(results).flatMap(({ blocks }) => blocks.flatMap(blockText));
}

function judgeMethods(dataset: Dataset): string {
  const judges = judgesOf(dataset);
  return paragraph(
    !apiSentence(dataset.setups) && apiSentence(judges),
    ...[...groupBy(judges, ({ name }) => name)].map(([name, uses]) => {
      const settings = uses.map(({ settings }) => settings);
      const temperatures = [
        ...new Set(settings.flatMap(({ temperature }) => (typeof temperature === "number" ? temperature : []))),
      ];
      const words = [
        ...(temperatures.length > 0 ? [`temperature ${temperatures.join(" or ")} requested`] : []),
        ...settingsInWords(settings),
      ];
      return paragraph(accessSentence(name, uses), words.length > 0 && `It ran with ${listOf(words)}.`);
    }),
  );
}

/** A paragraph for each analysis that the report tells of, and then those that only the supplement has. */
function analysisMethods(results: Results): string[] {
  const placeOf = ({ name, findings = [] }: ReturnType<typeof analysesOf>[number]) => {
    const said = findings.filter((finding) => paragraphsOf(finding, results).length > 0);
    if (said.some(({ part }) => (typeof part === "function" ? part(results) : part))) return "report";
    const isShown = results.tables.some((table) => table.analysis === name && hasRows(table));
    return isShown ? "supplement" : null;
  };
  const described = analysesOf(results).flatMap((analysis) => {
    const text = analysis.methods?.(results);
    return text ? { text, place: placeOf(analysis) } : [];
  });
  const [main = [], further = []] = ["report", "supplement"].map((wanted) =>
    described.flatMap(({ text, place }) => (place === wanted ? text : [])),
  );
  if (main.length + further.length === 0) return [];
  return [
    `M denotes a mean, SD a standard deviation and CI a confidence interval. A test counted as significant at p < ${coefficient(ALPHA)}.`,
    ...inParagraphs(main),
    ...inParagraphs(further.length > 0 ? ["The following analyses are reported in the supplement.", ...further] : []),
  ];
}

const SHORTEST_PARAGRAPH = 300;

/** Joins short texts, so that no paragraph is a single line. */
function inParagraphs(texts: string[]): string[] {
  const paragraphs: string[] = [];
  for (const text of texts)
    paragraphs.push(
      (paragraphs.at(-1)?.length ?? Infinity) < SHORTEST_PARAGRAPH ? paragraph(paragraphs.pop(), text) : text,
    );
  return paragraphs;
}
