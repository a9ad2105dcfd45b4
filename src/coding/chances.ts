import { groupBy } from "../base/group-by.js";
import type { DrawnFrom } from "../store/coding/subsamples.js";
import type { TextKey } from "../store/coding/tables.js";
import { textKey } from "./people.js";

/** A stored subsample. A codebook has several if versions of the questionnaire were joined after each had its own. */
export interface Subsample {
  strata: DrawnFrom[];
  drawn: TextKey[];
}

/** Gives a function that says whether a text took part in one of these draws. */
export function textsIn(strata: Omit<DrawnFrom, "draw">[]): (text: TextKey) => boolean {
  const rows = groupBy(strata, ({ respondent }) => respondent);
  return ({ respondent, item }) => rows.get(respondent)?.some((row) => row.strata.some(([id]) => id === item)) ?? false;
}

/**
 * Each text's chance of having been coded by people, by respondent and item. Texts that were in the same stratum in
 * every draw cannot be told apart by the draws, so the coded ones are a simple random sample of them, and the chance is
 * their share. That holds whatever arrived or was withdrawn between draws. Where none is coded, the chance is 0, and the
 * texts are left out.
 *
 * Coders work in the order of `placeOf`. Until they have finished, it therefore tells texts apart too.
 */
export function chancesOf(
  subsamples: Subsample[],
  isCoded: (text: TextKey) => boolean,
  placeOf: (item: string) => number,
): Map<string, Map<string, number>> {
  const texts = new Map<string, TextKey & { history: string; isDrawn: boolean }>();
  subsamples.forEach(({ strata }, number) => {
    for (const { draw, respondent, strata: items } of strata) {
      for (const [item, stratum] of items) {
        const key = textKey({ respondent, item });
        const history = `${texts.get(key)?.history ?? ""} ${number}.${draw}.${stratum}`;
        texts.set(key, { respondent, item, history, isDrawn: false });
      }
    }
  });
  for (const { strata, drawn } of subsamples) {
    const hasRecord = textsIn(strata);
    for (const one of drawn) {
      const text = texts.get(textKey(one));
      if (!text) continue;
      text.isDrawn = true;
      // A draw without a record chose it, by a chance that the rest of its stratum may not have had.
      if (!hasRecord(one)) text.history += " certain";
    }
  }

  const chances = new Map<string, Map<string, number>>();
  for (const alike of groupBy(texts.values(), ({ history }) => history).values()) {
    const isFinished = alike.every((text) => !text.isDrawn || isCoded(text));
    for (const part of isFinished ? [alike] : groupBy(alike, ({ item }) => placeOf(item)).values()) {
      const chance = part.filter(isCoded).length / part.length;
      for (const { respondent, item } of chance > 0 ? part : [])
        chances.set(respondent, (chances.get(respondent) ?? new Map()).set(item, chance));
    }
  }
  return chances;
}
