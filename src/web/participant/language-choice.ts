// Which language a visitor gets before they have a personal link: that of the study's link, or else their own choice.
import type { Request } from "express";
import { languageParameter } from "../../humans/panels.js";
import { offeredEditions } from "../../study/languages/editions.js";
import { closestEditions, editionMeant } from "../../study/languages/matching.js";
import type { Study } from "../../study/study.js";
import { languageOf } from "./language.js";
import { framedPage } from "./pages.js";

/** No browser lists more languages than this. */
const MOST_PREFERENCES = 20;

/** The offered edition that a link's query names. */
export function linkedEdition(study: Study, query: URLSearchParams): Study | undefined {
  const tag = query.get(languageParameter(study));
  return tag ? editionMeant(offeredEditions(study), tag) : undefined;
}

/** The edition that suits the browser's languages best, or else the first. */
export function proposedEdition(editions: readonly Study[], request: Request): Study | undefined {
  if (editions.length < 2) return editions[0];
  request.res?.vary("Accept-Language");
  const preferred = request.acceptsLanguages().slice(0, MOST_PREFERENCES);
  return preferred.flatMap((tag) => closestEditions(editions, tag))[0] ?? editions[0];
}

function ownName(tag: string): string {
  try {
    const name = new Intl.DisplayNames(tag, { type: "language", languageDisplay: "standard" }).of(tag) ?? tag;
    // Many languages write their name in lower case within a sentence, but not in a menu. Georgian has no capitals.
    return name.replace(/^(?!\p{Script=Georgian})./u, (letter) => letter.toLocaleUpperCase(tag));
  } catch {
    return tag;
  }
}

/** The page has no words but the languages' own names and titles, since nobody yet knows what its reader reads. */
export function languagesPage(base: string, editions: Study[], proposed: Study, linkTo: (edition: Study) => string) {
  const choices = [proposed, ...editions.filter((edition) => edition !== proposed)].map((edition) => {
    const { tag, direction } = languageOf(edition);
    return { tag, direction, name: ownName(tag), title: edition.definition.title, path: linkTo(edition) };
  });
  return framedPage({ base, study: proposed }, choices.map(({ name }) => name).join(" / "), "languages", { choices });
}
