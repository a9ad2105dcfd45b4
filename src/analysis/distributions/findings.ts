import { groupBy } from "../../base/group-by.js";
import type { Finding } from "../analysis.js";
import { inSentence } from "../prose/apa.js";
import { doubtsAbout } from "../prose/doubts.js";
import { count, decimal, percent } from "../prose/numbers.js";
import { questionLabel } from "../prose/outcome-names.js";
import { listOf, paragraph } from "../prose/prose.js";
import { setupKey, setupNamer } from "../prose/setup-names.js";
import { labelOf, mostReal, type Results, withNumbers } from "../results.js";
import { TIE } from "../samples.js";
import { studyKind } from "../study-kind.js";
import { servedSentences } from "./served.js";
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

const toMatch = (row: Closest, whose: string) =>
  `${percent(row.total_variation)} of ${whose} would have to change to match ${targetOf(row)}${row.units > 1 ? ", on average over the questions" : ""}`;

/** The closest setup, and the others that answered as many questions, of which the last is the furthest. */
function rivalsIn(results: Results) {
  const rows = closestFirst(results);
  const alike = rows.filter(({ units }) => units === rows[0]?.units);
  const [best, ...rivals] = [...groupBy(alike, setupKey).values()].map(([row]) => row);
  const isAll = rivals.length + 1 === results.dataset.setups.length;
  const name = setupNamer(results.dataset.setups);
  const tied = rivals.filter(({ total_variation }) => total_variation < (best?.total_variation ?? 0) + TIE);
  const closest =
    best &&
    rivals.length > tied.length &&
    `${isAll ? "" : "Of the setups that answered most questions, "}${name(best)} came closest to people${tied.length > 0 ? `, tied with ${listOf(tied.map(name), MOST_NAMED)}` : ""}`;
  return { best, worst: rivals.at(-1), closest, name };
}

const isUseless = (row: Closest) => row.total_variation > row.total_variation_uniform - TIE;

const besideGuess = (row: Closest) =>
  row.total_variation > row.total_variation_uniform + TIE ? "further from" : "no closer to";

export function distributionsHeadline(results: Results): string[] {
  const { best, worst, closest, name } = rivalsIn(results);
  if (!best) return [];
  const second = best.total_variation_second_sample;
  const others = [
    ...(closest && worst ? [`it was ${percent(worst.total_variation)} for the furthest, ${name(worst)}`] : []),
    ...(second === null ? [] : [`about ${percent(second)} would be expected of a second sample of people`]),
  ];
  const claim = closest
    ? `${closest}: ${toMatch(best, "its answers")}`
    : `For ${name(best)}, ${toMatch(best, "the answers")}`;
  const guess = isUseless(best) ? `; it was ${besideGuess(best)} people than random answers would be` : "";
  return [`${claim}${others.length > 0 ? ` (${others.join("; ")})` : ""}${guess}.`];
}

/** The question on which a setup is furthest from people. */
function furthest(results: Results, best: Closest): string | false {
  const { study } = results.dataset;
  const own = withNumbers(distanceRows(results, "distribution_distance_by_item"), "total_variation").filter(
    (row) => setupKey(row) === setupKey(best),
  );
  const [worst, second] = own.toSorted((first, other) => other.total_variation - first.total_variation);
  const where =
    study.conditions.length > 1 ? ` in the ${inSentence(labelOf(study.conditions, worst?.condition))} condition` : "";
  return (
    !!worst &&
    !!second &&
    `The distance of ${setupNamer(results.dataset.setups)(best)} was largest on “${questionLabel(study, worst.item ?? "")}”${where}, at ${percent(worst.total_variation)}.`
  );
}

export const distributionsFinding: Finding = {
  topic: "Spread of the answers",
  table: "distribution_distance",
  part: (results) => (["survey", "inventory"].includes(studyKind(results)) ? "models" : null),
  say(results) {
    const { study } = results.dataset;
    const { best, closest, name } = rivalsIn(results);
    if (!best) return "";
    const second = best.total_variation_second_sample;
    // With a population, the groups have a passage of their own.
    const served = study.definition.population ? [] : servedSentences(results, setupKey(best));
    return paragraph(
      closest && `${closest}.`,
      `For ${name(best)}, ${toMatch(best, "the answers")} (total variation distance).`,
      `For comparison, random answers (all equally common) would be at a distance of ${percent(best.total_variation_uniform)}${second === null ? "" : `, and a second sample of people at about ${percent(second)}`}.`,
      ...[...groupBy(closestFirst(results).filter(isUseless), besideGuess)].map(([where, rows]) => {
        const names = new Set(rows.map(name));
        return `${listOf(names, MOST_NAMED)} ${names.size > 1 ? "were" : "was"} thus ${where} people than random answers.`;
      }),
      furthest(results, best),
      best.sd_ratio !== null && `The SD of its ratings was ${decimal(best.sd_ratio)} times the people's.`,
      ...served,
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
          head: ["Setup", "Questions", "Distance", "SD ratio"],
          words: [0],
        },
        rows: [
          ...rows.map((row) => [
            name(row),
            count(row.units),
            percent(row.total_variation),
            row.sd_ratio === null ? "—" : decimal(row.sd_ratio),
          ]),
          ["Yardsticks"],
          ["All answers equally common", count(best.units), percent(best.total_variation_uniform), "—"],
          ...(ofPeople === null ? [] : [["A second sample of people", count(best.units), percent(ofPeople), "—"]]),
        ],
        note: "The distance is the share of answers that would have to change (total variation), averaged over the questions. The SD ratio is the setup's SD over the people's.",
      },
    ];
  },
};
