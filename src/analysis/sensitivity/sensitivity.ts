import type { Score } from "../../instrument/score.js";
import { mean, populationVariance } from "../../stats/index.js";
import type { Study } from "../../study/study.js";
import { cellMeans } from "../compare/cell-means.js";
import type { Dataset, Setup } from "../dataset.js";
import { scoreMeasure } from "../frame/measures.js";
import { changes, type PromptFamily, promptFamilies } from "../prompt-families.js";
import { type ModelSample, present, type Samples, samplesOf, TIE } from "../samples.js";
import { shareUnit } from "../units.js";

export type Robustness = "highly_robust" | "moderately_robust" | "sensitive";

/** Thresholds of prompt sensitivity from Mansilla et al. (2026), meant as a reading aid and not as a test. */
export const ROBUST_BELOW = 0.01;
export const SENSITIVE_FROM = 0.05;

export function robustnessClass(pss: number): Robustness {
  if (pss >= SENSITIVE_FROM - TIE) return "sensitive";
  return pss >= ROBUST_BELOW - TIE ? "moderately_robust" : "highly_robust";
}

/** Each item of a score as a score of its own, so that shifts which cancel in the score still show. */
export function itemScores({ scores }: Study): Score[] {
  const byItem = new Map<string, Score>();
  for (const score of scores) {
    for (const item of score.items) byItem.set(item.id, { ...score, id: item.id, items: [item] });
  }
  return [...byItem.values()];
}

/** For each condition in which all the prompts have the score, each prompt's mean over its repeats. */
export function promptMeans(prompts: ModelSample[], score: Score, conditions: string[]): number[][] {
  const measure = scoreMeasure(score);
  return conditions
    .map((condition) => present(prompts.map((prompt) => cellMeans(prompt, [{ measure, condition }])?.[0]?.value)))
    .filter((means) => means.length === prompts.length);
}

export interface Sensitivity {
  prompts: number;
  conditions: number;
  /** The variance between prompts over the scale's squared range. Null without data, or for an unbounded score. */
  pss: number | null;
  prosa: number | null;
  largestShift: number | null;
}

function meanPairwiseDistance(values: number[]): number | null {
  return mean(values.flatMap((first, index) => values.slice(index + 1).map((second) => Math.abs(first - second))));
}

function largest(values: (number | null)[]): number | null {
  return present(values).reduce<number | null>((most, value) => Math.max(most ?? value, value), null);
}

export function sensitivityOf(family: PromptFamily, score: Score, conditions: string[]): Sensitivity {
  const variants = family.variants.filter((variant) => changes(variant, score));
  const means = variants.length === 0 ? [] : promptMeans([family.baseline, ...variants], score, conditions);
  const variance = mean(means.map(populationVariance));
  const width = score.range ? score.range.max - score.range.min : 0;
  return {
    prompts: variants.length + 1,
    conditions: means.length,
    pss: variance === null || width === 0 ? null : variance / width ** 2,
    prosa: mean(means.map(meanPairwiseDistance)),
    largestShift: largest(means.flatMap(([base = 0, ...others]) => others.map((value) => Math.abs(value - base)))),
  };
}

export interface CategoryRobustness {
  baseline: Setup;
  category: string;
  prompts: number;
  /** How many scores have a prompt sensitivity score (PSS). */
  scores: number;
  meanPss: number | null;
  maxPss: number | null;
  meanProsa: number | null;
  largestShift: number | null;
  sensitiveScores: number;
  /** The class of the mean prompt sensitivity, `meanPss`. */
  robustness: Robustness | null;
}

export function familyRobustness({ study, conditions }: Samples, family: PromptFamily): CategoryRobustness {
  const byScore = study.scores.map((score) => sensitivityOf(family, score, conditions));
  const pss = present(byScore.map((one) => one.pss));
  const meanPss = mean(pss);
  const alike = shareUnit(study.scores);
  return {
    baseline: family.baseline.setup,
    category: family.category,
    prompts: family.variants.length + 1,
    scores: pss.length,
    meanPss,
    maxPss: largest(pss),
    meanProsa: alike ? mean(byScore.map(({ prosa }) => prosa)) : null,
    largestShift: alike ? largest(byScore.map(({ largestShift }) => largestShift)) : null,
    sensitiveScores: pss.filter((value) => robustnessClass(value) === "sensitive").length,
    robustness: meanPss === null ? null : robustnessClass(meanPss),
  };
}

/** How much each category of prompt variants changes each model's scores from the baseline prompt. */
export function robustnessByCategory(dataset: Dataset, setups = dataset.setups): CategoryRobustness[] {
  const samples = samplesOf({ ...dataset, setups });
  return promptFamilies(samples).map((family) => familyRobustness(samples, family));
}
