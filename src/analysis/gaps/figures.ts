import { groupBy } from "../../base/group-by.js";
import { besidePeople } from "../drawing/beside-people.js";
import { defineFigure } from "../drawing/figure.js";
import { gapRows } from "./tables.js";

export const gapFigure = defineFigure({
  id: "gap",
  title: "Gaps between scores, by condition",
  rows: (results) => gapRows(results, "gap"),
  draw(rows, results) {
    const panels = [...groupBy(rows, ({ gap }) => gap).values()].map((group) => ({
      title: String(group[0].label),
      range: null,
      rows: group,
    }));
    const names = { centre: "mean", band: "95% confidence interval", axis: "Gap, in the unit of its items" };
    return besidePeople(
      { panels, columns: { centre: "mean", low: "ci_low", high: "ci_high" }, names, zero: true },
      results,
    );
  },
});
