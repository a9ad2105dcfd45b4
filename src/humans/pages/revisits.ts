// What a person had entered on the pages that they went back to or from. It only fills those pages in again: nothing
// here is an answer until its page is sent.

import { z } from "zod";
import { versionOf } from "../../base/digest.js";
import { memoized } from "../../base/memoized.js";
import { fingerprintOf, variablesOf } from "../../instrument/item.js";
import { itemsOf, type Page } from "../../instrument/questionnaire.js";
import type { ParticipantRow } from "../../store/participants/visits.js";
import { explanationField, FOCUS_FIELD } from "./form.js";

const revisit = z.object({
  page: z.string(),
  /** The time spent on the page so far. */
  seconds: z.number(),
  focusLosses: z.string().nullable(),
  /** The form fields of each item, with the wording under which they were filled in. */
  items: z.array(z.object({ wording: z.string(), fields: z.array(z.tuple([z.string(), z.string()])) })),
});
type Revisit = z.infer<typeof revisit>;
const stored = z.array(revisit);

type Revisiting = Pick<ParticipantRow, "revisits">;

/** The column's value for someone who has gone back, and has no page to fill in again. */
export const NO_REVISITS = "[]";

const revisitsOf = ({ revisits }: Revisiting) => (revisits === null ? [] : stored.parse(JSON.parse(revisits)));
const revisitOf = (row: Revisiting, id: string) => revisitsOf(row).find(({ page }) => page === id);

/**
 * By item id, a hash of all that is read on the page for that item: the stimulus, the passages above it, its lead-in
 * and its own words. Only a changed earlier answer can change it.
 */
export const wordingsOn = memoized(({ title, text, image, table, groups }: Page): ReadonlyMap<string, string> => {
  const above: unknown[] = [title, text, image, table];
  const wordings = new Map<string, string>();
  for (const { leadIn, instruction, items } of groups) {
    if (items.length === 0) above.push(leadIn);
    for (const item of items) wordings.set(item.id, versionOf([above, leadIn, instruction, fingerprintOf(item)]));
  }
  return wordings;
});

export const wordingOf = (page: Page) => versionOf([...wordingsOn(page).values()]);

export function revisitFrom(page: Page, form: URLSearchParams, seconds: number): Revisit {
  const wordings = wordingsOn(page);
  const items = itemsOf(page).map((item) => {
    const names = [...variablesOf(item).map(({ id }) => id), explanationField(item)];
    const fields = names.flatMap((name) => form.getAll(name).map((value): [string, string] => [name, value]));
    return { wording: wordings.get(item.id) ?? "", fields };
  });
  return { page: page.id, seconds, focusLosses: form.get(FOCUS_FIELD), items };
}

export function withRevisits(row: Revisiting, added: Revisit[]): string {
  const others = revisitsOf(row).filter(({ page }) => !added.some((one) => one.page === page));
  return JSON.stringify([...others, ...added]);
}

export function withoutRevisit(row: Revisiting, id: string): string {
  return JSON.stringify(revisitsOf(row).filter(({ page }) => page !== id));
}

export const earlierSeconds = (row: Revisiting, page: Page) => revisitOf(row, page.id)?.seconds ?? 0;

/** What to fill a page in with, less the items that now read differently. Undefined if the page is new to them. */
export function enteredBefore(row: Revisiting, page: Page): URLSearchParams | undefined {
  const earlier = revisitOf(row, page.id);
  if (!earlier) return undefined;
  const wordings = new Set(wordingsOn(page).values());
  const form = new URLSearchParams(
    earlier.items.flatMap(({ wording, fields }) => (wordings.has(wording) ? fields : [])),
  );
  if (earlier.focusLosses !== null) form.set(FOCUS_FIELD, earlier.focusLosses);
  return form;
}
