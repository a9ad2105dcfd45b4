import { defineAnalysis } from "../analysis.js";
import { paragraph } from "../prose/prose.js";
import { unweighted } from "../prose/unweighted.js";
import { withNumbers } from "../results.js";
import { anovaFinding } from "./findings.js";
import { anovaRows, anovaTables } from "./tables.js";

export default defineAnalysis({
  title: "Conditions crossed with demographics",
  needsScores: true,
  tables: anovaTables,
  findings: [anovaFinding],
  methods: (results) =>
    paragraph(
      withNumbers(anovaRows(results, "anova_type_1"), "f").length > 0 &&
        `Two-way analyses of variance (ANOVAs) crossed the condition with a characteristic of the participants, using classical ${unweighted(results.dataset)}Type I sums of squares (anova_type_1.csv).`,
      withNumbers(anovaRows(results, "anova_hc3"), "f").length > 0 &&
        "To allow for unequal variances, they were repeated as Type II tests with heteroscedasticity-consistent (HC3) standard errors (anova_hc3.csv). The Results report the Type II tests if all of them could be computed, and otherwise the Type I tests.",
    ),
});
