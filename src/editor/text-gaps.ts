import { questionnaire } from "../instrument/questionnaire.js";
import type { Instrument } from "../study/study.js";
import { cellsOf, type Slot, slotsOf, valueIn, variationOf } from "./changes/variants.js";
import type { Names } from "./references/names.js";
import { isPart, textOf } from "./tree.js";
import { placeInWords } from "./words.js";

/** A sentence for each page that some levels or rows get without a text, though others have one. */
export function textGaps(names: Names, study: Instrument): string[] {
  const { layout } = names;
  const everyone = { key: "", label: "", conditions: layout.conditions };
  return [{ place: layout.root.at("introduction"), id: "introduction", sections: [] }, ...layout.pages].flatMap(
    ({ place, id, sections }) => {
      const shownId = layout.filled(id, layout.repetitions(sections)[0] ?? []) ?? id;
      const isGiven = ({ conditions }: Slot) =>
        conditions.length === 0 ||
        conditions.some((one) => questionnaire(study, one.id).pages.get(shownId)?.showIf !== false);
      const variants = cellsOf(layout, place.at("text")).flatMap(({ place: { value }, label }) => {
        const slots = isPart(value) ? slotsOf(names, variationOf(names, [value])) : [everyone];
        return slots
          .filter(isGiven)
          .map((slot) => ({ text: valueIn(value, slot), whom: [label, slot.label].filter(Boolean).join(", ") }));
      });
      const empty = variants.filter(({ text }) => textOf(text).trim() === "").map(({ whom }) => whom);
      if (empty.length === 0 || empty.length === variants.length) return [];
      return `${placeInWords(layout.study, place.path)} has no text for: ${empty.slice(0, 8).join("; ")}. Check that this is meant.`;
    },
  );
}
