import { expect, test } from "vitest";
import { pseudo, translatedStudy } from "../../support/languages.js";
import { HOME, simulatedRun, startDashboard } from "./dashboard.js";

const RUNS = `${HOME}/runs`;

test("a run's form offers the languages, and the pages name each setup's", { tags: ["slow"] }, async () => {
  const { researcher } = await startDashboard({}, { study: await translatedStudy(["el", "cy"]) });
  await researcher.open(`${RUNS}/new`);
  expect(researcher.text()).toMatch(/English \(en\) Greek \(el\) Welsh \(cy\)/);
  await researcher.post(`${RUNS}/new`, { ...simulatedRun(), language: "fr" });
  expect(researcher.text("[role=alert]")).toContain('There is no language "fr"');

  await (await researcher.start(RUNS, { ...simulatedRun(), language: ["en", "el"] })).ending();

  expect(researcher.text("#state")).toContain("24 of 24 calls");
  await researcher.open(RUNS);
  expect(researcher.texts(".setups tbody a").map((label) => label.split(" · ").at(-1))).toEqual([
    "language en",
    "language el",
  ]);
  await researcher.follow(".setups tbody tr:nth-child(2) a");
  expect(researcher.text()).toContain(pseudo("Guide A is right.", "el"));
});
