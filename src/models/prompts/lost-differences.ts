import { digest } from "../../base/digest.js";
import { groupBy } from "../../base/group-by.js";
import { memoized } from "../../base/memoized.js";
import { remedy } from "../../base/remedy.js";
import { sumOf } from "../../base/sum-of.js";
import { MOST_LISTED, shortList } from "../../base/words/short-list.js";
import { isManipulationCheck } from "../../instrument/answer.js";
import { namesIn } from "../../instrument/draws.js";
import { isForModels, itemRule } from "../../instrument/flow.js";
import type { Item } from "../../instrument/item.js";
import { defaultPresentation, type Presentation } from "../../instrument/presentation.js";
import { itemsOf, type PageSection, type Questionnaire } from "../../instrument/questionnaire.js";
import { drawTestsIn } from "../../instrument/rule.js";
import { drawsByPlaceholder } from "../../instrument/shown-page.js";
import { hasRows, storyCharacters, storyOf } from "../../instrument/story.js";
import type { Study } from "../../study/study.js";
import { requestsOf, turnsAfter } from "../asking/requests.js";
import { decisiveDemographics } from "../asking/respondent.js";
import { possibleView, viewOf } from "../asking/views.js";
import { type AskingWay, WAYS } from "../asking/ways.js";
import type { Prompt } from "../calls/call.js";
import type { Caveat } from "../providers/caveats.js";
import { drawCases } from "./draw-cases.js";
import { hasTextPictures } from "./placed-pictures.js";
import { type PromptSetup, placeholdersUsed, promptIn } from "./prompt.js";
import {
  type Confusions,
  confusionsAmong,
  differingInPictures,
  differingInUnprintedWords,
  isAnsweredByPicture,
  type Occasion,
  openViews,
} from "./repeated-questions.js";
import { comparable, optionLabels, shownUpTo } from "./shown-before.js";

/** A limit on all prompts together. Each repeats the stimuli before it, so the total grows quadratically. */
const MAX_STORY_CHARACTERS = 200_000_000;

type PromptChoices = Omit<PromptSetup, "role"> & { asking?: AskingWay };

const wayOf = ({ asking = "item" }: PromptChoices) => WAYS[asking];
const NO_ROLE = { id: "none", system: null };

/** An item whose prompt stays the same although people are shown different things, so a manipulation is lost. */
export interface LostDifference {
  item: string;
  /** The two conditions that the prompt confuses. The same id twice if the difference is within one condition. */
  conditions: [string, string];
  /** Another item with the same prompt. Absent if the difference is between two showings of this item. */
  otherItem?: string;
  /** Set if the difference is between the item's own options. */
  inOptions?: true;
  /** Whether sending the pictures would make the prompts differ. */
  picturesOnly: boolean;
}

type Loss = Omit<LostDifference, "picturesOnly">;

/** Cached, because planning needs this slow search several times. */
const cacheOf = memoized((_: Study) => new Map<string, LostDifference[]>());

export function lostDifferences(
  study: Study,
  { variant, images = false, asking = "item" }: PromptChoices,
): LostDifference[] {
  const known = cacheOf(study);
  const key = JSON.stringify([variant, images, asking]);
  const lost = known.get(key) ?? findDifferences(study, { variant, images, asking });
  known.set(key, lost);
  return lost;
}

function findDifferences(study: Study, asking: PromptChoices): LostDifference[] {
  const lossesWith = (images: boolean) =>
    new Map([
      ...(images ? [] : betweenOptions(study, asking)),
      ...betweenItems(study, { ...asking, images }),
      ...betweenRespondents(study, { ...asking, images }),
    ]);
  const lost = lossesWith(asking.images === true);
  const despitePictures = asking.images || study.pictures.size === 0 || lost.size === 0 ? lost : lossesWith(true);
  return [...study.demographics, ...study.items].flatMap(({ id }) => {
    const loss = lost.get(id);
    return loss ? { ...(despitePictures.get(id) ?? loss), picturesOnly: !despitePictures.has(id) } : [];
  });
}

