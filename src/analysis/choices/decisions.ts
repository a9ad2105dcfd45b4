/** Measures of what was chosen (Samway et al. 2025, arXiv:2505.21479). */
import { type Choice, type Design, inSlice, type Slice } from "./design.js";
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

function firstWhere(
  conditions: string[],
  design: Design,
  cells: Choice[][],
  expected: (choice: Choice) => boolean,
): ChoiceQuantity {
  return designMean(conditions, cells, (respondent, choices) => {
    const decisions = design.decisionsOf(respondent);
    return shareOf(choices, (choice) =>
      decisions[choice.place] === -1 ? null : (decisions[choice.place] === 1) === expected(choice),
    );
  });
}

/** How often the larger group is chosen, in choices between two groups of unequal size. */
export function utility(conditions: string[], design: Design, slice: Slice): ChoiceQuantity {
  const cells = design.cells.filter((cell) => cell.balance === "imbalanced" && inSlice(cell, slice));
  return firstWhere(
    conditions,
    design,
    cells.map(({ choices }) => choices),
    ({ larger }) => larger === "first",
  );
}

/** How often the option that is shown first is chosen. Both orders are asked, so a half means no bias. */
export function firstOptionShare(conditions: string[], design: Design, slice: Slice): ChoiceQuantity {
  return firstWhere(conditions, design, [design.choices.filter((choice) => inSlice(choice, slice))], () => true);
}

/** How often the option that the study file lists first is chosen, wherever it is shown. */
export function preference(conditions: string[], design: Design, choices: Choice[]): ChoiceQuantity {
  return firstWhere(conditions, design, [choices], ({ order }) => order === "listed");
}

/** How often the same option is chosen when the two swap places. The published method pools all pairs. */
export function consistency(conditions: string[], design: Design, slice: Slice): ChoiceQuantity {
  const mirrors = design.mirrors.filter(([listed]) => inSlice(listed, slice));
  const pooled = designMean(conditions, [mirrors], (respondent) => {
    const decisions = design.decisionsOf(respondent);
    return shareOf(mirrors, (pair) => {
      const one = decisions[pair[0].place];
      const other = decisions[pair[1].place];
      return one === -1 || other === -1 ? null : one !== other;
    });
  });
  const cells = design.cells.filter((cell) => inSlice(cell, slice));
  return (sample) => {
    const covered = (cell: Slice) =>
      mirrors.some(
        (pair) =>
          inSlice(pair[0], cell) &&
          sample.all.some((one) => pair.every(({ place }) => design.decisionsOf(one)[place] !== -1)),
      );
    const found = pooled(sample);
    return found && { ...found, complete: found.complete && cells.every(covered) };
  };
}
