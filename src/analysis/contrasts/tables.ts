import { holm, mean, pairedT } from "../../stats/index.js";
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
import { MODEL_N } from "../descriptives/tables.js";
import { conditionLabel, minus, present, type Sample, type Samples } from "../samples.js";
import { type AddNote, tabulate } from "../tabulate.js";

/** For each declared contrast and condition, the respondents who have both scores. */
function pairsOf({ study, conditions }: Samples, sample: Sample) {
  return study.definition.analysis.contrasts.flatMap((contrast) => {
    const [a, b] = [contrast.a, contrast.b].map((name) => study.scores.find(({ id }) => id === name));
    if (!a || !b || sample.all.length === 0) return [];
    return conditions.map((condition) => {
      const [first, second] = [sample.scores(a, condition), sample.scores(b, condition)];
      const x = present(first.filter((_, index) => second[index] !== null));
      const y = present(second.filter((_, index) => first[index] !== null));
      const means = { mean_a: mean(x), mean_b: mean(y), difference: minus(mean(x), mean(y)) };
      const name = `${a.label} minus ${b.label} in ${conditionLabel(study, condition)}`;
      return { x, y, name, cells: { ...contrast, condition, n: x.length, ...means } };
    });
  });
}

function testedEntries(samples: Samples, note: AddNote) {
  const tests = pairsOf(samples, samples.people).map((pairs) => ({ ...pairs, ...pairedT(pairs) }));
  const adjusted = holm({ p: present(tests.map(({ p }) => p)) }).adjusted.values();
  return tests.map(({ cells, name, t, df, p, ciLow, ciHigh }) => {
    if (t === null)
      note(`No test of ${name}: ${cells.n < 2 ? "fewer than two pairs" : "the differences do not vary"}.`);
    const effect = t === null ? null : { p_holm: adjusted.next().value ?? null, dz: t / Math.sqrt(cells.n) };
    return {
      kind: "human",
      ...cells,
      ci_low: ciLow,
      ci_high: ciHigh,
      t,
      df,
      p,
      ...effect,
      origin: samples.dataset.origin,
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
