import { memoized } from "../../base/memoized.js";
import { entryOf } from "../../base/record.js";
import type { Value } from "../../instrument/variable.js";
import { estimateOf, rangeOf } from "../../stats/estimate/estimate.js";
import type { Regression } from "../../stats/estimate/least-squares.js";
import { leastSquares } from "../../stats/estimate/least-squares.js";
import { ofCells } from "../../stats/estimate/means.js";
import { at } from "../../stats/input.js";
import { sum } from "../../stats/moments.js";
import { covariateVariables } from "../../study/covariates.js";
import { backgroundVariables } from "../../study/languages/variable.js";
import type { OutcomeMeasure } from "../../study/outcomes.js";
import { optionNamed } from "../../study/persona-traits.js";
import type { Study } from "../../study/study.js";
import type { Subset } from "../frame/frame.js";
import type { Measure } from "../frame/measures.js";
import { scoreMeasure } from "../frame/measures.js";
import { listOf } from "../prose/prose.js";
import type { Sample } from "../samples.js";
import type { AddNote } from "../tabulate.js";
import type { MeanCell } from "./cell-means.js";
import { contrastOf } from "./cell-means.js";
import type { Obstacle, Quantity } from "./quantity.js";
import { EMPTY_CELL, isEstimated } from "./quantity.js";

/** A covariate as columns of numbers: one, or for a choice one for each option. */
export interface Covariate {
  id: string;
  isChoice: boolean;
  measures: Measure[];
}

function covariateOf(study: Study, id: string): Covariate {
  const score = study.scores.find((one) => one.id === id);
  if (score) return { id, isChoice: false, measures: [scoreMeasure(score)] };
  const demographic = backgroundVariables(study).find((one) => one.id === id);
  const variable = demographic ?? study.variables.find((one) => one.id === id);
  const measureOf = (numberOf: (given: string) => number | null): Measure => {
    const known = new Map<Value, number | null>();
    return {
      column: (subset) =>
        subset.column(({ answers }, background) => {
          const given = demographic ? entryOf(background, id) : answers.get(id);
          if (given === undefined) return null;
          if (!known.has(given)) known.set(given, numberOf(String(given).trim()));
          return known.get(given) ?? null;
        }),
    };
  };
  if (variable?.measure !== "category") {
    const measure = measureOf((given) => (given !== "" && Number.isFinite(Number(given)) ? Number(given) : null));
    return { id, isChoice: false, measures: [measure] };
  }
  const measures = variable.options.map((option) =>
    measureOf((given) => {
      const chosen = optionNamed(variable.options, given);
      return chosen ? Number(chosen === option) : null;
    }),
  );
  return { id, isChoice: true, measures };
}

/** The study's covariates. An outcome that shares an item with one of them is not adjusted, since it came first. */
export function covariatesFor(study: Study, outcomes: OutcomeMeasure[]): Covariate[] {
  const ids = study.definition.analysis.effects?.covariates ?? [];
  const used = new Set(ids.flatMap((id) => covariateVariables(study, id)).map(({ id }) => id));
  if (outcomes.some(({ score }) => score.items.some(({ id }) => used.has(id)))) return [];
  return ids.map((id) => covariateOf(study, id));
}

/** Some respondents of one cell with the values to be fitted, of which there may be several for each. */
export interface CellRows {
  subset: Subset;
  outcomes: Float64Array[];
}

/** The rows of a regression on cells and covariates. The cells are the first predictor, numbered as they were given. */
export interface Stacked extends Pick<Regression, "units" | "weights" | "predictors"> {
  outcomes: Float64Array[];
  /** For each predictor after the first, the id of its covariate. */
  owners: string[];
  /** For each cell, why it has no row, or null if it has some. */
  emptiness: (Obstacle | null)[];
}

const nameOf = (sample: Sample) => (sample.kind === "people" ? "People" : "Some setups");
const varies = (column: Float64Array) => column.some((value) => value !== column[0]);

/** The covariates by which a sample can be adjusted: all of them, or none if it lacks one. */
export function usableCovariates(sample: Sample, covariates: Covariate[], note: AddNote): Covariate[] {
  if (covariates.length === 0 || sample.all.length === 0) return [];
  const everyone = sample.subset({ condition: null });
  const lacking = covariates.filter(({ measures: [first] }) => first?.column(everyone).every(Number.isNaN));
  if (lacking.length > 0)
    note(`${nameOf(sample)} have no value for ${listOf(lacking.map(({ id }) => id))}, and are not adjusted.`);
  else if (!sample.sampled) note("A model that does not sample its answers is not adjusted.");
  return lacking.length > 0 || !sample.sampled ? [] : covariates;
}

/** Why a cell has no row, given which covariates each of those who answered lacks. */
function whyEmpty(lacking: Covariate[][], covariates: Covariate[]): Obstacle {
  if (lacking.length === 0) return EMPTY_CELL;
  const always = covariates.find((one) => lacking.every((own) => own.includes(one)));
  const named = always ? [always] : covariates.filter((one) => lacking.some((own) => own.includes(one)));
  return { reason: `all who answered in a cell lack the covariate ${named.map(({ id }) => id).join(" or ")}` };
}

/**
 * Stacks the cells' rows, leaving out those that lack an outcome or a covariate, as R's `lm` does. If no covariate
 * varies among the rest, the sample is not adjusted, and nobody is left out for lacking one.
 */
