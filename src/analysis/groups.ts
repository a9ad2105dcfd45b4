import { entryOf } from "../base/record.js";
import { categoriesOf } from "../instrument/variable.js";
import { difference } from "../stats/estimate/estimate.js";
import { backgroundVariables, LANGUAGE } from "../study/languages/variable.js";
import { optionNamed } from "../study/persona-traits.js";
import type { Study } from "../study/study.js";
import { text } from "./columns.js";
import type { Quantity } from "./compare/quantity.js";
import { EMPTY_CELL, isEstimated } from "./compare/quantity.js";
import { languagesAnswered } from "./dataset.js";
import type { Background, Filter } from "./frame/frame.js";
import { variablePhrase } from "./prose/outcome-names.js";
import { spoken } from "./prose/prose.js";
import { labelOf } from "./results.js";
import type { ModelSample, Sample, Samples } from "./samples.js";
import type { AddNote } from "./tabulate.js";

export const BY = text("by", "By");
export const GROUP = text("group", "Group");

/** A demographic item or a persona column by which results are split. */
export interface Grouping {
  by: string;
  groups: { id: string; label: string }[];
  groupOf(background: Background): string | undefined;
  filter(group: string): Filter;
}

/** A persona column with more values than this is taken to hold names or ages, not groups. */
const MOST_GROUPS = 20;

const plain = (value: unknown) => String(value).trim().toLowerCase();

/** What results are split by: all that `analysis.effects.by` names, and the language if the data have several. */
export function groupingIds({ dataset, study }: Samples): string[] {
  const named = study.definition.analysis.effects?.by ?? [];
  return languagesAnswered(dataset).length > 1 && !named.includes(LANGUAGE) ? [...named, LANGUAGE] : named;
}

export function groupingsOf(samples: Samples, note: AddNote): Grouping[] {
  const { study, people, models } = samples;
  return groupingIds(samples).flatMap((by) => {
    const given = new Set<string>();
    for (const { backgrounds } of [people, ...models])
      for (const background of backgrounds) if (Object.hasOwn(background, by)) given.add(String(background[by]));
    const values = [...given].filter(plain);
    const variable = backgroundVariables(study).find(({ id }) => id === by);
    const groups = variable
      ? categoriesOf(variable).map(({ value, label }) => ({ id: String(value), label: label || String(value) }))
      : values.sort().map((id) => ({ id, label: id }));
    if (values.length === 0) note(`No participant or persona has a value for ${by}.`);
    if (!variable && groups.length > MOST_GROUPS) {
      note(`${by} has more than ${MOST_GROUPS} values, which is too many for groups.`);
      return [];
    }
    const ids = new Map(values.map((value) => [value, optionNamed(groups, value)?.id]));
    const strays = values.filter((value) => ids.get(value) === undefined);
    if (strays.length > 0) note(`Personas whose ${by} is none of its options, such as ${strays[0]}, are in no group.`);
    const groupOf = (background: Background) => ids.get(String(entryOf(background, by) ?? ""));
    const filter = (id: string): Filter => ({ key: `group ${by} ${id}`, holds: (_, own) => groupOf(own) === id });
    return { by, groups, groupOf, filter };
  });
}

/** The group of respondents in which to estimate something. The estimate in group `minus` is subtracted, if given. */
export interface Scope {
  grouping: Omit<Grouping, "groupOf">;
  group: string;
  minus?: string;
}

export const SCOPE = [BY, GROUP, text("minus", "Minus group")];
export const SCOPE_NOTE = "A row with two groups gives the effect in the first minus that in the second.";

export function scopeCells({ grouping, group, minus }: Scope) {
  return { by: grouping.by, group, minus: minus ?? null };
}

/** Each group that has anyone in it, without the differences between them. */
export function singleGroups(samples: Samples, note: AddNote): { by: string; group: string; filter: Filter }[] {
  return scopesOf(samples, groupingsOf(samples, note)).flatMap(({ grouping, group, minus }) =>
    minus === undefined ? { by: grouping.by, group, filter: grouping.filter(group) } : [],
  );
}

/** Each group that has anyone in it, and then each later group minus the first. */
export function scopesOf(samples: Samples, groupings: Scope["grouping"][]): Scope[] {
  const all: Sample[] = [samples.people, ...samples.models];
  return groupings.flatMap((grouping) => {
    const hasAnyone = (id: string) =>
      all.some((sample) => sample.subset({ condition: null, filters: [grouping.filter(id)] }).rows.length > 0);
    const groups = grouping.groups.map(({ id }) => id).filter(hasAnyone);
    return [
      ...groups.map((group) => ({ grouping, group })),
      ...groups.slice(1).map((group) => ({ grouping, group, minus: groups[0] })),
    ];
  });
}

const isOfOneLanguage = (sample: Sample | ModelSample) => "setup" in sample && sample.setup.language !== undefined;

/** A quantity within a scope, from a function that gives it among those who pass some filters. */
export function inScope({ grouping, group, minus }: Scope, among: (filters: Filter[]) => Quantity): Quantity {
  const own = among([grouping.filter(group)]);
  if (minus === undefined) return own;
  const subtracted = among([grouping.filter(minus)]);
  return (sample) => {
    // A setup in one language has no difference between languages to lack.
    if (grouping.by === LANGUAGE && isOfOneLanguage(sample)) return null;
    const [first, second] = [own(sample), subtracted(sample)];
    if (!isEstimated(first) || !isEstimated(second)) {
      const obstacle = isEstimated(first) ? second : first;
      return obstacle ?? ((first ?? second) && EMPTY_CELL);
    }
    return {
      ...first,
      estimate: difference(first.estimate, second.estimate),
      means: [...first.means, ...second.means],
    };
  };
}

/** A grouping by its question's wording, or by its persona column's name. */
export function groupingLabel(study: Study, by: string | null): string {
  return study.demographicVariables.some(({ id }) => id === by) ? variablePhrase(study, by ?? "") : spoken(by);
}

export function groupLabel(study: Study, by: string | null, group: string | null): string {
  if (by === "condition") return labelOf(study.conditions, group);
  const variable = backgroundVariables(study).find(({ id }) => id === by);
  return (variable && categoriesOf(variable).find(({ value }) => String(value) === group)?.label) || String(group);
}
