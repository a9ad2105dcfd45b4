import { UserError } from "../base/user-error.js";
import type { Draw, Quote } from "./draws.js";
import type { Item } from "./item.js";
import type { ProfileTable } from "./profile-table.js";
import type { Rule } from "./rule.js";
import type { ConjointDefinition } from "./schema/conjoint.js";
import type { SectionDefinition } from "./schema/instrument.js";
import type { Provenance, Variable } from "./variable.js";

export interface Stimulus {
  title: string | null;
  text: string | null;
  /** `file` is a key of `Study.pictures`. If the picture is picked at random, `files` lists the candidates. */
  image: { file: string; alt: string; files?: string[] } | null;
  source: Provenance;
}

export interface ItemGroup {
  leadIn: string | null;
  instruction: string | null;
  items: Item[];
  shuffle?: boolean;
  /** A layout for people. Prompts ignore it. */
  grid?: boolean;
  showIf?: Rule;
}

export interface Page extends Stimulus {
  id: string;
  /** Shown below the text. `textWithTable` gives both as one text. */
  table?: ProfileTable;
  groups: ItemGroup[];
  /** Includes the `showIf` rules of the sections around the page. */
  showIf?: Rule;
  /** The rule that ends the study early for a respondent, tested once the page is answered. */
  screenOutIf?: Rule;
  minSeconds?: number;
  maxSeconds?: number;
  /** Set on the later parts of a page that was split before a follow-up question: the original page's id. */
  continues?: string;
}

/** Pages that stay together when their section is shuffled or sampled. */
export interface SectionBlock {
  row: Record<string, string>;
  /** All its pages in the study file's order, those of inner sections included. */
  pages: Page[];
  sections?: PageSection[];
  /** Set for a row of a repeated section: the draws made afresh for it, those of inner sections included. */
  draws?: Draw[];
}

/** Where one profile of one task is stored. Tasks and profiles are counted from 1. */
export interface ConjointProfile {
  task: number;
  profile: number;
  page: string;
  /** By attribute id. */
  draws: ReadonlyMap<string, Draw>;
  /** The id of the task's choice item, in which this profile is the option with its number as id. */
  choice: string | null;
  /** The id of the item that rates this profile. */
  rating: string | null;
}

export interface Conjoint {
  written: ConjointDefinition;
  profiles: ConjointProfile[];
}

export interface PageSection extends Pick<SectionDefinition, "id" | "shuffle" | "sample"> {
  blocks: SectionBlock[];
  conjoint?: Conjoint;
}

/** The questionnaire of one condition. Only placeholders that vary by respondent are still unfilled. */
export interface Questionnaire {
  condition: string;
  /** Has the id `introduction` and no items. */
  introduction: Page | null;
  sections: PageSection[];
  /** Every page by id, in the study file's order, from the introduction on. */
  pages: Map<string, Page>;
  /** Every item by id, in the study file's order. */
  items: Map<string, { item: Item; group: ItemGroup; page: Page }>;
  /** The data columns to analyse, by id, as worded in this condition. */
  variables: Map<string, Variable>;
  draws: Draw[];
  quotes: Quote[];
  /** By item id: the fixed and the filled-in parts of the id as written. `blame_{who}` gives `blame_` and `child`. */
  idParts: Map<string, string[]>;
}

/** The part of a `Study` that is needed to show its pages. */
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

/** The sections that have a conjoint, inner ones included, in the study file's order. */
export function conjointsIn(sections: PageSection[]): (Conjoint & { section: string })[] {
  return sections.flatMap(({ id, conjoint, blocks }) =>
    conjoint ? { ...conjoint, section: id } : blocks.flatMap((block) => conjointsIn(block.sections ?? [])),
  );
}

export function questionnaire(study: Pick<Questionnaires, "id" | "questionnaires">, condition: string): Questionnaire {
  const found = study.questionnaires.find((candidate) => candidate.condition === condition);
  if (found) return found;
  const known = study.questionnaires.map(({ condition }) => condition).join(", ");
  throw new UserError(`Study ${study.id} has no condition "${condition}". Its conditions are ${known}.`);
}
