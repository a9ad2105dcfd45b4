import type { Study } from "../../study/study.js";
import type { Finding } from "../analysis.js";
import type { Interval } from "../prose/apa.js";
import { amount, brackets } from "../prose/apa.js";
import { decimal } from "../prose/numbers.js";
import { listOf, paragraph, rangeOf } from "../prose/prose.js";
import { bySide, type Side, sideOf } from "../prose/sides.js";
import type { Results } from "../results.js";
import { labelOf, withNumbers } from "../results.js";
import { toldSetups } from "../sae/told-setups.js";
import type { RowWith } from "../table.js";
import { gapRows } from "./tables.js";

const MOST_GAPS = 4;
const MOST_CONDITIONS = 4;
const POINTS = { isShare: false };

const AMONG_PEOPLE: Record<Side, string> = {
  above: "was above zero",
  below: "was below zero",
  unclear: "did not clearly differ from zero",
  unknown: "could not be tested",
};

type Tested = RowWith<"condition"> & Omit<Interval, "estimate">;

function amongPeople(rows: Tested[], { conditions }: Study): string {
  const members = rows.map((row) => ({ name: labelOf(conditions, row.condition), side: sideOf(row) }));
  const all = `${members.every(({ side }) => side === "unclear") ? "any" : "every"} condition${rows.length < conditions.length ? " with data" : ""}`;
  return bySide(members, (where, side) => `it ${AMONG_PEOPLE[side]}${conditions.length > 1 ? ` for ${where}` : ""}`, {
    all,
    rest: "the rest",
  });
}

/** Names only the conditions in which a model's gap clearly differs from people's. */
function besidePeople(rows: Tested[], { conditions }: Study): string {
  const differences = (["above", "below"] as const).flatMap((side) => {
    const labels = rows.filter((row) => sideOf(row) === side).map(({ condition }) => labelOf(conditions, condition));
    const where =
      labels.length > 2 && labels.length === conditions.length ? "every condition" : listOf(labels, MOST_CONDITIONS);
    return labels.length > 0
      ? { word: side === "above" ? "higher" : "lower", where: conditions.length > 1 ? ` for ${where}` : "" }
      : [];
  });
  const [first, second] = differences;
  if (first)
    return `it was ${first.word} than people's${first.where}${second ? `, and ${second.word}${second.where}` : ""}`;
  return rows.some((row) => sideOf(row) === "unclear")
    ? "it did not clearly differ from people's"
    : "it could not be tested against people's";
}

/** The first gap that a study declares is its main one. Of the others, only the closest model's is told. */
function gapParagraph(results: Results, gap: string, isMain: boolean): string {
  const { study } = results.dataset;
  const rows = withNumbers(gapRows(results, "gap"), "mean").filter((row) => row.gap === gap);
  const people = rows.filter(({ kind }) => kind === "human");
  const compared = withNumbers(gapRows(results, "amplification"), "amplification").filter((row) => row.gap === gap);
  const most = isMain ? undefined : 1;
  if (!rows[0]) return "";

  const opening = `${isMain ? "A gap is the difference between two scores of one respondent, and the main one is" : "Another gap is"} “${rows[0].label}”.`;
  if (people.length === 0) {
    const spans = toldSetups(rows, results)
      .told.slice(0, most)
      .map(
        ({ name, rows }) =>
          `${rangeOf(
            rows.map(({ mean }) => mean),
            decimal,
          )} for ${name}`,
      );
    return `${opening} Its mean${study.conditions.length > 1 ? " in a condition" : ""} was ${listOf(spans)}.`;
  }
  const told = toldSetups(compared, results).told.slice(0, most);
  const [widest] = told
    .flatMap(({ name, rows }) => rows.map((row) => ({ ...row, name, estimate: row.amplification })))
    .filter((row) => ["above", "below"].includes(sideOf(row)))
    .sort((first, second) => Math.abs(second.estimate) - Math.abs(first.estimate));
  return paragraph(
    opening,
    `Among people, ${amongPeople(people, study)}.`,
    ...told.map(({ name, rows }) => `In the answers of ${name}, ${besidePeople(rows, study)}.`),
    isMain &&
      widest &&
      `The widest departure was that of ${widest.name}${study.conditions.length > 1 ? ` for ${labelOf(study.conditions, widest.condition)}` : ""}: ${amount(POINTS, widest.model_gap)} against ${amount(POINTS, widest.human_gap)} among people, a difference of ${amount(POINTS, widest.estimate)}, 95% CI ${brackets(POINTS, widest)}.`,
  );
}

export const gapFinding: Finding = {
  topic: "Gaps between scores",
  table: "amplification",
  part: (results) => (gapRows(results, "gap").some(({ kind }) => kind === "model") ? "models" : "people"),
  say(results) {
    const { gaps } = results.dataset.study.definition.analysis;
    const paragraphs = gaps.slice(0, MOST_GAPS).map(({ id }, place) => gapParagraph(results, id, place === 0));
    const [main = "", ...others] = paragraphs;
    return [main, paragraph(...others, gaps.length > MOST_GAPS && main && "The figure has the other gaps.")];
  },
  show: () => [{ figure: "gap" }],
};
