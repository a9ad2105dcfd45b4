// How often the intervals of effects and gaps hold the truth, and how often the verdicts are wrong.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { seededRandom } from "../dist/base/random.js";
import { analyse, loadStudy } from "../dist/index.js";
import { attributeDesigns } from "../dist/study/attribute-designs.js";
import { SIMULATED_STUDY, simulateDetection, simulateEffects } from "./effects-simulation.mjs";
import { MATCHING_STUDY, SCENARIOS, simulateCoverage, simulateMatching } from "./estimates-simulation.mjs";
import { report, scaled, scratchFolder } from "./measure.mjs";

const STUDIES = scaled(2000);
/** The targets hold from this many respondents in the smallest cell. */
const PROMISED_FROM = 40;

async function productFor(definition) {
  const path = join(scratchFolder(), "study.yaml");
  writeFileSync(path, JSON.stringify(definition));
  const study = await loadStudy(path);
  return { analyse, study, design: attributeDesigns(study)[0] };
}

const product = await productFor(SIMULATED_STUDY);

function worst(shares, pick) {
  const all = Object.values(shares);
  const share = pick(...all);
  const mean = all.reduce((sum, one) => sum + one) / all.length;
  const where = Object.keys(shares).find((name) => shares[name] === share);
  return { percent: 100 * share, detail: `the worst (${where}); the mean is ${(100 * mean).toFixed(1)}%` };
}

for (const size of [5, 10, 20, 40, 100]) {
  const random = seededRandom(`effects:${size}`);
  const { effects, gaps, falseCalls } = simulateEffects({ ...product, size, studies: STUDIES, random });
  console.log(`${STUDIES} simulated studies with ${size} people in the smallest cell`);
  for (const [name, { percent, detail }, target] of [
    ["Intervals cover the effect", worst(effects, Math.min), { atLeast: 93 }],
    ["Intervals cover the gap", worst(gaps, Math.min), { atLeast: 93 }],
    ["A model like people is called different", worst(falseCalls, Math.max), { atMost: 7 }],
  ])
    report(`  ${name}`, percent, { unit: "%", detail, ...(size >= PROMISED_FROM && target) });
  const found = simulateDetection({ ...product, size, studies: Math.ceil(STUDIES / 4), random });
  report("  A gap of one SD is found", 100 * found, { unit: "%", ...(size === 100 && { atLeast: 90 }) });
}

console.log(`${STUDIES} simulated studies of 100 people`);
for (const [name, scenario] of Object.entries(SCENARIOS)) {
  const given = { ...(await productFor(scenario.study)), studies: STUDIES, random: seededRandom(name) };
  const { percent, detail } = worst(simulateCoverage(scenario, given), Math.min);
  report(`  Intervals cover, with ${name}`, percent, { unit: "%", detail, atLeast: 93 });
}
const matching = { ...(await productFor(MATCHING_STUDY)), studies: STUDIES, random: seededRandom("matching") };
const { percent, detail } = worst(simulateMatching(matching), Math.max);
report("A model with the opposite effect, or none, is matched", percent, { unit: "%", detail, atMost: 1 });
