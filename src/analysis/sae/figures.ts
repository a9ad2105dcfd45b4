import * as Plot from "@observablehq/plot";
import { counted } from "../../base/words/counted.js";
import { pageOfSetups } from "../drawing/featured-setups.js";
import { defineFigure, WIDTH } from "../drawing/figure.js";
import { axisBelow, INK, labelledRows, legend, lineKey, SERIES } from "../drawing/parts.js";
import { decimal } from "../prose/numbers.js";
import { paragraph } from "../prose/prose.js";
import { setupNamer } from "../prose/setup-names.js";
import { withNumbers } from "../results.js";
import { shareUnit } from "../units.js";
import { rankedSetups } from "./ranked-setups.js";
import { yardstickName } from "./ranking.js";
import { saeRows } from "./tables.js";

const YARDSTICK_LINES = [
  { stroke: SERIES[2].fill },
  { stroke: SERIES[4].fill, strokeDasharray: "6 2" },
  { stroke: SERIES[1].fill, strokeDasharray: "2 2" },
  { stroke: INK, strokeDasharray: "6 2 1 2" },
].map((line) => ({ ...line, strokeWidth: 1.5 }));

export const rankingFigure = defineFigure({
  id: "sae",
  title: "Model setups by their distance from people",
  rows: (results) => saeRows(results, "sae"),
  draw(_, results) {
    const { ranked: all, isFinal, unranked, unfinished, apart, reference } = rankedSetups(results);
    const { shown: ranked, why } = pageOfSetups(all, results);
    if (!ranked[0]) return null;
    const cells = ranked[0].shared_cells;
    const labels = labelledRows(ranked.map(setupNamer(results.dataset.setups)), { least: ranked.length < 8 ? 28 : 17 });
    const rows = ranked.map((row, index) => ({ ...row, y: labels.y[index]?.middle ?? 0 }));
    // Draw only the bounds and baselines that cover the same scores and conditions as the ranking.
    const bounded = withNumbers(rows, "sae_low", "sae_high").filter(
      (row) => row.sae === null || row.sae === row.shared_sae,
    );
    const yardsticks = withNumbers(saeRows(results, "yardsticks"), "sae").filter((row) => row.cells === cells);
    const plot = {
      ...labels.frame(6, 38),
      width: WIDTH - labels.width,
      marginLeft: 6,
      marginRight: 44,
      x: { zero: true, nice: true },
      marks: [
        labels.stripes(),
        axisBelow({ label: `Sum of absolute errors (SAE) over ${counted(cells, "median")}; smaller is closer` }),
        yardsticks.map(({ sae }, index) => Plot.ruleX([sae], YARDSTICK_LINES[index])),
        Plot.ruleY(bounded, { y: "y", x1: "sae_low", x2: "sae_high", stroke: SERIES[0].fill, strokeWidth: 2 }),
        Plot.dot(rows, { y: "y", x: "shared_sae", r: 4, fill: SERIES[0].fill, stroke: "white" }),
        Plot.text(rows, { y: "y", text: (row) => decimal(row.shared_sae, 1), frameAnchor: "right", dx: 36 }),
      ],
    };
    const keys = yardsticks.map((row, index) =>
      lineKey(`${yardstickName(row)} (${decimal(row.sae, 1)})`, { ...YARDSTICK_LINES[index] }),
    );
    return {
      rows: [legend(keys), [labels.panel(6), plot]],
      caption: paragraph(
        `A dot is the sum, over scores and conditions, of the distances between a setup's medians and ${reference}.`,
        isFinal && "These are the setups of the protocol's final comparison.",
        !shareUnit(results.dataset.study.scores) && "The scores differ in unit, so each distance is in SDs of people.",
        ranked.some((row) => row.weighted) && "Medians are weighted where a sample has weights.",
        why,
        bounded.length > 0 &&
          "Horizontal lines are 95% bounds, which allow for the sampling of people and of a model's answers.",
        yardsticks.length > 0 && "The vertical lines are yardsticks from the people's own data.",
        unfinished > 0 && `Setups left out as unfinished: ${unfinished}.`,
        unranked > 0 && `Setups left out for too few readable answers: ${unranked}.`,
        apart > 0 && "Simulated models are ranked apart, in the table.",
      ),
    };
  },
});
