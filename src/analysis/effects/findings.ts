import { groupBy } from "../../base/group-by.js";
import { counted } from "../../base/words/counted.js";
import { ALPHA, type Finding } from "../analysis.js";
import { showsEffect, tally } from "../compare/rows.js";
import type { Verdict } from "../compare/verdict.js";
import { doubtsAbout } from "../prose/doubts.js";
import { count, decimal } from "../prose/numbers.js";
import { listOf, paragraph } from "../prose/prose.js";
import { sampleNamer } from "../prose/sample-names.js";
import { setupKey } from "../prose/setup-names.js";
import { mostReal, type Results, withNumbers } from "../results.js";
import { isRating } from "../units.js";
import type { PlannedContrast } from "./contrasts.js";
import { effectsPlan, type PlannedOutcome } from "./plan.js";
import { type EffectRow, effectRows } from "./tables.js";

/** One contrast on one outcome, in every sample that has it. */
export interface Comparison {
  outcome: PlannedOutcome;
  planned: PlannedContrast;
  people: EffectRow | undefined;
  models: EffectRow[];
}

const MOST_NAMED_SETUPS = 2;

const VERDICT_WORDS: Record<Verdict, string> = {
  matched: "It matches the people's within the margin",
  undecided: "The data cannot tell whether it matches the people's",
  invented: "People show no such effect, and the two differ",
  missed: "That misses the people's effect",
  reversed: "That reverses the people's effect",
  larger: "It is larger than the people's",
  smaller: "It is smaller than the people's",
};

/** Groups the primary outcomes' rows by outcome and contrast. */
export function comparisonsOf(rows: EffectRow[], { dataset }: Results): Comparison[] {
  const found = groupBy(withNumbers(rows, "estimate"), (row) => `${row.outcome}\n${row.contrast}`);
  return effectsPlan(dataset.study).outcomes.flatMap((outcome) =>
    (outcome.primary ? outcome.contrasts : []).flatMap((planned) => {
      const own = found.get(`${outcome.id}\n${planned.id}`);
      if (!own) return [];
      const models = mostReal(own.filter(({ kind }) => kind === "model"));
      return { outcome, planned, people: own.find(({ kind }) => kind === "people"), models };
    }),
  );
}

/** Sorts declared contrasts first, then the rest by the people's p value. The first declared primary outcome leads. */
export function leadingFirst(all: Comparison[], { dataset: { study } }: Results): Comparison[] {
  const { primary, effects } = study.definition.analysis;
  const rank = ({ outcome, planned, people }: Comparison) =>
    (primary && outcome !== all[0]?.outcome ? 4 : 0) +
    (effects?.contrasts.some(({ id }) => id === planned.id) ? 0 : 2 + (people?.p ?? 1));
  return all.toSorted((first, second) => rank(first) - rank(second));
}

const survives = (row: EffectRow | undefined) => (row?.p_holm ?? 1) < ALPHA;

function amount({ isShare }: PlannedOutcome, value: number | null): string {
  return isShare ? decimal(100 * (value ?? 0), 1) : decimal(value ?? 0);
}

function span(outcome: PlannedOutcome, se: number | null, low: number | null, high: number | null): string {
  if (low === null) return se === 0 ? "no variation" : "too few for an interval";
  return `95% CI ${amount(outcome, low)} to ${amount(outcome, high)}`;
}

/** A row's interval, and how its estimate was weighted and adjusted. */
function qualified(outcome: PlannedOutcome, row: EffectRow): string {
  return [
    span(outcome, row.se, row.ci_low, row.ci_high),
    ...(row.adjusted_for ? [`adjusted for ${listOf(row.adjusted_for.split(", "))}`] : []),
    ...(row.weighted ? [`weighted, and ${amount(outcome, row.unweighted_estimate)} without the weights`] : []),
  ].join("; ");
}

/** An effect in words, such as: “Blame” is 0.52 points lower for Robot than for Nurse (…) */
function stated({ outcome, planned }: Comparison, row: EffectRow): string {
  const unit = outcome.isShare ? " percentage points" : isRating(outcome.score) ? " points" : "";
  const what = `${outcome.isShare ? "the share for " : ""}“${outcome.label}”`;
  const [estimate, doubt] = [row.estimate ?? 0, qualified(outcome, row)];
  if (!planned.sides)
    return `the contrast ${planned.label} on ${what} is ${amount(outcome, estimate)}${unit} (${doubt})`;
  const { later, first } = planned.sides;
  if (!showsEffect(row))
    return `${what} does not clearly differ between ${later} and ${first} (${amount(outcome, estimate)}${unit}, ${doubt})`;
  const size = `${amount(outcome, Math.abs(estimate))}${unit} ${estimate > 0 ? "higher" : "lower"}`;
  return `${what} is ${size} for ${later} than for ${first} (${doubt})`;
}

