import { groupBy } from "../../base/group-by.js";
import type { Score } from "../../instrument/score.js";
import { mean, spearman } from "../../stats/index.js";
import { variantCategories } from "../../study/protocol-phases.js";
import {
  coefficient,
  DIFFERENCE,
  ITEM,
  integer,
  N,
  number,
  P,
  SCORE,
  SETUP,
  SETUP_QUALITY,
  setupWithout,
  text,
  WEIGHTED,
} from "../columns.js";
import { changes, type PromptFamily, promptFamilies } from "../prompt-families.js";
import { weightNotes } from "../prose/weights.js";
import { rowsFrom } from "../results.js";
import { caveatsOf, minus, readableShare, type Samples } from "../samples.js";
import { cell, tabulate } from "../tabulate.js";
import { shareUnit } from "../units.js";
import {
  familyRobustness,
  itemScores,
  promptMeans,
  ROBUST_BELOW,
  robustnessClass,
  SENSITIVE_FROM,
  sensitivityOf,
} from "./sensitivity.js";

const CATEGORY = text("category", "Category");
const FAMILY = [...setupWithout("variant"), CATEGORY];
const PROMPTS = integer("prompts", "Prompts");
const VERDICT = [number("largest_shift", "Largest shift"), text("robustness", "Robustness")];

const empty = "No model has answered both the baseline prompt and a variant with otherwise equal settings.";
const UNCHANGED =
  "A variant that leaves the prompts of a score or item as they were tests nothing there, and is left out.";
const METHOD = [
  "PSS = the variance of the mean over a category's prompts, divided by the scale's squared range; PSS-ProSA = their mean absolute difference.",
  `A PSS below ${ROBUST_BELOW} is highly robust, and from ${SENSITIVE_FROM} sensitive; the largest shift is from the baseline, in the score's own unit.`,
];

interface Level {
  column: typeof SCORE | typeof ITEM;
  suffix: "" | "_by_item";
  scores: Score[];
}

function weightNote(families: PromptFamily[]): string[] {
  return weightNotes("Means", [...new Set(families.flatMap(({ baseline, variants }) => [baseline, ...variants]))]);
}

function familyCells({ baseline, variants, category }: PromptFamily) {
  const setups = [baseline, ...variants].map(({ setup }) => setup);
  const caveat = setups.some((setup) => caveatsOf(setup).length > 0);
  const weighted = [baseline, ...variants].some(({ weights }) => weights);
  return { ...baseline.alone, weighted, category, readable_share: readableShare(setups), caveat };
}

export function sensitivityTables(samples: Samples) {
  if (variantCategories(samples.study.definition.models).categories.size === 0) return [];
  const families = promptFamilies(samples);
  const levels: Level[] = [
    { column: SCORE, suffix: "", scores: samples.study.scores },
    { column: ITEM, suffix: "_by_item", scores: itemScores(samples.study) },
  ];
  return [
    robustnessTable(samples, families),
    ...levels.map((level) => pssTable(samples, families, level)),
    correlationTable(samples, families),
    ...levels.map((level) => differenceTable(samples, families, level)),
  ];
}

function robustnessTable(samples: Samples, families: PromptFamily[]) {
  const summary = [
    coefficient("mean_pss", "Mean PSS", 4),
    coefficient("max_pss", "Highest PSS", 4),
    number("mean_prosa", "Mean PSS-ProSA"),
  ];
  return tabulate(
    {
      id: "robustness",
      title: "Robustness of models to changes of prompt",
      columns: [
        ...FAMILY,
        PROMPTS,
        integer("scores", "Scores"),
        ...summary,
        ...VERDICT,
        integer("sensitive_scores", "Sensitive scores"),
        ...SETUP_QUALITY,
        WEIGHTED,
      ],
      notes: [
        ...METHOD,
        ...weightNote(families),
        "Means are over the scores that were readable under every prompt. The class is that of the mean PSS.",
        ...(shareUnit(samples.study.scores) ? [] : ["The scores differ in unit, so shifts are given by score only."]),
      ],
      empty,
    },
    () =>
      families.map((family) => {
        const { prompts, scores, robustness, ...found } = familyRobustness(samples, family);
        return {
          ...familyCells(family),
          prompts,
          scores,
          mean_pss: found.meanPss,
          max_pss: found.maxPss,
          mean_prosa: found.meanProsa,
          largest_shift: found.largestShift,
          robustness,
          sensitive_scores: found.sensitiveScores,
        };
      }),
  );
}

