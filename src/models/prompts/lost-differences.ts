import { digest } from "../../base/digest.js";
import { groupBy } from "../../base/group-by.js";
import { remedy } from "../../base/remedy.js";
import { sumOf } from "../../base/sum-of.js";
import { namesIn } from "../../instrument/draws.js";
import { ruleOf } from "../../instrument/flow.js";
import type { Item } from "../../instrument/item.js";
import { type Presentation, plainPresentation } from "../../instrument/presentation.js";
import type { Page, Questionnaire } from "../../instrument/questionnaire.js";
import { drawTestsIn } from "../../instrument/rule.js";
import type { Study } from "../../study/study.js";
import { viewOf } from "../asking/apart.js";
import { requestsOf, turnsAfter } from "../asking/requests.js";
import type { AskingWay } from "../asking/ways.js";
import type { Prompt } from "../calls/call.js";
import type { Caveat } from "../providers/caveats.js";
import { type PromptSetup, promptIn } from "./prompt.js";
import { runsOf, storyCharacters } from "./story.js";
import { tellingDraws } from "./telling-draws.js";

/** Each prompt repeats the stimuli before it, so their sum grows with the square of a study's length. */
const MAX_STORY_CHARACTERS = 200_000_000;
const MAX_ITEMS_NAMED = 10;

/** By item, unless it says otherwise. */
type Asking = Omit<PromptSetup, "role"> & { asking?: AskingWay };

/** An item before which two people are shown different things, while its prompt is the same for both. */
export interface LostDifference {
  item: string;
  /** The same twice, where draws make the difference. */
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
  const cases = study.questionnaires.flatMap((asked) =>
    tellingDraws(asked).map((draws) => ({ ...plainPresentation(asked), draws })),
  );
  if (cases.length < 2) return [];
  const respondents = cases.map((presentation) => {
    const view = viewOf(study, presentation);
    return {
      id: presentation.condition,
      shown: shownUpTo(study, view),
      promptOf: promptsOf(study, asking, presentation, view),
    };
  });
  const lostIn = (item: string, images: boolean): [string, string] | undefined => {
    const asked = respondents.filter(({ shown }) => shown.has(item));
    const shownIn = ({ shown }: (typeof respondents)[number]) => JSON.stringify(shown.get(item));
    if (new Set(asked.map(shownIn)).size < 2) return undefined;
    for (const [first, ...others] of groupBy(asked, ({ promptOf }) => promptOf(item, images)).values()) {
      const differing = others.filter((respondent) => shownIn(respondent) !== shownIn(first));
      const other = differing.find(({ id }) => id !== first.id) ?? differing[0];
      if (other) return [first.id, other.id];
    }
    return undefined;
  };
  return study.items.flatMap(({ id: item, check, unsettled }) => {
    const lost = check || unsettled ? undefined : lostIn(item, asking.images === true);
    if (!lost) return [];
    const despitePictures = asking.images || study.pictures.size === 0 ? lost : lostIn(item, true);
    return [{ item, conditions: despitePictures ?? lost, picturesOnly: !despitePictures }];
  });
}

/** Gives a digest of all that a model has in view when it answers an item. */
function promptsOf(
  study: Study,
  { asking = "item", ...setup }: Asking,
  presentation: Presentation,
  view: Questionnaire,
) {
  const role = { id: "none", system: null };
  // Not the prompt's own digest, which also covers options that a template may never print.
  const wordsOf = ({ system, user, images }: Prompt, before = "") =>
    digest(JSON.stringify([before, system, user, images.map((image) => image.digest)]));
  if (asking === "item")
    return (item: string, images: boolean) => wordsOf(promptIn(study, { ...setup, role, images }, view, item));

  const conversations = new Map<boolean, Map<string, string>>();
  return (item: string, images: boolean) => {
    const byItem = conversations.get(images) ?? new Map<string, string>();
    if (!conversations.has(images)) {
      const [first] = requestsOf(
        study,
        { ...setup, asking, images },
        { role, repeat: 1, presentation, known: new Map() },
      );
      let words = "";
      for (const { prompt, items } of first ? [first, ...turnsAfter(first, () => 1, true)] : []) {
        words = wordsOf(prompt, words);
        for (const { id } of items) byItem.set(id, words);
      }
      conversations.set(images, byItem);
    }
    return byItem.get(item);
  };
}

