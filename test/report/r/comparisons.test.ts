import { join } from "node:path";
import { expect, test } from "vitest";
import { seededRandom } from "../../../src/base/random.js";
import { twinpanel } from "../../support/command.js";
import { scratchFolder } from "../../support/scratch.js";
import { studyFolder } from "../../support/study.js";
import { alter, expectAgreement, exportAfter, options, page, RSCRIPT, runR } from "./support.js";

const TRAITS = ["a1", "a2", "a3", "b1", "b2", "b3"];
const STUDY = {
  introduction: undefined,
  conditions: [{ id: "low" }, { id: "mid" }, { id: "high" }],
  demographics: [{ id: "gender", type: "choice", text: "Gender?", options: options("f", "m") }],
  draws: [{ id: "price", values: ["cheap", "dear"] }],
  sections: [
    {
      id: "main",
      pages: [
        page("traits", ...TRAITS.map((id) => ({ id, text: `Statement ${id}`, reverse: id === "a2", required: false }))),
        page("vote", { id: "vote", type: "choice", text: "At a {price} price?", options: options("x", "y", "z") }),
      ],
    },
    {
      id: "victim",
      each: [{ who: "child" }, { who: "adult" }],
      pages: [page("story_{who}", { id: "blame_{who}", text: "Blame for the {who}?" })],
    },
  ],
  scores: ["a", "b"].map((id) => ({ id, items: TRAITS.filter((item) => item.startsWith(id)), minAnswered: 0.6 })),
  analysis: {
    primary: ["a", "vote", "blame"],
    effects: { by: "gender", draws: ["price"], contrasts: [{ id: "trend", weights: { low: -1, mid: -1, high: 2 } }] },
  },
};

/** Simulated respondents with two traits, and now and then a missing answer. */
function simulatedFile(seed: string, prefix: string, size: number, weighted = false): string {
  const random = seededRandom(seed);
  const rating = (centre: number) => Math.max(1, Math.min(5, Math.round(centre + 3 * (random() - 0.5))));
  const lines = Array.from({ length: size }, (_, row) => {
    const trait = { a: 1.5 + 2 * random() + (row % 3) / 2, b: 2 + 2 * random() };
    const answers = TRAITS.map((id) =>
      random() < 0.03 ? "" : rating(id === "a2" ? 6 - trait.a : id.startsWith("a") ? trait.a : trait.b),
    );
    const design = [["low", "mid", "high"][row % 3], row % 5 < 2 ? "f" : "m", row % 7 < 3 ? "cheap" : "dear"];
    const rest = ["xyyz"[Math.floor(4 * random())], rating(trait.b + 1), rating(trait.b)];
    return [
      prefix + row,
      ...design,
      ...answers,
      ...rest,
      ...(weighted ? [(0.3 + 2 * random()).toFixed(2)] : []),
    ].join();
  });
  const header = `id,condition,gender,price,${TRAITS.join()},vote,blame_child,blame_adult${weighted ? ",weight" : ""}`;
  return [header, ...lines].join("\n");
}

test.skipIf(!RSCRIPT)(
  "the exported R script recomputes effects, groups, twins, weighted shares and structure from the raw data",
  { tags: "slow" },
  async () => {
    const cwd = studyFolder(STUDY, {
      "people.csv": simulatedFile("people", "p", 130, true),
      "twins.csv": simulatedFile("twins", "p", 110),
      "others.csv": simulatedFile("others", "m", 95),
      "personas.csv": [
        "id,gender,weight",
        ...Array.from({ length: 12 }, (_, row) => `q${row},${row % 2 ? "F" : "m"},${1 + (row % 5)}`),
      ].join("\n"),
    });
    const out = await exportAfter(cwd, [
      "import . people.csv --simulated",
      "import . twins.csv --model twin --simulated",
      "import . others.csv --model other --simulated",
      "run . --model simulated:a --personas personas.csv --repeats 2 --temperature 1",
      "run . --model simulated:b --repeats 1 --temperature 0",
    ]);

    expectAgreement(out, {
      effects: 17,
      effects_by_group: 17,
      twins: 9,
      answer_shares: 2,
      distribution_distance_by_item: 4,
      distance_by_group_and_item: 4,
      model_reliability: 1,
      structure: 2,
      omega: 1,
      loadings: 1,
      score_correlations: 2,
    });

    await alter(out, { twins: "r_within", omega: "omega", loadings: "loading", score_correlations: "r" });
    expect(runR(out).wrong).toEqual({ twins: 1, omega: 1, loadings: 1, score_correlations: 1 });
  },
);

test.skipIf(!RSCRIPT)("R agrees with the demo of a study that has every type of item", { tags: "slow" }, async () => {
  const out = scratchFolder();
  expect(await twinpanel(["demo", "deposit", "--out", out, "--format", "csv"])).toMatchObject({ code: 0 });

  expectAgreement(join(out, "deposit"), { consistency: 4, effects: 17, factorial_anova: 7 });
});
