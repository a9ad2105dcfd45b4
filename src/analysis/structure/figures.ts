import { defineFigure } from "../drawing/figure.js";
import { baselineSeries, forest, modelSeries, peopleSeries } from "../drawing/forest.js";
import { paragraph } from "../prose/prose.js";
import { labelOf } from "../results.js";
import { featuredStructures, SAME_COMPONENT } from "./findings.js";
import { structureRows } from "./tables.js";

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
      marks: [
        { series: setups.length + 1, value: row.baseline_congruence },
        ...setups.map(({ components }, at) => ({ series: at + 1, value: components[index]?.congruence ?? null })),
      ],
    }));
    if (alphas.length === 0) return null;
    const baseline = components.length > 0 ? [baselineSeries("One half of the people against the other")] : [];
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
        components.length > 0 && "To the right of the line, a component is usually called the same as the people's.",
        scores.length > MOST_SCORES && `It shows the first ${MOST_SCORES} of ${scores.length} scores.`,
        why,
      ),
    };
  },
});
