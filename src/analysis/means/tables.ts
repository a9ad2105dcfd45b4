import { entryOf } from "../../base/record.js";
import { severalLanguages } from "../../study/languages/variable.js";
import { outcomesOf } from "../../study/outcomes.js";
import {
  CONDITION,
  interval,
  KIND,
  N,
  number,
  OUTCOME,
  SD,
  SE,
  SETUP,
  text,
  WEIGHTING,
  weightingCells,
} from "../columns.js";
import type { MeanCell } from "../compare/cell-means.js";
import { cellMeans, contrastOf } from "../compare/cell-means.js";
import { compare } from "../compare/compare.js";
import type { DesignCell } from "../effects/contrasts.js";
import { cellFinder } from "../effects/estimates.js";
import type { PlannedOutcome } from "../effects/plan.js";
import { effectsPlan } from "../effects/plan.js";
import type { Filter } from "../frame/frame.js";
import { outcomeMeasure } from "../frame/measures.js";
import { BY, GROUP, groupingIds, singleGroups } from "../groups.js";
import type { RowIn } from "../results.js";
import { rowsFrom } from "../results.js";
import type { Samples } from "../samples.js";
import { type AddNote, tabulate } from "../tabulate.js";

/** The limit for each sample. */
const MOST_CELLS = 400;

interface NamedCell {
  names: { outcome: string; condition: string | null; level: string | null };
  cell: MeanCell;
}

/** The level of a factor within subjects, or the value of a draw, that a cell stands for. */
export function levelOf({ design: { within } }: PlannedOutcome, { draw, levels }: DesignCell): string | null {
  if (draw) return `${draw.id}: ${draw.value}`;
  return within === null ? null : `${within}: ${entryOf(levels, within)}`;
}

/** The cells behind each primary outcome's effects or, if it has none, its conditions. */
function* cellsByOutcome({ study, conditions }: Samples): Generator<NamedCell[]> {
  const planned = effectsPlan(study).outcomes.filter(({ primary }) => primary);
  for (const outcome of planned) {
    const cellOf = cellFinder(outcome);
    const drawn = new Set(outcome.contrasts.flatMap(({ cells }) => cells.filter(({ draw }) => draw)));
    yield [...outcome.design.cells, ...drawn].map((cell) => ({
      names: { outcome: outcome.id, condition: cell.condition, level: levelOf(outcome, cell) },
      cell: cellOf(cell),
    }));
  }
  const covered = new Set(planned.flatMap(({ levels }) => levels.flat()));
  for (const outcome of outcomesOf(study).filter((one) => one.primary && !covered.has(one))) {
    const measure = outcomeMeasure(outcome);
    yield conditions.map((condition) => ({
      names: { outcome: outcome.id, condition, level: null },
      cell: { measure, condition },
    }));
  }
}

const CELL = [OUTCOME, CONDITION, text("level", "Level")];
const ESTIMATES = [
  ...[KIND, ...SETUP, N, number("estimate", "M"), ...interval(), SD, SE],
  ...[number("gap", "Gap"), number("gap_ci_low", "Gap lower"), number("gap_ci_high", "Gap upper"), ...WEIGHTING],
];
const LAYOUT = {
  detail: true,
  notes: ["Means, or shares from 0 to 1, not adjusted for covariates. Gap = the model's minus the people's."],
  empty: "Neither people nor models have answered.",
};

/** The rows of every sample, among the respondents who pass the filters. */
function rowsAmong(samples: Samples, filters: Filter[], note: AddNote) {
  const rows = [];
  let room = MOST_CELLS;
  for (const cells of cellsByOutcome(samples)) {
    if (room <= 0) {
      note("Only the first outcomes are given. Name those that you need in analysis.primary.");
      break;
    }
    room -= cells.length;
    for (const { names, cell: whole } of cells) {
      const cell = { ...whole, filters: [...(whole.filters ?? []), ...filters] };
      for (const { model, own, gap, unweighted } of compare(samples, contrastOf([{ ...cell, weight: 1 }]))) {
        if (!own) continue;
        rows.push({
          ...((model && (gap ? model.compared : model.alone)) ?? { origin: samples.dataset.origin }),
          ...{ ...names, kind: model ? "model" : "people", n: own.n, estimate: own.estimate, se: own.se },
          ...{
            ci_low: own.ciLow,
            ci_high: own.ciHigh,
            sd: cellMeans(model ?? samples.people, [cell])?.[0]?.sd ?? null,
          },
          ...{ gap: gap?.estimate ?? null, gap_ci_low: gap?.ciLow ?? null, gap_ci_high: gap?.ciHigh ?? null },
          ...weightingCells(unweighted),
        });
      }
    }
  }
  return rows;
}

export function meanTables(samples: Samples) {
  if (samples.study.definition.sections.some(({ pairs }) => pairs)) return [];
  const title = "Means and shares of the primary outcomes";
  const overall = tabulate(
    { id: "means", title, narrowed: true, columns: [...CELL, ...ESTIMATES], ...LAYOUT },
    (note) => rowsAmong(samples, [], note),
  );
  if (groupingIds(samples).length === 0 || severalLanguages(samples.study).length === 0) return [overall];
  const byGroup = tabulate(
    { id: "means_by_group", title: `${title} in each group`, columns: [...CELL, BY, GROUP, ...ESTIMATES], ...LAYOUT },
    (note) =>
      singleGroups(samples, note).flatMap(({ filter, ...group }) =>
        rowsAmong(samples, [filter], note).map((row) => ({ ...row, ...group })),
      ),
  );
  return [overall, byGroup];
}

export const meanRows = rowsFrom<typeof meanTables>();
export type MeanRow = RowIn<typeof meanTables, "means">;
