import fc from "fast-check";
import { expect, test } from "vitest";
import { analyse } from "../../src/analysis/analyse.js";
import { errorsOfOthersMedian } from "../../src/stats/comparison/leave-one-out.js";
import { median } from "../../src/stats/index.js";
import { smallStudy } from "../support/study.js";
import { dataset, notes, person, rows, setup, trust, trustingSetup } from "./datasets.js";

const twoConditions = () => smallStudy({ conditions: ["a", "b"].map((id) => ({ id, vars: { name: id } })) });
const close = (value: number) => expect.closeTo(value, 9);

/** People in groups, each with a score, a size and the weight of each member. */
const weighted = (condition: string, ...groups: number[][]) =>
  groups.flatMap(([score, size, weight]) =>
    Array.from({ length: size }, () => person(condition, trust(score), { weight })),
  );

/** Personas in every condition of `scores`, which has each persona's score in each repeat. */
function personas(scores: Record<string, number[][]>, weights: number[], changes = {}) {
  const made = setup("m", {}, { kind: "personas", role: "personas", ...changes });
  made.respondents = Object.entries(scores).flatMap(([condition, all]) =>
    all.flatMap((repeats, row) =>
      setup("m", { [condition]: repeats.map(trust) }).respondents.map((one) => ({
        ...one,
        persona: { id: `q${row}`, columns: {}, weight: weights[row] },
      })),
    ),
  );
  return made;
}

test("the SAE, its resamples and its yardsticks all use the people's weights", async () => {
  const study = await twoConditions();
  // Most people in a answer 1, but those who answer 5 have 90% of its weight. In b it is the other way round.
  const people = [...weighted("a", [1, 60, 1], [5, 30, 18]), ...weighted("b", [4, 60, 0.5], [2, 30, 9])];
  const tables = analyse(dataset(study, people, [trustingSetup("m", { a: 5, b: 2 })]), ["sae"]);

  // No resample moves these medians. Unweighted ones would be 1 and 4, and give an upper bound of 6.
  expect(rows(tables, "sae")).toMatchObject([{ sae: 0, sae_high: null, weighted: true, unweighted_estimate: 4 + 2 }]);
  expect(Object.fromEntries(rows(tables, "yardsticks").map((row) => [row.yardstick, row.sae]))).toEqual({
    ...{ perfect_model: 0, second_sample: 0 },
    // 540 of the total weight of 900 is on 5, which is 3 from b's median.
    condition_blind: 3,
    one_person: close(0.1 * 4 + 0.1 * 2),
  });
  for (const id of ["sae", "sae_by_cell", "yardsticks"]) expect(notes(tables, id)).toContain("weights of the people");
});

test("whole weights give the leave-one-out median of values repeated that often", () => {
  const row = fc.tuple(fc.integer({ min: 1, max: 6 }), fc.integer({ min: 1, max: 5 }));
  fc.assert(
    fc.property(fc.array(row, { minLength: 2 }), (given) => {
      const others = (left: number) => given.toSpliced(left, 1).flatMap(([value, times]) => Array(times).fill(value));
      expect(
        errorsOfOthersMedian(
          given.map(([value]) => value),
          given.map(([, times]) => times / 10),
        ),
      ).toEqual(given.map(([value], left) => Math.abs(value - median(others(left)))));
    }),
    { seed: 1 },
  );
});

test("direction uses the personas' weighted medians, and drops a pair that the people's weights turn", async () => {
  const study = await twoConditions();
  const model = personas({ a: [[1], [1], [5]], b: [[3], [3], [3]] }, [1, 1, 5]);
  const contrasts = (people) => rows(analyse(dataset(study, people, [model]), ["direction"]), "direction_by_contrast");

  expect(contrasts([...weighted("a", [5, 20, 1]), ...weighted("b", [3, 20, 2])])).toMatchObject([
    { model_difference: 2, verdict: "agree" },
  ]);
  expect(contrasts([...weighted("a", [1, 20, 1], [5, 2, 20]), ...weighted("b", [3, 20, 1])])).toEqual([]);
});

test("the consistency rate is weighted, and kappa and alpha say that they are not", async () => {
  const study = await twoConditions();
  const tablesWith = (weights) =>
    analyse(
      dataset(
        study,
        [],
        [
          personas(
            {
              a: [
                [2, 2],
                [1, 5],
              ],
            },
            weights,
          ),
        ],
      ),
      ["consistency"],
    );
  const [{ fleiss_kappa, krippendorff_alpha }] = rows(tablesWith([1, 1]), "consistency");
  const tables = tablesWith([3, 1]);

  expect(rows(tables, "consistency")).toMatchObject([
    {
      consistency_rate: 0.75,
      unweighted_estimate: 0.5,
      mean_sd: close(Math.sqrt(8) / 4),
      fleiss_kappa,
      krippendorff_alpha,
    },
  ]);
  expect(notes(tables, "consistency")).toContain("Kappa and alpha are unweighted");
});

test("a prompt's shift is that of the weighted mean", async () => {
  const varied = await smallStudy({
    models: { variants: [{ id: "baseline" }, { id: "reversed", category: "scale" }] },
  });
  const setups = [personas({ a: [[1], [1]] }, [3, 1]), personas({ a: [[1], [5]] }, [3, 1], { variant: "reversed" })];
  const tables = analyse(dataset(varied, [], setups), ["sensitivity"]);

  expect(rows(tables, "pss")).toMatchObject([{ largest_shift: 1, weighted: true }]);
  expect(notes(tables, "pss")).toContain("Means use the survey weights of m");
});
