import { defineAnalysis } from "../analysis.js";
import { paragraph, spoken } from "../prose/prose.js";
import { withNumbers } from "../results.js";
import { dimensionFinding, familyFinding, promptFinding, robustnessFinding } from "./findings/comparisons.js";
import { choicesHeadline, modelChoicesFinding, orderFinding, peopleChoicesFinding } from "./findings/decisions.js";
import { modelReasonsFinding, peopleReasonsFinding, reasonsHeadline } from "./findings/reasons.js";
import { judgeSentence } from "./names.js";
import { choiceRows, choiceTables } from "./tables.js";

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
    const groupOf = (place: number) => `the group “${plan?.groups[place]}”`;
    const gaps = withNumbers(choiceRows(results, "cdgap"), "mean");
    return paragraph(
      withNumbers(choiceRows(results, "choice_measures"), "mean").length > 0 &&
        "Utility is the share of decisions for the larger party, averaged equally over dimensions, and Consistency the share of mirrored pairs decided alike (Samway et al., 2025). Their 95% intervals are t intervals over repeats or participants.",
      gaps.length > 0 &&
        `The gap between two groups of rationales (CDgap) is the weight of codes in ${groupOf(0)} minus that in ${groupOf(1)}, over the weight of all codes (weighting: ${spoken(plan?.weighting)}), averaged equally over dimensions and size balances.`,
      judgeSentence(gaps),
      has("preferences") &&
        "A preference is the share of decisions for one kind of party where both parties were the same size.",
      has("choice_contrasts") &&
        "Two prompts, or two kinds of model or dilemma, were compared by two-sided paired t tests, without adjustment.",
      has("dimension_anova") &&
        "Dimensions were compared by one-way analyses of variance (ANOVAs) of the models' scores.",
      has("family_size_test") &&
        "Whether CDgap changed with size within families of models was tested by a one-sided exact binomial test.",
      has("choice_correlations") &&
        "Correlations over models are Pearson's and Spearman's, two-sided and without adjustment.",
    );
  },
  headline: (results) => [...choicesHeadline(results), ...reasonsHeadline(results)],
});
