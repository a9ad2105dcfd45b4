import { LEAST_PEOPLE } from "../../analysis/closeness/reference.js";
import { includedParticipants } from "../../analysis/dataset.js";
import { counted } from "../../base/counted.js";
import { groupBy } from "../../base/group-by.js";
import { holm } from "../../stats/index.js";
import { coefficient, decimal } from "../print/numbers.js";
import { labelOf, rowsOf, withNumbers } from "../results.js";
import { ALPHA, type Finder } from "./finding.js";
import { listOf, paragraph, pEquals, rangeOf } from "./prose.js";

/** The conventional floor for a scale used in research. */
const ACCEPTABLE_ALPHA = 0.7;

export const sampleFinder: Finder = {
  topic: "Data",
  table: "flow",
  say({ dataset }) {
    const { participants, setups } = dataset;
    const models = new Set(setups.map(({ model }) => model)).size;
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
      models === 0 && "No model has answered yet.",
      pending > 0 && `The runs are unfinished, with ${counted(pending, "call")} still pending.`,
    );
  },
};

export const conditionFinder: Finder = {
  topic: "Conditions",
  table: "kruskal_wallis",
  say(results) {
    const { scores, conditions } = results.dataset.study;
    const tests = withNumbers(rowsOf(results, "kruskal_wallis"), "p", "h", "df", "epsilon_squared");
    if (tests.length === 0) return "";
    const differing = tests
      .filter(({ p }) => p < ALPHA)
      .sort((left, right) => right.epsilon_squared - left.epsilon_squared);
    const level = `Kruskal-Wallis at the ${coefficient(ALPHA)} level`;
    const [largest] = differing;
    if (!largest)
      return `People's ratings did not differ significantly between conditions on ${tests.length === 1 ? "the one score" : `any of ${tests.length} scores`} tested (${level}).`;

    const corrected = holm({ p: tests.map(({ p }) => p) }).adjusted.filter((p) => p !== null && p < ALPHA).length;
    const cells = withNumbers(rowsOf(results, "descriptives"), "median").filter(
      ({ score, condition }) => score === largest.score && condition !== null,
    );
    const [low, high] = [Math.min, Math.max].map((end) => {
      const value = end(...cells.map(({ median }) => median));
      const names = cells
        .filter(({ median }) => median === value)
        .map(({ condition }) => labelOf(conditions, condition));
      return `${decimal(value)} for ${listOf(names, 3)}`;
    });
    const rest = tests.filter(({ p }) => p >= ALPHA).map(({ score }) => labelOf(scores, score));
    return paragraph(
      `People's ratings differed between conditions on ${differing.length} of ${counted(tests.length, "score")} (${level}${tests.length > 1 ? `; ${corrected} after Holm's correction across scores` : ""}).`,
      `The largest effect was on ${labelOf(scores, largest.score)}, H(${largest.df}) = ${decimal(largest.h)}, ${pEquals(largest.p)}, ε² = ${coefficient(largest.epsilon_squared)}${low === high ? "" : `, with medians from ${low} to ${high}`}.`,
      rest.length > 0 && `No significant difference was found on ${listOf(rest, 4)}.`,
    );
  },
};

export const reliabilityFinder: Finder = {
  topic: "Reliability",
  table: "reliability",
  say(results) {
    const rows = withNumbers(rowsOf(results, "reliability"), "alpha");
    if (rows.length === 0) return "";
    const weak = rows
      .filter(({ alpha }) => alpha < ACCEPTABLE_ALPHA)
      .map(({ score }) => labelOf(results.dataset.study.scores, score));
    return paragraph(
      `Cronbach's alpha was ${rangeOf(
        rows.map(({ alpha }) => alpha),
        coefficient,
      )}.`,
      weak.length > 0 && `It was below ${coefficient(ACCEPTABLE_ALPHA)} for ${listOf(weak, 4)}.`,
    );
  },
};

export const attritionFinder: Finder = {
  topic: "Drop-out",
  table: "attrition_test",
  say(results) {
    const [test] = withNumbers(rowsOf(results, "attrition_test"), "p", "chi_squared", "df");
    if (!test || test.p >= ALPHA) return "";
    return `Drop-out differed between conditions, χ²(${test.df}) = ${decimal(test.chi_squared)}, ${pEquals(test.p)}, so the groups who finished may not be comparable.`;
  },
};
