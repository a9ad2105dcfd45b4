import { groupBy } from "../base/group-by.js";
import { sharing } from "../base/sharing.js";
import { isNumeric, type Value } from "../instrument/variable.js";
import { traitOf } from "../study/persona-traits.js";
import { type Category, categoryOf, type Margin, populationOf } from "../study/population.js";
import type { Study } from "../study/study.js";
import type { Background } from "./frame/frame.js";
import type { Grouping } from "./groups.js";

/**
 * One margin for each demographic item that the population names, with the categories of all its groups. A category's
 * share says only whether anyone is in it.
 */
export function pooledMargins(study: Study): Margin[] {
  const { by = null, groups = [] } = populationOf(study) ?? {};
  const ofGroups = groups.map(({ id, label, share }) => ({ id: String(id), label, share }));
  const margins = groups.flatMap((group) => group.margins);
  return [
    ...(by && by !== "language" ? [{ variable: by, categories: ofGroups }] : []),
    ...[...groupBy(margins, ({ variable }) => variable)].map(([variable, own]) => {
      const all = own.flatMap(({ categories }) => categories).sort((one, other) => other.share - one.share);
      const written = own.flatMap(({ categories }) => categories.map(({ id }) => id));
      const options = [...new Set(written)].flatMap((id) => all.find((category) => category.id === id) ?? []);
      return { variable, categories: isNumeric(variable) ? commonRanges(all) : options };
    }),
  ];
}

/** Countries may divide a number differently, as at 30 and at 35. It is then divided wherever any of them does. */
function commonRanges(categories: Category[]): Category[] {
  const ranged = categories.flatMap(({ range, ...category }) => (range ? { ...category, range } : []));
  const starts = [...new Set(ranged.map(({ range }) => range.min))].sort((one, other) => one - other);
  const end = Math.max(...ranged.map(({ range }) => range.max));
  return starts.map((min, place) => {
    const next = starts[place + 1];
    const written = ranged.find(
      ({ range }) => range.min === min && (next === undefined ? range.max === end : range.max <= next),
    );
    const id = next !== undefined ? `${min} to under ${next}` : end < Infinity ? `${min}-${end}` : `${min}+`;
    return written ?? { id, label: id, share: 1, range: { min, max: next ?? end } };
  });
}

/** Splits people and personas by each item of the population's margins, and a number by its ranges. */
export function populationGroupings(study: Study): Grouping[] {
  return pooledMargins(study).map((margin) => {
    const by = margin.variable.id;
    const groupFor = sharing((value: Value) => categoryOf(margin, { [by]: value })?.id ?? null);
    const groupOf = (background: Background) => groupFor(traitOf(background, margin.variable) ?? "") ?? undefined;
    return {
      by,
      groups: margin.categories,
      groupOf,
      filter: (id) => ({ key: `margin ${by} ${id}`, holds: (_, own) => groupOf(own) === id }),
    };
  });
}
