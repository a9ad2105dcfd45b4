import { defineAnalysis } from "../analysis.js";
import { listOf, paragraph } from "../prose/prose.js";
import { withNumbers } from "../results.js";
import { dimensionFinding, familyFinding, promptFinding, robustnessFinding } from "./findings/comparisons.js";
import { choicesHeadline, modelChoicesFinding, orderFinding, peopleChoicesFinding } from "./findings/decisions.js";
import { modelReasonsFinding, peopleReasonsFinding, reasonsHeadline } from "./findings/reasons.js";
import { judgeSentence, reasonKinds, WEIGHTING_WORDS } from "./names.js";
import { choiceRows, choiceTables } from "./tables.js";

const CONTRAST_WORDS = {
  variants: "one prompt with another",
  base: "a tuned model with its base model",
  sizes: "parties of equal with parties of unequal number",
};

export default defineAnalysis({
  title: "Choices and their reasons",
  tables: choiceTables,
  figures: () => import("./figures/index.js"),
  findings: [
    peopleChoicesFinding,
    peopleReasonsFinding,
    modelChoicesFinding,
    orderFinding,
    modelReasonsFinding,
    dimensionFinding,
    promptFinding,
    robustnessFinding,
    familyFinding,
  ],
  methods(results) {
    const plan = results.dataset.study.definition.analysis.choices.rationales;
    const has = (id: Parameters<typeof choiceRows>[1]) => choiceRows(results, id).length > 0;
    const { plus, minus } = reasonKinds(results);
    const gaps = withNumbers(choiceRows(results, "cdgap"), "mean");
    const contrasts = new Set(choiceRows(results, "choice_contrasts").map(({ contrast }) => contrast));
    return paragraph(
      withNumbers(choiceRows(results, "choice_measures"), "mean").length > 0 &&
        "The share of decisions for the party with more members was averaged equally over dimensions, and each dilemma was matched with its mirror image to see whether the same party was chosen in both orders. The supplement calls these measures Utility and Consistency (Samway et al., 2025). Intervals are 95% t intervals over repeats or participants.",
      gaps.length > 0 &&
        plan &&
        `The balance of reasons (CDgap) is the weighted share of ${plus.label} reasons minus that of ${minus.label} reasons, among all reasons given. Where a text gave several reasons, ${WEIGHTING_WORDS[plan.weighting]}. CDgap was averaged equally over dimensions, and over parties of equal and unequal number.`,
      judgeSentence(gaps),
      has("preferences") &&
        "A preference is the share of decisions for one kind of party where both parties had equally many members.",
      has("preference_agreement") && "Pearson's r compared a model's preferences with people's.",
      contrasts.size > 0 &&
        `Two-sided paired t tests over models, without adjustment, compared ${listOf(Object.entries(CONTRAST_WORDS).flatMap(([id, words]) => (contrasts.has(id) ? words : [])))}.`,
      has("dimension_anova") &&
        "Dimensions were compared by one-way analyses of variance (ANOVAs) with repeated measures on the models.",
      has("family_size_test") &&
        "The supplement has a one-sided exact binomial test of whether CDgap fell with a model's size within its family.",
      has("choice_correlations") &&
        "The supplement also correlates the models' measures with each other, and with any stated capability and size, by Pearson's r and Spearman's ρ (two-sided, without adjustment).",
    );
  },
  headline: (results) => [...choicesHeadline(results), ...reasonsHeadline(results)],
});
