import { digest } from "../../base/digest.js";
import { groupBy } from "../../base/group-by.js";
import { remedy } from "../../base/remedy.js";
import { sumOf } from "../../base/sum-of.js";
import type { Item } from "../../instrument/item.js";
import type { Page, Questionnaire } from "../../instrument/questionnaire.js";
import { promptVariants } from "../../study/prompt-variants.js";
import type { Study } from "../../study/study.js";
import { type PromptSetup, promptFor } from "./prompt.js";
import { runsOf, storyCharacters } from "./story.js";

/** Each prompt repeats the stimuli before it, so their sum grows with the square of a study's length. */
const MAX_STORY_CHARACTERS = 200_000_000;
const MAX_ITEMS_NAMED = 10;

type Asking = Omit<PromptSetup, "role">;

/** An item before which people in two conditions are shown different things, while its prompt is the same in both. */
export interface LostDifference {
  item: string;
  conditions: [string, string];
  /** Sending the pictures would mend it. */
  picturesOnly: boolean;
}

/** Digests of all that was shown up to an item. */
interface Shown {
  words: string;
  pictures: string;
}

export function lostDifferences(study: Study, asking: Asking): LostDifference[] {
  if (study.conditions.length < 2) return [];
  const conditions = study.questionnaires.map((asked) => ({ id: asked.condition, shown: shownUpTo(study, asked) }));
  const role = { id: "none", system: null };
  const lostIn = (item: string, images: boolean | undefined): [string, string] | undefined => {
    const shownIn = ({ shown }: (typeof conditions)[number]) => JSON.stringify(shown.get(item));
    if (new Set(conditions.map(shownIn)).size === 1) return undefined;
    const alike = groupBy(conditions, ({ id }) => {
      const prompt = promptFor(study, { ...asking, role, images }, id, item);
      // Not the prompt's own digest, which also covers options that a template may never print.
      return digest(JSON.stringify([prompt.system, prompt.user, prompt.images.map((image) => image.digest)]));
    });
    for (const [first, ...others] of alike.values()) {
      const other = others.find((condition) => shownIn(condition) !== shownIn(first));
      if (other) return [first.id, other.id];
    }
    return undefined;
  };
  return study.items.flatMap(({ id: item, check }) => {
    const lost = check ? undefined : lostIn(item, asking.images);
    if (!lost) return [];
    const despitePictures = asking.images || study.pictures.size === 0 ? lost : lostIn(item, true);
    return [{ item, conditions: despitePictures ?? lost, picturesOnly: !despitePictures }];
  });
}

/** Why models cannot be asked in this way, if they cannot. `pictures` says that sending pictures is all it takes. */
export function askingProblem(study: Study, asking: Asking): { sentence: string; pictures: boolean } | null {
  const tooLong = lengthProblem(study);
  if (tooLong) return { sentence: tooLong, pictures: false };
  const all = lostDifferences(study, asking);
  const pictures = all.every(({ picturesOnly }) => picturesOnly);
  const lost = all.filter(({ picturesOnly }) => picturesOnly === pictures);
  if (!lost[0]) return null;

  const named = lost.slice(0, MAX_ITEMS_NAMED).map(({ item }) => item);
  const more = lost.length > named.length ? ` and ${lost.length - named.length} more` : "";
  const items = `${lost.length > 1 ? "items" : "item"} ${named.join(", ")}${more}`;
  const variant = study.definition.models.variants.length > 1 ? ` under variant ${asking.variant.id}` : "";
  const same = `Models would get the same prompt for ${items} in conditions ${lost[0].conditions.join(" and ")}${variant}`;
  const cause = pictures
    ? `although people see different pictures. Send the pictures too, with ${remedy("images")}.`
    : "although people are shown different things by then, so the manipulation would be lost. A prompt holds the " +
      "stimuli that everyone has seen, but no earlier question. Put what differs into a page's text or a group's " +
      "leadIn before the item, and keep {introduction}, {story} and {leadIn} in a template of your own.";
  return { sentence: `${same}, ${cause}`, pictures };
}

/** What a run without pictures would be refused for, under any of the study's variants. */
export function askingProblems(study: Study): string[] {
  const sentences: string[] = [];
  for (const variant of promptVariants(study.definition.models)) {
    const problem = askingProblem(study, { variant });
    if (!problem) continue;
    sentences.push(problem.sentence);
    // The first variant's error is as a rule the study's, and so every variant's.
    if (variant.id === study.definition.models.variants[0]?.id) break;
  }
  return sentences;
}

function lengthProblem(study: Study): string | null {
  const characters = sumOf(study.questionnaires, (asked) =>
    sumOf([...asked.items.values()], ({ item, group }) => (item.check ? 0 : storyCharacters(asked, group))),
  );
  if (characters <= MAX_STORY_CHARACTERS) return null;
  const millions = (count: number) => `${Math.ceil(count / 1e6)} million`;
  return (
    `Every prompt repeats the stimuli before its item, which makes ${millions(characters)} characters in all; the limit is ` +
    `${millions(MAX_STORY_CHARACTERS)}. Put stimuli that stand alone into one section with each or shuffle, and put that section last.`
  );
}

/** Checks are left out, as no model gets them, and so are the other runs of an item's own section. */
function shownUpTo(study: Study, asked: Questionnaire): Map<string, Shown> {
  const shownAt = new Map<string, Shown>();
  const add = (before: string, ...parts: (string | null | undefined)[]) =>
    parts.some(Boolean) ? digest(JSON.stringify([before, parts])) : before;
  const read = (start: Shown, pages: Page[]): Shown => {
    let { words, pictures } = start;
    for (const { title, text, image, groups } of pages) {
      words = add(words, title, text);
      pictures = add(pictures, image && study.pictures.get(image.file)?.digest);
      for (const { leadIn, instruction, items } of groups) {
        const questions = items.filter(({ check }) => !check);
        words = add(words, leadIn, questions.length > 0 ? instruction : null);
        for (const item of questions) {
          words = add(words, item.text, ...optionLabels(item));
          shownAt.set(item.id, { words, pictures });
        }
      }
    }
    return { words, pictures };
  };
  let shown = read({ words: "", pictures: "" }, asked.introduction ? [asked.introduction] : []);
  for (const section of asked.sections) {
    const ends = runsOf(section).map((pages) => read(shown, pages));
    const whole = (part: keyof Shown) => {
      const runs = ends.map((end) => end[part]);
      return digest((section.shuffle ? runs.sort() : runs).join());
    };
    shown = { words: whole("words"), pictures: whole("pictures") };
  }
  return shownAt;
}

function optionLabels(item: Item): string[] {
  return item.type === "choice" ? item.options.map(({ label }) => label) : [];
}
