import { counted } from "../../base/words/counted.js";
import { languageName } from "../../base/words/language-name.js";
import { percent } from "../../base/words/percent.js";
import { categoriesOf } from "../../instrument/variable.js";
import { sum } from "../../stats/moments.js";
import { LANGUAGE, severalLanguages } from "../../study/languages/variable.js";
import { UNSTORED, UNSTORED_KINDS } from "../../study/set-aside.js";
import type { Finding } from "../analysis.js";
import { ALPHA } from "../analysis.js";
import { includedParticipants } from "../dataset.js";
import { groupLabel } from "../groups.js";
import { inSentence } from "../prose/apa.js";
import { count, decimal } from "../prose/numbers.js";
import { variablePhrase } from "../prose/outcome-names.js";
import { listOf, paragraph, pEquals, rangeOf } from "../prose/prose.js";
import type { Results } from "../results.js";
import { withNumbers } from "../results.js";
import { LEAST_PEOPLE } from "../sae/reference.js";
import { lossClauses, lossDisplay } from "./losses.js";
import { modelsParagraph } from "./models.js";
import type { Stage } from "./tables.js";
import { sampleRows } from "./tables.js";

const MOST = { conditions: 6, levels: 5 };

function flowOf(results: Results) {
  const stages = new Map(sampleRows(results, "flow").map(({ stage, n }) => [stage, n ?? 0]));
  return (stage: Stage) => stages.get(stage) ?? 0;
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
    const question = `${variablePhrase(study, variable.id)}${asked < included.length ? ", which not everyone was asked," : ""}`;
    const [numbers] = withNumbers(rows, "mean", "sd", "min", "max");
    if (numbers)
      return `Answers to ${question} ranged from ${numbers.min} to ${numbers.max} (M = ${decimal(numbers.mean)}, SD = ${decimal(numbers.sd)}).`;
    const answered = withNumbers(rows, "share").filter(
      ({ share, level }) => share > 0 && categoriesOf(variable).some(({ value }) => String(value) === level),
    );
    const none = rows.find((row) => row.share && !answered.some((one) => one === row))?.share;
    const isCut = answered.length > MOST.levels;
    const told = isCut
      ? answered.toSorted((first, second) => second.share - first.share).slice(0, MOST.levels)
      : answered;
    const parts = told.map(({ level, share }) => `“${groupLabel(study, variable.id, level)}” (${percent(share, 1)})`);
    return parts.length > 0
      ? `${isCut ? "The commonest answers" : "Answers"} to ${question} were ${listOf(parts)}${none ? `; ${percent(none, 1)} gave no answer` : ""}.`
      : [];
  });
}

function languageSentence(results: Results): string | false {
  const rows = sampleRows(results, "sample").filter((row) => row.variable === LANGUAGE && row.condition === null);
  const parts = rows.map(
    ({ n, level }, place) => `${count(n ?? 0)}${place === 0 ? " answered" : ""} in ${languageName(String(level))}`,
  );
  return severalLanguages(results.dataset.study).length > 0 && parts.length > 0 && `Of these, ${listOf(parts)}.`;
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
      : `: ${listOf(study.conditions.map(({ label }, place) => `${count(sizes[place] ?? 0)} in the ${inSentence(label)} condition`))}`;
  const noun = `${origin === "real" ? "" : `${origin} `}participant`;
  const where = sizes.length > 1 && analysed > 0 ? byCondition : "";
  const setAside = UNSTORED_KINDS.flatMap((kind) => {
    const people = results.dataset.setAside?.[kind];
    return people ? `${count(people)} who ${UNSTORED[kind][people > 1 ? 1 : 0]}` : [];
  });
  const isRest = setAside.length > 0;
  return paragraph(
    isRest && `Some imported responses were set aside: ${listOf(setAside)}.`,
    began === analysed
      ? `The analysis included ${isRest ? "the remaining " : analysed > 2 ? "all " : ""}${counted(analysed, noun)}${where}.`
      : `Of ${isRest ? `the remaining ${counted(began, noun)}` : `${counted(began, noun)} who began`}, ${lossClauses(results)}. That left ${count(analysed)} for the analysis${where}.`,
    languageSentence(results),
    unequalLoss(results, "attrition_test")?.sentence,
    unequalLoss(results, "exclusion_test")?.sentence,
    ...demographicSentences(results),
  );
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
    participants.length > 0 && flowOf(results)("analysed") === 0 && "No participant can be analysed yet.",
    isThin &&
      `With fewer than ${LEAST_PEOPLE} people${study.conditions.length > 1 ? " in a condition" : ""}, the tests and intervals say little.`,
    pending > 0 && `The runs are unfinished, with ${counted(pending, "call")} still pending.`,
    unequalLoss(results, "attrition_test")?.caution ?? false,
    unequalLoss(results, "exclusion_test")?.caution ?? false,
  ];
}
