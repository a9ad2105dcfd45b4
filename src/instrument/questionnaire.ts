import { UserError } from "../base/user-error.js";
import type { Draw, Quote } from "./draws.js";
import type { Item } from "./item.js";
import type { Rule } from "./rule.js";
import type { SectionDefinition } from "./schema/instrument.js";
import type { Source, Variable } from "./variable.js";

export interface Stimulus {
  title: string | null;
  text: string | null;
  /** `file` is the key of the picture in `Study.pictures`. Where a draw chooses it, `files` lists all it may be. */
  image: { file: string; alt: string; files?: string[] } | null;
  source: Source;
}

export interface Group {
  leadIn: string | null;
  instruction: string | null;
  items: Item[];
  shuffle?: boolean;
  showIf?: Rule;
}

export interface Page extends Stimulus {
  id: string;
  groups: Group[];
  /** The rules of its sections are part of it. */
  showIf?: Rule;
  /** Tested once the page is answered. */
  screenOutIf?: Rule;
  minSeconds?: number;
  /** The written page of which this is a later part. A page is cut before a follow-up to one of its own items. */
  continues?: string;
}

/** What stays together when a section is shuffled or sampled: a row, an inner section or a page. */
export interface Block {
  row: Record<string, string>;
  /** All its pages in the study file's order, those of inner sections included. */
  pages: Page[];
  sections?: Section[];
}

export interface Section extends Pick<SectionDefinition, "id" | "shuffle" | "sample"> {
  blocks: Block[];
}

/** All that one condition can say. Only the placeholders of its draws and quotes are still open. */
export interface Questionnaire {
  condition: string;
  /** Has the id `introduction` and no items. */
  introduction: Page | null;
  sections: Section[];
  /** Every page by id, in the study file's order, from the introduction on. */
  pages: Map<string, Page>;
  /** Every item by id, in the study file's order, with its place. */
  items: Map<string, { item: Item; group: Group; page: Page }>;
  /** What is analysed of those items, by id, in this condition's words. */
  variables: Map<string, Variable>;
  draws: Draw[];
  quotes: Quote[];
}

/** The part of a study through which respondents go. */
export interface Questionnaires {
  id: string;
  questionnaires: Questionnaire[];
  demographics: Item[];
  definition: { markdown?: boolean };
}

export function itemsOf(page: Page): Item[] {
  // This runs for every page of every participant, where `flatMap` is too slow.
  const items: Item[] = [];
  for (const group of page.groups) for (const item of group.items) items.push(item);
  return items;
}

export function questionnaire(study: Pick<Questionnaires, "id" | "questionnaires">, condition: string): Questionnaire {
  const found = study.questionnaires.find((candidate) => candidate.condition === condition);
  if (found) return found;
  const known = study.questionnaires.map(({ condition }) => condition).join(", ");
  throw new UserError(`Study ${study.id} has no condition "${condition}". Its conditions are ${known}.`);
}
