type Row = Record<string, string>;

/** Recorded rows that were wrong. CHANGELOG.md names each. With `columns`, their other values must still hold. */
export interface Correction {
  file: string;
  rows(row: Row): boolean;
  columns?: string[];
}

const reversed = (row: Row) => row.variant === "reversed";
const reversedChoice = (row: Row) => reversed(row) && ["route", "seat1", "seat2"].includes(row.item);
const each = (files: string[], correction: Omit<Correction, "file">) =>
  files.map((name) => ({ file: `real/${name}.csv`, ...correction }));

const EFFECT_RULES = [
  // Fixed values had intervals, repeats had no variance floor, and a repeat was counted once for each cell.
  ...each(["effects"], {
    rows: (row) => row.kind === "model",
    columns: ["ci_low", "ci_high", "p", "p_holm", "d", "gap_ci_low", "gap_ci_high", "verdict", "n"],
  }),
  // The people of this study have weights, which were ignored.
  {
    file: "branching/effects.csv",
    rows: () => true,
    columns: ["estimate", "ci_low", "ci_high", "p", "p_holm", "d", "gap", "gap_ci_low", "gap_ci_high", "verdict"],
  },
];

/**
 * Choices had intervals without width where they did not vary, repeats had no variance floor, and the gap of a model
 * that does not sample had no interval.
 */
const CHOICE_INTERVALS = each(["choice_measures", "choices_beside_people", "moral_reasoning"], {
  rows: (row) => row.kind !== "human" || row.ci_low === row.ci_high,
  columns: ["ci", "difference", "utility", "consistency"].flatMap((name) => [`${name}_low`, `${name}_high`]),
});

/** The people's weights were ignored, and the gain came from the correlation over all conditions. */
const TWINS: Correction = {
  file: "branching/twins.csv",
  rows: () => true,
  columns: ["accuracy", "baseline_accuracy", "lead_ci_low", "lead_ci_high", "mean_gap", "gain_ceiling"],
};

const isPastLimits = (row: Row) =>
  Object.entries(row).some(
    ([column, value]) => /^(ci|utility|consistency)_(low|high)$/.test(column) && (+value < 0 || +value > 1),
  );

/** The intervals of shares passed 0 or 1. */
const shareLimits = (...files: string[]) =>
  each(files, {
    rows: isPastLimits,
    columns: ["ci", "utility", "consistency"].flatMap((name) => [`${name}_low`, `${name}_high`]),
  });
const CHOICE_LIMITS = shareLimits("choice_measures", "choices_beside_people");

const BRANCHING: Correction[] = [
  // People without a weight had the weight 1, whatever the scale of the others'.
  {
    file: "branching/answer_shares.csv",
    rows: (row) => row.weighted === "true",
    columns: ["share", "effective_n", "weighted"],
  },
  // Explanations counted as missing that were not asked for, or that belong to an item with several variables.
  ...["explanation_audit", "flagged_explanations"].map((name) => ({
    file: `branching/${name}.csv`,
    rows: (row: Row) => row.kind === "model" && row.finding === "missing",
  })),
];

/** For the formats that were recorded when effects already had weights and variance floors. */
const LATER_EFFECTS: Correction[] = [
  // Differences of shares passed ±1, and answers that never varied had a p.
  ...each(["effects"], { rows: () => true, columns: ["ci_low", "ci_high", "gap_ci_high", "p", "p_holm"] }),
  // Answers at temperature 0 counted as fixed although they followed something random.
  {
    file: "branching/effects.csv",
    rows: (row) => row.kind === "model" && row.temperature === "0",
    columns: ["se", "gap_se", "gap_ci_low", "gap_ci_high", "verdict", "reason"],
  },
  // As above, people without a weight had the weight 1.
  ...Object.entries({
    effects: "estimate se df ci_low ci_high p p_holm d d_people gap gap_se gap_ci_low gap_ci_high margin",
    factorial_anova: "f df1 df2 p partial_eta_squared reason",
    item_distributions: "share",
    model_item_distributions: "share",
  }).map(([name, columns]) => ({
    file: `branching/${name}.csv`,
    rows: () => true,
    columns: [...columns.split(" "), "weighted", "unweighted_estimate"],
  })),
];

export const CORRECTIONS: Record<string, Correction[]> = {
  "007-dispatch": [
    ...CHOICE_INTERVALS,
    ...CHOICE_LIMITS,
    // The variant `reversed` left a choice's options in order, and was given the baseline's replies. These are set
    // aside, which changes what is counted of those two setups and gives them a caveat.
    ...each(["answers", "replies", "model_item_distributions"], { rows: reversedChoice }),
    ...each(["choice_measures", "choice_measures_by_variant", "choices_beside_people", "moral_reasoning"], {
      rows: reversed,
    }),
    ...each(["calls", "response_rate", "setups", "consistency", "semantic_consistency"], { rows: reversed }),
    ...each(["explanation_audit", "explanation_lengths"], { rows: reversed }),
    ...each(["comparison", "sae", "sae_by_score", "equivalence"], { rows: reversed, columns: ["caveat"] }),
    ...each(["robustness"], { rows: (row) => row.category === "scale", columns: ["caveat"] }),
    ...each(["coders"], { rows: (row) => row.explanations === "228", columns: ["explanations"] }),
    // The intervals left out the variance of a model that samples, and one draw was given a verdict.
    ...each(["equivalence_by_cell"], { rows: (row) => Number(row.temperature) > 0.01, columns: ["ci_low", "ci_high"] }),
    ...each(["equivalence_by_cell"], { rows: (row) => Number(row.temperature) >= 0.9, columns: ["verdict"] }),
    ...each(["equivalence"], { rows: (row) => Number(row.temperature) >= 0.9, columns: ["cells", "inconclusive"] }),
  ],
  "018-twins": [
    // Someone who finished and then withdrew was counted as a drop-out.
    ...each(["attrition"], {
      rows: (row) => row.withdrawn === "1",
      columns: ["completed", "withdrawn", "attrition_rate"],
    }),
    ...each(["flow"], { rows: (row) => ["withdrawn", "completed"].includes(row.stage), columns: ["n"] }),
    ...each(["attrition_test"], { rows: (row) => row.n === "10" }),
    ...CHOICE_INTERVALS,
    ...EFFECT_RULES,
    ...CHOICE_LIMITS,
    ...BRANCHING,
    TWINS,
  ],
  "023-unfinished-imports": [...CHOICE_INTERVALS, ...EFFECT_RULES, ...CHOICE_LIMITS, ...BRANCHING, TWINS],
  "024-own-temperature": [...CHOICE_INTERVALS, ...CHOICE_LIMITS, ...BRANCHING, ...LATER_EFFECTS, TWINS],
  "025-subsample-strata": [...CHOICE_LIMITS, ...shareLimits("moral_reasoning"), ...BRANCHING, ...LATER_EFFECTS, TWINS],
};
