import { groupBy } from "../../base/group-by.js";
import { entryOf } from "../../base/record.js";
import type { Study } from "../../study/study.js";
import { text } from "../columns.js";
import type { Coded } from "./context.js";

export type Codes = readonly string[];

/** A number that a text's codes give, whose mean is a code's share or a balance. */
export interface CodeMeasure<Names = object> {
  names: Names;
  /** The items whose explanations count. */
  items: ReadonlySet<string>;
  value(codes: Codes): number;
  /** The least value. The greatest is 1. */
  least: 0 | -1;
}

/** For each code, whether a text that is open to it has it. */
export function shareMeasures({ codebook, open }: Coded) {
  return codebook.codes.map(({ id, label, group }) => ({
    names: { group: group ?? null, code: id, code_label: label },
    items: new Set([...open].flatMap(([item, codes]) => (codes.some((code) => code.id === id) ? item : []))),
    value: (codes: Codes) => Number(codes.includes(id)),
    least: 0 as const,
  }));
}

/** The study's comparison of two groups of codes. Null if it declares none. */
export function balanceOf(all: Coded[], study: Study) {
  const { balance } = study.definition.coding;
  if (!balance) return null;
  const { groups, by } = balance;
  // An older version of the codebook may lack the groups.
  const versions = all.filter(
    ({ codebook }) =>
      codebook.id === balance.codebook && groups.every((id) => codebook.groups.some((group) => group.id === id)),
  );
  const labelOf = (id: string) => versions.at(-1)?.codebook.groups.find((group) => group.id === id)?.label ?? id;
  const [first, second] = [labelOf(groups[0]), labelOf(groups[1])];
  const levels = groupBy(study.items, ({ facets }) => (by && entryOf(facets, by)) || null);

  /** For each level of the facet: whether a text has a code of the first group, less the same for the second. */
  function measures({ codebook, open }: Coded) {
    const hasCodeOf = (group: string) => {
      const members = new Set(codebook.codes.flatMap((code) => (code.group === group ? code.id : [])));
      return (codes: Codes) => Number(codes.some((code) => members.has(code)));
    };
    const [hasFirst, hasSecond] = [hasCodeOf(groups[0]), hasCodeOf(groups[1])];
    return [...levels].map(([level, items]) => ({
      ...{ names: { level }, hasFirst, hasSecond, least: -1 as const },
      items: new Set(items.flatMap(({ id }) => (open.get(id)?.length ? id : []))),
      value: (codes: Codes) => hasFirst(codes) - hasSecond(codes),
    }));
  }
  return {
    ...{ codebook: balance.codebook, versions, first, second, measures },
    title: `${first} against ${second.toLowerCase()} codes, by condition${by ? ` and ${by}` : ""}`,
    level: text("level", by ? by.charAt(0).toUpperCase() + by.slice(1) : "Level"),
  };
}

export type Balance = NonNullable<ReturnType<typeof balanceOf>>;

/** A text's value, averaged over those who coded it. */
export function meanOverCoders(value: CodeMeasure["value"], given: Codes[]): number {
  let total = 0;
  for (const codes of given) total += value(codes);
  return total / given.length;
}
