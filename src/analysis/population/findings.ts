import { sumOf } from "../../base/sum-of.js";
import { percent } from "../../base/words/percent.js";
import type { Finding } from "../analysis.js";
import type { Dataset } from "../dataset.js";
import { type Display, grouped } from "../display.js";
import { capitalised } from "../prose/apa.js";
import { count, decimal } from "../prose/numbers.js";
import { listOf, paragraph } from "../prose/prose.js";
import { type Results, withNumbers } from "../results.js";
import { type Division, isRaked, type Raking, rakingOf } from "./raking.js";
import { populationRows } from "./tables.js";
import { largestMiss, marginsPhrase, questionPhrase, rakingError, sharesOf, UNPLACED } from "./words.js";

/** If a margin places fewer than this part of its people, the sample can hardly be said to meet it. */
const LEAST_PLACED = 0.9;
/** A miss that the cap causes is put beside the report's opening from this size on. */
const NOTABLE_MISS = 0.01;

const questionOf = ({ study }: Dataset, { group, variable }: Division) =>
  `${questionPhrase(study, variable)}${group ? ` (${group.label})` : ""}`;

function missSentence(dataset: Dataset, raking: Raking): string {
  const { division, tally, weighted } = largestMiss(raking);
  const digits = percent(weighted, 1) === percent(tally.share, 1) ? 2 : 1;
  return `With the weights capped, the margins were not met: the furthest off was “${tally.label}” for ${questionOf(dataset, division)}, with ${percent(weighted, digits)} after weighting and ${percent(tally.share, digits)} in the population.`;
}

function sentences(results: Results): string {
  const { dataset } = results;
  const raking = rakingOf(dataset);
  const [all] = withNumbers(populationRows(results, "weights"), "design_effect", "effective_n", "min", "max");
  if (!raking) return "";
  if (!all) return "The participants could not be weighted to the population.";
  return paragraph(
    `The participants were weighted to the population by ${marginsPhrase(dataset.study, raking.population)}.`,
    `The weights had a mean of 1 and ranged from ${decimal(all.min)} to ${decimal(all.max)}. Their design effect was ${decimal(all.design_effect)}, so the effective sample size was ${count(all.effective_n)}.`,
    raking.outcome === "capped" && missSentence(dataset, raking),
  );
}

function display({ dataset }: Results): Display[] {
  const raking = rakingOf(dataset);
  if (!raking) return [];
  const shown = (share: number | null) => (share === null ? "—" : percent(share, 1));
  const { rows, rest } = grouped(
    raking.divisions.map((division) => ({
      heading: capitalised(questionOf(dataset, division).replace(/[“”]/g, "")),
      rows: [
        ...sharesOf(raking, division).map(({ tally, sample, weighted }) => [
          ...[tally.label, count(tally.rows.length)],
          ...[sample, tally.share, isRaked(raking) ? weighted : null].map(shown),
        ]),
        ...(division.unplaced.length > 0
          ? [["Other or no answer", count(division.unplaced.length), "—", "—", "—"]]
          : []),
      ],
    })),
    "population",
  );
  return [
    {
      ...{ id: "population", title: "The sample and the population", words: [0], rows },
      head: ["Category", "n", "Sample", "Population", "Weighted"],
      note: paragraph(
        `Source of the population's shares: ${raking.population.source.replace(/\.$/, "")}.`,
        raking.divisions.some(({ unplaced }) => unplaced.length > 0) && UNPLACED,
        rest,
      ),
    },
  ];
}

export const populationFinding: Finding = {
  topic: "Weights",
  table: "population",
  part: "participants",
  say: sentences,
  show: display,
};

/** Where the results stand less for the population than a reader would take them to. */
export function populationCautions(dataset: Dataset): string[] {
  const [raking, error] = [rakingOf(dataset), rakingError(dataset)];
  if (!raking || error) return error ? [error] : [];
  const thin = raking.divisions.flatMap((division) => {
    const placed = sumOf(division.tallies, ({ rows }) => rows.length);
    const share = placed / (placed + division.unplaced.length);
    return share < LEAST_PLACED ? `${percent(1 - share)} for ${questionOf(dataset, division)}` : [];
  });
  return [
    raking.outcome === "capped" && largestMiss(raking).miss >= NOTABLE_MISS && missSentence(dataset, raking),
    thin.length > 0 &&
      `Many participants were in none of the population's categories, so weighting could not adjust them: ${listOf(thin, 3)}.`,
  ].flatMap((caution) => caution || []);
}

/** For the methods. False if the study names no population, or nobody is analysed. */
export function rakingMethods(dataset: Dataset): string | false {
  const raking = rakingOf(dataset);
  if (!raking) return false;
  const { population, people, divisions } = raking;
  const source = population.source.replace(/\.$/, "");
  const hasOwn = people.some(({ startingWeight }) => startingWeight !== undefined);
  if (!isRaked(raking))
    return `The participants could not be weighted to the population's margins (${source}), so ${hasOwn ? "weighted results use their imported weights alone" : "their results are unweighted"}.`;
  const isEven = Object.values(dataset.study.definition.population?.groups ?? {}).every(({ share }) => !share);
  return paragraph(
    `The analysed participants were weighted by raking (iterative proportional fitting)${hasOwn ? ", starting from their imported weights," : ""} to the population's margins of ${marginsPhrase(dataset.study, population)} (${source}).`,
    population.by && (isEven ? "These groups counted equally." : "Each of these groups counted by its share."),
    dataset.study.conditions.length > 1 && "All conditions were raked together.",
    divisions.some(({ unplaced }) => unplaced.length > 0) &&
      "Those who gave no answer to one of these questions, or one without a share in the population, together kept the part that they had in the sample.",
    population.maxWeight !== null &&
      `Any weights over ${population.maxWeight} times the mean were trimmed to that, and raking and trimming were then repeated.`,
    "The weights were used in the results that are marked as weighted. Standard errors allow for their being unequal, but treat them as fixed: they take no credit for the precision that raking can add, and do not cover bias that remains after it.",
  );
}
