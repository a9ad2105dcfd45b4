import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { simulateStudy } from "../../../src/demo/simulate-study.js";
import { readResults } from "../../../src/report/export-study.js";
import { openStore } from "../../../src/store/store.js";
import { loadStudy } from "../../../src/study/load.js";
import { twinpanel } from "../../support/command.js";
import { covariateStudy, FACTORS } from "../../support/estimate-studies.js";
import { scratchFolder } from "../../support/scratch.js";
import { scratchStore } from "../../support/store.js";
import { studyFolder } from "../../support/study.js";
import { strayNumbers, withOneNumberChanged } from "./numbers.js";
import { toldIn } from "./told.js";

async function imported(name: string) {
  const folder = fileURLToPath(new URL(`../../fixtures/${name}`, import.meta.url));
  const database = join(scratchFolder(), "answers.db");
  for (const [file, ...flags] of [["people.csv"], ["model.csv", "--model", "Quince"]])
    if (existsSync(join(folder, file)))
      expect((await twinpanel(["import", folder, join(folder, file), "--db", database, ...flags])).code).toBe(0);
  const [study, store] = [await loadStudy(folder), await openStore(database)];
  return store.snapshot((db) => readResults(db, study)).finally(() => store.close());
}

async function simulated(name: string) {
  const [study, store] = [await loadStudy(name), await scratchStore()];
  await simulateStudy(store, study, () => {});
  return store.snapshot((db) => readResults(db, study));
}

const straysIn = (results: any) =>
  toldIn(results).flatMap((told) => strayNumbers(told, results).map((number) => `${number} in: ${told.text}`));

test.each([
  ...["covariates", "weights", "raking", "mixed", "restricted"].map((name) => `estimates/${name}`),
  ...["factorial", "fairness"].map((name) => `comparisons/${name}`),
])("each number in the sentences on %s is in a table, and would not be if it were changed", async (name) => {
  const results = await imported(name);
  expect(straysIn(results)).toEqual([]);

  const changed = toldIn(results).flatMap((told) => withOneNumberChanged(told, results));
  const unnoticed = changed.filter((told) => strayNumbers(told, results).length === 0);

  expect(changed.length).toBeGreaterThan(10);
  // A number that stands alone can turn into another that its tables happen to hold.
  expect(unnoticed.length / changed.length).toBeLessThan(0.1);
});

test.each(["deposit", "precios", "pma", "morallens"])(
  "each number in the sentences on the demo's %s is in a table",
  { tags: "slow" },
  async (name) => {
    expect(straysIn(await simulated(name))).toEqual([]);
  },
);

test("each number in the sentences on corrected estimates is in a table", { tags: "slow" }, async () => {
  const changes = covariateStudy(FACTORS);
  const analysis = { primary: ["blame"], corrected: { population: "Adults." } };
  const results = await simulated(studyFolder({ ...changes, analysis }));
  expect(toldIn(results).map(({ topic }) => topic)).toContain("Corrected estimates");
  expect(straysIn(results)).toEqual([]);
});
