import { pick, type Random } from "../../base/random.js";
import { UserError } from "../../base/user-error.js";
import { shortList } from "../../base/words/short-list.js";
import { completeAnswer } from "../../instrument/answer.js";
import { allowedValue, type Variable } from "../../instrument/variable.js";
import { type Category, categoryOf, type Margin, type Population, type Range } from "../../study/population.js";
import type { Study } from "../../study/study.js";
import { apportion, crossEvenly } from "./crossing.js";
import { cellFor, eligibleRange, isAdmitted, printedColumns, type Traits } from "./traits.js";

/** A wider range, such as one of incomes, is divided into about this many round values. */
const MOST_VALUES = 500;

/** How many of `size` personas belong to each group, and within it to each category of each margin. */
export function countsFor({ groups }: Population, size: number) {
  const shares = (parts: { share: number }[]) => parts.map(({ share }) => share);
  const sizes = apportion(shares(groups), size);
  return groups.map((group, place) => {
    const size = sizes[place] as number;
    return { group, size, counts: group.margins.map(({ categories }) => apportion(shares(categories), size)) };
  });
}

/** Personas whose counts meet every margin, with the traits independent of each other within each group. */
export function personasForMargins(study: Study, population: Population, size: number, random: Random) {
  const { by } = population;
  const notes = new Set<string>();
  const rows = countsFor(population, size).flatMap(({ group, size, counts }) => {
    const ofGroup: [string, string][] =
      by && group.id !== null ? [by === "language" ? [by, group.id] : [by.id, cellFor(by, group.id)]] : [];
    const where = by ? ` in the group ${group.id}` : "";
    const given = [...ofGroup.map(([name]) => name), ...group.margins.map(({ variable }) => variable.id)];
    const lacking = printedColumns(study).find((name) => !given.some((id) => id.toLowerCase() === name.toLowerCase()));
    if (lacking)
      throw new UserError(
        `The study's persona text prints {${lacking}}, which has no margin${where}. Give it one, take it out of models.persona, or draw the personas from records.`,
      );
    if (size === 0) notes.add(`The group ${group.id} is too small to get a persona.`);

    const personas = Array.from({ length: size }, (): Traits => new Map(ofGroup));
    const dealt = size > 0 ? crossEvenly(counts, random) : [];
    for (const [place, categories] of dealt.entries()) {
      const margin = group.margins[place] as Margin;
      const { id } = margin.variable;
      const cells = margin.categories.map((category, index) => {
        if (counts[place]?.[index]) return cellsIn(study, margin, category, (note) => notes.add(note));
        if (category.share > 0) notes.add(`${id} ${category.id}${where} is too rare to get a persona.`);
        return [];
      });
      for (const [index, persona] of personas.entries())
        persona.set(id, pick(cells[categories[index] as number] as string[], random));
    }
    return personas;
  });

  const refused = rows.find((traits) => !isAdmitted(study, traits));
  if (refused)
    throw new UserError(
      `The study's screening rules turn away people whom the margins include, such as ${[...refused].map((trait) => trait.join(" ")).join(", ")}. Give the margins of those who can take part, or draw the personas from records.`,
    );
  const without = study.demographicVariables.filter(({ id }) => !rows.some((traits) => traits.has(id)));
  if (without.length > 0)
    notes.add(`The personas lack what has no margin: ${shortList([...new Set(without.map(({ item }) => item))])}.`);
  return { rows, notes: [...notes] };
}

/** The cells that a persona of this category can have, all equally likely. */
function cellsIn(study: Study, margin: Margin, category: Category, note: (sentence: string) => void): string[] {
  const { variable } = margin;
  if (!category.range) return [cellFor(variable, category.id)];
  const item = study.demographics.find(({ id }) => id === variable.item);
  const { min, max } = spanOf(study, margin, category.id, category.range);
  const ends = margin.categories.flatMap(({ range }) => (range ? [range.min, range.max] : []));
  const [origin, finest] = item?.type === "slider" ? [item.min, item.step] : [0, stepOf(variable, [...ends, min, max])];
  const step = finest * 10 ** Math.max(0, Math.ceil(Math.log10((max - min) / finest / MOST_VALUES)));

  const cells: string[] = [];
  for (let steps = Math.floor((min - origin) / step); steps <= Math.ceil((max - origin) / step); steps++) {
    // Rounded, since three steps of 0.1 are not 0.3 in floating point.
    const value = Number((origin + steps * step).toFixed(12));
    const [cell, answer] = [String(value), { [variable.id]: value }];
    if (value < min || value > max || allowedValue(variable, cell) === null) continue;
    if (categoryOf(margin, answer) !== category) continue;
    if (item?.id === variable.id && "objection" in completeAnswer(item, answer)) continue;
    if (isAdmitted(study, [[variable.id, cell]])) cells.push(cell);
  }
  if (cells.length === 0)
    throw new UserError(`No ${variable.id} from ${min} to ${max} is an answer with which someone could take part.`);
  if (category.range.max === Infinity)
    note(
      `${variable.id} ${category.id} is drawn from ${cells[0]} to ${cells.at(-1)}. For another end, write it into the range.`,
    );
  return cells;
}

/** The last decimal place that any of these numbers uses, so that ages of 18 to 34 are drawn as whole years. */
function stepOf(variable: Variable, numbers: number[]): number {
  if (variable.measure !== "number" || variable.integer) return 1;
  return 10 ** -Math.max(...numbers.map((number) => String(number).split(".")[1]?.length ?? 0));
}

/**
 * The part of a range that the item and the eligibility rules allow. An open range, such as 65+, is made as wide as the
 * widest other one. Drawing evenly up to the item's limit would make most of those personas older than 90.
 */
function spanOf(study: Study, { variable, categories }: Margin, id: string, range: Range): Range {
  const own = variable.measure === "rating" ? [variable.scale] : variable.measure === "number" ? [variable] : [];
  const limits = [range, eligibleRange(study, variable), ...own];
  const min = Math.max(...limits.map(({ min }) => min ?? -Infinity));
  const widths = categories.flatMap(({ range }) => (range && range.max < Infinity ? range.max - range.min : []));
  const isOpen = range.max === Infinity && variable.measure === "number" && widths.length > 0;
  const widest = isOpen ? Number((min + Math.max(...widths)).toFixed(10)) : Infinity;
  const max = Math.min(widest, ...limits.map(({ max }) => max ?? Infinity));
  if (max < Infinity) return { min, max };
  throw new UserError(`${variable.id} ${id} has no end to draw up to. Write it as a range, or give the item a max.`);
}
