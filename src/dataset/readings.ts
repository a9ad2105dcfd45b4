import type { Item } from "../instrument/item.js";
import type { Presentation } from "../instrument/presentation.js";
import { partReadings } from "../models/forms/questionnaire-reader.js";
import { shownItem } from "../models/respondents.js";
import type { Study } from "../study/study.js";

/** Gives one item's reading from the value of a request of many. Its cells come in a row, so the last is remembered. */
export function partReader() {
  let last: { value: string; parts: ReturnType<typeof partReadings> } | undefined;
  return (value: string, part: number) => {
    if (last?.value !== value) last = { value, parts: partReadings(value) };
    return last.parts[part];
  };
}

/** The item to which a stored reading refers. */
export function itemAsShown(study: Study, presentation: Presentation, id: string): Item {
  const item = shownItem(study, presentation, id);
  if (!item) throw new Error(`Version ${study.version} has no ${id} in ${presentation.condition}.`);
  return item;
}
