import { expect, test } from "vitest";
import { simulateParticipants } from "../../../src/humans/simulation/participants.js";
import { openStore } from "../../../src/store/store.js";
import { loadStudy } from "../../../src/study/load.js";
import { translatedFolder } from "../../support/languages.js";
import { SMALL_STUDY } from "../../support/study.js";
import { csvRows } from "../exports.js";
import { alter, csvOf, expectAgreement, exportAfter, options, page, RSCRIPT, runR } from "./support.js";

const CHANGES = {
  languages: ["en", "ar", "cy"],
  conditions: SMALL_STUDY.conditions.slice(0, 2),
  demographics: [{ id: "region", type: "choice", text: "Where do you live?", options: options("north", "south") }],
  sections: [
    ...SMALL_STUDY.sections,
    { id: "more", pages: [page("tip", { id: "tip", type: "choice", text: "A tip?", options: options("no", "yes") })] },
  ],
  consent: "A model may answer as you.",
  models: { twins: { disclosure: "A model may answer as you." } },
  analysis: { effects: { by: "region", covariates: ["language"] }, anova: [{ factor: "language" }] },
};
const FILES = {
  "each.csv": csvOf(7, (row) => ({ id: `e${row}`, age: 20 + row, weight: 1 + (row % 3) })),
  "own.csv": csvOf(12, (row) => ({ id: `o${row}`, age: 40 + row, language: ["en", "ar", "cy"][row % 3] })),
};

test.skipIf(!RSCRIPT)("R recomputes a study in three languages", { tags: "slow", timeout: 240_000 }, async () => {
  const cwd = await translatedFolder(["ar", "cy"], CHANGES, FILES);
  const [study, store] = [await loadStudy(cwd), await openStore(`${cwd}/data/twinpanel.db`)];
  await simulateParticipants(store, study, { finishers: 60 });
  await store.close();

  const out = await exportAfter(cwd, [
    "run . --model simulated:a --language all --repeats 4 --temperature 1",
    "run . --model simulated:b --language en ar --repeats 2 --temperature 0",
    "run . --model simulated:a --language all --personas each.csv --repeats 1",
    "run . --model simulated:a --personas own.csv --repeats 1",
    "run . --model simulated:b --twins",
  ]);

  expect(
    csvRows(out, "setup_sizes")
      .map(({ respondents, language }) => `${respondents} ${language}`)
      .sort(),
  ).toEqual([
    ...["personas ", "personas ar", "personas cy", "personas en"],
    ...["repeats ar", "repeats ar", "repeats cy", "repeats en", "repeats en", "twins "],
  ]);
  expectAgreement(out, { language_differences: 17, effects_by_group: 17, reliability_by_group: 5 });
  await alter(out, { language_differences: "gap" });
  expect(runR(out).wrong).toEqual({ language_differences: 1 });
});