function pssTable({ conditions }: Samples, families: PromptFamily[], { column, suffix, scores }: Level) {
  return tabulate(
    {
      id: `pss${suffix}`,
      title: `Prompt sensitivity by ${column.id}`,
      detail: true,
      columns: [
        ...FAMILY,
        column,
        PROMPTS,
        integer("conditions", "Conditions"),
        coefficient("pss", "PSS", 4),
        number("pss_prosa", "PSS-ProSA"),
        ...VERDICT,
        WEIGHTED,
      ],
      notes: [...METHOD, ...weightNote(families), "A condition counts only if it was readable under every prompt."],
      empty,
    },
    (note) =>
      families.map((family) => [
        familyCells(family),
        scores.map((score) => {
          const { prompts, pss, prosa, ...found } = sensitivityOf(family, score, conditions);
          if (!score.range) note("PSS is undefined for answers without a minimum and a maximum.");
          const robustness = pss === null ? null : robustnessClass(pss);
          return {
            ...cell(column.id, score.id),
            prompts,
            conditions: found.conditions,
            pss,
            pss_prosa: prosa,
            largest_shift: found.largestShift,
            robustness,
          };
        }),
      ]),
  );
}

function correlationTable({ study, conditions }: Samples, families: PromptFamily[]) {
  return tabulate(
    {
      id: "pss_correlation",
      title: "Rank correlation of PSS with PSS-ProSA",
      columns: [N, coefficient("rho", "Spearman's rho", 3), P],
      notes: ["n counts combinations of model, category and score. They are not independent, so p is descriptive."],
      empty,
    },
    (note) =>
      [...groupBy(families, ({ baseline }) => baseline.setup.origin)].map(([origin, group]) => {
        const points = group.flatMap((family) => study.scores.map((score) => sensitivityOf(family, score, conditions)));
        const correlation = spearman({
          x: points.map(({ pss }) => rounded(pss)),
          y: points.map(({ prosa }) => rounded(prosa)),
        });
        if (correlation.rho === null) note("The correlation is undefined where a measure does not vary.");
        return { ...correlation, origin };
      }),
  );
}

/** Removes floating-point noise, so that equal values tie when ranked. */
function rounded(value: number | null): number | null {
  return value === null ? null : Number(value.toFixed(12));
}

function differenceTable({ conditions }: Samples, families: PromptFamily[], { column, suffix, scores }: Level) {
  const means = [number("baseline_mean", "M (baseline)"), number("variant_mean", "M (variant)")];
  return tabulate(
    {
      id: `baseline_differences${suffix}`,
      title: `Differences from the baseline prompt by ${column.id}`,
      detail: true,
      columns: [...SETUP, CATEGORY, column, ...means, DIFFERENCE, number("percent", "Difference (%)", 1)],
      notes: [
        "Variant minus baseline, after reverse scoring. Means are over the conditions that were readable under both prompts.",
        UNCHANGED,
        ...weightNote(families),
      ],
      empty,
    },
    () =>
      families.flatMap(({ baseline, variants, category }) =>
        variants.map((variant) => [
          variant.alone,
          scores.map((score) => {
            const pairs = promptMeans([baseline, variant], score, conditions);
            const meanOf = (prompt: number) => mean(pairs.map((pair) => pair[prompt] ?? null));
            const [before, after] = [meanOf(0), changes(variant, score) ? meanOf(1) : null];
            const difference = minus(after, before);
            const percent = difference === null || !before ? null : (100 * difference) / Math.abs(before);
            return {
              category,
              ...cell(column.id, score.id),
              baseline_mean: before,
              variant_mean: after,
              difference,
              percent,
            };
          }),
        ]),
      ),
  );
}

export const sensitivityRows = rowsFrom<typeof sensitivityTables>();
