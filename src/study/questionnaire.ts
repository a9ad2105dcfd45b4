import type { Item, Source } from "./item.js";
import { isPairedChoice, pairedRows } from "./paired-design.js";
import { resolveId, resolveItem, resolveSource } from "./resolve-item.js";
import type { Definition } from "./schema/definition.js";
import type { PageDefinition, SectionDefinition, StimulusDefinition } from "./schema/instrument.js";
import { type Notes, Resolver } from "./wording.js";
import type { Path } from "./yaml-file.js";

export interface Stimulus {
  title: string | null;
  text: string | null;
  /** `file` is the key of the picture in `Study.pictures`. */
  image: { file: string; alt: string } | null;
  source: Source;
}

export interface Group {
  leadIn: string | null;
  instruction: string | null;
  items: Item[];
}

export interface Page extends Stimulus {
  id: string;
  groups: Group[];
}

/** Pages that stay together when a section is shuffled or sampled. */
export interface Block {
  row: Record<string, string>;
  pages: Page[];
}

export interface Section extends Pick<SectionDefinition, "id" | "shuffle" | "sample"> {
  blocks: Block[];
}

/** All that one condition says, with every template resolved. Views and prompts only lay it out. */
export interface Questionnaire {
  condition: string;
  /** Has the id `introduction` and no items. */
  introduction: Page | null;
  sections: Section[];
  /** Every page by id, in the study file's order, from the introduction on. */
  pages: Map<string, Page>;
  /** Every item by id, in the study file's order, with its place. */
  items: Map<string, { item: Item; group: Group; page: Page }>;
}

/** What resolving found besides the questionnaires: faults, and where each picture is first named. */
export interface Findings extends Notes {
  pictures: Map<string, Path>;
}

export function itemsOf(page: Page): Item[] {
  return page.groups.flatMap((group) => group.items);
}

export function resolverFor(definition: Definition, conditionIndex: number, notes: Notes): Resolver {
  const ids = definition.conditions.map(({ id }) => id);
  const layers = [
    { variables: definition.conditions[conditionIndex]?.vars ?? {}, path: ["conditions", conditionIndex, "vars"] },
    { variables: definition.vars, path: ["vars"] },
  ];
  return new Resolver(ids[conditionIndex] ?? "", new Set(ids), layers, notes);
}

export function resolveQuestionnaire(
  definition: Definition,
  conditionIndex: number,
  findings: Findings,
): Questionnaire {
  const root = resolverFor(definition, conditionIndex, findings);
  const pages: Questionnaire["pages"] = new Map();
  const items: Questionnaire["items"] = new Map();

  function resolveStimulus(stimulus: StimulusDefinition, resolver: Resolver, path: Path): Stimulus {
    const at = [...path, "image"];
    const image = stimulus.image && {
      file: resolver.text(stimulus.image.file, [...at, "file"]),
      alt: resolver.prose(stimulus.image.alt, [...at, "alt"]) ?? resolver.fault([...at, "alt"], "is empty"),
    };
    if (image && !findings.pictures.has(image.file)) findings.pictures.set(image.file, [...at, "file"]);
    return {
      title: resolver.prose(stimulus.title, [...path, "title"]),
      text: resolver.prose(stimulus.text, [...path, "text"]),
      image: image ?? null,
      source: resolveSource(stimulus.source, resolver, [...path, "source"]),
    };
  }

  function resolvePage(written: PageDefinition, resolver: Resolver, path: Path, designFacets = {}): Page {
    const id = resolveId(written.id, resolver, [...path, "id"]);
    const page: Page = { id, ...resolveStimulus(written, resolver, path), groups: [] };
    if (pages.has(id)) resolver.fault([...path, "id"], `another page has the id ${id}`);
    pages.set(id, page);

    page.groups = written.groups.map((writtenGroup, groupIndex) => {
      const at = [...path, "groups", groupIndex];
      const group: Group = {
        leadIn: resolver.prose(writtenGroup.leadIn, [...at, "leadIn"]),
        instruction: resolver.prose(writtenGroup.instruction, [...at, "instruction"]),
        items: [],
      };
      group.items = writtenGroup.items.map((writtenItem, index) => {
        const item = resolveItem(writtenItem, definition.scales, resolver, [...at, "items", index]);
        if (isPairedChoice(writtenItem)) Object.assign(item.facets, designFacets);
        if (items.has(item.id)) resolver.fault([...at, "items", index, "id"], `another item has the id ${item.id}`);
        items.set(item.id, { item, group, page });
        return item;
      });
      return group;
    });
    return page;
  }

  function resolveBlocks(section: SectionDefinition, path: Path): Block[] {
    const pagesOf = (resolver: Resolver, designFacets = {}) =>
      section.pages.map((page, index) => resolvePage(page, resolver, [...path, "pages", index], designFacets));
    if (section.pairs) {
      const at = [...path, "pairs"];
      return pairedRows(section.pairs).map(({ variables, facets }) => {
        const resolver = root.within({ variables, path: at });
        return { row: resolver.all(variables, at), pages: pagesOf(resolver, facets) };
      });
    }
    if (!section.each) return pagesOf(root).map((page) => ({ row: {}, pages: [page] }));
    return section.each.map((variables, index) => {
      const at = [...path, "each", index];
      const resolver = root.within({ variables, path: at });
      return { row: resolver.all(variables, at), pages: pagesOf(resolver) };
    });
  }

  const introduction = definition.introduction
    ? resolvePage({ ...definition.introduction, id: "introduction", groups: [] }, root, ["introduction"])
    : null;
  const sections = definition.sections.map((section, index) => {
    const { id, shuffle, sample } = section;
    return { id, shuffle, sample, blocks: resolveBlocks(section, ["sections", index]) };
  });
  return { condition: definition.conditions[conditionIndex]?.id ?? "", introduction, sections, pages, items };
}
