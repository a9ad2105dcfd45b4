import { verdictWords } from "../compare/verdict-words.js";
import type { SetupCells } from "../prose/setup-names.js";
import { setupKey } from "../prose/setup-names.js";
import type { Results } from "../results.js";
import { mostReal } from "../results.js";
import type { Row, RowWith } from "../table.js";
import { featuredSetups } from "./featured-setups.js";
import { modelSeries, peopleSeries } from "./forest.js";

type Marked = Row &
  SetupCells &
  RowWith<"origin"> &
  Record<"estimate" | "ci_low" | "ci_high", number | null> & { verdict?: string | null };

/** The people and up to `most` models as the series of a forest plot, and a function that gives some rows' marks. */
export function comparedSeries(rows: Marked[], results: Results, most: number) {
  const { featured, why } = featuredSetups(mostReal(rows.filter(({ kind }) => kind === "model")), results, most);
  const people = rows.some(({ kind }) => kind === "people") ? [peopleSeries()] : [];
  const places = new Map(featured.map(({ key }, index) => [key, index + people.length]));

  function marksOf(own: Marked[], scale: number) {
    const marks = own.flatMap((row) => {
      const series = row.kind === "people" ? 0 : places.get(setupKey(row));
      const [value = null, low, high] = [row.estimate, row.ci_low, row.ci_high].map((one) => one && one * scale);
      return series === undefined ? [] : { series, value, low, high, remark: verdictWords(row) };
    });
    return marks.sort((first, second) => first.series - second.series);
  }
  return { series: [...people, ...modelSeries(featured)], marksOf, why };
}
