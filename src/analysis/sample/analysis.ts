import { defineAnalysis } from "../analysis.js";
import { populationFinding } from "../population/findings.js";
import { populationTables } from "../population/tables.js";
import { withNumbers } from "../results.js";
import { sampleCautions, sampleFinding } from "./findings.js";
import { modelRespondentTables } from "./models.js";
import { sampleRows, sampleTables } from "./tables.js";

export default defineAnalysis({
  title: "Participants",
  tables: (samples) => [...sampleTables(samples), ...populationTables(samples), ...modelRespondentTables(samples)],
  findings: [sampleFinding, populationFinding],
  cautions: sampleCautions,
  methods: (results) =>
    (["attrition_test", "exclusion_test"] as const).some(
      (id) => withNumbers(sampleRows(results, id), "p").length > 0,
    ) &&
    "Whether conditions differed in the participants that they lost was tested by Pearson's chi-square test, with a permutation p value where expected counts were small.",
});
