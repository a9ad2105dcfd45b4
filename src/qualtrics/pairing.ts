// Pairs the texts of two conversions of one survey, in its main language and in another. Converting cuts, joins and
// rewrites texts, so a study's text is seldom one of the survey's own, and only its place says what translates it.
import { BLANK, LABELLED_BLANK } from "../instrument/blanks.js";
import { placeholdersOf } from "../instrument/resolving/template.js";
import { entriesOf } from "./choices.js";
import type { Conversion } from "./conversion.js";
import { fromHtml, PIPE } from "./markdown.js";
import { itemsIn, partsIn, type Written } from "./repair.js";
import type { SectionWriter } from "./sections.js";
import { type QsfQuestion, textsIn } from "./survey-file.js";

export interface WrittenSurvey {
  study: Written;
  conversion: Conversion;
  writer: SectionWriter;
}

export type Pair = [source: string, translation: string];

const listAt = (part: Written | undefined, key: string) => (part?.[key] as Written[] | undefined) ?? [];
const isSame = (first: unknown, second: unknown) => JSON.stringify(first) === JSON.stringify(second);

/** The letters of each paragraph, and of each part that converting joins to another with a dash or in brackets. */
const piecesOf = (text: string) =>
  text
    .replace(PIPE, "")
    .replace(/\{\w+\}|!\[[^\]]*\]\([^)]*\)/g, "")
    .split(/\n+| – |[():]/)
    .map((piece) => piece.replace(/\P{L}/gu, ""))
    .filter(Boolean);

export const piecesIn = (htmls: Iterable<string>) =>
  new Set([...new Set(htmls)].flatMap((html) => fromHtml(html).paragraphs.flatMap(piecesOf)));

/** What a text holds besides words. A translation must hold the same. */
const fillingsOf = (text: string) => [
  [...new Set(placeholdersOf(text))].sort(),
  ["![", BLANK, LABELLED_BLANK].map((mark) => text.split(mark).length),
];

/** Each placeholder's values, by who gets them. */
function valuesIn(study: Written): Map<string, Map<string, string>> {
  const values = new Map<string, Map<string, string>>();
  const add = (whose: unknown, texts: unknown) => {
    for (const [name, text] of Object.entries(texts ?? {}))
      if (typeof text === "string")
        values.set(name, (values.get(name) ?? new Map<string, string>()).set(JSON.stringify(whose), text));
  };
  for (const lottery of [...listAt(study, "factors"), ...listAt(study, "draws")]) {
    for (const level of [...listAt(lottery, "levels"), ...listAt(lottery, "values")]) add(level.id, level.vars);
    for (const one of listAt(lottery, "cases")) add(one.if, { [String(lottery.id)]: one.text });
    add("otherwise", { [String(lottery.id)]: lottery.otherwise });
  }
  for (const section of partsIn(study))
    for (const [index, row] of listAt(section, "each").entries()) add([section.id, index], row);
  return values;
}

/** Each page under the questions that stand on it, since its id is only a count. */
function pagesOf({ writer }: WrittenSurvey): Map<string, Written> {
  const questions = new Map<object, string>();
  for (const { question, page } of writer.placed) questions.set(page, `${questions.get(page) ?? ""} ${question}`);
  const pages = new Map<string, Written>();
  for (const [page, ids] of questions) {
    let key = ids;
    while (pages.has(key)) key += "+";
    pages.set(key, page as Written);
  }
  return pages;
}

/** The labels of a question's answers and rows, by Qualtrics's numbers for them. */
function labelsOf(question: QsfQuestion | undefined): Map<string, string> {
  const labels = (question ? [question, ...question.parts] : []).flatMap((one) =>
    (["Choices", "Answers"] as const).flatMap((side) =>
      entriesOf(one, side).entries.map(({ key, label }) => [`${one.QuestionID} ${side} ${key}`, label] as const),
    ),
  );
  return new Map(labels);
}

/** The words of an item's answers, and all else that says what each of them stands for. */
function answersOf(item: Written, { study, conversion }: WrittenSurvey, questions: QsfQuestion[]) {
  const scale = (study.scales as Record<string, Written> | undefined)?.[String(item.scale)] ?? item;
  const listed = [...listAt(item, "options"), ...listAt(item, "nonAnswers")];
  const lists = [
    listed.map(({ label }) => label),
    scale.labels ?? [],
    item.ends ?? [],
    [item.unit ?? ""],
  ] as string[][];
  const values = questions.map(({ QuestionID }) => [...(conversion.carried.get(QuestionID)?.rows[0]?.answers ?? [])]);
  const shape = [
    item.type,
    scale.min,
    scale.max,
    listed.map(({ id }) => id),
    lists.map(({ length }) => length),
    values,
  ];
  return { texts: lists.flat(), shape };
}

export class Pairing {
  readonly pairs: Pair[] = [];
  private readonly values;

