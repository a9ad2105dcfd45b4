// How often a model's items are said to group differently from the people's, where the truth is known.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { seededRandom } from "../dist/base/random.js";
import { analyse, loadStudy } from "../dist/index.js";
import { report, scaled, scratchFolder } from "./measure.mjs";
import { datasetOf, inventory, STRUCTURES, simulateAnswers } from "./structure-simulation.mjs";

const STUDIES = scaled(200);
const DESIGN = { traits: 5, each: 5 };
/** 5%, plus two standard errors of a share over this many studies. */
const MOST_FALSE_ALARMS = Number((5 + 2 * Math.sqrt((5 * 95) / STUDIES)).toFixed(1));

const path = join(scratchFolder(), "study.yaml");
writeFileSync(path, JSON.stringify(inventory(DESIGN.traits, DESIGN.each)));
const study = await loadStudy(path);

for (const [people, size] of [
  [600, 30],
  [600, 100],
  [100, 100],
  [100, 500],
]) {
  const random = seededRandom(`structure:${people}:${size}`);
  const draw = (size, structure) => simulateAnswers({ ...DESIGN, size, structure, random });
  const studies = Array.from({ length: STUDIES }, () => {
    const models = Object.fromEntries(Object.keys(STRUCTURES).map((name) => [name, draw(size, name)]));
    return analyse(datasetOf(study, draw(people), models), ["structure"]).find(({ id }) => id === "structure").rows;
  });
  console.log(`${STUDIES} simulated studies of ${people} people, and models with ${size} respondents`);
  for (const name of Object.keys(STRUCTURES)) {
    const own = studies.map((rows) => rows.filter(({ model }) => model === name));
    const percent = (holds) => (100 * own.filter(holds).length) / STUDIES;
    const same = percent((rows) => rows.every(({ verdict }) => verdict === "same"));
    const fixed = percent((rows) => rows.some(({ congruence }) => congruence < 0.95));
    const detail = `all same in ${same.toFixed(1)}%; a component is under .95 in ${fixed.toFixed(1)}%`;
    const different = percent((rows) => rows.some(({ verdict }) => verdict === "different"));
    report(`  Said to differ: ${name}`, different, {
      unit: "%",
      detail,
      ...(name === "alike" && { atMost: MOST_FALSE_ALARMS }),
    });
  }
}
