import { groupBy } from "../../base/group-by.js";
import { editionIn, offeredEditions } from "../../study/languages/editions.js";
import { severalLanguages } from "../../study/languages/variable.js";
import type { Instrument, Study } from "../../study/study.js";

/** The language by which setups are told apart. A study with one language names none. */
export function namedLanguage(edition: Instrument): string | undefined {
  return severalLanguages(edition).length > 0 ? edition.definition.language : undefined;
}

/** The edition in which a setup, a persona or a twin is asked. */
export function editionFor(study: Study, { language }: { language?: string }): Study {
  return language === undefined ? study : editionIn(study, language);
}

/** In the order of the study's languages, and without those in which nobody is asked. */
export function byEdition<Asked extends { language?: string }>(study: Study, asked: Asked[]): [Study, Asked[]][] {
  const editions = offeredEditions(study);
  return [...groupBy(asked, (one) => editionFor(study, one))].sort(
    ([left], [right]) => editions.indexOf(left) - editions.indexOf(right),
  );
}
