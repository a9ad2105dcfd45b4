import { z } from "zod";
import { groupBy } from "../base/group-by.js";
import { type Random, shuffled } from "../base/random.js";
import { drawValues } from "./draws.js";
import { itemsOf, type PageSection, type Questionnaire } from "./questionnaire.js";

/** Everything that was randomised for one respondent. It is drawn once and stored. */
export interface Presentation {
  condition: string;
  /** Page ids in order, before any rule hides some. */
  pages: string[];
  /** For each random placeholder, the id of the value picked. */
  draws: ReadonlyMap<string, string>;
  /** Item ids in order, by the id of each page with a shuffled group. Also attribute ids, by their table's id. */
  items: ReadonlyMap<string, string[]>;
  /** Option ids in order, by the id of each item with shuffled options. */
  options: ReadonlyMap<string, string[]>;
}

/** Pass `pages` to fix the pages and their order instead of sampling and shuffling them. */
export function drawPresentation(
  questionnaire: Questionnaire,
  random: Random,
  pages = drawPageOrder(questionnaire, random),
): Presentation {
  const draws = drawValues(questionnaire.draws, random);
  const items = new Map<string, string[]>();
  const options = new Map<string, string[]>();
  for (const page of pages.flatMap((id) => questionnaire.pages.get(id) ?? [])) {
    if (page.groups.some(({ shuffle }) => shuffle))
      items.set(
        page.id,
        page.groups.flatMap((group) => drawOrder(group.items, group.shuffle, random)),
      );
    const { table } = page;
    if (table?.shuffle && !items.has(table.id)) items.set(table.id, drawOrder(table.rows, true, random));
    for (const item of itemsOf(page))
      if ("shuffle" in item && item.shuffle) options.set(item.id, drawOrder(item.options, true, random));
  }
  return { condition: questionnaire.condition, pages, draws, items, options };
}

/** Assumed when a respondent's random order is unknown: all pages in the study file's order, nothing randomised. */
export function defaultPresentation({ condition, pages }: Questionnaire): Presentation {
  return { condition, pages: [...pages.keys()], draws: new Map(), items: new Map(), options: new Map() };
}

function drawOrder(parts: { id: string; fixed?: boolean }[], shuffle: boolean | undefined, random: Random) {
  const movable = shuffled(shuffle ? parts.filter(({ fixed }) => !fixed) : [], random);
  return parts.map((part) => (part.fixed ? part : (movable.pop() ?? part)).id);
}

export function drawPageOrder({ introduction, sections }: Questionnaire, random: Random): string[] {
  const pagesOf = (section: PageSection): string[] => {
    const blocks = sampleBlocks(section, random);
    return (section.shuffle ? shuffled(blocks, random) : blocks).flatMap(
      (block) => block.sections?.flatMap(pagesOf) ?? block.pages.map(({ id }) => id),
    );
  };
  return [...(introduction ? [introduction.id] : []), ...sections.flatMap(pagesOf)];
}

/** A stratified sample: groups blocks by their `balanceBy` values and takes one from each group in turn. */
function sampleBlocks({ blocks, sample }: PageSection, random: Random) {
  if (!sample) return blocks;
  const cells = groupBy(blocks, (block) => JSON.stringify(sample.balanceBy.map((name) => block.row[name])));
  const dealt = shuffled([...cells.values()], random)
    .flatMap((cell) => shuffled(cell, random).map((block, round) => ({ block, round })))
    .sort((left, right) => left.round - right.round);
  const chosen = new Set(dealt.slice(0, sample.size).map(({ block }) => block));
  return blocks.filter((block) => chosen.has(block));
}

type Details = Pick<Presentation, "draws" | "items" | "options">;

const orders = z.array(z.tuple([z.string(), z.array(z.string())]));
const storedDetails = z.object({ draws: z.array(z.tuple([z.string(), z.string()])), items: orders, options: orders });

/** A respondent's random values and orders as JSON. Null if there are none. */
export function encodeDetails({ draws, items, options }: Details): string | null {
  if (draws.size + items.size + options.size === 0) return null;
  return JSON.stringify({ draws: [...draws], items: [...items], options: [...options] });
}

const NO_DETAILS: Details = { draws: new Map(), items: new Map(), options: new Map() };

export function decodeDetails(stored: string | null): Details {
  if (stored === null) return NO_DETAILS;
  const { draws, items, options } = storedDetails.parse(JSON.parse(stored));
  return { draws: new Map(draws), items: new Map(items), options: new Map(options) };
}
