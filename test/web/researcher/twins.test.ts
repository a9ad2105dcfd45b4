import { expect, test } from "vitest";
import { DISCLOSURE } from "../../models/twins/twinned.js";
import { HOME, startDashboard } from "./dashboard.js";

const RUNS = `${HOME}/runs`;

test("the form shows what a twin is told, as text, and then asks each person's twin once", async () => {
  const town = { id: "town", type: "text", text: "Your town?" };
  const models = { defaults: { repeats: 3 }, twins: { disclosure: DISCLOSURE, demographics: ["town"] } };
  const fielding = { strata: [], eligibility: [] };
  const { researcher, join } = await startDashboard({ consent: DISCLOSURE, demographics: [town], models, fielding });
  await (await join("", { town: "Ulm &amp; Bonn" })).finish();
  const form = { provider: "simulated", name: "a", role: "none", variant: "baseline", repeats: 3, twins: "yes" };
  await researcher.open(`${RUNS}/new`);

  await researcher.post(`${RUNS}/new`, form);
  expect(researcher.text("#twins")).toContain('"Your town?": "Ulm &amp; Bonn"');
  await (await researcher.start(RUNS, form)).ending();

  expect(researcher.text("#state")).toContain("Finished 3 of 3 calls");
  expect(researcher.text("#output")).toContain("Twins: 1 of 1 participant.");
});
