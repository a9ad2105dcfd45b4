import { groupBy } from "../../base/group-by.js";
import type { Finding } from "../analysis.js";
import { groupingLabel, groupLabel } from "../groups.js";
import { doubtsAbout } from "../prose/doubts.js";
import { decimal, percent } from "../prose/numbers.js";
import { questionLabel } from "../prose/outcome-names.js";
import { listOf, paragraph } from "../prose/prose.js";
import { setupKey, setupNamer } from "../prose/setup-names.js";
import { labelOf, mostReal, type Results, withNumbers } from "../results.js";
import { studyKind } from "../study-kind.js";
import { distanceRows } from "./tables.js";

/** Orders models by how many items they cover, so that one with a few easy items does not lead, then by distance. */
export function closestFirst(results: Results) {
  const rows = mostReal(distanceRows(results, "distribution_distance"));
  return withNumbers(rows, "units", "total_variation", "total_variation_uniform").sort(
    (first, second) => second.units - first.units || first.total_variation - second.total_variation,
  );
}

const MOST_NAMED = 3;

type Closest = ReturnType<typeof closestFirst>[number];

const targetOf = ({ reference, weighted }: Closest) =>
  reference === "published" ? "the published shares" : `the people's${weighted ? " weighted" : ""} shares`;

function toMatch(results: Results, row: Closest): string {
  const average = row.units > 1 ? " to an average question" : "";
  return `${percent(row.total_variation)} of the answers of ${setupNamer(results.dataset.setups)(row)}${average} would have to change to match ${targetOf(row)}`;
}

export function distributionsHeadline(results: Results): string[] {
  const rows = closestFirst(results);
  const [best] = rows;
  if (!best) return [];
  const isUseless = best.total_variation >= best.total_variation_uniform;
  const second = best.total_variation_second_sample;
  const yardstick = isUseless
    ? ", which is no closer than a uniform guess"
    : second === null
      ? ""
      : `, against ${percent(second)} for a second sample of people`;
  const name = setupNamer(results.dataset.setups);
  const worst = rows.at(-1);
  if (!worst || setupKey(worst) === setupKey(best)) return [`In all, ${toMatch(results, best)}${yardstick}.`];
  return [
    `${name(best)} came closest to people, and ${name(worst)} was furthest from them.`,
    `Even so, ${toMatch(results, best)}${yardstick}.`,
  ];
}

/** The question on which a setup is furthest from people. */
function furthest(results: Results, best: Closest): string | false {
  const { study } = results.dataset;
  const own = withNumbers(distanceRows(results, "distribution_distance_by_item"), "total_variation").filter(
    (row) => setupKey(row) === setupKey(best),
  );
  const [worst, second] = own.toSorted((first, other) => other.total_variation - first.total_variation);
  const where = study.conditions.length > 1 ? ` in the ${labelOf(study.conditions, worst?.condition)} condition` : "";
  return (
    !!worst &&
    !!second &&
    `It was furthest from them on “${questionLabel(study, worst.item ?? "")}”${where}, at ${percent(worst.total_variation)}.`
  );
}

export const distributionsFinding: Finding = {
  topic: "Spread of the answers",
  table: "distribution_distance",
  part: (results) => (["survey", "inventory"].includes(studyKind(results)) ? "models" : null),
  say(results) {
    const { study, setups } = results.dataset;
    const rows = closestFirst(results);
    const [best] = rows;
    if (!best) return "";
    const name = setupNamer(setups);
    const isAlone = rows.every((row) => setupKey(row) === setupKey(best));
    const second = best.total_variation_second_sample;
    const useless = new Set(rows.filter((row) => row.total_variation >= row.total_variation_uniform).map(name));
    const groups = distanceRows(results, "distance_by_group").filter((row) => setupKey(row) === setupKey(best));
    const served = [...groupBy(groups, ({ by }) => by)].map(([by, own]) => {
      const [most, least] = ["best", "worst"].map((rank) => own.find((row) => row.served === rank));
      const named = (row: (typeof own)[number]) =>
        `${groupLabel(study, by, row.group)} (${percent(row.total_variation ?? 0)})`;
      return (
        most &&
        least &&
        `Among the groups of ${groupingLabel(study, by)}, it was closest to ${named(most)} and furthest from ${named(least)}.`
      );
    });
    return paragraph(
      !isAlone && `The setup closest to people was ${name(best)}.`,
      `By total variation distance, ${toMatch(results, best)}.`,
      furthest(results, best),
      best.sd_ratio !== null && `Its ratings had ${decimal(best.sd_ratio)} times the people's SD.`,
      ...served,
      `For comparison, the distance was ${percent(best.total_variation_uniform)} for a guess that all answers are equally common${second === null ? "" : `, and would be ${percent(second)} for a second sample of people`}.`,
      useless.size > 0 &&
        `${listOf(useless, MOST_NAMED)} ${useless.size > 1 ? "were" : "was"} no closer than that uniform guess.`,
      doubtsAbout([best], results),
    );
  },
  show(results) {
    const rows = closestFirst(results);
    const [best, second] = rows;
    if (!best || !second) return [];
    const name = setupNamer(results.dataset.setups);
    const ofPeople = best.total_variation_second_sample;
    return [
      {
        ...{
          id: "distances",
          title: "Distance of each setup's answers from the people's",
          head: ["Setup", "Distance", "SD ratio"],
          words: [0],
        },
        rows: [
          ...rows.map((row) => [
            name(row),
            percent(row.total_variation),
            row.sd_ratio === null ? "—" : decimal(row.sd_ratio),
          ]),
          ["Yardsticks"],
          ["A uniform guess", percent(best.total_variation_uniform), "—"],
          ...(ofPeople === null ? [] : [["A second sample of people", percent(ofPeople), "—"]]),
        ],
        note: "The distance is the share of answers that would have to change (total variation), averaged over the questions. The SD ratio is the setup's SD over the people's.",
      },
    ];
  },
};
