import type { Study } from "./study.js";

/**
 * Where every weight is 0, as words to end a sentence: in all rows, or in whole conditions. Null if someone counts
 * wherever there are rows. Such weights are a mistake, since they would leave nothing to analyse there.
 */
export function whereWeightless(
  { conditions }: Study,
  rows: { weight: number | null; conditions: (string | null)[] }[],
): string | null {
  const isWeightless = (some: typeof rows) => some.length > 0 && some.every(({ weight }) => weight === 0);
  if (isWeightless(rows)) return "in every row";
  const ids = conditions.flatMap(({ id }) =>
    isWeightless(rows.filter((row) => row.conditions.includes(id))) ? id : [],
  );
  return ids.length === 0 ? null : `in every row of the condition${ids.length > 1 ? "s" : ""} ${ids.join(", ")}`;
}
