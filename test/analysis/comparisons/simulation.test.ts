import { expect, test } from "vitest";
import { SIMULATED_STUDY, simulateDetection, simulateEffects } from "../../../bench/effects-simulation.mjs";
import { MATCHING_STUDY, SCENARIOS, simulateCoverage, simulateMatching } from "../../../bench/estimates-simulation.mjs";
import { analyse } from "../../../src/analysis/analyse.js";
import { seededRandom } from "../../../src/base/random.js";
import { attributeDesigns } from "../../../src/study/attribute-designs.js";
import { loadStudy } from "../../../src/study/load.js";
import { scratchFolder } from "../../support/scratch.js";

const load = (study: object = SIMULATED_STUDY) => loadStudy(scratchFolder({ "study.yaml": JSON.stringify(study) }));

/** Too few studies are run here to judge single contrasts. The benchmark does that. */
function meanFor(outcome: string, shares: Record<string, number>): number {
  const own = Object.entries(shares).filter(([name]) => name.includes(outcome));
  return own.reduce((sum, [, share]) => sum + share, 0) / own.length;
}

test("with unequal cells from 40, skewed ratings and rare choices, intervals cover and false verdicts are rare", {
  tags: "slow",
}, async () => {
  const product = { analyse, study: await load(), random: seededRandom("coverage") };

  const { effects, gaps, falseCalls } = simulateEffects({ ...product, size: 40, studies: 300 });

  for (const outcome of ["rating", "pick"]) {
    expect(meanFor(outcome, effects)).toBeGreaterThanOrEqual(0.93);
    expect(meanFor(outcome, gaps)).toBeGreaterThanOrEqual(0.93);
    expect(meanFor(outcome, falseCalls)).toBeLessThanOrEqual(0.07);
  }
  expect(meanFor("rating", effects)).toBeLessThan(0.97);
});

test("a gap of one SD is found with 100 in a cell", async () => {
  const product = { analyse, study: await load(), random: seededRandom("detection") };
  expect(simulateDetection({ ...product, size: 100, studies: 50 })).toBeGreaterThanOrEqual(0.9);
}, 60_000);

test.each(Object.keys(SCENARIOS))("with %s, the intervals from 100 people cover", { tags: "slow" }, async (name) => {
  const study = await load(SCENARIOS[name].study);
  const product = { analyse, study, design: attributeDesigns(study)[0], random: seededRandom(name) };
  const covered = meanFor("", simulateCoverage(SCENARIOS[name], { ...product, studies: 300 }));
  expect(covered).toBeGreaterThanOrEqual(0.93);
  expect(covered).toBeLessThan(0.97);
});

test("a model with the opposite effect, or none, is hardly ever matched", { tags: "slow" }, async () => {
  const product = { analyse, study: await load(MATCHING_STUDY), random: seededRandom("matching") };
  expect(meanFor("", simulateMatching({ ...product, studies: 60 }))).toBeLessThanOrEqual(0.01);
});
