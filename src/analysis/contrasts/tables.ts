import { pointEstimate } from "../../stats/estimate/estimate.js";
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
  SE,
  SETUP,
  SETUP_QUALITY,
  text,
  WEIGHTING,
  weightingCells,
} from "../columns.js";
import { cellMeans, contrastOf } from "../compare/cell-means.js";
import { holmAdjusted } from "../compare/holm.js";
import { isEstimated } from "../compare/quantity.js";
import { MODEL_N } from "../descriptives/tables.js";
import { differenceMeasure, scoreMeasure } from "../frame/measures.js";
import { rowsFrom } from "../results.js";
import { conditionLabel, type Sample, type Samples } from "../samples.js";
import { type AddNote, tabulate } from "../tabulate.js";

/** Each declared contrast in each condition, among the respondents who have both scores. */
function pairsOf({ study, conditions }: Samples, sample: Sample) {
  return study.definition.analysis.contrasts.flatMap((contrast) => {
    const [a, b] = [contrast.a, contrast.b].map((name) => study.scores.find(({ id }) => id === name));
    if (!a || !b || sample.all.length === 0) return [];
    return conditions.map((condition) => {
      const [first, second] = [scoreMeasure(a), scoreMeasure(b)];
      const quantity = contrastOf([
        { measure: first, condition, weight: 1 },
        { measure: second, condition, weight: -1 },
      ]);
      const [found, plain] = [quantity(sample), sample.unweighted && quantity(sample.unweighted)];
      const test = isEstimated(found) ? infer(found.estimate) : null;
      const [mean_a = null, mean_b = null] = isEstimated(found) ? found.means.map(({ value }) => value) : [];
      const name = `${a.label} minus ${b.label} in ${conditionLabel(study, condition)}`;
      const cells = {
        ...{ ...contrast, condition, n: test?.n ?? 0, mean_a, mean_b, difference: test?.estimate ?? null },
        ...weightingCells(isEstimated(plain) ? pointEstimate(plain.estimate) : null),
      };
      const sd = cellMeans(sample, [{ measure: differenceMeasure(first, second), condition }])?.[0]?.sd;
      return {
        name,
        cells,
        test: test?.se && sd ? { ...test, t: test.estimate / test.se, dz: test.estimate / sd } : null,
      };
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
      ...(test && { p_holm: adjusted[index] ?? null, dz: test.dz, se: test.se }),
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
    columns: [KIND, ...SETUP, ...scores, ...test, ...SETUP_QUALITY, SE, ...WEIGHTING],
    notes: [
      "Two-sided paired t tests of A minus B, with Holm's adjustment over all tests in the table.",
      "dz = mean difference divided by the standard deviation of the differences.",
      MODEL_N,
    ],
    expected: true,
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

export const pairedContrastRows = rowsFrom<typeof pairedContrastTables>();
