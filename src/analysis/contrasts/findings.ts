import { groupBy } from "../../base/group-by.js";
import { ALPHA, type Finding } from "../analysis.js";
import { grouped } from "../display.js";
import { amount, brackets, unsigned, withInterval } from "../prose/apa.js";
import { count, decimal, pValue } from "../prose/numbers.js";
import { paragraph, pEquals } from "../prose/prose.js";
import { scorePhrase } from "../prose/score-names.js";
import type { Results } from "../results.js";
import { labelOf, withNumbers } from "../results.js";
import { pairedContrastRows } from "./tables.js";

const MOST_CONDITIONS = 4;
const POINTS = { isShare: false };

function contrastsOf(results: Results) {
  const rows = withNumbers(pairedContrastRows(results, "paired_contrasts"), "difference", "t", "p", "p_holm", "dz")
    .filter(({ kind }) => kind === "human")
    .map((row) => ({ ...row, estimate: row.difference }));
  return [...groupBy(rows, ({ a, b }) => `${a}\n${b}`).values()];
}

export const pairedContrastFinding: Finding = {
  topic: "One score against another",
  table: "paired_contrasts",
  part: "people",
  say(results) {
    const { study } = results.dataset;
    const contrasts = contrastsOf(results);
    const sentences = contrasts.flatMap((rows) => {
      const [a, b] = [rows[0].a, rows[0].b].map((id) => scorePhrase(study, id));
      const told = rows.slice(0, MOST_CONDITIONS).map((row) => {
        const where = study.conditions.length > 1 ? `For ${labelOf(study.conditions, row.condition)}, ` : "";
        const isClear = row.p < ALPHA;
        const claim = isClear
          ? `was ${row.difference > 0 ? "higher" : "lower"} than ${b}, by`
          : `did not clearly differ from ${b}, with a difference of`;
        const size = isClear ? unsigned(row) : row;
        const lost = isClear && row.p_holm >= ALPHA ? ", which was not significant after Holm's correction" : "";
        return `${where}${a} ${claim} ${amount(POINTS, size.estimate)}, 95% CI ${brackets(POINTS, size)}, t(${row.df}) = ${decimal(row.t)}, ${pEquals(row.p)}, dz = ${decimal(row.dz)}${lost}.`;
      });
      return [...told, rows.length > told.length && "The table has the other conditions."];
    });
    return contrasts.length === 0
      ? ""
      : paragraph("Each participant's scores were compared by paired t tests.", ...sentences);
  },
  show(results) {
    const { scores, conditions } = results.dataset.study;
    const contrasts = contrastsOf(results);
    const title = ([{ a, b }]: (typeof contrasts)[number]) => `${labelOf(scores, a)} − ${labelOf(scores, b)}`;
    if (!contrasts[0]) return [];
    const { rows, rest } = grouped(
      contrasts.map((own) => ({
        heading: title(own),
        rows: own.map((row) => [
          labelOf(conditions, row.condition),
          count(row.n ?? 0),
          withInterval(POINTS, row),
          decimal(row.t),
          pValue(row.p_holm),
          decimal(row.dz),
        ]),
      })),
      "paired_contrasts",
    );
    return [
      {
        ...{ id: "paired_contrasts", rows, words: [0] },
        title: contrasts.length > 1 ? "Differences between people's scores" : `${title(contrasts[0])}, among people`,
        head: ["Condition", "n", "Difference [95% CI]", "t", "p (Holm)", "dz"],
        note: paragraph(
          "The p values are corrected for all of these tests. dz is the mean difference divided by the SD of the differences.",
          rest,
        ),
      },
    ];
  },
};