/** The items whose prompt is the same for respondents who see different conditions or random values. */
function betweenRespondents(study: Study, asking: PromptChoices, checks = false): Map<string, Loss> {
  const losses = new Map<string, Loss>();
  const cases = study.questionnaires.flatMap((asked) =>
    drawCases(asked).map((draws) => ({ ...defaultPresentation(asked), draws })),
  );
  if (cases.length < 2) return losses;
  const respondents = cases.map((presentation) => {
    const view = wayOf(asking).inTurns ? possibleView(study, presentation, "all") : viewOf(study, presentation);
    return {
      id: presentation.condition,
      shown: shownUpTo(study, view, checks),
      promptOf: promptsOf(study, asking, presentation, view),
    };
  });
  const lostIn = (item: string): [string, string] | undefined => {
    const asked = respondents.filter(({ shown }) => shown.has(item));
    const shownIn = ({ shown }: (typeof respondents)[number]) => JSON.stringify(shown.get(item));
    if (new Set(asked.map(shownIn)).size < 2) return undefined;
    // A picture that is left out can leave a trace in a prompt's layout, which tells a model nothing.
    const sameWords =
      !asking.images && hasTextPictures(study) ? groupBy(asked, ({ shown }) => shown.get(item)?.words) : [];
    for (const [prompt, [first, ...others]] of [...groupBy(asked, ({ promptOf }) => promptOf(item)), ...sameWords]) {
      const differing = others.filter((respondent) => prompt && shownIn(respondent) !== shownIn(first));
      const other = differing.find(({ id }) => id !== first.id) ?? differing[0];
      if (other) return [first.id, other.id];
    }
    return undefined;
  };
  for (const { id: item } of study.items) {
    const conditions = lostIn(item);
    if (conditions) losses.set(item, { item, conditions });
  }
  // In a repeated section only the first repetition was tested. The others are copies, with the same problem.
  for (const [first, ...copies] of study.questionnaires.slice(0, 1).flatMap(({ sections }) => copiesIn(sections))) {
    const conditions = losses.get(first ?? "")?.conditions;
    if (!conditions || conditions[0] !== conditions[1]) continue;
    for (const item of copies) if (!losses.has(item)) losses.set(item, { item, conditions });
  }
  return losses;
}

/** The items whose options a model could not tell apart unless it is sent the pictures. */
function betweenOptions(study: Study, asking: PromptChoices, checks = false): Map<string, Loss> {
  const losses = new Map<string, Loss>();
  const { inTurns } = wayOf(asking);
  for (const asked of hasTextPictures(study) ? study.questionnaires : []) {
    const shown = drawCases(asked).flatMap((draws) => {
      const view = possibleView(study, { ...defaultPresentation(asked), draws }, inTurns ? "all" : "withoutAnswers");
      return [...view.items.values()].flatMap(({ item }) => (isForModels(asked, item, checks) ? item : []));
    });
    for (const item of new Set([...(inTurns ? decisiveDemographics(study, asked) : []), ...shown]))
      if (!losses.has(item.id) && isAnsweredByPicture(study, item))
        losses.set(item.id, { item: item.id, conditions: [asked.condition, asked.condition], inOptions: true });
  }
  return losses;
}

/** For each item of a section that is repeated per row of a table, the ids of its copies. Innermost sections first. */
function copiesIn(sections: PageSection[]): string[][] {
  return sections.flatMap((section) => {
    const rows = hasRows(section) ? section.blocks.map(({ pages }) => pages.flatMap(itemsOf)) : [];
    const copies = (rows[0] ?? []).map((_, place) => rows.flatMap((items) => items[place]?.id ?? []));
    return [...section.blocks.flatMap((block) => copiesIn(block.sections ?? [])), ...copies];
  });
}

