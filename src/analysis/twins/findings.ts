import { groupBy } from "../../base/group-by.js";
import { percent } from "../../base/words/percent.js";
import type { Study } from "../../study/study.js";
import type { Finding } from "../analysis.js";
import { grouped } from "../display.js";
import { amount, capitalised, confidence } from "../prose/apa.js";
import { coefficient, count, decimal } from "../prose/numbers.js";
import { outcomeName } from "../prose/outcome-names.js";
import { listOf, paragraph, rangeOf } from "../prose/prose.js";
import { setupKey, setupNamer } from "../prose/setup-names.js";
import type { Results } from "../results.js";
import { mostReal, withNumbers } from "../results.js";
import type { TwinRow } from "./tables.js";
import { twinRows } from "./tables.js";

const MOST = { setups: 2, named: 4, brief: 2 };
/** A ratio of SDs in this range is reported as about equal. */
const ALIKE = { low: 0.8, high: 1.25 };
/** With fewer pairs of a participant and the model imitating them, no result is stated. */
const LEAST_PAIRS = 10;

const baselineOf = ({ conditions }: Study) =>
  `the typical answer of the other people${conditions.length > 1 ? " in the same condition" : ""}`;

export function primaryTwinRows(results: Results): TwinRow[] {
  return mostReal(twinRows(results, "twins").filter(({ primary }) => primary));
}

/** The label of the score or question behind an outcome. The options of one choice question share one label. */
export function accuracyLabel(study: Study, id: string | null): string {
  const { label, choice } = outcomeName(study, id);
  return choice?.question ?? label;
}

/** Keeps one row for each model and question: a choice item has a row for each option, all with the same accuracy. */
export function oncePerAccuracy(study: Study, rows: TwinRow[]) {
  const scored = withNumbers(rows, "accuracy", "baseline_accuracy");
  return [...groupBy(scored, (row) => `${setupKey(row)}\n${accuracyLabel(study, row.outcome)}`).values()].map(
    ([row]) => row,
  );
}

const questionPhrase = (study: Study, id: string | null) => {
  const { phrase, choice } = outcomeName(study, id);
  return choice ? `“${choice.question}”` : phrase;
};

/** A sentence on how the twins did against the baseline, which names the outcomes on each side if they differ. */
function againstBaseline(study: Study, who: string, rows: TwinRow[], most: number): string | null {
  const sideOf = ({ lead_ci_low, lead_ci_high }: TwinRow) =>
    (lead_ci_low ?? 0) > 0 ? "better" : (lead_ci_high ?? 0) < 0 ? "worse" : "neither clearly better nor worse";
  const sides = [...groupBy(oncePerAccuracy(study, rows), sideOf)].sort(
    ([first], [second]) => first.length - second.length,
  );
  const [first, second] = sides;
  if (!first) return null;
  const subject = `${capitalised(who)}, each of which answered in the place of one participant,`;
  if (!second) return `${subject} predicted that person's answer ${first[0]} than did ${baselineOf(study)}.`;
  const parts = sides.map(
    ([side, own]) =>
      `${side} on ${listOf(
        own.map(({ outcome }) => questionPhrase(study, outcome)),
        most,
      )}`,
  );
  return `Set against simply guessing ${baselineOf(study)}, ${who} (one for each participant) did ${parts.join(", and did ")}.`;
}

const SHARE = { isShare: true };

const ofLead = ({ lead, lead_ci_low: ci_low, lead_ci_high: ci_high }: TwinRow) =>
  `a difference of ${amount(SHARE, lead)} percentage points${confidence(SHARE, { ci_low, ci_high })}`;

function twinSetups(results: Results) {
  const name = setupNamer(results.dataset.setups);
  return [...groupBy(primaryTwinRows(results), setupKey).values()].map((rows) => ({
    who: `the twins played by ${name(rows[0]).replace(" as twins", "")}`,
    rows: rows.filter(({ n }) => (n ?? 0) >= LEAST_PAIRS),
  }));
}

export function twinsHeadline(results: Results): string[] {
  return twinSetups(results)
    .flatMap(({ who, rows }) => againstBaseline(results.dataset.study, who, rows, MOST.brief) ?? [])
    .slice(0, 1);
}

