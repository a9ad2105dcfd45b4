import { infer } from "../../stats/estimate/inference.js";
import {
  CONDITION,
  DF,
  DIFFERENCE,
  interval,
  KIND,
  N,
  number,
  P,
  P_HOLM,
  SETUP,
  SETUP_QUALITY,
  text,
} from "../columns.js";
import { contrastOf } from "../compare/cell-means.js";
import { holmAdjusted } from "../compare/holm.js";
import { MODEL_N } from "../descriptives/tables.js";
import { scoreMeasure } from "../frame/measures.js";
import { conditionLabel, type Sample, type Samples } from "../samples.js";
import { type AddNote, tabulate } from "../tabulate.js";

/** Each declared contrast in each condition, among the respondents who have both scores. */
function pairsOf({ study, conditions }: Samples, sample: Sample) {
  return study.definition.analysis.contrasts.flatMap((contrast) => {
    const [a, b] = [contrast.a, contrast.b].map((name) => study.scores.find(({ id }) => id === name));
    if (!a || !b || sample.all.length === 0) return [];
    return conditions.map((condition) => {
      const found = contrastOf([
        { measure: scoreMeasure(a), condition, weight: 1 },
        { measure: scoreMeasure(b), condition, weight: -1 },
      ])(sample);
      const test = found && infer(found.estimate);
      const [mean_a = null, mean_b = null] = found?.means.map(({ value }) => value) ?? [];
      const name = `${a.label} minus ${b.label} in ${conditionLabel(study, condition)}`;
      const cells = { ...contrast, condition, n: test?.n ?? 0, mean_a, mean_b, difference: test?.estimate ?? null };
      return { name, cells, test: test?.se ? { ...test, t: test.estimate / test.se } : null };
    });
  });
}

function testedEntries(samples: Samples, note: AddNote) {
  const pairs = pairsOf(samples, samples.people);
  const adjusted = holmAdjusted(pairs.map(({ test }) => test?.p ?? null));
  return pairs.map(({ cells, name, test }, index) => {
    if (!test) note(`No test of ${name}: ${cells.n < 2 ? "fewer than two pairs" : "the differences do not vary"}.`);
    return {
      ...{ kind: "human", ...cells, origin: samples.dataset.origin },
      ...(test && { ci_low: test.ciLow, ci_high: test.ciHigh, t: test.t, df: cells.n - 1, p: test.p }),
      ...(test && { p_holm: adjusted[index] ?? null, dz: test.t / Math.sqrt(cells.n) }),
    };
  });
}

export function pairedContrastTables(samples: Samples) {
  if (samples.study.definition.analysis.contrasts.length === 0) return [];
  const scores = [
    text("a", "Score A"),
    text("b", "Score B"),
    CONDITION,
    N,
    number("mean_a", "M (A)"),
    number("mean_b", "M (B)"),
  ];
  const test = [DIFFERENCE, ...interval(), number("t", "t"), DF, P, P_HOLM, number("dz", "dz")];
  const layout = {
    id: "paired_contrasts" as const,
    title: "Paired contrasts between scores",
    columns: [KIND, ...SETUP, ...scores, ...test, ...SETUP_QUALITY],
    notes: [
      "Two-sided paired t tests of A minus B, with Holm's adjustment over all tests in the table.",
      "dz = mean difference divided by the standard deviation of the differences.",
      MODEL_N,
    ],
    empty: "Neither people nor models have answered.",
  };
  return [
    tabulate(layout, (note) => [
      ...testedEntries(samples, note),
      ...samples.models.flatMap((model) =>
        pairsOf(samples, model).map(({ cells }) => ({ kind: "model", ...model.alone, ...cells })),
      ),
    ]),
  ];
}
