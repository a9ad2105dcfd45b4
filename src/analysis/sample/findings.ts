import { groupBy } from "../../base/group-by.js";
import { counted } from "../../base/words/counted.js";
import { percent } from "../../base/words/percent.js";
import { categoriesOf } from "../../instrument/variable.js";
import { sum } from "../../stats/moments.js";
import { countedVisits, standingOf } from "../../study/standing.js";
import type { Finding } from "../analysis.js";
import { ALPHA } from "../analysis.js";
import type { ModelRespondent, Participant, Setup } from "../dataset.js";
import { includedParticipants, isIncluded, modelInclusion, modelOf } from "../dataset.js";
import type { Display } from "../display.js";
import { MOST_DISPLAYED_ROWS } from "../display.js";
import { groupLabel } from "../groups.js";
import { count, decimal } from "../prose/numbers.js";
import { variablePhrase } from "../prose/outcome-names.js";
import { listOf, paragraph, pEquals, rangeOf, spoken } from "../prose/prose.js";
import { setupNamer, usualSettings } from "../prose/setup-names.js";
import type { Results } from "../results.js";
import { withNumbers } from "../results.js";
import { LEAST_PEOPLE } from "../sae/reference.js";
import { sampleRows } from "./tables.js";

const MOST = { conditions: 6, levels: 5, models: 6 };

function flowOf(results: Results) {
  const stages = new Map(sampleRows(results, "flow").map(({ stage, n }) => [stage, n ?? 0]));
  return (...names: string[]) => sum(names.map((name) => stages.get(name) ?? 0));
}

/** A test of whether conditions differ in how many people they lost. */
function unequalLoss(results: Results, table: "attrition_test" | "exclusion_test") {
  const [test] = withNumbers(sampleRows(results, table), "p", "chi_squared", "df");
  if (!test) return null;
  const p = test.p_permutation ?? test.p;
  const [topic, who] = table === "attrition_test" ? ["Drop-out", "finished"] : ["Exclusions", "were analysed"];
  const statistic = `χ²(${test.df}) = ${decimal(test.chi_squared)}, ${test.p_permutation === null ? "" : "permutation "}${pEquals(p)}`;
  const warning = `so the groups who ${who} may not be comparable.`;
  return p < ALPHA
    ? {
        sentence: `${topic} differed between conditions, ${statistic}, ${warning}`,
        caution: `${topic} differed between conditions, ${warning}`,
      }
    : { sentence: `${topic} did not clearly differ between conditions, ${statistic}.`, caution: false as const };
}

function demographicSentences(results: Results): string[] {
  const { study } = results.dataset;
  const everyone = sampleRows(results, "sample").filter(({ condition }) => condition === null);
  const included = includedParticipants(results.dataset);
  return study.demographicVariables.flatMap((variable) => {
    const rows = variable.check ? [] : everyone.filter((row) => row.variable === variable.id);
    const asked = included.filter(({ notAsked }) => !notAsked?.includes(variable.id)).length;
    const question = `${variablePhrase(study, variable.id)}${asked < included.length ? ` (asked of ${count(asked)})` : ""}`;
    const [numbers] = withNumbers(rows, "mean", "sd", "min", "max");
    if (numbers)
      return `Answers to ${question} ranged from ${numbers.min} to ${numbers.max} (M = ${decimal(numbers.mean)}, SD = ${decimal(numbers.sd)}).`;
    const answered = withNumbers(rows, "share").filter(
      ({ share, level }) => share > 0 && categoriesOf(variable).some(({ value }) => String(value) === level),
    );
    const parts = answered.map(({ level, share }) => `${percent(share, 1)} “${groupLabel(study, variable.id, level)}”`);
    return parts.length > 0 ? `Answers to ${question} were ${listOf(parts, MOST.levels)}.` : [];
  });
}

function analysedIn(results: Results, condition: string): number {
  return (
    sampleRows(results, "sample").find((row) => row.variable === "participants" && row.condition === condition)?.n ?? 0
  );
}

function peopleParagraph(results: Results): string {
  const { study, origin } = results.dataset;
  const flow = flowOf(results);
  const [began, analysed] = [flow("consented"), flow("analysed")];
  if (began === 0) return "";
  const sizes = study.conditions.map(({ id }) => analysedIn(results, id));
  const byCondition =
    sizes.length > MOST.conditions || study.factors.length > 1
      ? `, ${rangeOf(sizes, count)} in each of the ${count(sizes.length)} conditions`
      : `: ${listOf(study.conditions.map(({ label }, place) => `${count(sizes[place] ?? 0)} in the ${label} condition`))}`;
  const noun = `${origin === "real" ? "" : `${origin} `}participant`;
  const exclusions = groupBy(
    sampleRows(results, "exclusions").filter(({ reason, excluded }) => reason !== null && excluded),
    ({ reason }) => reason,
  );
  const reasons = [...exclusions].map(
    ([reason, rows]) => `${spoken(reason)}: ${count(sum(rows.map(({ excluded }) => excluded ?? 0)))}`,
  );
  const lost = (size: number, words: (were: string) => string) =>
    size > 0 ? [`${count(size)} ${words(size === 1 ? "was" : "were")}`] : [];
  const losses = [
    ...lost(flow("screened_out", "screened_out_later"), (were) => `${were} screened out`),
    ...lost(flow("full"), () => "came when the study was full"),
    ...lost(flow("left_before_assignment", "withdrawn", "unfinished"), () => "did not finish"),
    ...lost(flow("withdrew_after_completing"), () => "withdrew after finishing"),
    ...lost(flow("excluded"), (were) => `${were} excluded (${reasons.join("; ")})`),
  ];
  const where = sizes.length > 1 && analysed > 0 ? byCondition : "";
  return paragraph(
    began === analysed
      ? `The analysis included all ${counted(analysed, noun)}${where}.`
      : `Of ${counted(began, noun)} who began, ${listOf(losses)}. That left ${count(analysed)} for the analysis${where}.`,
    unequalLoss(results, "attrition_test")?.sentence,
    unequalLoss(results, "exclusion_test")?.sentence,
    ...demographicSentences(results),
  );
}

