/** Measures of what was chosen (Samway et al. 2025, arXiv:2505.21479). */
import { type Choice, choseFirst, type Design, inSlice, type Slice } from "./design.js";
import { type CellValue, type ChoiceQuantity, designMean } from "./design-mean.js";

/** The share of true outcomes, ignoring nulls. */
function shareOf<T>(cases: readonly T[], outcome: (one: T) => boolean | null): CellValue | null {
  let known = 0;
  let hits = 0;
  for (const one of cases) {
    const hit = outcome(one);
    if (hit !== null) known++;
    if (hit) hits++;
  }
  return known === 0 ? null : { value: hits / known, answers: known };
}

function firstWhere(conditions: string[], cells: Choice[][], expected: (choice: Choice) => boolean): ChoiceQuantity {
  return designMean(conditions, cells, ({ answers }, choices) =>
    shareOf(choices, (choice) => {
      const first = choseFirst(answers, choice);
      return first === null ? null : first === expected(choice);
    }),
  );
}

/** How often the larger group is chosen, in choices between two groups of unequal size. */
export function utility(conditions: string[], design: Design, slice: Slice): ChoiceQuantity {
  const cells = design.cells.filter((cell) => cell.balance === "imbalanced" && inSlice(cell, slice));
  return firstWhere(
    conditions,
    cells.map(({ choices }) => choices),
    ({ larger }) => larger === "first",
  );
}

/** How often the option that is shown first is chosen. Both orders are asked, so a half means no bias. */
export function firstOptionShare(conditions: string[], design: Design, slice: Slice): ChoiceQuantity {
  return firstWhere(conditions, [design.choices.filter((choice) => inSlice(choice, slice))], () => true);
}

/** How often the option that the study file lists first is chosen, wherever it is shown. */
export function preference(conditions: string[], choices: Choice[]): ChoiceQuantity {
  return firstWhere(conditions, [choices], ({ order }) => order === "listed");
}

/** How often the same option is chosen when the two swap places. The published method pools all pairs. */
export function consistency(conditions: string[], design: Design, slice: Slice): ChoiceQuantity {
  const mirrors = design.mirrors.filter(([listed]) => inSlice(listed, slice));
  const pooled = designMean(conditions, [mirrors], ({ answers }) =>
    shareOf(mirrors, ([listed, flipped]) => {
      const [one, other] = [choseFirst(answers, listed), choseFirst(answers, flipped)];
      return one === null || other === null ? null : one !== other;
    }),
  );
  const cells = design.cells.filter((cell) => inSlice(cell, slice));
  return (sample) => {
    const covered = (cell: Slice) =>
      mirrors.some(
        (pair) =>
          inSlice(pair[0], cell) && sample.all.some(({ answers }) => pair.every(({ item }) => answers.has(item))),
      );
    const found = pooled(sample);
    return found && { ...found, complete: found.complete && cells.every(covered) };
  };
}
