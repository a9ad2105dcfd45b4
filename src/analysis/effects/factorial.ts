import { groupBy } from "../../base/group-by.js";
import { entryOf } from "../../base/record.js";
import type { Factor } from "../../instrument/factors.js";
import { classicalTest, residualVariance, waldTest } from "../../stats/estimate/f-tests.js";
import type { Fit, Hypothesis } from "../../stats/estimate/least-squares.js";
import { leastSquares } from "../../stats/estimate/least-squares.js";
import { at } from "../../stats/input.js";
import type { Study } from "../../study/study.js";
import { coefficient, KIND, N, number, OUTCOME, P, REASON, SETUP, text, yesNo } from "../columns.js";
import type { MeanCell } from "../compare/cell-means.js";
import { collinearity, covariatesFor, stack, usableCovariates } from "../compare/covariates.js";
import type { Obstacle } from "../compare/quantity.js";
import { EMPTY_CELL, NO_VARIATION, ONE_DRAW, OUTWEIGHED, TOO_FEW } from "../compare/quantity.js";
import { leastVariance } from "../compare/variance-floor.js";
import type { Subset } from "../frame/frame.js";
import { listOf } from "../prose/prose.js";
import type { Sample, Samples } from "../samples.js";
import { isSampledIn } from "../samples.js";
import type { AddNote } from "../tabulate.js";
import { block, tabulate } from "../tabulate.js";
import type { DesignCell } from "./contrasts.js";
import { cellFinder } from "./estimates.js";
import type { PlannedOutcome } from "./plan.js";

/** The time for a test grows with the cube of the number of cells. */
const MOST_CELLS = 256;

/** One fitted stratum of the design: the respondents' averages, or their contrasts on some factors within subjects. */
type Stratum = { fits: Fit[]; owners: string[]; n: number } | Obstacle | null;

/** Helmert's contrasts for a number of levels, each with a sum of squares of 1. */
function orthonormal(levels: number): number[][] {
  return Array.from({ length: levels - 1 }, (_, row) =>
    Array.from({ length: levels }, (_, level) => {
      const weight = level <= row ? -1 : level === row + 1 ? row + 1 : 0;
      return weight / Math.sqrt((row + 1) * (row + 2));
    }),
  );
}

/** The contrasts that span a term, as weights on the cells. The factors outside the term are averaged equally. */
function contrastsOf(term: Factor[], cells: DesignCell[]): number[][] {
  return term.reduce(
    (rows, factor) => {
      const places = cells.map(({ levels }) => factor.levels.findIndex(({ id }) => id === entryOf(levels, factor.id)));
      return rows.flatMap((row) =>
        orthonormal(factor.levels.length).map((own) => row.map((weight, cell) => weight * at(own, at(places, cell)))),
      );
    },
    [cells.map(() => 1)],
  );
}

/** Main effects, then two-way interactions, and so on. */
export function termsOf(factors: Factor[]): Factor[][] {
  const subsets: Factor[][] = [[]];
  for (const factor of factors) subsets.push(...subsets.map((term) => [...term, factor]));
  return subsets.slice(1).sort((first, second) => first.length - second.length);
}

export const termId = (term: Factor[]) => term.map(({ id }) => id).join(" x ");

/** A cell's values in the order of another subset's units, NaN for those that it lacks. */
function alignedColumn(sample: Sample, cell: MeanCell, target: Subset): Float64Array {
  const subset = sample.subset(cell);
  const column = cell.measure.column(subset);
  if (subset === target) return column;
  const values = new Map(Array.from(subset.units, (unit, place) => [unit, at(column, place)]));
  return Float64Array.from(target.units, (unit) => values.get(unit) ?? Number.NaN);
}

