import { groupBy } from "../../base/group-by.js";
import { effectColumns } from "../compare/verdict-words.js";
import type { Display } from "../display.js";
import { grouped } from "../display.js";
import { amount } from "../prose/apa.js";
import { paragraph } from "../prose/prose.js";
import type { Results } from "../results.js";
import { attributeLabel, valuesByOutcome } from "./values.js";

export function amceDisplays(results: Results): Display[] {
  return valuesByOutcome(results).map(({ id, printed, values }) => {
    const columns = effectColumns(values, results);
    const hasPeople = values.some(({ people }) => people);
    const head = ["Value", ...(hasPeople ? ["People's mean"] : []), ...columns.head];
    const { rows, rest } = grouped(
      [...groupBy(values, ({ attribute }) => attribute)].map(([attribute, own]) => ({
        heading: attributeLabel(attribute),
        rows: own.map((one) => [
          one.label,
          ...(hasPeople ? [amount(printed, one.people?.marginal_mean)] : []),
          ...(one.isReference
            ? columns.head.map((_, place) => (place === 0 ? "reference" : ""))
            : columns.cellsOf(one)),
        ]),
      })),
      "amce",
    );
    return {
      ...{ id: `amce-${id}`, title: `Effects of the attributes on ${printed.phrase}`, head, rows },
      words: columns.hasOwnColumn ? [0, head.length - 1] : [0],
      note: paragraph(
        `Average marginal component effects (AMCEs) of each value against the reference value${printed.unit && `, in${printed.unit}`}, adjusted for the other attributes, with 95% CIs.`,
        hasPeople &&
          `The people's mean is ${printed.isShare ? "the percentage of the profiles with that value that they chose" : "their mean rating of the profiles with that value"}.`,
        columns.note,
        rest,
      ),
    };
  });
}
