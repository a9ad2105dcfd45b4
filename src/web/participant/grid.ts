// A grid's rows are ordinary questions, which grid.css lines up on a wide screen. So there is one set of inputs, and
// phones and screen readers get each statement with its own labels.

import type { Item } from "../../instrument/item.js";
import { withoutPictures } from "../../instrument/text-pictures.js";
import { proseOf } from "../../study/prose.js";
import type { Study } from "../../study/study.js";
import { renderView } from "../views.js";
import type { Entered } from "./controls.js";
import { languageOf } from "./language.js";
import { longestWordIn, pointsOf, questionCard, tickingHint } from "./widgets.js";

/** What the rows of one grid have in common. */
interface Heading {
  type: Item["type"];
  columns: { label: string; point?: string }[];
  bipolar: boolean;
  hint?: string;
}

/** The rem that each size of grid has for its answers, beside the statements. They match grid.css. */
const SIZES = [
  { name: "narrow", room: 28.5 },
  { name: "wide", room: 42 },
  { name: "widest", room: 54 },
];
const REM_PER_CHARACTER = 0.45;
const COLUMN_PADDING = 0.3;
const NARROWEST_COLUMN = 2.5;
/** Taller labels would cover much of the window, since they stay in view. */
const MOST_LABEL_LINES = 4;
/** The columns that the two ends of a bipolar row take up together. */
const POLE_COLUMNS = 4;
/** From this many points, a scale that names only its ends lets those names run over the next columns. */
const FEWEST_POINTS_UNDER_ENDS = 7;

/** The HTML of a group's items, in which each run of two or more with the same answers is a grid. */
export function inGrids(study: Study, items: Item[], entered?: Entered): string[] {
  const runs: { heading: Heading | null; rows: Item[] }[] = [];
  for (const item of items) {
    const [heading, last] = [headingOf(study, item), runs.at(-1)];
    if (last && JSON.stringify(last.heading) === JSON.stringify(heading)) last.rows.push(item);
    else runs.push({ heading, rows: [item] });
  }
  return runs.flatMap(
    ({ heading, rows }) =>
      (heading && rows.length > 1 && gridOf(study, heading, rows, entered)) ||
      rows.map((item) => questionCard(study, item, entered)),
  );
}

/** Null for an item that cannot be a row. */
function headingOf(study: Study, item: Item): Heading | null {
  const { type } = item;
  if (!proseOf(study).isInline(item.text)) return null;
  if (type === "likert") {
    const bipolar = item.ownEnds === true;
    const columns = pointsOf(item).map(({ label, point }, index, { length }) => ({
      label: bipolar && (index === 0 || index === length - 1) ? "" : label,
      point,
    }));
    return { type, columns, bipolar };
  }
  // Shuffled options have another order in each item, and a box to type in has no room in a cell.
  if ((type !== "choice" && type !== "multiple") || item.shuffle || item.options.some(({ specify }) => specify))
    return null;
  const hint = type === "multiple" ? tickingHint(item, languageOf(study).say) : undefined;
  return { type, columns: item.options.map(({ label }) => ({ label })), bipolar: false, hint };
}

/** Null if the labels fit no screen. */
function gridOf(study: Study, { type, columns, bipolar, hint }: Heading, rows: Item[], entered?: Entered) {
  const { inline } = proseOf(study);
  const nonAnswers = rows.map((item) => (item.nonAnswers ?? []).map(({ label }) => label));
  const maySkip = type !== "multiple" && rows.some(({ required }) => !required);
  const skipping = maySkip ? [languageOf(study).say("noAnswer")] : [];
  // Columns are told apart by their labels, so a row with two alike would lose one.
  if (nonAnswers.some((own) => new Set([...own, ...skipping]).size < own.length + skipping.length)) return null;
  const waysOut = [...new Set(nonAnswers.flat()), ...skipping];

  const endsOnly = columns.length >= FEWEST_POINTS_UNDER_ENDS && columns.slice(1, -1).every(({ label }) => !label);
  const labels = [...(endsOnly ? [] : columns.map(({ label }) => label)), ...waysOut];
  const poles = rows.flatMap((item) => (bipolar && item.type === "likert" ? item.scale.labels : []));
  const width = Math.max(widthFor(labels), widthFor(poles) / (POLE_COLUMNS / 2), NARROWEST_COLUMN);
  const needed = width * (columns.length + waysOut.length + (bipolar ? POLE_COLUMNS : 0));
  const size = SIZES.find(({ room }) => needed <= room);
  if (!size) return null;
  return renderView("participant/grid", {
    ...{ size: size.name, endsOnly, bipolar, hint, waysOut: waysOut.map((label) => inline(label)) },
    columns: columns.map(({ label, point }) => ({ label: inline(label), point })),
    rows: rows.map((item) => questionCard(study, item, entered, { waysOut, bipolar })),
  });
}

/** The rem that a column needs for any of these labels. */
function widthFor(labels: string[]) {
  const perLine = labels.map((label) => withoutPictures(label).length / MOST_LABEL_LINES);
  return Math.max(0, longestWordIn(labels), ...perLine) * REM_PER_CHARACTER + COLUMN_PADDING;
}
