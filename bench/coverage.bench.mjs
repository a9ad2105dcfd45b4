// How often the intervals of the comparison hold the true value, in populations where it is known.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { seededRandom } from "../dist/base/random.js";
import { analyse, loadStudy } from "../dist/index.js";
import { oneItemPopulation, simulateCoverage, simulateSampledModels } from "./coverage-simulation.mjs";
import { report, scaled, scratchFolder } from "./measure.mjs";

const STUDIES = scaled(500);
/** A claimed percentage, less two standard errors of a share over this many studies. */
const atLeast = (claim) => Number((claim - 2 * Math.sqrt((claim * (100 - claim)) / STUDIES)).toFixed(1));

const file = readFileSync(new URL("../test/fixtures/sample/participants.csv", import.meta.url));
const participants = parse(file, { columns: true, cast: true }).map(({ condition, ...answers }) => ({
  condition,
  status: "complete",
  exclusions: [],
  answers: new Map(Object.entries(answers)),
}));
const population = { study: await loadStudy("pma"), origin: "simulated", participants };

for (const size of [5, 20, 48]) {
  const random = seededRandom(`coverage:${size}`);
  const { bounds, pairs, separated } = simulateCoverage({ analyse, population, size, studies: STUDIES, random });
  console.log(`${STUDIES} simulated studies of ${size} people a condition`);
  for (const [sae, share] of Object.entries(bounds))
    report(`  Bounds cover a true SAE of ${sae}`, 100 * share, { unit: "%", atLeast: atLeast(95) });
  for (const [pair, share] of Object.entries(pairs).sort()) {
    const detail = `excludes zero in ${(100 * separated[pair]).toFixed(1)}%`;
    report(`  Paired interval covers, true SAE ${pair}`, 100 * share, { unit: "%", atLeast: atLeast(95), detail });
  }
}

async function oneItem(counts) {
  const path = join(scratchFolder(), "study.yaml");
  const pages = [{ id: "page", groups: [{ items: [{ id: "q", text: "Do you agree?" }] }] }];
  const scales = { agree: { max: counts.length, labels: counts.map((_, point) => `Point ${point + 1}`) } };
  const texts = { id: "one-item", title: "One item", consent: "Consent", debriefing: "Thanks" };
  const scores = [{ id: "agreement", items: ["q"] }];
  writeFileSync(path, JSON.stringify({ ...texts, scales, sections: [{ id: "main", pages }], scores }));
  return oneItemPopulation(await loadStudy(path), counts);
}

const designs = [
  ["one five-point item", await oneItem([10, 20, 40, 20, 10]), 100, [2, 3, 5, 20]],
  ["one two-point item", await oneItem([72, 28]), 100, [2, 3, 5, 20]],
  ["the synthetic sample", population, 48, [2, 3, 5]],
];
for (const [name, people, size, counts] of designs) {
  for (const repeats of counts) {
    const random = seededRandom(`sampled:${name}:${repeats}`);
    const found = simulateSampledModels({ analyse, population: people, size, repeats, studies: STUDIES, random });
    console.log(`Models that answer as people do: ${name}, ${repeats} repeats`);
    const detail = `different in ${(100 * found.different).toFixed(1)}%`;
    report("  90% equivalence interval covers", 100 * found.equivalence, { unit: "%", atLeast: atLeast(90), detail });
    if (found.bounds === undefined) continue;
    report("  Bounds cover", 100 * found.bounds, { unit: "%", atLeast: atLeast(95) });
    report("  Paired interval covers", 100 * found.pairs, { unit: "%", atLeast: atLeast(95) });
  }
}
