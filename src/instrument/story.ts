import { memoized } from "../base/memoized.js";
import { textWithTable } from "./profile-table.js";
import type { ItemGroup, Page, PageSection, Questionnaire, SectionBlock } from "./questionnaire.js";

/** A page's stimulus, or the text that introduces a group of items. */
export type Passage = Pick<Page, "title" | "text" | "image">;

/** A linked list of stimuli, the latest first. Lists share their tails, so memory grows linearly with the study. */
interface Trail {
  passage: Passage;
  before: Trail | null;
  characters: number;
}

/** Characters added for each stimulus, so that a picture without text also counts towards the length limit. */
const PASSAGE_OVERHEAD = 20;

/**
 * The stimuli that everyone has seen before a group of items, in order, without the study's or the group's
 * introduction.
 */
export function storyOf(asked: Questionnaire, group: ItemGroup): Passage[] {
  const passages: Passage[] = [];
  for (let trail = storiesOf(asked).get(group); trail; trail = trail.before) passages.push(trail.passage);
  return passages.reverse();
}

/** The total length of the stimuli before a group of items. */
export function storyCharacters(asked: Questionnaire, group: ItemGroup): number {
  return storiesOf(asked).get(group)?.characters ?? 0;
}

/**
 * Splits a section into runs of blocks that everyone reads in the same order. In a repeated, shuffled or sampled
 * section each block stands alone, because a person may not have seen the others first.
 */
export function blockRunsOf(section: PageSection): SectionBlock[][] {
  const independent = hasRows(section) || section.shuffle || blocksLeftOut(section) > 0;
  return independent ? section.blocks.map((block) => [block]) : [section.blocks];
}

export function hasRows({ blocks }: PageSection) {
  return blocks.some(({ row }) => Object.keys(row).length > 0);
}

function blocksLeftOut({ blocks, sample }: PageSection) {
  return blocks.length - (sample?.size ?? blocks.length);
}

/** False for a part that only other conditions are shown. */
const isPossible = ({ showIf }: Page | ItemGroup) => showIf !== false;

const storiesOf = memoized((asked: Questionnaire) => {
  const stories = new Map<ItemGroup, Trail | null>();
  const read = (sections: PageSection[], before: Trail | null): Trail | null => {
    let earlierSections = before;
    for (const section of sections) {
      for (const blocks of blockRunsOf(section)) {
        let seen = earlierSections;
        for (const block of blocks) {
          if (block.sections) seen = read(block.sections, seen);
          for (const page of block.sections ? [] : block.pages.filter(isPossible)) {
            seen = extended(seen, passageOf(page));
            for (const group of page.groups.filter(isPossible)) {
              stories.set(group, seen);
              seen = extended(seen, leadInOf(group));
            }
          }
        }
      }
      for (const passage of certainPassages(section)) earlierSections = extended(earlierSections, passage);
    }
    return earlierSections;
  };
  read(asked.sections, null);
  return stories;
});

/** The stimuli that everyone sees in a section. If people get 3 of its 5 blocks, those that are in 3 or more blocks. */
function certainPassages(section: PageSection): Passage[] {
  const blocks = section.blocks.map(
    ({ sections, pages }) =>
      sections?.flatMap(certainPassages) ??
      pages.filter(isPossible).flatMap((page) => [passageOf(page), ...page.groups.filter(isPossible).map(leadInOf)]),
  );
  const leftOut = blocksLeftOut(section);
  if (leftOut === 0) return blocks.flat();
  const certain = (part: (passage: Passage) => string | null | undefined) => {
    const counts = new Map<unknown, number>();
    for (const passages of blocks)
      for (const shown of new Set(passages.map(part))) counts.set(shown, (counts.get(shown) ?? 0) + 1);
    // `delete` succeeds only once, so a shared title, text or picture is kept only where it first appears.
    return (passage: Passage) => (counts.get(part(passage)) ?? 0) > leftOut && counts.delete(part(passage));
  };
  const title = certain((passage) => passage.title);
  const text = certain((passage) => passage.text);
  const image = certain((passage) => passage.image?.file);
  return blocks.flat().map((passage) => ({
    title: title(passage) ? passage.title : null,
    text: text(passage) ? passage.text : null,
    image: image(passage) ? passage.image : null,
  }));
}

export function passageOf(page: Page): Passage {
  return { title: page.title, text: textWithTable(page), image: page.image };
}

function leadInOf({ leadIn }: ItemGroup): Passage {
  return { title: null, text: leadIn, image: null };
}

function extended(before: Trail | null, passage: Passage): Trail | null {
  const { title, text, image } = passage;
  const last = before?.passage;
  const repeated = last?.title === title && last.text === text && last.image?.file === image?.file;
  if (repeated || !(title || text || image)) return before;
  const characters = (before?.characters ?? 0) + (title?.length ?? 0) + (text?.length ?? 0) + PASSAGE_OVERHEAD;
  return { passage, before, characters };
}
