/** Finds questions that are repeated for several stimuli, where the prompts omit how the stimuli differ. */

import { digest } from "../../base/digest.js";
import { groupBy } from "../../base/group-by.js";
import { memoized } from "../../base/memoized.js";
import { namesIn } from "../../instrument/draws.js";
import type { Item } from "../../instrument/item.js";
import { defaultPresentation } from "../../instrument/presentation.js";
import type { Questionnaire } from "../../instrument/questionnaire.js";
import { picturesIn } from "../../instrument/text-pictures.js";
import type { Study } from "../../study/study.js";
import { possibleView } from "../asking/views.js";
import { hasTextPictures } from "./placed-pictures.js";
import { comparable, optionLabels, type PageElement, readThrough } from "./shown-before.js";

/** One item in one condition. Random placeholders stay unfilled, so two items cannot look equal by chance. */
export interface Occasion {
  item: string;
  view: Questionnaire;
}

/** Pairs of items that people can tell apart and a model could not. */
export type Confusions = [Occasion, Occasion][];

/** A number or a lone letter, as in "Face 2" or "Person B", names a picture and says nothing of it. */
const COUNTER = /\d+|(?<![\p{L}'’])[A-Za-z](?![\p{L}'’])/gu;
const withoutCounters = (text: string) => text.replace(COUNTER, "#");

/** Finds pairs of different items that are equal as `sent` to a model, but differ as `shown` to people. */
export function confusionsAmong<T extends Occasion>(
  occasions: T[],
  sent: (occasion: T) => string,
  shown: (occasion: T) => string,
): [T, T][] {
  return [...groupBy(occasions, sent).values()].flatMap((group) => {
    if (new Set(group.map(shown)).size < 2 || new Set(group.map(({ item }) => item)).size < 2) return [];
    return group.flatMap((one): [T, T][] => {
      const other = group.find((other) => other.item !== one.item && shown(other) !== shown(one));
      return other ? [[one, other]] : [];
    });
  });
}

/** A set of texts whose digest ignores order and repetition. `mark` returns a function that undoes later additions. */
class Texts {
  private readonly known = new Set<string>();
  private readonly sums: { text: string; sum: bigint }[] = [];

  add(text: string): void {
    if (this.known.has(text)) return;
    this.known.add(text);
    this.sums.push({ text, sum: this.digest ^ BigInt(`0x${digest(text).slice(0, 16)}`) });
  }

  get digest(): bigint {
    return this.sums.at(-1)?.sum ?? 0n;
  }

  mark(): () => void {
    const { length } = this.sums;
    return () => {
      for (const { text } of this.sums.splice(length)) this.known.delete(text);
    };
  }
}

interface Sighting extends Occasion {
  /** The question and the stimuli before it, as far as the prompts print them. */
  printed: string;
  printedWithoutCounters: string;
  words: string;
  pictures: string;
}

/** Which placeholders the prompts print, and whether the pictures go with them. */
export interface PromptContents {
  prints(placeholder: string): boolean;
  images: boolean;
}

function sightingsIn(study: Study, view: Questionnaire, { prints, images }: PromptContents): Sighting[] {
  const texts = { printed: new Texts(), bare: new Texts(), words: new Texts(), pictures: new Texts() };
  let latestPicture: string | null = null;
  // Ignore the numbers in the name of a random picture that is not sent. `betweenRespondents` checks that case.
  const told = (pictures: string) => (!images && namesIn(pictures).length > 0 ? withoutCounters(pictures) : pictures);
  const see = ({ kind, value }: PageElement) => {
    if (kind === "question") return;
    if (kind === "picture") {
      latestPicture = told(value);
      return texts.pictures.add(latestPicture);
    }
    texts.words.add(value);
    if (!prints(kind)) return;
    texts.printed.add(value);
    texts.bare.add(withoutCounters(value));
  };
  const mark = () => {
    const [marks, picture] = [Object.values(texts).map((each) => each.mark()), latestPicture];
    return () => {
      for (const forget of marks) forget();
      latestPicture = picture;
    };
  };
  const sightings: Sighting[] = [];
  readThrough(study, view, { see, mark }, ({ item, instruction, value, pictures }) => {
    const question = JSON.stringify([
      prints("groupInstruction") && instruction,
      prints("statement") && item.text,
      optionLabels(item),
    ]);
    sightings.push({
      item: item.id,
      view,
      printed: `${texts.printed.digest} ${question}`,
      printedWithoutCounters: `${texts.bare.digest} ${withoutCounters(question)}`,
      words: `${texts.words.digest} ${value}`,
      pictures: `${texts.pictures.digest} ${latestPicture} ${told(pictures)}`,
    });
  });
  return sightings;
}

const repeatsAQuestion = memoized((study: Study) => {
  const items = study.questionnaires.flatMap((asked) => [...asked.items.values()].map(({ item }) => item));
  const byStatement = groupBy(items, ({ text }) => withoutCounters(comparable(study, text)));
  return [...byStatement.values()].some(([first, ...others]) => others.some(({ id }) => id !== first.id));
});

/**
 * Each condition's questionnaire with its possible branches. Empty if no two items read the same, which spares most
 * studies the search.
 */
export function openViews(
  study: Study,
  branches: "all" | "withoutAnswers",
  { prints }: PromptContents,
): Questionnaire[] {
  if (!repeatsAQuestion(study) && prints("statement")) return [];
  return study.questionnaires.map((asked) => possibleView(study, defaultPresentation(asked), branches));
}

export function differingInUnprintedWords(study: Study, views: Questionnaire[], sent: PromptContents): Confusions {
  if (["introduction", "title", "story", "leadIn", "groupInstruction", "statement"].every(sent.prints)) return [];
  return confusionsAmong(
    views.flatMap((view) => sightingsIn(study, view, sent)),
    ({ printed, pictures }) => `${printed} ${sent.images && pictures}`,
    ({ words }) => words,
  );
}

export function differingInPictures(study: Study, views: Questionnaire[], sent: PromptContents): Confusions {
  if (study.pictures.size === 0) return [];
  return confusionsAmong(
    views.flatMap((view) => sightingsIn(study, view, sent)),
    ({ printedWithoutCounters }) => printedWithoutCounters,
    ({ pictures }) => pictures,
  );
}

/** Whether some of an item's options or scale labels cannot be told apart without their pictures. */
export function isAnsweredByPicture(study: Study, item: Item): boolean {
  if (!hasTextPictures(study)) return false;
  const points = "scale" in item ? item.scale.labels : ("labels" in item && item.labels) || [];
  const labels = [...optionLabels(item), ...points, ...(item.nonAnswers ?? []).map(({ label }) => label)];
  return [...groupBy(new Set(labels), (label) => withoutCounters(comparable(study, label)))].some(
    ([words, alike]) => picturesIn(alike).length > 0 && (words === "" || alike.length > 1),
  );
}

/**
 * Whether a request of many items must mark the place of each picture, because some items differ only in their
 * pictures.
 */
export const needsPicturesPlaced = memoized((study: Study) => {
  const everything = { prints: () => true, images: true };
  return differingInPictures(study, openViews(study, "all", everything), everything).length > 0;
});
