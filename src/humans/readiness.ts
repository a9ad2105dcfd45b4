import { ENGLISH_INTERFACE } from "../instrument/interface-text.js";
import type { Study } from "../study/study.js";

/** Texts in [square brackets] that are still to be filled in. A citation such as [3] is none. */
export function placeholdersLeft({ definition }: Study): { in: "consent" | "debriefing"; text: string }[] {
  return (["consent", "debriefing"] as const).flatMap((part) =>
    [...definition[part].matchAll(/\[[^[\]]*\]/g)]
      .filter(([text]) => /\p{L}/u.test(text))
      .map(([text]) => ({ in: part, text: text.replace(/\s+/g, " ") })),
  );
}

/** Nobody can give informed consent to a draft, so it is shown only to someone who tries it at their own computer. */
export function isHeldBack(study: Study, isPublic = false): boolean {
  return isPublic && placeholdersLeft(study).some((left) => left.in === "consent");
}

/** The items that say of themselves what they still lack, as sentences. */
function unsettledItems({ demographics, items }: Study): string[] {
  return [...demographics, ...items].flatMap(({ id, unsettled }) =>
    unsettled ? `Item ${id} is marked unsettled: ${unsettled}` : [],
  );
}

/** What a researcher should mend before recruiting, as sentences. */
export function fieldingWarnings(study: Study): string[] {
  const { language, fielding, interface: translated } = study.definition;
  const warnings = placeholdersLeft(study).map((left) => `The ${left.in} text still has a placeholder: ${left.text}`);
  warnings.push(...unsettledItems(study));
  for (const { id, type, exits } of fielding.panels) {
    if ((type === "prolific" || type === "sona") && !exits.complete)
      warnings.push(`Panel ${id} has no exit "complete", so its finishers cannot be credited.`);
  }
  const english = Object.keys(ENGLISH_INTERFACE).filter((key) => !Object.hasOwn(translated, key));
  if (!/^en\b/.test(language) && english.length > 0)
    warnings.push(`The language is ${language}, but "interface" leaves these in English: ${english.join(", ")}.`);
  return warnings;
}