function ofModel(lead: Comparison, row: EffectRow, results: Results): string {
  const { name, verb } = sampleNamer(results.dataset.setups)(row);
  const { outcome, people } = lead;
  if (!people) return `For ${name}, ${stated(lead, row)}.`;
  const isSame = showsEffect(people) && (row.estimate ?? 0) * (people.estimate ?? 0) > 0;
  const shows = showsEffect(row) ? (isSame ? "the effect too" : "an effect") : "no clear effect";
  const gap = `gap ${amount(outcome, row.gap)}, ${span(outcome, row.gap_se, row.gap_ci_low, row.gap_ci_high)}`;
  return paragraph(
    `${name.replace(/^the/, "The")} ${verb("show", "shows")} ${shows}: ${amount(outcome, row.estimate)} (${qualified(outcome, row)}${people.weighted && !row.weighted ? "; unweighted" : ""}${people.adjusted_for && !row.adjusted_for ? "; not adjusted" : ""}).`,
    row.verdict && `${VERDICT_WORDS[row.verdict as Verdict]} (${gap}).`,
  );
}

function ofModels(lead: Comparison, results: Results): string {
  const { models, people } = lead;
  if (models.length <= MOST_NAMED_SETUPS) return paragraph(...models.map((row) => ofModel(lead, row, results)));
  if (people) return `Beside the people's, the effects of the ${count(models.length)} setups are: ${tally(models)}.`;
  const signed = (sign: number) =>
    count(models.filter((row) => showsEffect(row) && (row.estimate ?? 0) * sign > 0).length);
  return `Of ${count(models.length)} setups, ${signed(1)} show a positive and ${signed(-1)} a negative effect for ${lead.planned.label} on “${lead.outcome.label}”.`;
}

/** Says why some of the people's primary effects have no estimate. */
function withheld(results: Results): string | false {
  const rows = effectRows(results, "effects").filter(
    (row) => row.primary && row.kind === "people" && row.estimate === null,
  );
  const reasons = new Set(rows.map(({ reason }) => String(reason)));
  return (
    rows.length > 0 &&
    `Among people, ${counted(rows.length, "effect")} could not be estimated, because ${listOf(reasons)}.`
  );
}

export function effectsAnswer(results: Results): string {
  const all = comparisonsOf(effectRows(results, "effects"), results);
  const [lead] = leadingFirst(all, results);
  if (!lead) return withheld(results) || "";
  const ofPeople = all.flatMap(({ people }) => people ?? []);
  const judged = all.flatMap(({ people, models }) => (people ? models : []));
  const setups = new Set(judged.map(setupKey)).size;
  return paragraph(
    ofPeople.length > 1 &&
      `People show ${count(ofPeople.filter(survives).length)} of the ${count(ofPeople.length)} effects tested, after Holm's correction.`,
    lead.people && `Among people, ${stated(lead, lead.people)}.`,
    lead.people && ofPeople.length > 1 && showsEffect(lead.people) && !survives(lead.people) && "That may be chance.",
    lead.outcome.selfSelected && "An earlier answer decided who was asked, so the condition need not be the cause.",
    ofModels(lead, results),
    ofPeople.length > 1 &&
      setups > 0 &&
      `Over all effects${setups > 1 ? " and setups" : ""}, the verdicts are ${tally(judged)}.`,
    withheld(results),
    lead.models.length <= MOST_NAMED_SETUPS && doubtsAbout(lead.models, results),
  );
}

function standardised(results: Results): string | false {
  const [lead] = leadingFirst(comparisonsOf(effectRows(results, "effects"), results), results);
  const [people, [model, second] = []] = [lead?.people?.d_people, lead?.models];
  if (typeof people !== "number" || second) return false;
  const ofModel = typeof model?.d_people === "number" ? `, and the model's ${decimal(model.d_people)}` : "";
  return `In the people's SDs, their effect is ${decimal(people)}${ofModel}.`;
}

export const effectsFinding: Finding = {
  topic: "Effects",
  table: "effects",
  say: (results) => paragraph(effectsAnswer(results), standardised(results)),
};

export const groupsFinding: Finding = {
  topic: "Effects by group",
  table: "effects_by_group",
  say(results) {
    const differences = effectRows(results, "effects_by_group").filter(({ minus, ci_low }) => minus && ci_low !== null);
    const name = sampleNamer(results.dataset.setups);
    const people = differences.filter(({ kind }) => kind === "people");
    const models = [...groupBy(mostReal(differences.filter(({ kind }) => kind === "model")), setupKey).values()];
    const sentences = [people, ...models.slice(0, MOST_NAMED_SETUPS)].map((rows) => {
      const [first] = rows;
      if (!first) return false;
      const clear = rows
        .filter(survives)
        .map((row) => `${row.contrast} on ${row.outcome} (${row.group} against ${row.minus})`);
      const who = first.kind === "people" ? "people" : name(first).name;
      return `For ${who}, the groups clearly differ in ${count(clear.length)} of ${count(rows.length)} comparisons of an effect, after Holm's correction${clear.length > 0 ? `: ${listOf(clear, 2)}` : ""}.`;
    });
    return paragraph(...sentences, models.length > MOST_NAMED_SETUPS && "The table has the other setups.");
  },
};