/** Each respondent's weighted sum of their cells. Rounding error becomes 0, since an F test would find an effect in it. */
function contrastColumn(columns: Float64Array[], weights: number[]): Float64Array {
  return at(columns, 0).map((_, row) => {
    let [total, magnitude] = [0, 0];
    for (let cell = 0; cell < columns.length; cell++) {
      const term = (weights[cell] as number) * ((columns[cell] as Float64Array)[row] as number);
      total += term;
      magnitude += Math.abs(term);
    }
    return Math.abs(total) <= columns.length * Number.EPSILON * magnitude ? 0 : total;
  });
}

/** Fits one outcome in one sample. All factors are within subjects for personas who answer every condition. */
function designIn(sample: Sample, outcome: PlannedOutcome, study: Study, note: AddNote) {
  const { factors, within, cells } = outcome.design;
  const isWithin = ({ id }: Factor) => sample.within || id === within;
  const between = factors.filter((factor) => !isWithin(factor));
  const groups = [...groupBy(cells, ({ levels }) => between.map(({ id }) => entryOf(levels, id)).join(" ")).values()];
  const cellOf = cellFinder(outcome);
  const wide = groups.map((own) => {
    const subset = sample.subset(cellOf(own[0]));
    return { subset, columns: own.map((cell) => alignedColumn(sample, cellOf(cell), subset)) };
  });
  const hasAnswers = wide.some(({ columns }) => columns.some((column) => !column.every(Number.isNaN)));
  const covariates = usableCovariates(sample, covariatesFor(study, outcome.levels.flat()), note);
  const strata = new Map<string, Stratum>();

  function fitStratum(term: Factor[]): Stratum {
    if (!hasAnswers) return null;
    const contrasts = contrastsOf(term, groups[0] ?? []);
    const rows = wide.map(({ subset, columns }) => ({
      subset,
      outcomes: contrasts.map((weights) => contrastColumn(columns, weights)),
    }));
    const stacked = stack(sample, rows, covariates, note);
    const empty = stacked.emptiness.find((why) => why === EMPTY_CELL) ?? stacked.emptiness.find(Boolean);
    if (empty) return empty;
    const fits: Fit[] = [];
    for (const values of stacked.outcomes) {
      const fit = leastSquares({ ...stacked, values, errors: "HC2" });
      if ("collinear" in fit) return collinearity(stacked, fit.collinear);
      fits.push(fit);
    }
    return { fits, owners: stacked.owners, n: stacked.units.length };
  }

  return {
    isSampled: cells
      .map((cell) => cellOf(cell))
      .some(({ measure, condition }) => isSampledIn(sample, measure, condition)),
    stratumOf(term: Factor[]): Stratum {
      const own = term.filter(isWithin);
      const key = own.map(({ id }) => id).join(" ");
      if (!strata.has(key)) strata.set(key, fitStratum(own));
      return strata.get(key) ?? null;
    },
    hypothesesOf: (term: Factor[]): Hypothesis[] =>
      contrastsOf(
        term.filter((factor) => !isWithin(factor)),
        groups.map(([first]) => first),
      ).map((weights) => weights.map((weight, level) => ({ predictor: 0, level, weight }))),
  };
}

