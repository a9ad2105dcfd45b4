import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { sampleSizes } from "../../src/sharing/plan/sample-size.js";
import { meanPower, sharePower } from "../../src/stats/power.js";
import { loadStudy } from "../../src/study/load.js";
import { SMALL_STUDY, smallStudy } from "../support/study.js";

const R = JSON.parse(readFileSync(new URL("../fixtures/statistics/power.json", import.meta.url), "utf8"));
const HALF = { share: 0.5, variance: 1 };
const TWO = { conditions: SMALL_STUDY.conditions.slice(0, 2) };
const options = ["no", "yes"].map((id) => ({ id, label: id }));
const CHOICE = {
  ...TWO,
  scores: [],
  sections: [
    { id: "s", pages: [{ id: "p", groups: [{ items: [{ id: "go", type: "choice", text: "Go?", options }] }] }] },
  ],
};

test("sample sizes for ratings are those of power.t.test, for two groups and for pairs", async () => {
  const between = await smallStudy(TWO);
  const levels = ["trust_1", "trust_3"].map((id) => ({ id, of: id }));
  const paired = await smallStudy({
    conditions: SMALL_STUDY.conditions.slice(0, 1),
    analysis: { primary: ["liking"], effects: { within: [{ id: "liking", factor: "time", levels }] } },
  });
  for (const { d, power, alpha, n, pairs } of R.means) {
    expect(meanPower([HALF, HALF], d, { total: 2 * n, alpha })).toBeCloseTo(power, 8);
    const needed = (study: typeof between) =>
      sampleSizes(study, { effect: d, power, alpha, correlation: 0.3 }).rows.map((row) => row.needed[0]?.perCondition);
    expect(needed(between)).toEqual([[Math.ceil(n)]]);
    expect(needed(paired)).toEqual([[Math.ceil(pairs)]]);
  }
});

test("sample sizes for shares are those of power.prop.test", async () => {
  const study = await smallStudy(CHOICE);
  for (const { p1, p2, power, alpha, n } of R.shares) {
    expect(sharePower([[HALF], [HALF]], [p1, p2], { total: 2 * n, alpha })).toBeCloseTo(power, 9);
    expect(sampleSizes(study, { shares: [p1, p2], power, alpha }).rows[0]?.needed[0]?.perCondition).toEqual([
      Math.ceil(n),
    ]);
  }
});

test("the smallest effects for the study's target are R's", async () => {
  for (const { n, power, alpha, d, p2 } of R.smallest) {
    const smallest = async (changes: object) =>
      sampleSizes(await smallStudy({ ...changes, fielding: { target: 2 * n } }), { power, alpha, shares: [0.2, 0.3] })
        .rows[0]?.smallest[0];
    expect(await smallest(TWO)).toBeCloseTo(d, 8);
    expect(await smallest(CHOICE)).toBeCloseTo(p2 - 0.2, 8);
  }
});

test("main effects and the interaction of a 2 x 2 design need what its linear model does, also under Holm", async () => {
  const deposit = await loadStudy("deposit");
  const analysis = { ...deposit.definition.analysis, primary: ["fairness"], effects: undefined };
  const study = { ...deposit, definition: { ...deposit.definition, analysis } };
  for (const [level, { d, main, interaction }] of R.factorial.entries()) {
    const { rows, tests } = sampleSizes(study, { effect: d });
    expect(tests).toBe(3);
    expect(rows.map(({ contrasts, needed }) => [contrasts.length, needed[0]?.perCondition[level]])).toEqual([
      [2, Math.ceil(main)],
      [1, Math.ceil(interaction)],
    ]);
  }
});

test("impossible assumptions are refused, and a target too small for any effect gives none", async () => {
  const study = await smallStudy(TWO);
  expect(() => sampleSizes(study, { power: 80 })).toThrow("The power must be from 0.5 to 0.999.");
  expect(() => sampleSizes(study, { shares: [0.5, 0.5] })).toThrow("must differ");
  expect(sampleSizes(study, { target: 3 }).rows[0]?.smallest).toEqual([null]);
});
