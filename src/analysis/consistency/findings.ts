import type { Finding } from "../analysis.js";
import { coefficient, percent } from "../prose/numbers.js";
import { rangeOf } from "../prose/prose.js";
import { setupNamer } from "../prose/setup-names.js";
import { mostReal, withNumbers } from "../results.js";
import { consistencyRows } from "./tables.js";

export const consistencyFinding: Finding = {
  topic: "Repeats",
  table: "consistency",
  say(results) {
    const rows = mostReal(withNumbers(consistencyRows(results, "consistency"), "consistency_rate"));
    if (rows.length === 0) return "";
    const rates = rangeOf(
      rows.map((row) => row.consistency_rate),
      percent,
    );
    const alphas = withNumbers(rows, "krippendorff_alpha").map((row) => row.krippendorff_alpha);
    const who =
      rows.length === 1 && rows[0] ? setupNamer(results.dataset.setups)(rows[0]) : `the ${rows.length} repeated setups`;
    const weighted = rows.some((row) => row.weighted) ? " Personas count by their weights, except in alpha." : "";
    return `Asked again, ${who} gave the same answer every time to ${rates} of the items${alphas.length > 0 ? ` (Krippendorff's alpha ${rangeOf(alphas, coefficient)})` : ""}.${weighted}`;
  },
};
