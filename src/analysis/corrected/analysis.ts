import { counted } from "../../base/words/counted.js";
import { outcomesOf } from "../../study/outcomes.js";
import type { Summary } from "../analysis.js";
import { defineAnalysis } from "../analysis.js";
import { effectsPlan } from "../effects/plan.js";
import { count, decimal } from "../prose/numbers.js";
import { paragraph } from "../prose/prose.js";
import { sampleNamer } from "../prose/sample-names.js";
import type { Results } from "../results.js";
import { labelOf, mostReal, withNumbers } from "../results.js";
import { correctedRows, correctedTables } from "./tables.js";

const MOST_SHOWN_ROWS = 20;

const primaryRows = (results: Results) =>
  mostReal(correctedRows(results, "corrected").filter(({ primary }) => primary));

function answer(results: Results): string {
  const { study, setups } = results.dataset;
  const rows = primaryRows(results);
  const known = withNumbers(rows, "estimate", "ci_low", "ci_high", "people_estimate", "n", "further", "worth");
  const lead = known.find(({ contrast }) => contrast !== null) ?? known[0];
  if (!lead) return rows[0] ? `There is no corrected estimate, because ${rows[0].reason}.` : "";
  const planned = effectsPlan(study).outcomes.find(({ id }) => id === lead.outcome);
  const single = outcomesOf(study).find(({ id }) => id === lead.outcome);
  const isShare = planned?.isShare ?? single?.option !== null;
  const amount = (value: number) => (isShare ? decimal(100 * value, 1) : decimal(value));
  const unit = !isShare ? "" : lead.contrast ? " percentage points" : "%";
  const what = lead.contrast
    ? `the contrast ${labelOf(planned?.contrasts ?? [], lead.contrast)} on`
    : `the ${isShare ? "share for" : "mean of"}`;
  const where = lead.condition && study.conditions.length > 1 ? ` in ${labelOf(study.conditions, lead.condition)}` : "";
  return paragraph(
    `Corrected with ${sampleNamer(setups)(lead).name} and ${counted(lead.further, "further persona")}, ${what} “${(planned ?? single)?.label}”${where} is ${amount(lead.estimate)}${unit} (95% CI ${amount(lead.ci_low)} to ${amount(lead.ci_high)}${lead.weighted ? "; weighted" : ""}).`,
    `People alone give ${amount(lead.people_estimate)}${lead.model_estimate === null ? "" : `, and the model alone ${amount(lead.model_estimate)}`}.`,
    `The correction makes ${count(lead.n)} people worth ${count(lead.worth)}.`,
  );
}

export default defineAnalysis({
  title: "Corrected estimates",
  tables: correctedTables,
  findings: [{ topic: "Corrected estimates", table: "corrected", say: answer }],
  methods: (results) =>
    withNumbers(correctedRows(results, "corrected"), "estimate").length > 0 &&
    `People's means were combined with those of their twins and of further personas by prediction-powered inference (PPI++; Angelopoulos, Duchi & Zrnic, 2023). This assumes that people and further personas are random draws from one population, which was declared as: “${results.dataset.study.definition.analysis.corrected?.population}”`,
  summary(results): Summary<ReturnType<typeof correctedTables>[number], never> {
    const shown = new Set(primaryRows(results).slice(0, MOST_SHOWN_ROWS));
    const estimates = ["estimate", "ci_low", "ci_high", "people_estimate", "model_estimate", "n", "worth"] as const;
    return {
      relevance: "declared",
      answer: answer(results),
      show: [
        {
          table: "corrected",
          where: (row) => shown.has(row),
          columns: ["outcome", "condition", "contrast", "model", ...estimates],
        },
      ],
    };
  },
});