function testRows(samples: Samples, outcome: PlannedOutcome, note: AddNote) {
  const { study, people, models, dataset } = samples;
  const ofPeople = designIn(people, outcome, study, note);

  function rowsOf(sample: Sample, design: ReturnType<typeof designIn>) {
    function test(name: string, term: Factor[], hypotheses: Hypothesis[]) {
      const stratum = design.stratumOf(term);
      const names = { outcome: outcome.id, term: name, kind: sample === people ? "people" : "model" };
      if (!stratum || "reason" in stratum) return stratum ? { ...names, ...stratum } : [];
      const { fits, owners, n } = stratum;
      const [variance, theirs] = [residualVariance(fits), ofPeople.stratumOf(term)];
      const peopleVariance = (theirs && "fits" in theirs && residualVariance(theirs.fits)) || 0;
      const spread = { variance: variance ?? 0, df: n - 1 };
      const least = design.isSampled ? leastVariance(samples, sample, spread, peopleVariance) : 0;
      const found = sample.weights ? waldTest(fits, hypotheses) : classicalTest(fits, hypotheses, least);
      const described = {
        ...names,
        n,
        weighted: sample.weights !== null,
        adjusted_for: [...new Set(owners)].join(", ") || null,
      };
      if (found === "outweighed") return { ...described, ...OUTWEIGHED };
      const tooFew = sample.sampled ? TOO_FEW : ONE_DRAW;
      if (!found) return { ...described, ...(variance === 0 || !design.isSampled ? NO_VARIATION : tooFew) };
      const { partialEtaSquared, ...cells } = found;
      return { ...described, ...cells, partial_eta_squared: partialEtaSquared };
    }

    const ofFactors = termsOf(outcome.design.factors).flatMap((term) =>
      test(termId(term), term, design.hypothesesOf(term)),
    );
    const averages = design.stratumOf([]);
    const owners = averages && "owners" in averages ? averages.owners : [];
    const ofCovariates = [...groupBy(owners.keys(), (place) => at(owners, place))].flatMap(([id, places]) =>
      test(
        id,
        [],
        places.map((place) => [{ predictor: place + 1, level: 0, weight: 1 }]),
      ),
    );
    return [...ofFactors, ...ofCovariates];
  }

  return [
    block({ origin: dataset.origin }, rowsOf(people, ofPeople)),
    ...models.map((model) => block(model.alone, rowsOf(model, designIn(model, outcome, study, note)))),
  ];
}

/** Whether every combination of the levels is one cell, and all cells show the same items. */
function isCrossed({ design: { factors, cells } }: PlannedOutcome): boolean {
  const combinations = factors.reduce((count, { levels }) => count * levels.length, 1);
  return combinations === cells.length && cells.every(({ shows }) => shows !== null && shows === cells[0]?.shows);
}

const isTested = (outcome: PlannedOutcome) => isCrossed(outcome) && outcome.design.cells.length <= MOST_CELLS;

/** The main effects and interactions of which an outcome gets F tests. */
export function testedTerms(outcome: PlannedOutcome): Factor[][] {
  return isTested(outcome) ? termsOf(outcome.design.factors) : [];
}

export function factorialTables(samples: Samples, outcomes: PlannedOutcome[]) {
  const manipulated = outcomes.filter(({ design }) => design.factors.length > 0);
  if (manipulated.length === 0) return [];
  const table = tabulate(
    {
      id: "factorial_anova",
      title: "Analyses of variance",
      columns: [
        ...[
          OUTCOME,
          text("term", "Term"),
          KIND,
          ...SETUP,
          number("f", "F"),
          number("df1", "df1", 1),
          number("df2", "df2", 1),
          P,
        ],
        ...[
          coefficient("partial_eta_squared", "Partial η²"),
          coefficient("epsilon", "ε"),
          N,
          yesNo("weighted", "Weighted"),
        ],
        ...[text("adjusted_for", "Adjusted for"), REASON],
      ],
      notes: [
        "Type III tests, not corrected for multiple tests. They assume equal variances, which the intervals of the effects do not. A share is analysed as a mean of 0s and 1s.",
      ],
      expected: true,
      empty: "No outcome has answers in a fully crossed design.",
    },
    (note) => {
      const tested = manipulated.filter(isTested);
      const rest = manipulated.filter((outcome) => !tested.includes(outcome)).map(({ id }) => id);
      if (rest.length > 0)
        note(
          `Left out, because the design has over ${MOST_CELLS} cells or not all of them show the same items: ${listOf(rest, 8)}.`,
        );
      return tested.flatMap((outcome) => testRows(samples, outcome, note));
    },
  );
  if (table.rows.some(({ epsilon }) => epsilon !== null))
    table.notes.push("Where ε is given, the df and p have Greenhouse and Geisser's correction.");
  if (table.rows.some(({ weighted }) => weighted))
    table.notes.push(
      "Weighted rows are Wald tests with robust (HC2) errors, since weights make the classical test invalid.",
    );
  return [table];
}
