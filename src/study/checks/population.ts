import { sumOf } from "../../base/sum-of.js";
import { categoriesOf, isNumeric, type Variable } from "../../instrument/variable.js";
import { type Category, groupedBy, parseRange, type Range, writtenCategories } from "../population.js";
import type { WrittenMargins } from "../schema/population.js";
import type { Instrument } from "../study.js";
import { type ReportError, under } from "./report.js";

/** A margin whose amounts add up to more than this holds counts, and not percentages. */
const MOST_PERCENT = 200;
/** How far published shares may be from their whole through rounding. */
const ROUNDING = 0.02;

export function checkPopulation(study: Instrument, error: ReportError): void {
  const { population, fielding } = study.definition;
  if (!population) return;
  const { by, groups, margins, quotas } = population;
  if (quotas && !fielding.target) error(["quotas"], "needs fielding.target, of which each quota is a share");
  if (by === undefined && groups) error(["groups"], "needs by, the demographic item or language that forms them");
  else if (by === undefined && Object.keys(margins ?? {}).length === 0)
    error([], "needs margins, such as margins: { gender: { female: 51, male: 49 } }");
  else if (by === undefined) checkMargins(study, margins ?? {}, under(error, "margins"));
  else if (Object.keys(groups ?? {}).length === 0) error(["by"], `needs groups, with the margins for each ${by}`);
  else if (margins) error(["margins"], "cannot stand beside by. Give each of the groups its own margins");
  else checkGroups(study, error);
}

function checkGroups(study: Instrument, error: ReportError) {
  const { population, languages = [] } = study.definition;
  const [by, groups] = [groupedBy(study), Object.entries(population?.groups ?? {})];
  if (!by) return error(["by"], `there is no demographic item ${population?.by}`);
  if (by === "language" && languages.length < 2) return error(["by"], "is language, but the study has only one");
  if (by !== "language" && by.measure !== "category") return error(["by"], `${by.id} must be a choice of one option`);

  const known = by === "language" ? languages : categoriesOf(by).map(({ value }) => String(value));
  const kind = by === "language" ? "the study's languages" : `the options of ${by.id}`;
  const hasShares = groups.some(([, { share }]) => share !== undefined);
  for (const [id, { share, margins }] of groups) {
    const at = under(error, "groups", id);
    if (!known.includes(id)) at([], `${id} is not among ${kind} (${known.join(", ")})`);
    else if (by !== "language" && !admitsOption(study, by, id)) at([], UNREACHABLE);
    if (hasShares && share === undefined) at([], "needs a share, since another group has one");
    if (by !== "language" && Object.hasOwn(margins, by.id))
      at(["margins", by.id], `${by.id} forms the groups, so give its shares as each group's share`);
    else checkMargins(study, margins, under(at, "margins"));
  }
  const lacking = by === "language" ? languages.filter((tag) => !groups.some(([id]) => id === tag)) : [];
  if (lacking.length > 0) error(["groups"], `needs a group for each language, but has none for ${lacking.join(", ")}`);
}

function checkMargins(study: Instrument, margins: WrittenMargins, error: ReportError) {
  const totals = Object.values(margins).map((amounts) => sumOf(Object.values(amounts), (amount) => amount));
  for (const [index, [item, amounts]] of Object.entries(margins).entries()) {
    const at = under(error, item);
    const variable = study.demographicVariables.find(({ id }) => id === item);
    if (!variable) {
      const hasParts = study.demographics.some(({ id }) => id === item);
      at([], hasParts ? `${item} takes several answers, so it has no margin` : `there is no demographic item ${item}`);
    } else if (variable.measure === "text") at([], `${item} is free text, which has no categories`);
    else {
      checkCategories(study, variable, amounts, at);
      checkTotal(totals[index] ?? 0, Object.keys(amounts).length, totals, at);
    }
  }
}

function checkTotal(total: number, categories: number, allTotals: number[], error: ReportError) {
  if (total === 0) return error([], "needs a category with a share above 0");
  const isNear = (one: number, whole: number) =>
    Math.abs(one / whole - 1) <= Math.max(ROUNDING, categories / 200) + 1e-9;
  // Counts in millions are small too, but every margin then has the same total.
  const areCounts = total > MOST_PERCENT || (allTotals.length > 1 && allTotals.every((other) => isNear(other, total)));
  if (areCounts || isNear(total, 100) || isNear(total, 1)) return;
  const [sum, whole] = [Number(total.toPrecision(6)), total < 2 ? 1 : 100];
  error([], `adds up to ${sum}, not ${whole}. Give every category's percentage, proportion or number of people`);
}

const UNREACHABLE = "nobody who takes part can be in it, given the item's limits and fielding.eligibility";

const rulesOn = ({ definition }: Instrument, { id }: Variable) =>
  definition.fielding.eligibility.filter(({ item }) => item === id);

const admitsOption = (study: Instrument, variable: Variable, option: string) =>
  rulesOn(study, variable).every(({ oneOf }) => oneOf?.map(String).includes(option) ?? true);

function admitsRange(study: Instrument, variable: Variable, range: Range) {
  const own = variable.measure === "rating" ? [variable.scale] : variable.measure === "number" ? [variable] : [];
  return [...own, ...rulesOn(study, variable)].every(
    ({ min, max }) => range.max >= (min ?? -Infinity) && range.min <= (max ?? Infinity),
  );
}

function checkCategories(study: Instrument, variable: Variable, amounts: Record<string, number>, error: ReportError) {
  const categories = writtenCategories(variable, amounts);
  const options = categoriesOf(variable).map(({ value }) => value);
  for (const id of Object.keys(amounts)) {
    if (!isNumeric(variable)) {
      if (!options.includes(id))
        error([id], `${id} is not among the options of ${variable.id} (${options.join(", ")})`);
    } else if (!parseRange(id)) error([id], `${id} is not a range such as 18-34 or 65+`);
  }
  for (const [index, category] of categories.entries()) {
    const { id, share, range } = category;
    if (range && range.min > range.max) error([id], "must run from the lower number to the higher");
    else if (share > 0 && !(range ? admitsRange(study, variable, range) : admitsOption(study, variable, id)))
      error([id], UNREACHABLE);
    else checkAdjoins(variable, categories[index - 1], category, under(error, id));
  }
}

function checkAdjoins(variable: Variable, lower: Category | undefined, upper: Category, error: ReportError) {
  if (!lower?.range || !upper.range) return;
  const [end, start] = [lower.range.max, upper.range.min];
  const isWhole = variable.measure !== "number" || variable.integer;
  // One step in the last decimal written is no gap: 35 follows 34, and 25 follows 24.9.
  const step = isWhole ? 1 : 10 ** -(String(end).split(".")[1]?.length ?? 0);
  if (start < end || start === lower.range.min || (isWhole && start === end)) error([], `overlaps ${lower.id}`);
  else if (start - end > step * (1 + 1e-6))
    error(
      [],
      `leaves a gap after ${lower.id}. If nobody in the population is in between, give that range a share of 0`,
    );
}
