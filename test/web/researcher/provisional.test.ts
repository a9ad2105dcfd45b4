import { expect, test } from "vitest";
import { modelSpec } from "../../../src/models/providers/model-spec.js";
import { runProtocol } from "../../../src/protocol/run-protocol.js";
import { HOME, MODELS, startDashboard } from "./dashboard.js";

test("a decision that rests on published means is marked as provisional", async () => {
  const published = { source: "An earlier study", means: { trust: { a: { mean: 3 }, b: { mean: 4 } } } };
  const { researcher, store, study } = await startDashboard({ models: MODELS, analysis: { published } });
  await runProtocol(store, study, { models: [modelSpec("simulated:a")] });

  await researcher.open(`${HOME}/protocol`);

  expect(researcher.text("#decision-models")).toMatch(/Provisional.*rests on the means published in An earlier study/);
  expect(researcher.text("#decision-temperature")).not.toContain("Provisional");
});
