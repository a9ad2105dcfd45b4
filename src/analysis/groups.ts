import { entryOf } from "../base/record.js";
import { categoriesOf } from "../instrument/variable.js";
import { text } from "./columns.js";
import type { Background, Filter } from "./frame/frame.js";
import type { Samples } from "./samples.js";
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

/** The groupings named in `analysis.effects.by`. A persona's value may be an option's id or its label. */
export function groupingsOf({ study, people, models }: Samples, note: AddNote): Grouping[] {
  return (study.definition.analysis.effects?.by ?? []).flatMap((by) => {
    const given = new Set<string>();
    for (const { backgrounds } of [people, ...models])
      for (const background of backgrounds) if (Object.hasOwn(background, by)) given.add(String(background[by]));
    const values = [...given].filter(plain);
    const variable = study.demographicVariables.find(({ id }) => id === by);
    const groups = variable
      ? categoriesOf(variable).map(({ value, label }) => ({ id: String(value), label: label || String(value) }))
      : values.sort().map((id) => ({ id, label: id }));
    if (values.length === 0) note(`No participant or persona has a value for ${by}.`);
    if (!variable && groups.length > MOST_GROUPS) {
      note(`${by} has more than ${MOST_GROUPS} values, which is too many for groups.`);
      return [];
    }
    const find = (value: string) =>
      groups.find(({ id }) => id === value) ??
      groups.find(({ id }) => plain(id) === plain(value)) ??
      groups.find(({ label }) => plain(label) === plain(value));
    const ids = new Map(values.map((value) => [value, find(value)?.id]));
    const strays = values.filter((value) => ids.get(value) === undefined);
    if (strays.length > 0) note(`Personas whose ${by} is none of its options, such as ${strays[0]}, are in no group.`);
    const groupOf = (background: Background) => ids.get(String(entryOf(background, by) ?? ""));
    const filter = (id: string): Filter => ({ key: `group ${by} ${id}`, holds: (_, own) => groupOf(own) === id });
    return { by, groups, groupOf, filter };
  });
}
