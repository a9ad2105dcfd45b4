import { grouped } from "../../display.js";
import type { Interval } from "../../prose/apa.js";
import { brackets, capitalised, withInterval } from "../../prose/apa.js";
import { decimal, percent } from "../../prose/numbers.js";
import { listOf } from "../../prose/prose.js";
import { setupKey, setupNamer } from "../../prose/setup-names.js";
import { bySide, type Side, sideOf } from "../../prose/sides.js";
import type { Results } from "../../results.js";
import { mostReal, withNumbers } from "../../results.js";
import type { ChoiceMeasure } from "../choice-samples.js";
import type { Slice } from "../design.js";
import { WHOLE } from "../design.js";
import { withoutParaphrases } from "../names.js";
import { choiceRows } from "../tables.js";

export const printedAs = (measure: unknown) => ({ isShare: measure !== "cdgap" });

/** One value for a sentence: "72.1%" or "−0.33". */
export const valueText = (measure: unknown, value: number) =>
  measure === "cdgap" ? decimal(value) : percent(value, 1);

/** ", 95% CI [70.1, 74.0]", or nothing without an interval. */
export function intervalText(measure: unknown, row: Omit<Interval, "estimate">): string {
  const range = brackets(printedAs(measure), row);
  return range ? `, 95% CI ${range}` : "";
}

/**
 * A measure among people and in each setup that the report tells of, with the setup's difference from people. Results
 * from a part of the design are left out, and `partial` names whose they are.
 */
export function measured(results: Results, measure: ChoiceMeasure, slice: Slice = WHOLE) {
  const name = setupNamer(results.dataset.setups);
  const gaps = new Map(
    choiceRows(results, "choices_beside_people")
      .filter((row) => row.measure === measure && row.difference !== null && slice === WHOLE)
      .map((row) => [
        setupKey(row),
        { estimate: row.difference, ci_low: row.difference_low, ci_high: row.difference_high },
      ]),
  );
  const all = withNumbers(choiceRows(results, "choice_measures"), "mean")
    .filter((row) => row.measure === measure && row.dimension === slice.dimension && row.balance === slice.balance)
    .map((row) => ({
      ...row,
      estimate: row.mean,
      name: row.kind === "human" ? "People" : name(row),
      gap: gaps.get(setupKey(row)),
    }));
  const people = all.filter(({ kind }) => kind === "human");
  const models = withoutParaphrases(mostReal(all.filter(({ kind }) => kind === "model")), results);
  return {
    people: people.find(({ complete }) => complete),
    models: models.filter(({ complete }) => complete),
    partial: [...people, ...models]
      .filter(({ complete }) => !complete)
      .map((row) => (row.kind === "human" ? "people" : row.name)),
  };
}
export type Measured = ReturnType<typeof measured>["models"][number];

/** "61.0% (A) to 74.0% (B)". */
export function span(models: Measured[]): string {
  const sorted = models.toSorted((first, second) => first.mean - second.mean);
  const [low, high] = [sorted[0], sorted.at(-1)];
  if (!low || !high) return "";
  const [from, to] = [valueText(low.measure, low.mean), valueText(high.measure, high.mean)];
  return from === to ? from : `${from} (${low.name}) to ${to} (${high.name})`;
}

/** The subject of a sentence on these setups. */
export const subjectOf = (models: Measured[]) => (models.length === 1 && models[0] ? models[0].name : "the models");

/** Which setups are on which side, or nothing if none has an interval. A single setup is called "it". */
export function whoDid(
  models: Measured[],
  side: (row: Measured) => Side,
  did: Record<Exclude<Side, "unknown">, string>,
): string {
  const members = models.map((row) => ({ name: models.length > 1 ? row.name : "it", side: side(row) }));
  if (members.every(({ side }) => side === "unknown")) return "";
  const clause = (who: string, side: Side) => `${who} ${side === "unknown" ? "could not be tested" : did[side]}`;
  return bySide(members, clause, { all: "every model", rest: "the rest" });
}

/** A shorter `whoDid` for the opening: where the setups disagree, it names only those with a clear result. */
export function whoStoodOut(...[models, side, did]: Parameters<typeof whoDid>): string {
  if (new Set(models.map(side)).size < 2) return whoDid(models, side, did);
  const clear = (["above", "below"] as const).flatMap((wanted) => {
    const names = models.filter((row) => side(row) === wanted).map(({ name }) => name);
    return names.length > 0 ? `${listOf(names, 2)} ${did[wanted]}` : [];
  });
  return clear.join("; ") || `the models that could be tested ${did.unclear}`;
}

/** A sentence of clauses that may start with a model's label, whose case is kept. */
export function sentence(clauses: string): string {
  return clauses && `${/^(it|every model|the) /.test(clauses) ? capitalised(clauses) : clauses}.`;
}

export const besidePeople = ({ gap }: Measured): Side => (gap ? sideOf(gap) : "unknown");

/** Says why a passage has no tests, if none of its setups has an interval. */
export function untestedSentence(models: Measured[]): string | false {
  if (models.length === 0 || models.some(({ ci_low }) => ci_low !== null)) return false;
  const why = models.every(({ samples }) => samples === 1)
    ? `${models.length > 1 ? "Each setup" : "It"} was asked once`
    : "The repeats did not vary";
  return `${why}, so these values have no intervals, and their differences are not tested.`;
}

export function leftOutSentence(partial: string[]): string | false {
  return partial.length > 0 && `Left out for having answered only a part of the design: ${listOf(partial, 4)}.`;
}

export function weightSentence(rows: (Measured | undefined)[]): string | false {
  const whose = rows.flatMap((row) => (row?.weighted ? (row.kind === "human" ? "the people" : row.name) : []));
  return whose.length > 0 && `The values of ${listOf(whose, 4)} are weighted.`;
}

interface MeasureColumn {
  head: string;
  of: ReturnType<typeof measured>;
  /** Whether it shows the difference from people, and not the measure itself. */
  isGap?: boolean;
}

/** The head and rows of a table with a row for people and for each setup. Columns without a value are left out. */
export function respondentRows(given: MeasureColumn[]) {
  const columns = given
    .map(({ head, of: { people, models }, isGap }) => ({
      head,
      cells: new Map(
        [...(people ? [people] : []), ...models].flatMap((row) => {
          const value = isGap ? row.gap : row;
          return value ? [[row.name, withInterval(printedAs(row.measure), value)] as const] : [];
        }),
      ),
    }))
    .filter(({ cells }) => cells.size > 0);
  const names = [...new Set(columns.flatMap(({ cells }) => [...cells.keys()]))];
  const lines = names.map((name) => [name, ...columns.map(({ cells }) => cells.get(name) ?? "—")]);
  const intervals = lines.some(([, ...cells]) => cells.some((cell) => cell.includes("[")))
    ? ", with 95% CIs over participants or repeats"
    : "";
  return {
    intervals,
    head: ["Respondents", ...columns.map(({ head }) => head)],
    ...grouped([{ heading: "", rows: lines }], "choice_measures"),
  };
}

export const hasModels = (results: Results) =>
  choiceRows(results, "choice_measures").some(({ kind }) => kind === "model");
