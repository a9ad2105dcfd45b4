// How often the intervals of effects and gaps hold the truth, and how often the verdicts are wrong.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { seededRandom } from "../dist/base/random.js";
import { analyse, loadStudy } from "../dist/index.js";
import { SIMULATED_STUDY, simulateDetection, simulateEffects } from "./effects-simulation.mjs";
import { report, scaled, scratchFolder } from "./measure.mjs";

const STUDIES = scaled(2000);
/** The targets hold from this many respondents in the smallest cell. */
const PROMISED_FROM = 40;

const path = join(scratchFolder(), "study.yaml");
writeFileSync(path, JSON.stringify(SIMULATED_STUDY));
const product = { analyse, study: await loadStudy(path) };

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
