import { effectColumns } from "../compare/verdict-words.js";
import type { Display } from "../display.js";
import { grouped } from "../display.js";
import { outcomeTitle } from "../prose/outcome-names.js";
import { listOf, paragraph } from "../prose/prose.js";
import type { Results } from "../results.js";
import { byOutcome } from "./comparisons.js";

/** The effects with their intervals, people beside models. */
export function effectsDisplay(results: Results): Display[] {
  const outcomes = byOutcome(results);
  const columns = effectColumns(outcomes.flat(), results);
  const { rows, rest } = grouped(
    outcomes.map((own) => ({
      heading: outcomeTitle(own[0].printed, "percentage points"),
      rows: own.map((one) => [one.planned.label, ...columns.cellsOf(one)]),
    })),
    "effects",
  );
  const [only, second] = outcomes;
  if (!only) return [];
  const head = ["Effect", ...columns.head];
  const isMarked = (key: "weighted" | "adjusted_for") =>
    only.some(({ people, models }) => (people ?? models[0])?.[key]);
  const how = listOf([
    ...(isMarked("weighted") ? ["weighted"] : []),
    ...(isMarked("adjusted_for") ? ["adjusted for the covariates"] : []),
  ]);
  return [
    {
      id: "effects",
      title: second ? "Effects on the primary outcomes" : `Effects on ${only[0].printed.phrase}`,
      ...{ head, rows, words: columns.hasOwnColumn ? [0, head.length - 1] : [0] },
      note: paragraph(
        `Differences between means${second ? "" : only[0].printed.unit && `, in${only[0].printed.unit}`}, with 95% CIs${how && `, ${how}`}.`,
        columns.note,
        rest,
      ),
    },
  ];
}
