import { analysisProblems } from "./analysis-plan.js";
import { choiceAnalysisProblems } from "./choice-references.js";
import { codingProblems } from "./coding-references.js";
import { fieldingProblems } from "./fielding-problems.js";
import { pairedRowCount, pairedSectionProblems } from "./paired-design.js";
import { promptProblems } from "./prompt-variants.js";
import { protocolProblems } from "./protocol-phases.js";
import type { Definition } from "./schema/definition.js";
import type { Instrument } from "./study.js";
import type { Problem } from "./yaml-file.js";

const MAX_ITEMS = 100_000;

/** Items become columns of the wide export, beside these. */
const RESERVED_COLUMNS = new Set([
  "id",
  "respondent",
  "condition",
  "status",
  "origin",
  "version",
  "included",
  "exclusions",
  "quality_flags",
  "collected_by",
  "stratum",
  "total_seconds",
  "page_order",
]);

/** Checked before any template is resolved, so that an oversized design is refused at once. */
export function sizeProblems({ sections, conditions }: Definition): Problem[] {
  let size = 0;
  for (const section of sections) {
    const perRow = section.pages.flatMap((page) => [page, ...page.groups.flatMap((group) => group.items)]).length;
    size += perRow * (section.pairs ? pairedRowCount(section.pairs) : (section.each?.length ?? 1)) * conditions.length;
  }
  const message = `the conditions have ${size} pages and items in all; the limit is ${MAX_ITEMS}`;
  return size > MAX_ITEMS ? [{ path: ["sections"], message }] : [];
}

/** Faults between the parts of a study, which the schema cannot see. */
export function crossReferenceProblems(instrument: Instrument): Problem[] {
  return [
    ...repeatedIds(instrument.definition),
    ...columnClashes(instrument),
    ...differencesBetweenConditions(instrument),
    ...sampleProblems(instrument),
    ...choiceAnalysisProblems(instrument.definition),
    ...fieldingProblems(instrument),
    ...promptProblems(instrument.definition.models, instrument.items),
    ...protocolProblems(instrument.definition),
    ...analysisProblems(instrument),
    ...codingProblems(instrument),
    ...instrument.definition.sections.flatMap((section, index) => pairedSectionProblems(section, ["sections", index])),
  ];
}

function repeatedIds(definition: Definition): Problem[] {
  return (["conditions", "sections", "scores", "demographics"] as const).flatMap((list) => {
    const seen = new Set<string>();
    return definition[list].flatMap(({ id }, index) => {
      if (seen.has(id)) return [{ path: [list, index, "id"], message: `${id} is used twice` }];
      seen.add(id);
      return [];
    });
  });
}

function columnClashes({ items, demographics }: Instrument): Problem[] {
  const ids = new Set(items.map(({ id }) => id));
  const problems: Problem[] = items.length === 0 ? [{ path: ["sections"], message: "no page has an item" }] : [];
  const clash = (id: string) => `${id} cannot be an item's id, because exports have another column of that name`;
  for (const { id, explain } of items) {
    if (RESERVED_COLUMNS.has(id)) problems.push({ path: ["sections"], message: clash(id) });
    if (explain !== "no" && ids.has(`${id}_explanation`))
      problems.push({ path: ["sections"], message: clash(`${id}_explanation`) });
  }
  demographics.forEach(({ id }, index) => {
    if (ids.has(id) || RESERVED_COLUMNS.has(id))
      problems.push({ path: ["demographics", index, "id"], message: clash(id) });
  });
  return problems;
}

function differencesBetweenConditions({ questionnaires }: Instrument): Problem[] {
  const outlines = questionnaires.map(({ items }) =>
    JSON.stringify([...items].map(([id, { item }]) => [id, item.facets])),
  );
  const differing = questionnaires[outlines.findIndex((outline) => outline !== outlines[0])];
  const message = `item ids and facets must be the same in every condition, but differ in ${differing?.condition}`;
  return differing ? [{ path: ["sections"], message }] : [];
}

function sampleProblems({ questionnaires }: Instrument): Problem[] {
  return (questionnaires[0]?.sections ?? []).flatMap(({ sample, blocks }, index) => {
    if (!sample) return [];
    const path = ["sections", index, "sample"];
    const problems: Problem[] = sample.balanceBy
      .filter((name) => blocks.some((block) => !Object.hasOwn(block.row, name)))
      .map((name) => ({ path: [...path, "balanceBy"], message: `not every row has a value for ${name}` }));
    if (sample.size > blocks.length)
      problems.push({ path: [...path, "size"], message: `the section has only ${blocks.length} to draw from` });
    return problems;
  });
}
