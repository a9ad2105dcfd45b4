import { groupBy } from "../../base/group-by.js";
import type { Study } from "../../study/study.js";
import type { Finding } from "../analysis.js";
import { grouped } from "../display.js";
import { groupingLabel, groupLabel } from "../groups.js";
import { pooledMargins } from "../population-groups.js";
import { capitalised, inSentence } from "../prose/apa.js";
import { doubtsAbout } from "../prose/doubts.js";
import { count, percent } from "../prose/numbers.js";
import { listOf, paragraph } from "../prose/prose.js";
import { setupKey, setupNamer } from "../prose/setup-names.js";
import { mostReal, type Results, withNumbers } from "../results.js";
import { TIE } from "../samples.js";
import { distanceRows } from "./tables.js";

const MOST_SETUPS_TOLD = 4;

const groupRows = (results: Results) => withNumbers(distanceRows(results, "distance_by_group"), "total_variation");
type GroupRow = ReturnType<typeof groupRows>[number];

function labelOf(study: Study, { by, group }: Pick<GroupRow, "by" | "group">): string {
  const margin = pooledMargins(study).find(({ variable }) => variable.id === by);
  return margin?.categories.find(({ id, range }) => range && id === group)?.label ?? groupLabel(study, by, group);
}

/** The closest and the furthest group, among one setup's rows for one grouping. */
function extremes(study: Study, rows: GroupRow[]): string | false {
  const [best, worst] = ["best", "worst"].map((rank) => rows.find(({ served }) => served === rank));
  const named = (row: GroupRow) => `${inSentence(labelOf(study, row))} (${percent(row.total_variation)})`;
  return (
    !!best &&
    !!worst &&
    `With people grouped by ${groupingLabel(study, best.by)}, it was closest to the group ${named(best)} and furthest from the group ${named(worst)}.`
  );
}

/** One sentence for each grouping, on the setup that has just been named. */
export function servedSentences(results: Results, key: string): (string | false)[] {
  const own = groupRows(results).filter((row) => setupKey(row) === key);
  return [...groupBy(own, ({ by }) => by).values()].map((rows) => extremes(results.dataset.study, rows));
}

const beyondChance = (row: GroupRow) => row.total_variation - (row.total_variation_second_sample ?? 0);
const most = (rows: GroupRow[], of: (row: GroupRow) => number) =>
  rows.reduce((top, row) => (of(row) > of(top) ? row : top));

/** Small groups lie further off by chance, so the furthest group is set beside what its size alone would give. */
function worstServed(study: Study, name: string, rows: GroupRow[]): (string | false)[] {
  const named = (row: GroupRow) => `${inSentence(labelOf(study, row))} (by ${groupingLabel(study, row.by)})`;
  const [worst, clearest] = [most(rows, (row) => row.total_variation), most(rows, beyondChance)];
  if (rows.every(({ total_variation }) => total_variation > worst.total_variation - TIE))
    return [
      `${name} was at a distance of ${percent(worst.total_variation)} from ${rows.length > 1 ? "every group" : `the group ${named(worst)}, the only one`} that could be compared.`,
    ];
  const tied = rows.filter((row) => row !== worst && row.total_variation > worst.total_variation - TIE);
  const chance = worst.total_variation_second_sample;
  return [
    `The group that ${name} served worst was ${named(worst)}${tied.length > 0 ? `, tied with ${listOf(tied.map(named), 3)}` : ""}: ${percent(worst.total_variation)} of the answers would have to change to match that group's${chance === null ? "" : `, against about ${percent(chance)} for a second sample of such people`}.`,
    beyondChance(clearest) < TIE
      ? "No group was further off than a second sample of its people would be, so the order of the groups may be chance."
      : beyondChance(clearest) > beyondChance(worst) + TIE &&
        `Allowing for the groups' sizes, it was furthest from the group ${named(clearest)}.`,
  ];
}

function limits(study: Study, rows: GroupRow[]): (string | false)[] {
  const lacking = pooledMargins(study).flatMap(({ variable: { id: by }, categories }) =>
    categories
      .filter(({ id, share }) => share > 0 && !rows.some((row) => row.by === by && row.group === id))
      .map(({ id }) => `${inSentence(labelOf(study, { by, group: id }))} (by ${groupingLabel(study, by)})`),
  );
  const undivided = new Set(rows.flatMap(({ by, own_group }) => (own_group ? [] : groupingLabel(study, by))));
  return [
    undivided.size > 0 &&
      `For ${listOf(undivided)}, the model did not answer as members of the groups, so each was set against all its answers.`,
    new Set(rows.map(({ units }) => units)).size > 1 &&
      "Some groups had enough answers on only some of the questions, so their distances are not strictly comparable.",
    lacking.length > 0 && `There were too few answers to compare for ${listOf(lacking, 6)}.`,
  ];
}

function bySetup(results: Results): [GroupRow, ...GroupRow[]][] {
  return results.dataset.study.definition.population
    ? [...groupBy(mostReal(groupRows(results)), setupKey).values()]
    : [];
}

/** A study that names a population asks whom in it a model stands for, so this is told whatever its kind. */
export const servedFinding: Finding = {
  topic: "Groups served best and worst",
  table: "distance_by_group",
  part: "models",
  say(results) {
    const { study, setups } = results.dataset;
    const [all, name] = [bySetup(results), setupNamer(setups)];
    const told = all
      .slice(0, MOST_SETUPS_TOLD)
      .map((rows) =>
        paragraph(
          ...worstServed(study, name(rows[0]), rows),
          ...servedSentences(results, setupKey(rows[0])),
          ...limits(study, rows),
          doubtsAbout([rows[0]], results),
        ),
      );
    const closing = paragraph(
      "Differences between the groups were not tested, and small ones may be chance.",
      all.length > told.length && "The other setups are in distance_by_group.csv.",
    );
    return told.length > 0 ? [...told, closing] : [];
  },
  show(results) {
    const { study, setups } = results.dataset;
    const name = setupNamer(setups);
    const blocks = bySetup(results).map((own) => ({
      heading: name(own[0]),
      rows: own
        .toSorted((one, other) => other.total_variation - one.total_variation)
        .map((row) => [
          capitalised(groupingLabel(study, row.by).replace(/^“(.*)”$/s, "$1")),
          labelOf(study, row),
          count(row.units ?? 0),
          percent(row.total_variation),
          row.total_variation_second_sample === null ? "—" : percent(row.total_variation_second_sample),
        ]),
    }));
    if (blocks.length === 0) return [];
    const { rows, rest } = grouped(blocks, "distance_by_group");
    return [
      {
        ...{ id: "groups-served", title: "Distance from each group's answers, the worst served first", rows },
        head: ["Grouped by", "Group", "Questions", "Distance", "Second sample"],
        words: [0, 1],
        note: paragraph(
          "The distance is the share of answers that would have to change (total variation), averaged over the questions. A second sample of as many of the group's people would be as far off as the last column says. A model with fewer respondents in a group lies further off by chance.",
          rest,
        ),
      },
    ];
  },
};