export function stack(sample: Sample, cells: CellRows[], covariates: Covariate[], note: AddNote): Stacked {
  const measures = covariates.flatMap((covariate) => covariate.measures);

  const parts = cells.map(({ subset, outcomes }) => {
    const given = measures.map((measure) => measure.column(subset));
    const [rows, lacking]: [number[], Covariate[][]] = [[], []];
    for (let row = 0; row < subset.units.length; row++) {
      const isMissing = (column: Float64Array) => Number.isNaN(column[row]);
      if (outcomes.some(isMissing) || subset.weights?.[row] === 0) continue;
      if (given.some(isMissing))
        lacking.push(covariates.filter((one) => isMissing(at(given, measures.indexOf(at(one.measures, 0))))));
      else rows.push(row);
    }
    return { subset, outcomes, given, rows, lacking };
  });

  const size = sum(parts.map(({ rows }) => rows.length));
  function joined<List extends Float64Array | Int32Array>(
    list: List,
    from: (part: (typeof parts)[number]) => ArrayLike<number>,
  ) {
    let filled = 0;
    for (const part of parts) {
      const source = from(part);
      for (const row of part.rows) list[filled++] = source[row] as number;
    }
    return list;
  }
  const numbers = (from: (part: (typeof parts)[number]) => ArrayLike<number>) => joined(new Float64Array(size), from);
  const levels = joined(new Int32Array(size), (part) =>
    new Int32Array(part.subset.units.length).fill(parts.indexOf(part)),
  );

  const columns = covariates.flatMap(({ id, isChoice, measures: own }) => {
    const varying = own.map((one) => numbers(({ given }) => at(given, measures.indexOf(one)))).filter(varies);
    if (varying.length === 0 && size > 0) note(`${nameOf(sample)} do not vary in ${id}, which is left out for them.`);
    return varying.slice(isChoice ? 1 : 0).map((values) => ({ id, values }));
  });
  if (covariates.length > 0 && columns.length === 0 && size > 0) return stack(sample, cells, [], note);
  if (parts.some(({ lacking }) => lacking.length > 0))
    note(`${nameOf(sample)}: those who lack a covariate are left out of adjusted estimates, as the column n shows.`);
  return {
    emptiness: parts.map(({ rows, lacking }) => (rows.length > 0 ? null : whyEmpty(lacking, covariates))),
    outcomes: (cells[0]?.outcomes ?? []).map((_, place) => numbers(({ outcomes }) => at(outcomes, place))),
    units: joined(new Int32Array(size), ({ subset }) => subset.units),
    weights: sample.weights && numbers(({ subset }) => subset.weights ?? []),
    predictors: [{ levels }, ...columns],
    owners: columns.map(({ id }) => id),
  };
}

export function collinearity({ owners }: Stacked, predictor: number): Obstacle {
  return { reason: `${owners[predictor - 1]} is collinear with the conditions or the other covariates` };
}

/**
 * Gives a function that makes a contrast of these cells a quantity, adjusted for the covariates in one regression of
 * the measure on all the cells and the covariates. A term must be one of `cells`.
 */
export function adjustedContrasts(cells: MeanCell[], covariates: Covariate[], note: AddNote) {
  const fitOf = memoized((sample: Sample) => {
    const usable = usableCovariates(sample, covariates, note);
    if (usable.length === 0) return null;
    const rows = cells.map((cell) => {
      const subset = sample.subset(cell);
      const units = cell.condition === null ? subset.clusters : subset.units;
      return { subset: { ...subset, units }, outcomes: [cell.measure.column(subset)] };
    });
    const stacked = stack(sample, rows, usable, note);
    if (stacked.owners.length === 0 && stacked.units.length > 0) return null;
    const errors = new Set(stacked.units).size < stacked.units.length ? "CR1" : "HC2";
    const [values] = stacked.outcomes;
    const fit = values?.length ? leastSquares({ ...stacked, values, errors }) : null;
    return { fit, stacked };
  });

  return (terms: { cell: MeanCell; weight: number }[]): Quantity => {
    const unadjusted = contrastOf(terms.map(({ cell, weight }) => ({ ...cell, weight })));
    if (covariates.length === 0) return unadjusted;
    const hypothesis = terms.map(({ cell, weight }) => ({ predictor: 0, level: cells.indexOf(cell), weight }));
    return (sample) => {
      const plain = unadjusted(sample);
      const fitted = isEstimated(plain) ? fitOf(sample) : null;
      if (!isEstimated(plain) || !fitted) return plain;
      const { fit, stacked } = fitted;
      const empty = hypothesis.map(({ level }) => stacked.emptiness[level]).find(Boolean);
      if (empty) return empty;
      if (fit && "collinear" in fit) return collinearity(stacked, fit.collinear);
      const statistic = fit?.contrast(hypothesis);
      if (!statistic) return EMPTY_CELL;

      const least = sum(
        plain.means.map(({ leastVariance = 0 }, place) => at(terms, place).weight ** 2 * leastVariance),
      );
      const variance = Math.max(statistic.variance, least);
      const adjusted = { ...ofCells(statistic, plain.means), variance, range: rangeOf(plain.estimate) };
      return { ...plain, estimate: estimateOf(adjusted), adjustedFor: [...new Set(stacked.owners)] };
    };
  };
}
