import type { Path, Problem } from "../../base/problem.js";
import { conditionCount } from "../../instrument/factors.js";
import { type Item, variablesOf } from "../../instrument/item.js";
import type { PageSection } from "../../instrument/questionnaire.js";
import { pairedRowCount } from "../../instrument/resolving/paired-design.js";
import { profileNames } from "../../instrument/schema/conjoint.js";
import { MAX_CONDITIONS, type SectionDefinition } from "../../instrument/schema/instrument.js";
import { checkAnalysis } from "../analysis-plan.js";
import { checkPrompts } from "../prompt-variants.js";
import { checkProtocol } from "../protocol-phases.js";
import type { Definition } from "../schema/definition.js";
import type { Instrument } from "../study.js";
import { checkTwins } from "../twins.js";
import { checkChoiceAnalysis, checkPairs } from "./choices.js";
import { checkCoding } from "./coding.js";
import { checkComparisons } from "./comparisons.js";
import { checkConjoints } from "./conjoints.js";
import { checkDemographics, checkFactors } from "./design.js";
import { checkFielding } from "./fielding.js";
import { checkPopulation } from "./population.js";
import { collect, type ReportError, under } from "./report.js";
import { checkSimulation } from "./simulation.js";

const MAX_ITEMS = 100_000;

/** The fixed columns of the export with one row per respondent. A study may not use these as ids. */
export const RESERVED_COLUMNS = new Set([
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

/** Studies from before there were several languages may have a question called language, and keep it. */
function reservedColumns({ languages = [] }: Definition): Set<string> {
  return new Set([...RESERVED_COLUMNS, ...(languages.length > 1 ? ["language"] : [])]);
}

/** Checks a study's size before it is expanded, so that an oversized design is refused at once. */
export function sizeProblems(definition: Definition): Problem[] {
  const conditions = conditionCount(definition);
  if (conditions > MAX_CONDITIONS) {
    const message = `their crossing gives ${conditions} conditions; the limit is ${MAX_CONDITIONS}. Make draws of those that need no crossing`;
    return [{ path: ["factors"], message }];
  }
  const sizeOf = ({ pages = [], sections = [], draws = [], pairs, each, conjoint }: SectionDefinition): number => {
    if (conjoint)
      return conjoint.tasks * (profileNames(conjoint).length * (conjoint.attributes.length + 1) + draws.length + 2);
    const direct =
      pages.flatMap((page) => [page, ...page.groups.flatMap((group) => group.items)]).length + draws.length;
    const perRow = sections.reduce((size, inner) => size + sizeOf(inner), direct);
    return perRow * (pairs ? pairedRowCount(pairs) : (each?.length ?? 1));
  };
  const size = definition.sections.reduce((size, section) => size + sizeOf(section), 0) * conditions;
  const message = `the conditions have ${size} pages and items in all; the limit is ${MAX_ITEMS}`;
  return size > MAX_ITEMS ? [{ path: ["sections"], message }] : [];
}

export function crossReferenceProblems(instrument: Instrument): Problem[] {
  if (instrument.items.length === 0) return [{ path: ["sections"], message: "no page has an item" }];
  const { definition, items, questionnaires } = instrument;
  return collect((error) => {
    checkIds(definition, error);
    checkColumns(instrument, error);
    checkConjoints(instrument, reservedColumns(definition), error);
    checkFactors(instrument, error);
    checkDemographics(definition, under(error, "demographics"));
    checkSimulation(instrument, under(error, "simulation"));
    checkSameItems(instrument, error);
    checkSamples(questionnaires[0]?.sections ?? [], under(error, "sections"));
    checkChoiceAnalysis(definition, under(error, "analysis", "choices"));
    checkFielding(instrument, under(error, "fielding"));
    checkPopulation(instrument, under(error, "population"));
    checkPrompts(definition.models, items, under(error, "models"));
    checkTwins(instrument, under(error, "models", "twins"));
    checkProtocol(definition, under(error, "protocol"));
    checkAnalysis(instrument, under(error, "analysis"));
    checkComparisons(instrument, under(error, "analysis"));
    checkCoding(instrument, under(error, "coding"));
    for (const [index, section] of definition.sections.entries()) checkPairs(section, under(error, "sections", index));
  });
}

function checkIds(definition: Definition, error: ReportError) {
  for (const list of ["conditions", "sections", "scores", "demographics"] as const) {
    const seen = new Set<string>();
    for (const [index, { id }] of definition[list].entries()) {
      if (seen.has(id)) error([list, index, "id"], `${id} is used twice`);
      seen.add(id);
    }
  }
}

function checkColumns({ items, demographics, definition, questionnaires }: Instrument, error: ReportError) {
  const taken = reservedColumns(definition);
  const claim = (id: string, what: string, path: Path) => {
    if (taken.has(id)) error(path, `${id} cannot be ${what}'s id, because exports have another column of that name`);
    taken.add(id);
  };
  const columnsOf = (item: Item) => [...new Set([item.id, ...variablesOf(item).map(({ id }) => id)])];
  for (const { id, explain } of items) if (explain !== "no") taken.add(`${id}_explanation`);
  for (const id of items.flatMap(columnsOf)) claim(id, "an item", ["sections"]);
  for (const [index, item] of demographics.entries())
    for (const id of columnsOf(item)) claim(id, "an item", ["demographics", index, "id"]);
  for (const [index, { id }] of (definition.factors ?? []).entries()) claim(id, "a factor", ["factors", index, "id"]);
  for (const { id } of questionnaires[0]?.draws ?? []) claim(id, "a draw", ["draws"]);
}

function checkSameItems({ questionnaires }: Instrument, error: ReportError) {
  const outlines = questionnaires.map(({ items }) =>
    JSON.stringify([...items.keys()].sort().map((id) => [id, items.get(id)?.item.facets])),
  );
  const differing = questionnaires[outlines.findIndex((outline) => outline !== outlines[0])];
  const message = `item ids and facets must be the same in every condition, but differ in ${differing?.condition}`;
  if (differing) error(["sections"], message);
}

function checkSamples(sections: PageSection[], error: ReportError): void {
  sections.forEach(({ sample, blocks }, index) => {
    const hasRows = blocks.some(({ row }) => Object.keys(row).length > 0);
    const inner = blocks.slice(0, hasRows ? 1 : undefined).flatMap((block) => block.sections ?? []);
    checkSamples(inner, under(error, index, "sections"));
    if (!sample) return;
    const path = [index, "sample"];
    for (const name of sample.balanceBy.filter((name) => blocks.some((block) => !Object.hasOwn(block.row, name))))
      error([...path, "balanceBy"], `not every row has a value for ${name}`);
    if (sample.size > blocks.length) error([...path, "size"], `the section has only ${blocks.length} to draw from`);
  });
}
