/** Which language a persona is asked in, and its traits in the words of that language. */
import { type Item, variablesOf } from "../instrument/item.js";
import { categoriesOf } from "../instrument/variable.js";
import { editionsOf } from "../study/languages/editions.js";
import { LANGUAGE } from "../study/languages/variable.js";
import { withoutMarks } from "../study/prose.js";
import type { Study } from "../study/study.js";
import { foldedText } from "./reading/plain-text.js";

const isSame = (left: string, right: string) => left.toLowerCase() === right.toLowerCase();

/** The column that decides the edition. It is a trait if the study has one language, or a question of that name. */
export function languageColumn(study: Study, names: string[]): string | undefined {
  const isAsked = [...study.demographics, ...study.items].some(({ id }) => isSame(id, LANGUAGE));
  return editionsOf(study).length > 1 && !isAsked ? names.find((name) => isSame(name, LANGUAGE)) : undefined;
}

export function languageNameIn(reader: string, tag: string): string {
  return new Intl.DisplayNames(reader, { type: "language" }).of(tag) ?? tag;
}

/** The study's languages by their tags and names, which may be in English or in any of the study's languages. */
export function languageFinder(study: Study): (cell: string) => string | undefined {
  const tags = editionsOf(study).map(({ definition }) => definition.language);
  const key = (text: string) => foldedText(text).replaceAll("_", "-");
  const namesOf = (tag: string) => [tag, ...["en", ...tags].map((reader) => languageNameIn(reader, tag))].map(key);
  const known = tags.map((tag) => ({ tag, exact: namesOf(tag), bare: namesOf(new Intl.Locale(tag).language) }));
  return (cell) => {
    // "Spanish" means es-MX where the study has no other Spanish.
    const alike = known.filter(({ bare }) => bare.includes(key(cell)));
    return (known.find(({ exact }) => exact.includes(key(cell))) ?? (alike.length === 1 ? alike[0] : undefined))?.tag;
  };
}

function answersTo(item: Item): { id: string; label: string }[] {
  const [variable] = variablesOf(item);
  const points = variable ? categoriesOf(variable).map(({ value, label }) => ({ id: String(value), label })) : [];
  return [...("options" in item ? item.options : points), ...(item.nonAnswers ?? [])];
}

/** A demographic question, or one option of it that has a column of its own, as an edition words it. */
function questionIn(edition: Study, column: string) {
  const item = edition.demographics.find(({ id }) => isSame(id, column));
  if (item) return withoutMarks(edition, { text: item.text, answers: answersTo(item) });
  const variable = edition.demographicVariables.find(({ id }) => isSame(id, column));
  return variable && { text: withoutMarks(edition, variable).text, answers: [] };
}

/** How one column is worded in a further language. Undefined if it is no demographic question. */
export function traitIn(study: Study, edition: Study, column: string) {
  const [own, translated] = [questionIn(study, column), questionIn(edition, column)];
  if (!own || !translated) return undefined;
  const placeOf = (cell: string) =>
    [
      own.answers.findIndex(({ id }) => id === cell),
      own.answers.findIndex(({ id, label }) => isSame(label, cell) || isSame(id, cell)),
      translated.answers.findIndex(({ label }) => isSame(label, cell)),
    ].find((place) => place >= 0) ?? -1;
  return {
    question: translated.text.replace(/\s+/g, " "),
    /** The cell's answer in this language. Undefined unless it names an option, or several with ; or | between. */
    answer(cell: string): string | undefined {
      const parts = placeOf(cell) >= 0 ? [cell] : cell.split(/\s*[;|]\s*/);
      const labels = parts.map((part) => translated.answers[placeOf(part)]?.label);
      return labels.every(Boolean) ? labels.join("; ") : undefined;
    },
    /** A label of this language becomes that of the study's own, by which personas are screened and grouped. */
    stored(cell: string): string {
      const answer = own.answers[placeOf(cell)];
      return !answer || isSame(answer.id, cell) || isSame(answer.label, cell) ? cell : answer.label;
    },
  };
}
