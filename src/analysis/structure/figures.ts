import { defineFigure } from "../drawing/figure.js";
import { baselineSeries, forest, modelSeries, peopleSeries } from "../drawing/forest.js";
import { paragraph } from "../prose/prose.js";
import { labelOf } from "../results.js";
import { SAME_COMPONENT } from "./congruence.js";
import { featuredStructures } from "./findings.js";
import { structureRows } from "./tables.js";

export { loadingsFigure } from "./loadings-figure.js";

const MOST_MODELS = 3;
const MOST_SCORES = 10;

export const structureFigure = defineFigure({
  id: "structure",
  title: "Reliability and structure of the scores",
  rows: (results) => structureRows(results, "model_reliability"),
  draw(_, results) {
    const { setups, why } = featuredStructures(results, MOST_MODELS);
    const { scores } = results.dataset.study;
    const alphas = scores.slice(0, MOST_SCORES).flatMap(({ id, label }) => {
      const rows = setups.map((setup) => setup.alphas.find(({ score }) => score === id));
      const marks = [
        { series: 0, value: rows.find(Boolean)?.people_alpha ?? null },
        ...rows.map((row, at) => ({ series: at + 1, value: row?.alpha ?? null, low: row?.ci_low, high: row?.ci_high })),
      ];
      return rows.some((row) => typeof row?.alpha === "number") ? { label, marks } : [];
    });
    const measured = setups.find(({ components }) => components.some(({ congruence }) => congruence !== null));
    const components = (measured?.components ?? []).slice(0, MOST_SCORES).map((row, index) => ({
      label: `${row.component}: mostly ${labelOf(scores, row.score)}`,
      marks: setups.flatMap(({ components }, at) => {
        const own = components[index];
        if (!own || own.congruence === null) return [];
        return [
          { series: at + 1, value: own.congruence, remark: own.verdict },
          { series: setups.length + 1, value: own.expected_congruence, low: own.least_congruence, high: 1 },
        ];
      }),
    }));
    if (alphas.length === 0) return null;
    const baseline = components.length > 0 ? [baselineSeries("As many people as the model above has")] : [];
    return {
      rows: forest(
        [peopleSeries(), ...modelSeries(setups), ...baseline],
        [
          { title: "Cronbach's alpha", rows: alphas, from: 1 },
          { title: "Congruence with the people's components", rows: components, line: SAME_COMPONENT, from: 1 },
        ],
      ),
      caption: paragraph(
        "Alpha says how well a score's items agree; a model's has its 95% interval.",
        components.length > 0 &&
          "Under each congruence is what as many people reach: their median, and the range that holds 95% of samples. A component differs from the people's if it lies to the left of both that range and the line.",
        scores.length > MOST_SCORES && `The figure shows the first ${MOST_SCORES} of ${scores.length} scores.`,
        why,
      ),
    };
  },
});
