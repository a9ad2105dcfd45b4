import { memoized } from "../base/memoized.js";
import { BLANK, LABELLED_BLANK } from "../instrument/blanks.js";
import { ENGLISH_INTERFACE } from "../instrument/interface-text.js";
import { textsIn } from "../instrument/shown-page.js";
import { offeredEditions } from "../study/languages/editions.js";
import { interfaceOf } from "../study/languages/shipped-words.js";
import type { Study } from "../study/study.js";

export const NEW_QUESTION = "New question";

/** Text that is meant for the researcher to replace, and that a participant would see. */
interface Placeholder {
  in: "consent" | "debriefing" | "page" | "item" | "draw";
  id?: string;
  text: string;
}

/** Qualtrics's piped text, such as ${e://Field/name}, which Twinpanel does not fill in. */
const PIPED = /\$\{\w+:\/\/[^}]*\}/g;
/** A placeholder such as [your name]. Citations such as [3] and Markdown links do not match. */
const BRACKETED = /\[(?=[^[\]]*\p{L})[^[\]]*\](?!\((https?|mailto):)/gu;

const found = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([part]) => part.replace(/\s+/g, " "));

function* shownParts({ demographics, questionnaires }: Study): Generator<[Placeholder["in"], string, unknown]> {
  for (const item of demographics) yield ["item", item.id, item];
  for (const { pages, items, draws, quotes } of questionnaires) {
    for (const { groups, ...page } of pages.values())
      yield ["page", page.id, [page, groups.map(({ leadIn, instruction }) => [leadIn, instruction])]];
    for (const { item } of items.values()) yield ["item", item.id, item];
    for (const draw of [...draws, ...quotes]) yield ["draw", draw.id, draw];
  }
}

function findPlaceholders(study: Study): Placeholder[] {
  const left: Placeholder[] = (["consent", "debriefing"] as const).flatMap((part) =>
    [BRACKETED, PIPED].flatMap((pattern) => found(study.definition[part], pattern)).map((text) => ({ in: part, text })),
  );
  // "[…]" is a gap to fill only if some item is flagged as needing review. Otherwise it shortens a quotation.
  const hasBlanks = [...study.demographics, ...study.items].some(({ unsettled }) => unsettled);
  for (const [kind, id, part] of shownParts(study)) {
    for (const text of textsIn(part)) {
      if (hasBlanks && text.includes(BLANK)) left.push({ in: kind, id, text: BLANK });
      if (text.includes(LABELLED_BLANK)) left.push({ in: kind, id, text: LABELLED_BLANK });
      if (text === NEW_QUESTION) left.push({ in: kind, id, text });
      if (text.includes("://")) left.push(...found(text, PIPED).map((pipe) => ({ in: kind, id, text: pipe })));
    }
  }
  return [...new Map(left.map((one) => [JSON.stringify(one), one])).values()];
}

/** The placeholders that the researcher has yet to replace. Cached, since every arrival checks them. */
export const placeholdersLeft = memoized(findPlaceholders);

/** Whether a public server must turn people away, since the study still has text such as "[your name]". */
export function isHeldBack(study: Study, isPublic = false): boolean {
  return isPublic && placeholdersLeft(study).length > 0;
}

/** Whether that holds in every language, so that nobody at all can start. */
export const isWhollyHeldBack = (study: Study, isPublic = false) =>
  offeredEditions(study).every((edition) => isHeldBack(edition, isPublic));

export function fieldingWarnings(study: Study): string[] {
  const { language, fielding } = study.definition;
  const warnings = offeredEditions(study).flatMap((edition) =>
    placeholdersLeft(edition).map((left) => {
      const text = left.id ? `text of ${left.in} ${left.id}` : `${left.in} text`;
      return `The ${text}${edition === study ? "" : ` in ${edition.definition.language}`} still has a placeholder: ${left.text}`;
    }),
  );
  for (const { id, unsettled } of [...study.demographics, ...study.items])
    if (unsettled) warnings.push(`Item ${id} is marked unsettled: ${unsettled}`);
  for (const { id, type, exits } of fielding.panels) {
    if ((type === "prolific" || type === "sona") && !exits.complete)
      warnings.push(`Panel ${id} has no exit "complete", so its finishers cannot be credited.`);
  }
  const translated = interfaceOf(study.definition);
  const english = Object.keys(ENGLISH_INTERFACE).filter((key) => !Object.hasOwn(translated, key));
  if (english.length > 0)
    warnings.push(`The language is ${language}, but "interface" leaves these in English: ${english.join(", ")}.`);
  return warnings;
}