  /** `given` has the pieces of the survey's translations, and `own` those of its texts in the main language. */
  constructor(
    private readonly main: WrittenSurvey,
    private readonly other: WrittenSurvey,
    private readonly pieces: { given: Set<string>; own: Set<string> },
  ) {
    this.values = [main, other].map(({ study }) => valuesIn(study));
    const consentOf = ({ conversion }: WrittenSurvey) => [...conversion.consent.questions].map((one) => one.QuestionID);
    if (isSame(consentOf(main), consentOf(other))) this.add(main.study.consent, other.study.consent);
    this.add(main.study.title, other.study.title);

    const pages = pagesOf(other);
    for (const [key, page] of pagesOf(main)) this.addPage(page, pages.get(key));
    const items = new Map(itemsIn(other.study).map((item) => [item.id, item]));
    for (const item of itemsIn(main.study)) this.addItem(item, items.get(item.id));
  }

  private addPage(page: Written, other: Written | undefined) {
    const passages = (one: Written | undefined) => [one?.text, ...listAt(one, "groups").map(({ leadIn }) => leadIn)];
    const shape = (one: Written | undefined) => [
      passages(one).map(Boolean),
      listAt(one, "groups").map((group) => listAt(group, "items").map(({ id }) => id)),
    ];
    if (!isSame(shape(page), shape(other))) return;
    const theirs = passages(other);
    for (const [index, text] of passages(page).entries()) this.add(text, theirs[index]);
  }

  private addItem(item: Written, other: Written | undefined) {
    const [questions = [], theirs = []] = [this.main, this.other].map(({ writer }) =>
      writer.placer.questions.get(String(item.id)),
    );
    // A question's earlier paragraphs are cut off as a passage, so both must have such paragraphs, or neither.
    const cuts = ({ conversion }: WrittenSurvey, some: QsfQuestion[]) =>
      some.map(({ QuestionID }) => {
        const { paragraphs = [], rows = [] } = conversion.carried.get(QuestionID) ?? {};
        return [QuestionID, rows.length > 1 || paragraphs.length > 1];
      });
    const isAlike = other && isSame(cuts(this.main, questions), cuts(this.other, theirs));
    if (isAlike) this.add(item.text, other.text);

    const answers = answersOf(item, this.main, questions);
    const translated = other && answersOf(other, this.other, theirs);
    if (translated && isSame(answers.shape, translated.shape))
      for (const [index, text] of answers.texts.entries()) this.add(text, translated.texts[index]);
    // Words decide whether answers are taken for a scale, so the two may differ in type, and still have the same labels.
    else this.addLabels(questions, isAlike ? answers.texts : [String(item.text), ...answers.texts]);
  }

  private addLabels(questions: QsfQuestion[], texts: string[]) {
    for (const question of questions) {
      const translated = labelsOf(this.other.conversion.survey.questions.get(question.QuestionID));
      for (const [key, label] of labelsOf(question)) if (texts.includes(label)) this.add(label, translated.get(key));
    }
  }

  private add(source: unknown, translation: unknown) {
    if (typeof source === "string" && typeof translation === "string")
      this.pairs.push(...(this.paired(source, translation, []) ?? []));
  }

  /** Qualtrics shows the main language where a translation is lacking, and such words are no translation. */
  private isTranslated(source: string, translation: string) {
    const { given, own } = this.pieces;
    const inSource = piecesOf(source);
    return piecesOf(translation).every((piece) => given.has(piece) || !(own.has(piece) || inSource.includes(piece)));
  }

  /**
   * A text together with the values of its placeholders, or null. The words in which arms differ become a placeholder,
   * cut differently in each language, so neither the text nor those words are of any use without the other.
   */
  private paired(source: string, translation: string, within: string[]): Pair[] | null {
    const [hasWords, otherHasWords] = [source, translation].map((text) => piecesOf(text).length > 0);
    if (!isSame(fillingsOf(source), fillingsOf(translation)) || !this.isTranslated(source, translation)) return null;
    if (hasWords ? !translation.trim() : otherHasWords) return null;
    const pairs: Pair[] = [];
    let spaced = translation;
    for (const name of new Set(placeholdersOf(source))) {
      if (within.includes(name)) return null;
      const [ours = new Map<string, string>(), theirs = new Map<string, string>()] = this.values.map((all) =>
        all.get(name),
      );
      if (!isSame([...ours.keys()], [...theirs.keys()])) return null;
      for (const [whose, value] of ours) {
        const other = theirs.get(whose) ?? "";
        const inner = this.paired(value, other, [...within, name]);
        // Embedded data is the same in all languages, and is left for a translator.
        if (!inner && value !== other) return null;
        pairs.push(...(inner ?? []));
      }
      // A translated value is given the outer spaces of its source, so a space that only it has moves into the text.
      const endsInSpace = (values: Map<string, string>) => [...values.values()].some((value) => value.endsWith(" "));
      if (endsInSpace(theirs) && !endsInSpace(ours)) spaced = spaced.replaceAll(`{${name}}`, `{${name}} `);
    }
    return [[source, spaced], ...pairs];
  }
}

export const ownPieces = ({ conversion }: WrittenSurvey) => piecesIn(textsIn(conversion.survey.questions));
