import { remembered, remembering } from "../../base/remembering.js";
import { explanationField, MAX_EXPLANATION_LENGTH } from "../../humans/pages/form.js";
import { type ByItemType, forItem, type Item } from "../../instrument/item.js";
import { TICKED } from "../../instrument/items/multiple.js";
import { optionVariableId } from "../../instrument/items/options.js";
import { labelledPoints } from "../../instrument/items/slider.js";
import { withoutPictures } from "../../instrument/text-pictures.js";
import type { Scale } from "../../instrument/variable.js";
import type { Study } from "../../study/study.js";
import { renderView } from "../views.js";
import { type Controls, controlsFor, type Entered, type GridRow } from "./controls.js";

/** The buttons of a rating, in the order shown. They are numbered unless every one has a label. */
export function pointsOf({ id, scale }: Item<"likert">) {
  const numbered = scale.labels.includes("");
  const points = scale.labels.map((label, index) => {
    const value = String(scale.min + index);
    return { field: id, value, label, ...(numbered && { point: value }) };
  });
  return scale.descending ? points.toReversed() : points;
}

export function tickingHint({ min, max, options }: Item<"multiple">, say: Controls["say"]): string | undefined {
  const limits = [min > 1 && say("tickAtLeast", { min }), max !== null && say("tickAtMost", { max })];
  return limits.filter(Boolean).join(" ") || (options.length > 1 ? say("tickAll") : undefined);
}

const WIDGETS: ByItemType<string, [Controls]> = {
  likert: (item, { radios }) => radios(pointsOf(item), layoutOf(item.scale)),
  choice: (item, { radios }) => radios(item.options.map((option) => ({ ...option, field: item.id, value: option.id }))),
  multiple: (item, { checkboxes, say }) =>
    checkboxes(
      item.options.map((option) => ({ ...option, field: optionVariableId(item, option), value: TICKED })),
      tickingHint(item, say),
    ),
  ranking: (item, { places, say }) =>
    places(
      item.options.map((option) => ({ label: option.label, field: optionVariableId(item, option) })),
      say("rankAll", { max: item.options.length }),
    ),
  allocation: (item, { amounts }) =>
    amounts(
      item.options.map((option) => ({ label: option.label, field: optionVariableId(item, option) })),
      item,
    ),
  slider(item, { typed, say }) {
    const { min, max, step, start } = item;
    const points = labelledPoints({ ...item, labels: item.labels ?? ["", ""] });
    const integer = Number.isInteger(min) && Number.isInteger(step);
    return typed({
      number: { min, integer },
      slider: { min, max, step, start, points, layout: sliderLayoutOf(points) },
      hint: say("numberRange", { min, max }),
    });
  },
  number: (item, { typed }) => typed({ number: item }),
  text: ({ minLength: min, maxLength }, { typed, say }) =>
    typed({ maxLength, hint: min ? say("textTooShort", { min }) : undefined }),
};

/** The width of a horizontal rating scale, in characters. */
const ROW_WIDTH = 78;
const PHONE_ROW_WIDTH = 36;

export function longestWordIn(labels: string[]): number {
  return Math.max(
    ...labels.flatMap((label) =>
      withoutPictures(label)
        .split(/\s+/)
        .map((word) => word.length),
    ),
  );
}

/**
 * Where a slider's labels have no room under the track, they are listed below it by their values: on a phone only, or
 * always. `bare` says that not even the values have room.
 */
function sliderLayoutOf(points: { point: number; label: string }[]) {
  if (points.length === 2) return null;
  const named = points.filter(({ label }) => label);
  const values = points.length * longestWordIn(named.map(({ point }) => String(point)));
  const words = Math.max(values, points.length * longestWordIn(named.map(({ label }) => label)));
  if (words <= PHONE_ROW_WIDTH) return "spread";
  return `spread ${words <= ROW_WIDTH ? "listed-on-phone" : "listed"}${values > PHONE_ROW_WIDTH ? " bare" : ""}`;
}

function layoutOf({ labels }: Scale) {
  const fits = (width: number) => labels.length * width <= ROW_WIDTH;
  if (fits(Math.max(longestWordIn(labels), 5))) return "scale";
  return fits(5) && labels.slice(1, -1).every((label) => label === "") ? "scale ends" : "list";
}

// The HTML of an unanswered item is cached: as a question, and for each kind of row in which it has stood.
const blankCard = remembering((item: Item, study: Study) => renderCard(study, item));
const blankRows = remembering((item: Item, study: Study) =>
  remembered((row: string) => renderCard(study, item, undefined, JSON.parse(row))),
);

export function questionCard(study: Study, item: Item, entered?: Entered, row?: GridRow): string {
  if (entered) return renderCard(study, item, entered, row);
  return row ? blankRows(item, study)(JSON.stringify(row)) : blankCard(item, study);
}

function renderCard(study: Study, item: Item, entered?: Entered, row?: GridRow) {
  const controls = controlsFor(study, item, entered, row);
  const asked = { id: explanationField(item), text: controls.say("explain"), required: item.explain === "required" };
  return renderView("participant/question", {
    faulty: entered?.problems.some((problem) => problem.item.id === item.id),
    answer: forItem(WIDGETS, item, controls),
    reasons: item.explain !== "no" && controlsFor(study, asked, entered).typed({ maxLength: MAX_EXPLANATION_LENGTH }),
  });
}
