import { groupBy } from "../../base/group-by.js";
import { counted } from "../../base/words/counted.js";
import { countedVisits } from "../../study/standing.js";
import { ALPHA, type Finding } from "../analysis.js";
import { includedParticipants, modelOf } from "../dataset.js";
import { decimal } from "../prose/numbers.js";
import { paragraph, pEquals } from "../prose/prose.js";
import { withNumbers } from "../results.js";
import { LEAST_PEOPLE } from "../sae/reference.js";
import { sampleRows } from "./tables.js";

export const sampleFinding: Finding = {
  topic: "Data",
  table: "flow",
  say({ dataset }) {
    const [participants, { setups }] = [countedVisits(dataset.participants), dataset];
    const models = new Set(setups.map(modelOf)).size;
    if (participants.length + models === 0) return "Nobody has answered this study yet, and no model has.";
    const analysed = includedParticipants(dataset).length;
    const byCondition = groupBy(includedParticipants(dataset), ({ condition }) => condition);
    const people =
      analysed === participants.length
        ? counted(analysed, "participant")
        : `${analysed} of the ${counted(participants.length, "participant")} who began`;
    const pending = setups.reduce((total, { calls }) => total + calls.pending, 0);
    const groups = [
      ...(participants.length > 0 ? [people] : []),
      ...(models > 0 ? [`${counted(models, "model")} in ${counted(setups.length, "setup")}`] : []),
    ];
    return paragraph(
      `The results rest on ${groups.join(analysed < participants.length ? ", and " : " and ")}.`,
      analysed > 0 &&
        dataset.study.conditions.some(({ id }) => (byCondition.get(id)?.length ?? 0) < LEAST_PEOPLE) &&
        `With fewer than ${LEAST_PEOPLE} people${dataset.study.conditions.length > 1 ? " in a condition" : ""}, the tests and intervals say little.`,
      participants.length === 0 && "No person has answered yet.",
      models === 0 && "No real model has answered yet.",
      pending > 0 && `The runs are unfinished, with ${counted(pending, "call")} still pending.`,
    );
  },
};

/** A finding that speaks only if conditions differ in how many people they lost. */
function unequalLoss(topic: string, table: "attrition_test" | "exclusion_test", who: string): Finding {
  return {
    topic,
    table,
    say(results) {
      const [test] = withNumbers(sampleRows(results, table), "p", "chi_squared", "df");
      const p = test?.p_permutation ?? test?.p ?? 1;
      if (!test || p >= ALPHA) return "";
      return `${topic} differed between conditions, χ²(${test.df}) = ${decimal(test.chi_squared)}, ${test.p_permutation === null ? "" : "permutation "}${pEquals(p)}, so the groups who ${who} may not be comparable.`;
    },
  };
}

export const attritionFinding = unequalLoss("Drop-out", "attrition_test", "finished");
export const exclusionFinding = unequalLoss("Exclusions", "exclusion_test", "were analysed");
