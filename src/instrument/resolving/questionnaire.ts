import type { Path, Problem } from "../../base/problem.js";
import { entryOf } from "../../base/record.js";
import { fillOpen, namesIn } from "../draws.js";
import { type Condition, factorsOf, labelLayer, levelLayers } from "../factors.js";
import { answerVariables, type Item, type ItemDefinition, resolveId, resolveItem, resolveSource } from "../item.js";
import type { ItemGroup, PageSection, Questionnaire, SectionBlock, Stimulus } from "../questionnaire.js";
import type {
  InstrumentDefinition,
  PageDefinition,
  SectionDefinition,
  StimulusDefinition,
} from "../schema/instrument.js";
import type { Scale } from "../variable.js";
import { Branching, type ResolveScope, type Spot } from "./branching.js";
import { resolveConjoint } from "./conjoint.js";
import { isPairedChoice, pairedRows } from "./paired-design.js";
import { nameRows } from "./row-errors.js";
import { withValidation } from "./rule.js";
import { templateParts } from "./template.js";
import { type Layer, levelKeys, type ResolveLog, Resolver } from "./wording.js";

/** Collected while a study file is resolved: errors, and where each picture is first named. */
export interface ResolveFindings extends ResolveLog {
  pictures: Map<string, Path>;
}

export function resolverFor(
  definition: InstrumentDefinition,
  conditions: Condition[],
  condition: Condition,
  notes: ResolveLog,
) {
  const layers = [
    ...levelLayers(definition, condition),
    { variables: definition.vars, path: ["vars"] },
    labelLayer(definition, condition),
  ];
  const known = new Set(conditions.flatMap(({ id, levels }) => [id, ...levelKeys(levels)]));
  return new Resolver(condition, known, layers, notes);
}

/** The study's scales, with their labels in the language of `resolver`, or else as written. */
export function scalesOf({ scales }: InstrumentDefinition, resolver?: Resolver): Record<string, Omit<Scale, "id">> {
  const entries = Object.entries(scales).map(([id, { min, max, labels, ends = ["", ""], descending }]) => {
    const between = () => Array.from({ length: max - min - 1 }, () => "");
    const written = labels ?? [ends[0], ...between(), ends[1]];
    const words = written.map((label = "") => resolver?.literal(label, ["scales", id]) ?? label);
    return [id, { min, max, labels: words, ...(descending && { descending }) }];
  });
  return Object.fromEntries(entries);
}

