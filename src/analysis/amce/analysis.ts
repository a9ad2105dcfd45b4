import { defineAnalysis } from "../analysis.js";
import { setupsFinding } from "../compare/across-setups-finding.js";
import { paragraph } from "../prose/prose.js";
import { studyKind } from "../study-kind.js";
import { amceHeadline, attributesFinding, modelAttributesFinding } from "./findings.js";
import { amceTables } from "./tables.js";
import { valuesByOutcome } from "./values.js";

export default defineAnalysis({
  title: "Effects of the attributes",
  tables: amceTables,
  figures: () => import("./figures.js"),
  findings: [attributesFinding, modelAttributesFinding, setupsFinding("amce_by_setup", [], "setups")],
  headline: (results) => (studyKind(results) === "conjoint" ? amceHeadline(results) : []),
  methods: (results) =>
    valuesByOutcome(results).length > 0 &&
    paragraph(
      "Average marginal component effects (AMCEs; Hainmueller, Hopkins & Yamamoto, 2014) were estimated by one linear regression over profiles on all attributes, with standard errors clustered by respondent and t intervals whose degrees of freedom were the number of respondents minus one. A marginal mean is the mean outcome of the profiles that had a given value.",
      "Holm's correction was applied over each sample's AMCEs on the primary outcomes.",
      results.dataset.setups.length > 0 &&
        "A model matched an AMCE if the 95% interval of its estimate minus the people's lay within a margin around zero, which the table gives. For a choice, the margin was 10 percentage points. It was narrowed to at most half of an AMCE that was significant among people.",
    ),
});
