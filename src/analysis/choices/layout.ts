import { integer, KIND, number, SE, SETUP, setupWithout, text, WEIGHTING, weightingCells, yesNo } from "../columns.js";
import { cell } from "../tabulate.js";
import type { ChoiceMeasure, Choices } from "./choice-samples.js";
import type { ChoiceEstimate } from "./estimates.js";
import { reasonKinds } from "./names.js";

export const MEASURE_LABELS: Record<ChoiceMeasure, string> = {
  cdgap: "CDgap",
  utility: "Utility",
  consistency: "Consistency",
  first_option: "First option",
};

export const PANEL = [KIND, ...SETUP];
export const COHORT = setupWithout("model");
export const JUDGE = [text("judge", "Judge"), text("labelled", "Codes")];
export const MEASURE = text("measure", "Measure");
export const SLICE = [text("dimension", "Dimension"), text("balance", "Sizes")];
export const MODELS = integer("models", "Models");
export const SAMPLES = integer("samples", "Samples");
export const COMPLETE = yesNo("complete", "Whole design");

export function measureColumns<M extends ChoiceMeasure>(measure: M) {
  return [
    number(measure, MEASURE_LABELS[measure]),
    number(`${measure}_low`, "95% CI lower"),
    number(`${measure}_high`, "95% CI upper"),
  ];
}

export function measureCells<M extends ChoiceMeasure>(measure: M, { mean, low, high }: ChoiceEstimate) {
  return { ...cell(measure, mean), ...cell(`${measure}_low`, low), ...cell(`${measure}_high`, high) };
}

/** The columns that `estimateCells` fills, beside the mean, its interval, `SAMPLES` and `COMPLETE`. */
export const PRECISION = [SE, ...WEIGHTING];

export function estimateCells({ mean, se, low, high, samples, complete, unweighted }: ChoiceEstimate) {
  return { mean, se, ci_low: low, ci_high: high, samples, complete, ...weightingCells(unweighted) };
}

export const MEASURES_NOTE =
  "Utility = share of decisions for the party with more members; Consistency = share of dilemmas decided alike in both orders; first option = share of decisions for the option shown first.";
export const INTERVAL_NOTE = "Intervals are over participants, personas or repeats.";

export const ONLY_COMPLETE = "Each model with complete data counts once.";
export const NO_CHOICES = "Neither people nor models have answered.";

/** The table note that defines the measure CDgap and names its coder, or says why it is missing. */
export function gapNote(choices: Choices): string {
  const { plan, judge } = choices;
  if (!plan || !judge) return noCodes(choices);
  const { plus, minus } = reasonKinds(choices);
  return `CDgap = the weighted share of ${plus.label} codes minus that of ${minus.label} codes, model-labelled by ${judge.coder.name} and uncorrected for its errors.`;
}

export function noCodes({ plan, judge, judges }: Choices): string {
  if (!plan) return "CDgap needs a codebook under analysis.choices.rationales in the study file.";
  if (judge) return `${judge.coder.name} has coded none of the explanations analysed.`;
  const who = plan.judge === undefined ? "no judge has" : `the study's judge, ${plan.judge}, has not`;
  const others = judges.length > 0 ? " Other judges' and versions' results are in cdgap_by_judge." : "";
  return `There is no CDgap: ${who} coded explanations with the present version of codebook ${plan.codebook}.${others}`;
}
