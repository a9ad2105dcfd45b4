import { languageName } from "../../base/words/language-name.js";
import { defineAnalysis } from "../analysis.js";
import { paragraph } from "../prose/prose.js";
import { languagesFinding } from "./findings.js";
import { languageRows, languageTables } from "./tables.js";

export default defineAnalysis({
  title: "Languages",
  tables: languageTables,
  figures: () => import("./figures.js"),
  findings: [languagesFinding],
  methods(results) {
    const rows = languageRows(results, "language_differences");
    const [first] = rows;
    return (
      !!first &&
      paragraph(
        `On each primary outcome, every further language was compared with ${languageName(String(first.minus))} by the difference between their means or shares, with the conditions weighted equally and Holm's correction over a sample's differences.`,
        results.dataset.setups.some(({ kind, language }) => language && kind !== "repeats") &&
          "The same personas in two languages were paired.",
        rows.some(({ verdict }) => verdict) &&
          "The gap is a model's difference minus the people's, and the two counted as equivalent if its 95% CI lay within the margin.",
      )
    );
  },
});