/** The items that a model could not tell from another item, as when they differ only in pictures that are not sent. */
function betweenItems(study: Study, asking: PromptChoices): Map<string, Loss> {
  const { variant, images = false } = asking;
  const { inTurns, manyItems } = wayOf(asking);
  const prints = (name: string) => manyItems || placeholdersUsed(variant).has(name);
  const views = openViews(study, inTurns ? "all" : "withoutAnswers", { prints, images });
  const placed = images && (inTurns || hasTextPictures(study));
  const inPictures = placed ? [] : differingInPictures(study, views, { prints, images });
  const confusions = [
    ...(images ? amongEarlierPictures(inPictures) : inPictures),
    ...differingInUnprintedWords(study, views, { prints, images }),
    ...(inTurns ? [] : sharingPrompts(study, asking, views)),
  ];
  return new Map(
    confusions.map(([{ item, view }, other]) => [
      item,
      { item, conditions: [view.condition, other.view.condition], otherItem: other.item },
    ]),
  );
}

/**
 * Keeps the pairs of items in which the first one's prompt also includes the second one's picture, from an earlier
 * page. The model then cannot tell which picture the question is about.
 */
function amongEarlierPictures(confusions: Confusions): Confusions {
  const picturesOf = ({ item, view }: Occasion) => {
    const group = view.items.get(item)?.group;
    return group ? storyOf(view, group).flatMap(({ image }) => image?.file ?? []) : [];
  };
  return confusions.filter(([one, other]) => {
    const [sent, ofOther] = [picturesOf(one), picturesOf(other).at(-1)];
    return ofOther !== undefined && sent.includes(ofOther) && new Set(sent).size > 1;
  });
}

/** Pairs of items that have the same prompt, although people see different things before them. */
function sharingPrompts(study: Study, asking: PromptChoices, views: Questionnaire[]): Confusions {
  const occasions = views.flatMap((view) =>
    [...shownUpTo(study, view)].map(([item, shown]) => ({ item, view, shown })),
  );
  const statementOf = ({ item, view }: Occasion) => comparable(study, view.items.get(item)?.item.text);
  const repeated = [...groupBy(occasions, statementOf).values()].filter((group) =>
    group.some(({ item }) => item !== group[0].item),
  );
  // A page's `image` is sure to be sent. One inside a text is sent only if the prompt prints that text.
  const setup = { ...asking, role: NO_ROLE, images: asking.images && hasTextPictures(study) };
  return confusionsAmong(
    repeated.flat(),
    ({ item, view, shown }) =>
      wordsOf(promptIn(study, setup, view, item), asking.images && !setup.images ? shown.pictures : ""),
    ({ shown }) => shown.words + shown.pictures,
  );
}

/** A digest of what a model reads. `prompt.digest` would not do: it also covers options that a template may never print. */
function wordsOf({ system, user, images }: Prompt, before = "") {
  return digest(JSON.stringify([before, system, user, images.map((image) => image.digest)]));
}

/** Returns a function from an item's id to a digest of everything in the model's context when it answers that item. */
function promptsOf(
  study: Study,
  { asking = "item", ...setup }: PromptChoices,
  presentation: Presentation,
  view: Questionnaire,
): (item: string) => string | undefined {
  if (!WAYS[asking].inTurns) return (item) => wordsOf(promptIn(study, { ...setup, role: NO_ROLE }, view, item));

  const converse = () => {
    const byItem = new Map<string, string>();
    const [first] = requestsOf(
      study,
      { ...setup, asking },
      { role: NO_ROLE, repeat: 1, presentation, known: new Map() },
    );
    let words = "";
    for (const { prompt, items } of first ? [first, ...turnsAfter(first, () => 1, true)] : []) {
      words = wordsOf(prompt, words);
      for (const { id } of items) byItem.set(id, words);
    }
    return byItem;
  };
  let byItem: Map<string, string> | undefined;
  return (item) => {
    byItem ??= converse();
    return byItem.get(item);
  };
}

