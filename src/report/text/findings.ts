import { ANALYSES } from "../../analysis/analyse.js";
import type { Analysis, Finding } from "../../analysis/analysis.js";
import { populationCautions } from "../../analysis/population/findings.js";
import { punctuated } from "../../analysis/prose/apa.js";
import { otherLanguagesWarning } from "../../analysis/prose/other-languages.js";
import type { Results } from "../../analysis/results.js";

export const paragraphsOf = (finding: Finding, results: Results) =>
  [finding.say(results)].flat().filter(Boolean).map(punctuated);

const MOST_OPENING_SENTENCES = 3;

/** The analyses that the study asks for. */
export const analysesOf = ({ tables }: Results) =>
  ANALYSES.filter(({ name }) => tables.some(({ analysis }) => analysis === name));

/** The answer to the study's question, and what casts doubt on it. */
export function openingOf(results: Results): { opening: string[]; cautions: string[] } {
  const analyses = analysesOf(results);
  const sentences = analyses.flatMap(({ headline }) => headline?.(results) ?? []).filter(Boolean);
  return {
    opening: sentences.slice(0, MOST_OPENING_SENTENCES).map(punctuated),
    cautions: [
      // The weights bear on every analysis, whichever the study asks for.
      ...populationCautions(results.dataset),
      ...analyses.flatMap(({ cautions }) => cautions?.(results) ?? []),
      otherLanguagesWarning(results),
    ].flatMap((caution) => caution || []),
  };
}

/** The analyses' findings in words: from the real data, or from simulated data if there is no other. */
export function findingsOf(results: Results, analyses: Analysis[] = ANALYSES) {
  return analyses
    .flatMap(({ findings = [] }) => findings)
    .map((finding) => {
      const { topic, table } = finding;
      return { topic, table, text: paragraphsOf(finding, results.withoutRehearsals ?? results).join(" ") };
    })
    .filter(({ text }) => text);
}
