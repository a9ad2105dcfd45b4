import type { Item } from "../instrument/item.js";
import type { Presentation } from "../instrument/presentation.js";
import { partReadings } from "../models/forms/questionnaire-reader.js";
import { shownItem } from "../models/respondents.js";
import { type ModelAuthor, ratedReplies } from "../store/calls/explanations.js";
import type { Db } from "../store/tables.js";
import type { Study } from "../study/study.js";

/** Gives a function that picks one item's answer from a reply to several. It caches the last reply parsed. */
export function partReader() {
  let last: { value: string; parts: ReturnType<typeof partReadings> } | undefined;
  return (value: string, part: number) => {
    if (last?.value !== value) last = { value, parts: partReadings(value) };
    return last.parts[part];
  };
}

/** The item as this respondent was shown it. */
export function itemAsShown(study: Study, presentation: Presentation, id: string): Item {
  const item = shownItem(study, presentation, id);
  if (!item) throw new Error(`Version ${study.version} has no ${id} in ${presentation.condition}.`);
  return item;
}

/** The items whose explanations can be coded: not checks or demographic questions. */
export function codableItems({ items }: Study): Set<string> {
  return new Set(items.flatMap(({ id, check }) => (check ? [] : id)));
}

/** The explanations given with models' readable answers, limited to `author` if given. */
export async function modelExplanations(db: Db, study: Study, setups: number[], author?: ModelAuthor) {
  const [partOf, codable] = [partReader(), codableItems(study)];
  return (await ratedReplies(db, setups, author)).flatMap((reply) => {
    const { setup, condition, repeat, item, part, value } = reply;
    const reading = part === null || value === null ? reply : partOf(value, part);
    const text = reading && reading.value !== null && codable.has(item) ? reading.explanation : "";
    return text ? { setup, condition, repeat, item, text } : [];
  });
}
