import { groupBy } from "../../base/group-by.js";
import { doubtsAbout } from "../prose/doubts.js";
import { count, decimal, percent } from "../prose/numbers.js";
import { paragraph } from "../prose/prose.js";
import { sampleNamer } from "../prose/sample-names.js";
import { setupKey } from "../prose/setup-names.js";
import { mostReal, type Results, withNumbers } from "../results.js";
import { distanceRows } from "./tables.js";

/** Orders models by how many items they cover, so that one with a few easy items does not lead, then by distance. */
export function closestFirst(results: Results) {
  const rows = mostReal(distanceRows(results, "distribution_distance"));
  return withNumbers(rows, "units", "total_variation", "total_variation_uniform").sort(
    (first, second) => second.units - first.units || first.total_variation - second.total_variation,
  );
}

export function distributionsAnswer(results: Results): string {
  const rows = closestFirst(results);
  const [best] = rows;
  if (!best) return "";
  const { name } = sampleNamer(results.dataset.setups)(best);
  const setups = new Set(rows.map(setupKey)).size;
  const target =
    best.reference === "published" ? "the published shares" : `the people's${best.weighted ? " weighted" : ""} shares`;
  const second = best.total_variation_second_sample;
  const beaten = new Set(rows.filter((row) => row.total_variation < row.total_variation_uniform).map(setupKey)).size;
  const groups = distanceRows(results, "distance_by_group").filter((row) => setupKey(row) === setupKey(best));
  const served = [...groupBy(groups, ({ by }) => by)].map(([by, own]) => {
    const [most, least] = ["best", "worst"].map((rank) => own.find((row) => row.served === rank));
    const named = (row: (typeof own)[number]) => `${row.group} (${percent(row.total_variation ?? 0)})`;
    return most && least && `By ${by}, the best served is ${named(most)} and the worst ${named(least)}.`;
  });
  return paragraph(
    `To match ${target}, ${percent(best.total_variation)} of the ${best.model_weighted ? "weighted " : ""}answers of ${name}${setups > 1 ? `, the closest of ${count(setups)} setups,` : ""} would have to change.`,
    `For a uniform guess it is ${percent(best.total_variation_uniform)}${second === null ? "" : `, and for a second sample of people ${percent(second)}`}.`,
    setups > 1
      ? `${count(beaten)} of the setups ${beaten === 1 ? "is" : "are"} closer than the uniform guess.`
      : beaten === 0 && "So the model is no closer than a uniform guess.",
    best.sd_ratio !== null &&
      `${setups > 1 ? "The closest one's" : "The model's"} ratings have ${decimal(best.sd_ratio)} times the people's SD.`,
    ...served,
    doubtsAbout([best], results),
  );
}
