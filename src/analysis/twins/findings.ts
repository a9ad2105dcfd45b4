import { groupBy } from "../../base/group-by.js";
import { mean } from "../../stats/index.js";
import { outcomesOf } from "../../study/outcomes.js";
import { coefficient, count, decimal, percent } from "../prose/numbers.js";
import { paragraph, rangeOf } from "../prose/prose.js";
import { sampleNamer } from "../prose/sample-names.js";
import { setupKey } from "../prose/setup-names.js";
import { mostReal, type Results, withNumbers } from "../results.js";
import { type TwinRow, twinRows } from "./tables.js";

const MOST_NAMED_SETUPS = 2;
/** A ratio of SDs in this range is reported as about equal. */
const ALIKE = { low: 0.8, high: 1.25 };
/** With fewer pairs of a participant and the model imitating them, no result is stated. */
const LEAST_PAIRS = 10;

export function primaryTwinRows(results: Results): TwinRow[] {
  return mostReal(twinRows(results, "twins").filter(({ primary }) => primary));
}

/** Keeps one row for each model and outcome: a choice item has a row for each option, all with the same accuracy. */
export function oncePerAccuracy(rows: TwinRow[]) {
  const scored = withNumbers(rows, "accuracy", "baseline_accuracy");
  return [...groupBy(scored, (row) => `${setupKey(row)}\n${row.outcome?.split(":")[0]}`).values()].map(([row]) => row);
}

function ofAccuracy(rows: TwinRow[], who: string): string | false {
  const scored = oncePerAccuracy(rows);
  const [first, second] = scored;
  if (!first) return false;
  const [own, baseline] = (["accuracy", "baseline_accuracy"] as const).map((id) => mean(scored.map((row) => row[id])));
  const figures = `${percent(own ?? 0, 1)}, against ${percent(baseline ?? 0, 1)} for guessing the typical answer of others in the same condition`;
  const accuracy = first.weighted ? "weighted accuracy" : "accuracy";
  const beaten = scored.filter(({ lead_ci_low }) => (lead_ci_low ?? 0) > 0).length;
  if (second)
    return `${who} clearly beat the baseline on ${count(beaten)} of ${count(scored.length)} outcomes: their mean ${accuracy} for a person is ${figures}.`;
  const verb = beaten > 0 ? "beat" : first.accuracy > first.baseline_accuracy ? "do not clearly beat" : "do not beat";
  return `${who} ${verb} the baseline: their ${accuracy} for a person is ${figures}.`;
}

function ofSpread(rows: TwinRow[]): string | false {
  const ratio = mean(rows.map(({ sd_ratio }) => sd_ratio));
  if (ratio === null) return false;
  if (ratio === 0) return "They do not vary at all.";
  const words = ratio < ALIKE.low ? "less than" : ratio > ALIKE.high ? "more than" : "about as much as";
  return `They vary ${words} people (${rows.length > 1 ? "on average " : ""}${decimal(ratio)} times their SD${rows[0]?.weighted ? ", unweighted" : ""}).`;
}

function ofWorth(rows: TwinRow[]): string | false {
  const known = withNumbers(rows, "r_within", "n", "gain_ceiling");
  const [best] = known.toSorted((first, second) => second.gain_ceiling - first.gain_ceiling);
  if (!best)
    return (
      rows.every(({ gain_ceiling }) => gain_ceiling === 1) &&
      "Within a condition they all answer alike, so they add no precision."
    );
  const correlations = rangeOf(
    known.map(({ r_within }) => r_within),
    coefficient,
  );
  return `At r = ${correlations} with their people within conditions${best.weighted ? " (unweighted)" : ""}, however many such model answers are added, ${count(best.n)} participants gain at most the precision of ${count(best.n * best.gain_ceiling)}.`;
}

export function twinsAnswer(results: Results): string {
  const setups = [...groupBy(primaryTwinRows(results), setupKey).values()];
  const name = sampleNamer(results.dataset.setups);
  const sentences = setups.slice(0, MOST_NAMED_SETUPS).map((rows) => {
    const who = setups.length > 1 ? name(rows[0]).name.replace(/^the/, "The") : "The twins";
    const enough = rows.filter(({ n }) => (n ?? 0) >= LEAST_PAIRS);
    if (enough.length === 0) return `${who} are too few to judge: that needs ${LEAST_PAIRS} with their people.`;
    const accuracy = ofAccuracy(enough, who) || `${who} have no accuracy, since the answers have no bounds.`;
    return paragraph(accuracy, ofSpread(enough), ofWorth(enough));
  });
  return paragraph(...sentences, setups.length > MOST_NAMED_SETUPS && "The table has the other setups.");
}

/** The label of the score or question behind an outcome. The options of one choice question share one label. */
export function accuracyLabel({ dataset }: Results, id: string | null): string {
  return outcomesOf(dataset.study).find((outcome) => outcome.id === id)?.score.label ?? String(id);
}
