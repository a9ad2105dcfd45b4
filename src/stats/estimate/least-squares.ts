import { CholeskyDecomposition, Matrix } from "ml-matrix";
import { at } from "../input.js";
import { average, largestMagnitude, sum } from "../moments.js";
import { contrastDf, sizeOf, smallSample } from "./effective-size.js";
import type { Statistic } from "./estimate.js";
import { isRoundingError, squaresOf } from "./estimate.js";

/** A factor, with each row's level numbered from 0, or a number for each row. */
export type Predictor = { levels: Int32Array } | { values: Float64Array };

/** Weights on the fit's coefficients: on a level of a factor, or with the level 0 on a number's slope. */
export type Hypothesis = readonly { predictor: number; level: number; weight: number }[];

export interface Regression {
  /** None may be missing. Unlike in `Observations`, the rows may come in any order. */
  values: Float64Array;
  units: Int32Array;
  weights: Float64Array | null;
  /** The first is a factor, whose levels take the intercept's place. Numbers are centred on their weighted mean. */
  predictors: readonly Predictor[];
  /**
   * `HC2` treats the rows as independent, with the residual degrees of freedom. `CR1` clusters them by unit, with
   * one degree of freedom less than there are units, as `sandwich::vcovCL` does with the type HC1.
   */
  errors: "HC2" | "CR1";
}

export interface Fit {
  /** Each is multiplied by the root of its row's weight. All are 0 if the fit is exact. */
  residuals: Float64Array;
  residualDf: number;
  /**
   * Null if it names a level that no row has. The levels of the factor that it names are its cells, and where weights
   * are very unequal, it has their means' small-sample factors and degrees of freedom.
   */
  contrast(hypothesis: Hypothesis): Statistic | null;
  /** The sum of squares of several hypotheses together, as in an analysis of variance. */
  sumOfSquares(hypotheses: readonly Hypothesis[]): number;
}

/** A column counts as collinear if the earlier ones leave less than this share of its sum of squares unexplained. */
const COLLINEAR = 1e-10;
/** Residuals this small beside the values are rounding error. */
const EXACT = 1e-11;
/** Stands for the column of a factor's first level, whose coefficient is 0. */
const BASE = -1;

/** The design matrix, row by row, with only the one entry that each predictor has in a row. */
function designOf({ values: { length: n }, predictors }: Regression, weightAt: (row: number) => number) {
  const width = predictors.length;
  const [columns, entries] = [new Int32Array(n * width), new Float64Array(n * width)];
  const owners: number[] = [];
  const places = predictors.map((predictor, index) => {
    const known: number[] = [];
    const centre = "values" in predictor ? average(predictor.values.map((value, row) => value * weightAt(row))) : 0;
    for (let row = 0; row < n; row++) {
      const level = "levels" in predictor ? (predictor.levels[row] as number) : 0;
      known[level] ??= index > 0 && row === 0 && "levels" in predictor ? BASE : owners.push(index) - 1;
      const column = known[level];
      const entry = "values" in predictor ? (predictor.values[row] as number) - centre : 1;
      columns[row * width + index] = Math.max(0, column);
      entries[row * width + index] = column === BASE ? 0 : entry;
    }
    return known;
  });

  /** A row of the design times a vector of coefficients. */
  function times(row: number, vector: Float64Array): number {
    let total = 0;
    for (let i = row * width; i < (row + 1) * width; i++)
      total += (entries[i] as number) * (vector[columns[i] as number] as number);
    return total;
  }
  return { width, columns, entries, owners, places, times };
}

