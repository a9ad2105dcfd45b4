import { versionOf } from "./digest.js";
import type { Item } from "./item.js";
import type { Picture } from "./picture.js";
import type { Page, Questionnaire } from "./questionnaire.js";

/**
 * The hash of all that respondents read or see. Stored answers are joined on it, so each field is named here:
 * a field added to the schema must not change the version of a study that does not use it.
 * Scoring keys, facets, source marks and file names are left out, so mending them splits no data.
 */
export function instrumentVersion(questionnaires: Questionnaire[], pictures: ReadonlyMap<string, Picture>): string {
  const shown = (page: Page) => [
    page.id,
    page.title,
    page.text,
    page.image && [pictures.get(page.image.file)?.digest, page.image.alt],
    page.groups.map((group) => [group.leadIn, group.instruction, group.items.map(wordingOf)]),
  ];
  return versionOf(
    Object.fromEntries(questionnaires.map(({ condition, pages }) => [condition, [...pages.values()].map(shown)])),
  );
}

/** All that a respondent reads of an item. */
export function wordingOf(item: Item): unknown[] {
  const question = [item.id, item.type, item.text];
  switch (item.type) {
    case "likert":
      return [...question, item.scale.min, item.scale.labels];
    case "choice":
      return [...question, item.options.map(({ id, label }) => [id, label])];
    case "number":
      return [...question, item.min, item.max, item.integer];
    case "text":
      return question;
  }
}
