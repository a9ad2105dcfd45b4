import { groupBy } from "../../base/group-by.js";
import { variantCategories } from "../../study/protocol-phases.js";
import type { Finding } from "../analysis.js";
import { clauses } from "../prose/apa.js";
import { coefficient, percent } from "../prose/numbers.js";
import { listOf, paragraph, rangeOf } from "../prose/prose.js";
import { mostReal, withNumbers } from "../results.js";
import { inCloseness, toldSetups } from "../sae/told-setups.js";
import { stabilityDisplay } from "../sensitivity/stability-display.js";
import { sensitivityRows } from "../sensitivity/tables.js";
import { consistencyRows } from "./tables.js";

const MOST_TEMPERATURES = 3;

export const consistencyFinding: Finding = {
  topic: "Asking again",
  table: "consistency",
  part: inCloseness("setups"),
  say(results) {
    const rows = mostReal(withNumbers(consistencyRows(results, "consistency"), "consistency_rate"));
    const { baseline } = variantCategories(results.dataset.study.definition.models);
    const plain = rows.filter(({ variant }) => variant === baseline);
    const { told } = toldSetups(plain.length > 0 ? plain : rows, results);
    const own = told.flatMap(({ name, rows }) => rows.map((row) => ({ ...row, name })));
    if (own.length === 0) return "";

    const rates = (some: typeof rows) =>
      rangeOf(
        some.map((row) => row.consistency_rate),
        percent,
      );
    const alphas = withNumbers(own, "krippendorff_alpha").map((row) => row.krippendorff_alpha);
    const shares = [...groupBy(own, (row) => rates([row]))].map(
      ([rate, alike]) => `${rate} for ${listOf(alike.map(({ name }) => name))}`,
    );
    const temperatures = [...groupBy(rows, ({ temperature }) => Number(temperature))].sort(
      ([low], [high]) => low - high,
    );
    const overall =
      temperatures.length > 1 && temperatures.length <= MOST_TEMPERATURES
        ? listOf(temperatures.map(([temperature, some]) => `${rates(some)} at temperature\u00a0${temperature}`))
        : rates(rows);
    return paragraph(
      `When the same prompts were repeated, the share of items that got the same answer every time was ${clauses(shares)}${alphas.length > 0 ? ` (Krippendorff's α = ${rangeOf(alphas, coefficient)})` : ""}.`,
      own.length < rows.length && `Over all repeated setups, that share was ${overall}.`,
      rows.some((row) => row.weighted) && "Personas count by their weights, except in α.",
    );
  },
  // With variants of the prompt, the table follows the passage on those.
  show: (results) => (sensitivityRows(results, "robustness").length > 0 ? [] : stabilityDisplay(results)),
};