/** The inverse of a symmetric matrix, or else the first column that is collinear with those before it. */
export function invert(matrix: Matrix): Matrix | { collinear: number } {
  // Scaled to a diagonal of 1, so that the tolerance does not depend on the columns' units.
  const scale = matrix.diag().map((squares) => (squares > 0 ? 1 / Math.sqrt(squares) : 0));
  const scaling = Matrix.columnVector(scale).mmul(Matrix.rowVector(scale));
  const cholesky = new CholeskyDecomposition(Matrix.add(matrix, matrix.transpose()).mul(scaling).div(2));
  const collinear = cholesky.lowerTriangularMatrix.diag().findIndex((root) => !(root ** 2 > COLLINEAR));
  return collinear >= 0 ? { collinear } : cholesky.solve(Matrix.eye(matrix.rows)).mul(scaling);
}

/** The quadratic form of `values` in the inverse of their covariances. Null if those are singular. */
export function mahalanobis(values: number[], covariances: Matrix): number | null {
  const inverse = invert(covariances);
  if ("collinear" in inverse) return null;
  return Matrix.rowVector(values).mmul(inverse).mmul(Matrix.columnVector(values)).get(0, 0);
}

/** Weighted least squares with robust errors. If the predictors are collinear, it names the first that adds nothing. */
export function leastSquares(regression: Regression): Fit | { collinear: number } {
  const { values, weights, errors } = regression;
  // The weights get a mean of 1, or the residual variance would be in their unit, such as thousands of inhabitants.
  const meanWeight = weights ? average(weights) : 1;
  const weightAt = (row: number) => (weights ? (weights[row] as number) / meanWeight : 1);
  const { width, columns, entries, owners, places, times } = designOf(regression, weightAt);
  const [n, k] = [values.length, owners.length];

  const [crossed, moments] = [new Float64Array(k * k), new Float64Array(k)];
  for (let row = 0; row < n; row++) {
    for (let i = row * width; i < (row + 1) * width; i++) {
      const [column, entry] = [columns[i] as number, weightAt(row) * (entries[i] as number)];
      moments[column] = (moments[column] as number) + entry * (values[row] as number);
      for (let j = row * width; j < (row + 1) * width; j++) {
        const place = column * k + (columns[j] as number);
        crossed[place] = (crossed[place] as number) + entry * (entries[j] as number);
      }
    }
  }
  const inverse = invert(Matrix.from1DArray(k, k, crossed));
  if ("collinear" in inverse) return { collinear: at(owners, inverse.collinear) };
  const solve = (vector: Float64Array) => Float64Array.from(inverse.mmul(Matrix.columnVector(vector)).getColumn(0));
  const coefficients = solve(moments);

  const rounding = EXACT * largestMagnitude(values);
  const deviations = values.map((value, row) => value - times(row, coefficients));
  if (largestMagnitude(deviations) <= rounding) deviations.fill(0);

  /** Each row's residual with its weight and small-sample factor; NaN where the row alone decides its fitted value. */
  function scoresOf(bread: Matrix, clusters: number) {
    const factor = Math.sqrt(((clusters / (clusters - 1)) * (n - 1)) / (n - k));
    return deviations.map((deviation, row) => {
      if (errors === "CR1") return factor * weightAt(row) * deviation;
      let leverage = 0;
      for (let i = row * width; i < (row + 1) * width; i++)
        for (let j = row * width; j < (row + 1) * width; j++)
          leverage +=
            (entries[i] as number) * (entries[j] as number) * bread.get(columns[i] as number, columns[j] as number);
      const rest = 1 - weightAt(row) * leverage;
      return rest > COLLINEAR ? (weightAt(row) * deviation) / Math.sqrt(rest) : Number.NaN;
    });
  }

  function vectorOf(hypothesis: Hypothesis): Float64Array | null {
    const vector = new Float64Array(k);
    for (const { predictor, level, weight } of hypothesis) {
      const column = places[predictor]?.[level];
      if (column === undefined) return null;
      if (column !== BASE) vector[column] = at(vector, column) + weight;
    }
    return vector;
  }
  const estimated = (vector: Float64Array) => sum(vector.map((weight, column) => weight * at(coefficients, column)));

  const knownCells: ReturnType<typeof cellSizes>[] = [];
  function cellsOf(predictor: number) {
    knownCells[predictor] ??= cellSizes(regression, at(regression.predictors, predictor));
    return knownCells[predictor];
  }
  let robust: (ReturnType<typeof placesOfUnits> & { scores: Float64Array }) | undefined;
  return {
    residuals: weights ? deviations.map((deviation, row) => deviation * Math.sqrt(weightAt(row))) : deviations,
    residualDf: n - k,
    contrast(hypothesis) {
      const vector = vectorOf(hypothesis);
      if (!vector) return null;
      if (!robust) {
        const found = placesOfUnits(regression.units);
        robust = { ...found, scores: scoresOf(inverse, found.units.length) };
      }
      const { units, unitPlaces, scores } = robust;
      const direction = solve(vector);
      const negligible = COLLINEAR * largestMagnitude(direction);
      const influence = new Float64Array(units.length);
      const cells = weights && hypothesis[0] && cellsOf(hypothesis[0].predictor);
      for (let row = 0; row < n; row++) {
        const [place, pull] = [unitPlaces[row] as number, times(row, direction)];
        if (Math.abs(pull) > negligible)
          influence[place] =
            (influence[place] as number) + pull * (scores[row] as number) * (cells?.factorOf(row) ?? 1);
      }
      const hasVariance = n > k && Number.isFinite(squaresOf(influence));
      if (!hasVariance || isRoundingError(influence, rounding / 100)) influence.fill(0);
      const df = Math.min(
        errors === "CR1" ? units.length - 1 : n - k,
        cells?.dfOf(hypothesis, errors === "CR1") ?? Infinity,
      );
      return {
        ...{ value: estimated(vector), units, influence, variance: squaresOf(influence), kind: "sampled" },
        df: hasVariance ? df : 0,
        rounding: rounding / 100,
      };
    },
    sumOfSquares(hypotheses) {
      const vectors = hypotheses.map((hypothesis) => vectorOf(hypothesis) ?? new Float64Array(k));
      const rows = new Matrix(vectors);
      return mahalanobis(vectors.map(estimated), rows.mmul(inverse).mmul(rows.transpose())) ?? Number.NaN;
    },
  };
}