export function resolveQuestionnaire(
  definition: InstrumentDefinition,
  condition: Condition,
  root: Resolver,
  demographics: Item[],
  findings: ResolveFindings,
): Questionnaire {
  const scales = scalesOf(definition, root);
  const branching = new Branching(factorsOf(definition), condition, demographics, root);
  const pageIds = new Set<string>();
  const idParts = new Map<string, string[]>();

  function claimPageId(id: string, path: Path) {
    if (pageIds.has(id)) root.error(path, `another page has the id ${id}`);
    pageIds.add(id);
    return id;
  }

  function addItem(written: ItemDefinition, resolver: Resolver, path: Path) {
    const item = withValidation(resolveItem(written, scales, resolver, path), written, resolver, path);
    if (idParts.has(item.id)) resolver.error([...path, "id"], `another item has the id ${item.id}`);
    idParts.set(
      item.id,
      templateParts(written.id).map((part) => resolver.text(part, [...path, "id"])),
    );
    return item;
  }

  function resolveImage(image: NonNullable<StimulusDefinition["image"]>, resolver: Resolver, path: Path) {
    const file = resolver.text(image.file, [...path, "file"]);
    const [draw, second] = new Set(namesIn(file).flatMap((name) => branching.drawFilling(name) ?? []));
    if (second) resolver.error([...path, "file"], "may depend on one draw only");
    const files = draw?.values.map(({ words }) => fillOpen(file, (name) => entryOf(words, name)));
    for (const name of files ?? [file])
      if (!findings.pictures.has(name)) findings.pictures.set(name, [...path, "file"]);
    return { file, alt: resolver.required(image.alt, [...path, "alt"]), ...(files && { files }) };
  }

  function resolveStimulus(stimulus: StimulusDefinition, resolver: Resolver, path: Path): Stimulus {
    return {
      title: resolver.prose(stimulus.title, [...path, "title"]),
      text: resolver.prose(stimulus.text, [...path, "text"]),
      image: stimulus.image ? resolveImage(stimulus.image, resolver, [...path, "image"]) : null,
      source: resolveSource(stimulus.source, resolver, [...path, "source"]),
    };
  }

  function resolvePage(written: PageDefinition, scope: ResolveScope, path: Path, designFacets = {}) {
    const { resolver } = scope;
    const id = claimPageId(resolveId(written.id, resolver, [...path, "id"]), [...path, "id"]);

    const stimulus = resolveStimulus(written, resolver, path);
    const groups = written.groups.map((writtenGroup, groupIndex): ItemGroup => {
      const at = [...path, "groups", groupIndex];
      const items = writtenGroup.items.map((writtenItem, index) => {
        const item = addItem(writtenItem, resolver, [...at, "items", index]);
        if (isPairedChoice(writtenItem)) Object.assign(item.facets, designFacets);
        return item;
      });
      return {
        leadIn: resolver.prose(writtenGroup.leadIn, [...at, "leadIn"]),
        instruction: resolver.prose(writtenGroup.instruction, [...at, "instruction"]),
        items,
        ...(writtenGroup.shuffle && { shuffle: true }),
        ...(writtenGroup.grid && { grid: true }),
      };
    });
    const { minSeconds, maxSeconds } = written;
    if ((maxSeconds ?? Infinity) < (minSeconds ?? 0))
      resolver.error([...path, "maxSeconds"], "must not be below minSeconds");
    const page = { id, ...stimulus, groups, ...(minSeconds && { minSeconds }), ...(maxSeconds && { maxSeconds }) };
    branching.add(page, written, scope, path);
    return page;
  }

  function resolveSection(written: SectionDefinition, outer: ResolveScope, path: Path): PageSection {
    const { id, shuffle, sample, pairs, each } = written;
    const within = (scope: ResolveScope, spot: Spot): ResolveScope => ({ ...scope, spots: [...scope.spots, spot] });
    const scopeOf = (resolver: Resolver, suffix: string): ResolveScope => {
      const scope = branching.withDraws(written.draws, { ...outer, resolver, suffix }, [...path, "draws"]);
      if (!written.showIf) return scope;
      return { ...scope, rules: [...scope.rules, { written: written.showIf, scope, path: [...path, "showIf"] }] };
    };
    const partsOf = (scope: ResolveScope, shuffled: boolean, designFacets = {}): SectionBlock[] =>
      orderOf(written, scope.resolver, [...path, "order"]).flatMap((index, turn): SectionBlock[] => {
        const at = within(scope, { index: turn, shuffled });
        const [page, inner] = [written.pages?.[index], written.sections?.[index]];
        if (page) return [{ row: {}, pages: [resolvePage(page, at, [...path, "pages", index], designFacets)] }];
        const sections = inner ? [resolveSection(inner, at, [...path, "sections", index])] : [];
        return [{ row: {}, pages: sections.flatMap(({ blocks }) => blocks.flatMap(({ pages }) => pages)), sections }];
      });

    const rowScope = (index: number, layer: Layer) =>
      within(scopeOf(outer.resolver.within(layer), `${outer.suffix}_${index + 1}`), { index, shuffled: shuffle });

    if (written.conjoint) {
      if (outer.suffix)
        outer.resolver.error([...path, "conjoint"], "cannot be inside an each; raise its tasks instead");
      const taskScope = (index: number, variables: Layer["variables"]) => rowScope(index, { variables, path });
      const host = { branching, taskScope, addItem, claimPageId };
      return { id, shuffle, ...resolveConjoint(id, written.conjoint, outer.resolver, host, path) };
    }

    const rows = pairs
      ? pairedRows(pairs).map((row) => ({ ...row, at: [...path, "pairs"] }))
      : each?.map((variables, index) => ({ variables, facets: {}, at: [...path, "each", index] }));
    const byRow: Problem[][] = [];
    const blocks = rows?.map(({ variables, facets, at }, index): SectionBlock => {
      const known = findings.problems.length;
      const drawnBefore = branching.draws.length;
      const scope = rowScope(index, { variables, path: at });
      const row = scope.resolver.all(variables, at);
      const parts = partsOf(scope, false, facets);
      const sections = written.sections && parts.flatMap((part) => part.sections ?? []);
      const draws = branching.draws.slice(drawnBefore);
      byRow.push(findings.problems.slice(known));
      return { row, pages: parts.flatMap(({ pages }) => pages), draws, ...(sections && { sections }) };
    });
    nameRows(byRow, blocks ?? []);
    return { id, shuffle, sample, blocks: blocks ?? partsOf(scopeOf(outer.resolver, outer.suffix), shuffle) };
  }

  const start: ResolveScope = { resolver: root, suffix: "", draws: new Map(), rules: [], spots: [] };
  const top = branching.withDraws(definition.draws, start, ["draws"]);
  const at = (index: number) => ({ ...top, spots: [{ index, shuffled: false }] });
  const introduction = definition.introduction
    ? resolvePage({ ...definition.introduction, id: "introduction", groups: [] }, at(-1), ["introduction"])
    : null;
  const written = definition.sections.map((section, index) => resolveSection(section, at(index), ["sections", index]));

  const partsOf = branching.settle(pageIds);
  const cut = (section: PageSection): PageSection => ({
    ...section,
    blocks: section.blocks.map((block) => ({
      ...block,
      pages: block.pages.flatMap(partsOf),
      ...(block.sections && { sections: block.sections.map(cut) }),
    })),
  });
  const sections = written.map(cut);
  const pages = [
    ...(introduction ? [introduction] : []),
    ...sections.flatMap(({ blocks }) => blocks.flatMap((block) => block.pages)),
  ];
  const places = pages.flatMap((page) =>
    page.groups.flatMap((group) => group.items.map((item) => ({ item, group, page }))),
  );
  return {
    condition: condition.id,
    introduction,
    sections,
    pages: new Map(pages.map((page) => [page.id, page])),
    items: new Map(places.map((place) => [place.item.id, place])),
    variables: new Map(answerVariables(places.map(({ item }) => item)).map((variable) => [variable.id, variable])),
    draws: branching.draws,
    quotes: branching.quotes,
    idParts,
  };
}

function orderOf({ order, pages, sections = [] }: SectionDefinition, resolver: Resolver, path: Path) {
  const ids = (pages ?? sections).map(({ id }) => id);
  const wanted = order && resolver.forCondition({ default: ids, ...order }, path);
  if (!wanted) return [...ids.keys()];
  if (wanted.toSorted().join() === ids.toSorted().join()) return wanted.map((id) => ids.indexOf(id));
  resolver.error(path, `must name each of these once: ${ids.join(", ")}`);
  return [...ids.keys()];
}
