import { groupBy } from "../../base/group-by.js";
import { average } from "../../stats/moments.js";
import { modelOf, type Setup } from "../dataset.js";
import { present } from "../samples.js";

/**
 * One row of values for each model, for tests that take models as independent. A model that ran with several settings
 * gets the mean of their rows. A row with a missing value is left out.
 */
export function oncePerModel<Member extends { setup: Setup }>(
  members: Member[],
  rowOf: (member: Member) => (number | null)[],
): number[][] {
  return [...groupBy(members, ({ setup }) => modelOf(setup)).values()].flatMap((own) => {
    const rows = own.map(rowOf).flatMap((row) => (row.includes(null) ? [] : [present(row)]));
    return rows.length > 0 ? [columnsOf(rows).map(average)] : [];
  });
}

export function columnsOf(rows: number[][]): number[][] {
  return (rows[0] ?? []).map((_, column) => present(rows.map((row) => row[column])));
}

/** Two values of each model that has both. */
export function pairsOver<Member extends { setup: Setup }>(
  members: Member[],
  first: (member: Member) => number | null,
  second: (member: Member) => number | null,
) {
  const [x = [], y = []] = columnsOf(oncePerModel(members, (member) => [first(member), second(member)]));
  return { x, y };
}
