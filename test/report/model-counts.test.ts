import { expect, test } from "vitest";
import { replyFinding } from "../../src/analysis/calls/findings.js";
import { sampleFinding } from "../../src/analysis/sample/findings.js";
import { studyText } from "../../src/cli/models/status-text.js";
import { methodsText } from "../../src/report/text/methods.js";
import { runSummary } from "../../src/web/researcher/models/summaries.js";
import { startMock } from "../models/providers/mock-servers.js";
import { rating, startLab } from "../models/running.js";
import { analysed } from "./exports.js";

async function askedInTwoWays() {
  const [lab, mock] = [await startLab(), await startMock("openai", rating(4))];
  await lab.run(mock.spec());
  await lab.run(mock.spec(), { personas: [{ id: "p1", system: "You are 30.", columns: { age: "30" } }], assign: true });
  return { lab, dataset: await lab.dataset() };
}

test("a model that was run with and without assigned personas counts once", async () => {
  const { lab, dataset } = await askedInTwoWays();
  const [plain, assigned] = dataset.setups.map(({ model }) => model);
  expect(assigned).toBe(`${plain} (assigned)`);

  const results = analysed(dataset);
  expect(methodsText(results).join(" ")).toContain("given to 1 large language model,");
  expect(methodsText(results).join(" ")).toContain("their 2 setups");
  expect(sampleFinding.say(results)[1]).toMatch(/by the language model .* is called a setup, and there were 2\./);
  expect((await runSummary(lab.store, lab.study, {})).totals).toMatchObject({ models: 1, setups: 2 });
});

test("a caveat names its model once, and the findings do not call it a failure", async () => {
  const { dataset } = await askedInTwoWays();
  const [setup] = dataset.setups;
  setup.caveats = [`${setup.model}: 24 items were never asked.`, "Screening on age is about the person."];

  const results = analysed(dataset);
  expect(methodsText(results).join(" ")).toContain(
    `] ${setup.model}: 24 items were never asked. Screening on age is about the person.`,
  );
  expect(replyFinding.say(results)).toContain("The methods have notes on how 1 setup was run.");
});

test("the status speaks of one reply and one request in the singular", () => {
  const spending = [{ model: "m", replies: 2, usd: 1, unknownCosts: 1 }];
  const batches = [{ model: "m", folder: "out", requests: 1, mostUsd: 0 }];
  const text = studyText({ id: "small", participants: [], setups: [], runs: [], spending, batches });
  expect(text).toMatch(/1 reply cost .*the cost of 1 reply is unknown.*1 request in out is still out/s);
});
