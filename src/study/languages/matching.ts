// Links, browsers and other survey tools name a language more or less exactly than a study does.
import { isTranslated, type Study } from "../study.js";
import { editionsOf } from "./editions.js";

/** Undefined if `tag` is not well formed. The script is part of `written`, so that zh-TW never stands for zh-CN. */
function partsOf(tag: string) {
  try {
    const locale = new Intl.Locale(tag);
    return { written: `${locale.language}-${locale.maximize().script}`, region: locale.region };
  } catch {
    return undefined;
  }
}

/** The editions that fit a tag best, in any letter case: es-MX finds es, and pt finds both pt-BR and pt-PT. */
export function closestEditions(editions: readonly Study[], tag: string): Study[] {
  const wanted = tag.trim().replaceAll("_", "-").toLowerCase();
  const exact = editions.filter(({ definition }) => definition.language.toLowerCase() === wanted);
  const parts = exact.length === 0 && partsOf(wanted);
  if (!parts) return exact;
  const related = editions.filter(({ definition }) => partsOf(definition.language)?.written === parts.written);
  const ofRegion = (region?: string) =>
    related.filter(({ definition }) => partsOf(definition.language)?.region === region);
  return [ofRegion(parts.region), ofRegion(undefined)].find(({ length }) => length > 0) ?? related;
}

/** The one edition that a tag means. Undefined if none fits, or several fit equally. */
export function editionMeant(editions: readonly Study[], tag: string): Study | undefined {
  const [first, second] = closestEditions(editions, tag);
  return second ? undefined : first;
}

/** The edition of `study` that has taken the place of an earlier one. Undefined if that language was removed. */
export function successorOf(study: Study, { definition }: Study): Study | undefined {
  const editions = editionsOf(study);
  if (isTranslated(definition)) return editionMeant(editions, definition.language);
  // The study file's own language may have been given another tag.
  const same = editions.find((edition) => edition.definition.language === definition.language);
  return same ?? (isTranslated(study.definition) ? undefined : study);
}

/** Whether two wordings of `study` are in one language, and so can be corrections of each other. */
export function areOneLanguage(study: Study, ...wordings: [Study, Study]): boolean {
  const [first, second] = wordings.map((wording) => {
    const successor = successorOf(study, wording);
    if (!isTranslated((successor ?? wording).definition)) return "";
    return successor?.definition.language ?? partsOf(wording.definition.language)?.written;
  });
  return first === second;
}