/** What the weights do to the means of a factor's levels. For a slope, all rows are one cell. */
function cellSizes({ units, weights }: Regression, predictor: Predictor) {
  const levels = "levels" in predictor ? predictor.levels : new Int32Array(units.length);
  const sorted = Int32Array.from(units.keys()).sort((a, b) => (units[a] as number) - (units[b] as number));
  const rowsByLevel: number[][] = [];
  for (const row of sorted) {
    const level = levels[row] as number;
    rowsByLevel[level] ??= [];
    rowsByLevel[level].push(row);
  }
  const sizes = rowsByLevel.map((rows) =>
    sizeOf({
      units: Int32Array.from(rows, (row) => units[row] as number),
      weights: weights && Float64Array.from(rows, (row) => weights[row] as number),
    }),
  );
  const factors = sizes.map((size) => Math.sqrt(smallSample(size).inflation));
  return {
    factorOf: (row: number) => factors[levels[row] as number] as number,
    dfOf: (hypothesis: Hypothesis, shareUnits: boolean) =>
      contrastDf(
        hypothesis.flatMap(({ level, weight }) => (weight === 0 ? [] : { size: at(sizes, level), weight })),
        shareUnits,
      ),
  };
}

/** The distinct units in ascending order, and each row's place among them. */
function placesOfUnits(ofRows: Int32Array) {
  const units = ofRows.toSorted().filter((unit, place, sorted) => unit !== sorted[place - 1]);
  const low = units[0] ?? 0;
  const places = new Int32Array((units.at(-1) ?? 0) - low + 1);
  for (let place = 0; place < units.length; place++) places[(units[place] as number) - low] = place;
  return { units, unitPlaces: ofRows.map((unit) => places[unit - low] as number) };
}