function modelsParagraph({ dataset }: Results): string {
  const { setups } = dataset;
  if (setups.length === 0) return "";
  const name = setupNamer(setups);
  const isAnalysed = modelInclusion(dataset);
  const described = (setup: Setup) => {
    const own = setup.respondents.filter(isAnalysed);
    const size = (keep: (one: ModelRespondent) => boolean) =>
      new Set(own.filter(keep).map((one) => one.persona?.id ?? one.repeat)).size;
    const [all, twins] = [size(() => true), size(({ persona }) => persona?.twinOf !== undefined)];
    if (setup.kind === "repeats")
      return `${name(setup)} (${all === 1 ? "asked once" : `${count(all)} repeats`}${dataset.study.conditions.length > 1 ? " in each condition" : ""})`;
    if (twins === 0) return `${name(setup)} (${counted(all, setup.kind === "personas" ? "persona" : "respondent")})`;
    return `${name(setup)} (${counted(twins, "twin")}, each standing in for one participant${all > twins ? `, and ${counted(all - twins, "further respondent")}` : ""})`;
  };
  const models = [...new Set(setups.map(modelOf))];
  const usual = setups.length > models.length ? usualSettings(setups) : [];
  return paragraph(
    setups.length <= MOST.models
      ? `The ${dataset.participants.length > 0 ? "same questions" : "questions"} were answered by the language ${models.length > 1 ? "models" : "model"} ${listOf(setups.map(described))}.`
      : `The ${dataset.participants.length > 0 ? "same questions" : "questions"} were answered by ${counted(models.length, "language model")}: ${listOf(models, MOST.models)}.`,
    setups.length > models.length &&
      `A model with one choice of prompt and settings is called a setup, and there were ${count(setups.length)}.`,
    usual.length > 0 && `Unless its name says otherwise, such a model was asked ${listOf(usual)}.`,
  );
}

/** Who was assigned to each condition, and what became of them. Left out if nobody was lost. */
function lossDisplay(results: Results): Display[] {
  const { study, participants } = results.dataset;
  const assigned = groupBy(countedVisits(participants), ({ condition }) => condition);
  const columns: [string, (person: Participant) => boolean][] = [
    ["Screened out", (person) => standingOf(person) === "screened_out"],
    ["Left", (person) => person.status === "withdrawn" || !["screened_out", "finished"].includes(standingOf(person))],
    ["Excluded", (person) => standingOf(person) === "finished" && person.status !== "withdrawn" && !isIncluded(person)],
  ];
  const groups = study.conditions.map(({ id, label }) => ({ label, people: assigned.get(id) ?? [] }));
  const used = columns.filter(([, holds]) => groups.some(({ people }) => people.some(holds)));
  if (used.length === 0 || groups.length < 2 || groups.length > MOST_DISPLAYED_ROWS) return [];
  const all = [["Assigned", () => true] as const, ...used, ["Analysed", isIncluded] as const];
  return [
    {
      ...{
        id: "participants",
        title: "Participants in each condition",
        head: ["Condition", ...all.map(([label]) => label)],
        words: [0],
      },
      rows: groups.map(({ label, people }) => [label, ...all.map(([, holds]) => count(people.filter(holds).length))]),
      note: "Those who left before they were assigned to a condition are not counted here.",
    },
  ];
}

export const sampleFinding: Finding = {
  topic: "Data",
  table: "flow",
  part: "participants",
  say: (results) => [peopleParagraph(results), modelsParagraph(results)],
  show: lossDisplay,
};

export function sampleCautions(results: Results): (string | false)[] {
  const { study, setups, participants } = results.dataset;
  const pending = sum(setups.map(({ calls }) => calls.pending));
  const isThin =
    flowOf(results)("analysed") > 0 &&
    study.conditions.some(
      ({ id }) => (study.conditions.length > 1 ? analysedIn(results, id) : flowOf(results)("analysed")) < LEAST_PEOPLE,
    );
  return [
    participants.length + setups.length === 0 && "Nobody has answered this study yet, and no model has.",
    participants.length === 0 && setups.length > 0 && "No person has answered yet.",
    isThin &&
      `With fewer than ${LEAST_PEOPLE} people${study.conditions.length > 1 ? " in a condition" : ""}, the tests and intervals say little.`,
    pending > 0 && `The runs are unfinished, with ${counted(pending, "call")} still pending.`,
    unequalLoss(results, "attrition_test")?.caution ?? false,
    unequalLoss(results, "exclusion_test")?.caution ?? false,
  ];
}