/** Why a model cannot be asked with these choices, or null. `pictures` is true if sending pictures would solve it. */
export function askingProblem(
  study: Study,
  asking: PromptChoices,
  leftOut?: ReadonlySet<string>,
): { sentence: string; pictures: boolean } | null {
  const byItem = !wayOf(asking).inTurns;
  const tooLong = byItem && lengthProblem(study);
  if (tooLong) return { sentence: tooLong, pictures: false };
  // An item that loses only a random value may be left out. Any other loss harms the experiment, so it is an error.
  const all = lostDifferences(study, asking).filter(
    ({ item, conditions: [one, other], otherItem }) => one !== other || otherItem || !leftOut?.has(item),
  );
  const pictures = all.every(({ picturesOnly }) => picturesOnly);
  const lost = all.filter(({ picturesOnly }) => picturesOnly === pictures);
  if (!lost[0]) return null;

  const named = lost.slice(0, MOST_LISTED).map(({ item }) => item);
  const more = lost.length > named.length ? ` and ${lost.length - named.length} more` : "";
  const items = `${lost.length > 1 ? "items" : "item"} ${named.join(", ")}${more}`;
  const variant = study.definition.models.variants.length > 1 ? ` under variant ${asking.variant.id}` : "";
  const { item, conditions, otherItem, inOptions } = lost[0];
  const where = conditions[0] === conditions[1] ? "whatever is drawn" : `in conditions ${conditions.join(" and ")}`;
  const same = otherItem
    ? `Models could not tell which stimulus is meant in ${items}${variant}: ${item} would read like ${otherItem}`
    : inOptions
      ? `Models could not tell the options apart in ${items}`
      : `Models would get the same prompt for ${items} ${where}${variant}`;
  const advice = byItem
    ? "A prompt by item holds no earlier question, and does not say which picture stood where. " +
      `Use ${remedy("asking", "conversation")}, or put what differs into a page's text or a group's leadIn before the item. Keep`
    : "Keep";
  const cause = pictures
    ? `although people see different pictures. Send the pictures too, with ${remedy("images")}.`
    : "although people are shown different things by then, so the manipulation would be lost. " +
      `${advice} {introduction}, {title}, {story}, {leadIn} and {groupInstruction} in a template of your own.`;
  return { sentence: `${same}, ${cause}`, pictures };
}

/** Why the manipulation checks cannot be asked with these choices, or null. A conversation holds all that they follow. */
export function checksProblem(study: Study, asking: PromptChoices): string | null {
  const pictured = asking.images ? [] : [...betweenOptions(study, asking, true).keys()];
  if (pictured.length > 0)
    return `Models could not tell the options apart in ${shortList(pictured)}. Send the pictures too, with ${remedy("images")}.`;
  if (wayOf(asking).inTurns) return null;
  const lost = betweenRespondents(study, asking, true);
  // A check tells conditions apart, so a random value that its prompt lacks does no harm.
  const confusesConditions = ({ id }: Item) => new Set(lost.get(id)?.conditions).size > 1;
  const blind = study.items.flatMap((item) => (isManipulationCheck(item) && confusesConditions(item) ? item.id : []));
  if (blind.length === 0) return null;
  return `Asked by item, the prompt for ${shortList(blind)} would not hold what people were shown differently, so a model could only guess. Use ${remedy("asking", "conversation")}.`;
}

/** Warns if items marked as unfinished (`unsettled`), which models skip, hold part of the manipulation. */
export function unsettledCaveats({ items, questionnaires }: Study): Caveat[] {
  const differs = ({ id }: Item) => {
    const shown = questionnaires.map((asked) => {
      const { item, group } = asked.items.get(id) ?? {};
      const words = item ? [group?.instruction ?? "", item.text, ...optionLabels(item)] : [];
      const rule = itemRule(asked, id);
      const fills = (name: string) => drawsByPlaceholder(asked.draws).has(name);
      return {
        words: JSON.stringify([words, rule]),
        drawn: drawTestsIn(rule).length > 0 || words.flatMap(namesIn).some(fills),
      };
    });
    return shown.some(({ words, drawn }) => drawn || words !== shown[0]?.words);
  };
  const missed = items.filter((item) => item.unsettled && differs(item)).map(({ id }) => id);
  if (missed.length === 0) return [];
  const sentence = `People's conditions or draws differ in items that are marked unsettled, which models are not shown (${shortList(missed)}). So a model cannot show their effect.`;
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
