import { expect, test } from "vitest";
import { modelSpec } from "../../../src/models/providers/model-spec.js";
import { rereadAnswers } from "../../../src/models/run-study.js";
import { SMALL_CALLS, startLab } from "../running.js";

test("reading replies again keeps the probability of every scale point", async () => {
  const lab = await startLab();
  await lab.run(modelSpec("simulated:trial", { settings: { logprobs: true } }), { temperatures: [1] });
  const distributions = async () =>
    (await lab.dataset()).setups[0]!.respondents.flatMap((respondent) => [...respondent.distributions.values()]);
  const first = await distributions();
  await lab.store.write((db) => db.updateTable("calls").set({ reader_version: 0 }).execute());

  expect(await rereadAnswers(lab.store)).toBe(SMALL_CALLS);

  expect(first[0]!.probabilities.filter((share) => share > 0).length).toBeGreaterThan(1);
  expect(await distributions()).toEqual(first);
});