/** Why models cannot be asked in this way, if they cannot. `pictures` says that sending pictures is all it takes. */
export function askingProblem(
  study: Study,
  asking: Asking,
  leftOut?: ReadonlySet<string>,
): { sentence: string; pictures: boolean } | null {
  const byItem = (asking.asking ?? "item") === "item";
  const tooLong = byItem && lengthProblem(study);
  if (tooLong) return { sentence: tooLong, pictures: false };
  // Items after a draw may be done without. Where conditions differ they are the experiment, so that is always refused.
  const all = lostDifferences(study, asking).filter(
    ({ item, conditions: [one, other] }) => one !== other || !leftOut?.has(item),
  );
  const pictures = all.every(({ picturesOnly }) => picturesOnly);
  const lost = all.filter(({ picturesOnly }) => picturesOnly === pictures);
  if (!lost[0]) return null;

  const named = lost.slice(0, MAX_ITEMS_NAMED).map(({ item }) => item);
  const more = lost.length > named.length ? ` and ${lost.length - named.length} more` : "";
  const items = `${lost.length > 1 ? "items" : "item"} ${named.join(", ")}${more}`;
  const variant = study.definition.models.variants.length > 1 ? ` under variant ${asking.variant.id}` : "";
  const [one, other] = lost[0].conditions;
  const where = one === other ? "whatever is drawn" : `in conditions ${one} and ${other}`;
  const same = `Models would get the same prompt for ${items} ${where}${variant}`;
  const advice = byItem
    ? `A prompt by item holds no earlier question. Use ${remedy("asking", "conversation")}, or put what differs into ` +
      "a page's text or a group's leadIn before the item. Keep"
    : "Keep";
  const cause = pictures
    ? `although people see different pictures. Send the pictures too, with ${remedy("images")}.`
    : "although people are shown different things by then, so the manipulation would be lost. " +
      `${advice} {introduction}, {story} and {leadIn} in a template of your own.`;
  return { sentence: `${same}, ${cause}`, pictures };
}

/** Models are asked the other items all the same, so the report must say which part of a manipulation they missed. */
export function unsettledCaveats({ items, questionnaires }: Study): Caveat[] {
  const differs = ({ id }: Item) => {
    const shown = questionnaires.map((asked) => {
      const { item, group } = asked.items.get(id) ?? {};
      const words = item ? [group?.instruction ?? "", item.text, ...optionLabels(item)] : [];
      const rule = ruleOf(asked, id);
      const fills = (name: string) => asked.draws.some(({ values }) => Object.hasOwn(values[0]?.words ?? {}, name));
      return {
        words: JSON.stringify([words, rule]),
        drawn: drawTestsIn(rule).length > 0 || words.flatMap(namesIn).some(fills),
      };
    });
    return shown.some(({ words, drawn }) => drawn || words !== shown[0]?.words);
  };
  const missed = items.filter((item) => item.unsettled && differs(item)).map(({ id }) => id);
  if (missed.length === 0) return [];
  const list = `${missed.slice(0, MAX_ITEMS_NAMED).join(", ")}${missed.length > MAX_ITEMS_NAMED ? ", …" : ""}`;
  const sentence = `People's conditions or draws differ in items that are marked unsettled, which models are not shown (${list}). So a model cannot show their effect.`;
  return [{ kind: "answers_unseen", sentence, blocking: false }];
}

export function lengthProblem(study: Study): string | null {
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

/** Checks and unsettled items are left out, as no model gets them, and so are the other runs of an item's own section. */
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
        const questions = items.filter(({ check, unsettled }) => !check && !unsettled);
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
  return "options" in item ? item.options.map(({ label }) => label) : [];
}