function ofSpread(study: Study, rows: TwinRow[]): string | false {
  const known = withNumbers(rows, "sd_ratio");
  if (known.length === 0) return false;
  if (known.every(({ sd_ratio }) => sd_ratio === 0)) return "Their answers did not vary at all.";
  const wordsOf = (ratio: number) =>
    ratio < ALIKE.low ? "less than" : ratio > ALIKE.high ? "more than" : "about as much as";
  const groups = [...groupBy(known, ({ sd_ratio }) => wordsOf(sd_ratio))];
  const parts = groups.map(([words, own]) => {
    const which =
      groups.length > 1
        ? ` on ${listOf(
            own.map(({ outcome }) => outcomeName(study, outcome).phrase),
            MOST.named,
          )}`
        : "";
    return `${words} people's${which} (${rangeOf(
      own.map(({ sd_ratio }) => sd_ratio),
      decimal,
    )} times their SD)`;
  });
  return `Their answers varied ${parts.join("; and ")}.`;
}

function ofWorth(study: Study, rows: TwinRow[]): string | false {
  const known = withNumbers(rows, "r_within", "gain_ceiling");
  const [best] = known.toSorted((first, second) => second.gain_ceiling - first.gain_ceiling);
  if (!best)
    return (
      rows.every(({ gain_ceiling }) => gain_ceiling === 1) &&
      `They all answered alike${study.conditions.length > 1 ? " within a condition" : ""}, so they add no precision.`
    );
  const within = study.conditions.length > 1 ? "Within conditions, twins'" : "Twins'";
  const where = known.length > 1 ? ` for ${outcomeName(study, best.outcome).phrase}` : "";
  const gain =
    best.gain_ceiling < 1.01
      ? "would hardly make the estimates more precise"
      : `would multiply the effective sample size${known.length > 1 ? " for that outcome" : ""} by roughly ${decimal(best.gain_ceiling)}; the gain for a particular mean or effect can differ from this`;
  return `${within} and participants' answers correlated ${known.length > 1 ? "most closely" : `at r = ${coefficient(best.r_within)}`}${where}${known.length > 1 ? ` (r = ${coefficient(best.r_within)})` : ""}. Adding very many model answers to the participants' ${gain}.`;
}

export const twinsFinding: Finding = {
  topic: "Twins",
  table: "twins",
  part: "models",
  say(results) {
    const { study } = results.dataset;
    const setups = twinSetups(results);
    const paragraphs = setups.slice(0, MOST.setups).map(({ who, rows }) => {
      if (rows.length === 0)
        return `${capitalised(who)} are too few to judge, which takes at least ${LEAST_PAIRS} pairs of a twin and a person.`;

      const [only, second] = oncePerAccuracy(study, rows);
      return paragraph(
        againstBaseline(study, who, rows, MOST.named) ??
          `The accuracy of ${who} cannot be scored, since the answers have no bounds.`,
        only &&
          !second &&
          `Their ${only.weighted ? "weighted " : ""}accuracy (${outcomeName(study, only.outcome).isShare ? "the share of answers that match the person's" : "one minus the mean distance from the person's answer, as a share of the scale"}) was ${percent(only.accuracy, 1)}, against ${percent(only.baseline_accuracy, 1)} for the typical answer, ${ofLead(only)}.`,
        ofSpread(study, rows),
        ofWorth(study, rows),
      );
    });
    return [...paragraphs, setups.length > MOST.setups ? "The supplement has the other setups." : ""];
  },
  show(results) {
    const { study } = results.dataset;
    const groups = twinSetups(results).map(({ who, rows }) => ({
      heading: capitalised(who),
      rows: oncePerAccuracy(study, rows).map((row) => [
        ...[
          accuracyLabel(study, row.outcome),
          count(row.n ?? 0),
          percent(row.accuracy, 1),
          percent(row.baseline_accuracy, 1),
        ],
        row.r_within === null ? "—" : coefficient(row.r_within),
        row.sd_ratio === null ? "—" : decimal(row.sd_ratio),
      ]),
    }));
    const { rows, rest } = grouped(
      groups.filter((group) => group.rows.length > 0),
      "twins",
    );
    if (rows.length < 2) return [];
    const note = paragraph(
      `Accuracy is 100% less the mean distance between person and twin, as a share of the scale, or for a choice the share of matches. The baseline is the accuracy of ${baselineOf(study)}. r is within conditions.`,
      rest,
    );
    return [
      {
        id: "twins",
        title: "How well twins predict their people",
        head: ["Outcome", "n", "Accuracy", "Baseline", "r", "SD ratio"],
        rows,
        words: [0],
        note,
      },
    ];
  },
};
