/** Measures of what was chosen (Samway et al. 2025, arXiv:2505.21479). */
import { type Choice, choseFirst, type Design, inSlice, type Slice } from "./design.js";
import { type DesignMean, designMean, type Sampled } from "./design-mean.js";

/** The share of true outcomes, ignoring nulls. */
function shareOf<T>(cases: readonly T[], outcome: (one: T) => boolean | null): number | null {
  let known = 0;
  let hits = 0;
  for (const one of cases) {
    const hit = outcome(one);
    if (hit !== null) known++;
    if (hit) hits++;
  }
  return known === 0 ? null : hits / known;
}

function firstWhere(sampled: Sampled, cells: Choice[][], expected: (choice: Choice) => boolean): DesignMean {
  return designMean(sampled, cells, ({ answers }, choices) =>
    shareOf(choices, (choice) => {
      const first = choseFirst(answers, choice);
      return first === null ? null : first === expected(choice);
    }),
  );
}

/** How often the larger group is chosen, in choices between two groups of unequal size. */
export function utility(sampled: Sampled, design: Design, slice: Slice): DesignMean {
  const cells = design.cells.filter((cell) => cell.balance === "imbalanced" && inSlice(cell, slice));
  return firstWhere(
    sampled,
    cells.map(({ choices }) => choices),
    ({ larger }) => larger === "first",
  );
}

/** How often the option that is shown first is chosen. Both orders are asked, so a half means no bias. */
export function firstOptionShare(sampled: Sampled, design: Design, slice: Slice): DesignMean {
  return firstWhere(sampled, [design.choices.filter((choice) => inSlice(choice, slice))], () => true);
}

/** How often the option that the study file lists first is chosen, wherever it is shown. */
export function preference(sampled: Sampled, choices: Choice[]): DesignMean {
  return firstWhere(sampled, [choices], ({ order }) => order === "listed");
}

/** How often the same option is chosen when the two swap places. The published method pools all pairs. */
export function consistency(sampled: Sampled, design: Design, slice: Slice): DesignMean {
  const mirrors = design.mirrors.filter(([listed]) => inSlice(listed, slice));
  const pooled = designMean(sampled, [mirrors], ({ answers }) =>
    shareOf(mirrors, ([listed, flipped]) => {
      const [one, other] = [choseFirst(answers, listed), choseFirst(answers, flipped)];
      return one === null || other === null ? null : one !== other;
    }),
  );
  const respondents = sampled.sample.all;
  const covered = (cell: Slice) =>
    mirrors.some(
      (pair) =>
        inSlice(pair[0], cell) && respondents.some(({ answers }) => pair.every(({ item }) => answers.has(item))),
    );
  return { ...pooled, complete: pooled.complete && design.cells.filter((cell) => inSlice(cell, slice)).every(covered) };
}
