import { defineAnalysis } from "../analysis.js";
import { withNumbers } from "../results.js";
import { sampleCautions, sampleFinding } from "./findings.js";
import { modelRespondentTables } from "./models.js";
import { sampleRows, sampleTables } from "./tables.js";

export default defineAnalysis({
  title: "Participants",
  tables: (samples) => [...sampleTables(samples), ...modelRespondentTables(samples)],
  findings: [sampleFinding],
  cautions: sampleCautions,
  methods: (results) =>
    (["attrition_test", "exclusion_test"] as const).some(
      (id) => withNumbers(sampleRows(results, id), "p").length > 0,
    ) &&
    "Whether conditions differed in the participants that they lost was tested by Pearson's chi-square test, with a permutation p value where expected counts were small.",
});
