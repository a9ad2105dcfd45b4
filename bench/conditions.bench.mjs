// Pairs of conditions grow with the square of their number, so the most that a study may have make the longest tables.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { report, scaled, scratchFolder } from "./measure.mjs";
import { timedExport, withPeople } from "./simulated-studies.mjs";

const folder = scratchFolder();
const numbered = (length, make) => Array.from({ length }, (_, index) => make(index + 1));
const [conditions, people] = [Math.max(2, scaled(200)), scaled(1000)];
const items = numbered(20, (n) => ({ id: `item_${n}`, text: `Statement ${n} about {name}.` }));
const study = {
  id: "many",
  title: "Many conditions",
  consent: "You may stop at any time.",
  debriefing: "Thank you.",
  scales: { agreement: { max: 7, labels: ["Disagree", "", "", "", "", "", "Agree"] } },
  conditions: numbered(conditions, (n) => ({ id: `c${n}`, vars: { name: `guide ${n}` } })),
  sections: [{ id: "ratings", pages: [{ id: "ratings", groups: [{ items }] }] }],
  scores: numbered(4, (n) => ({ id: `score_${n}`, items: items.slice(5 * n - 5, 5 * n).map(({ id }) => id) })),
};
writeFileSync(join(folder, "study.yaml"), JSON.stringify(study));

const path = await withPeople(join(folder, "many.db"), people, folder);
const { megabytes, seconds } = timedExport("everything", folder, path, join(folder, "out"));
report(`Peak memory of every format for ${conditions} conditions, ${people} people and 20 items`, megabytes, {
  unit: "MB",
  atMost: 500,
  detail: `4 scores, ${seconds.toFixed(1)} s`,
});
