import { defineAnalysis } from "../analysis.js";
import { paragraph } from "../prose/prose.js";
import { unweighted } from "../prose/unweighted.js";
import { withNumbers } from "../results.js";
import { studyKind } from "../study-kind.js";
import { conditionFinding, conditionHeadline } from "./findings.js";
import { conditionTestRows, conditionTestTables } from "./tables.js";

export default defineAnalysis({
  title: "People's scores compared between conditions",
  needsScores: true,
  tables: conditionTestTables,
  findings: [conditionFinding],
  headline: (results) => (studyKind(results) === "closeness" ? conditionHeadline(results) : []),
  methods: (results) =>
    paragraph(
      withNumbers(conditionTestRows(results, "kruskal_wallis"), "p").length > 0 &&
        `The participants' scores were compared between conditions by ${unweighted(results.dataset)}Kruskal-Wallis tests corrected for ties, with epsilon squared (ε²) as the effect size.`,
      withNumbers(conditionTestRows(results, "dunn"), "z").length > 0 &&
        "Pairs of conditions were compared by Dunn's test, with Holm's correction within each score. The supplement also gives Bonferroni's.",
    ),
});
