import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { analyse } from "../../src/analysis/analyse.js";
import type { Dataset } from "../../src/analysis/dataset.js";
import { choicesBefore } from "../../src/analysis/protocol/decisions.js";
import { resultsOf } from "../../src/analysis/results.js";
import { closestFinding } from "../../src/analysis/sae/findings.js";
import { saeRows } from "../../src/analysis/sae/tables.js";
import { figuresOf } from "../../src/report/figures/figures.js";
import { findingsOf, openingOf } from "../../src/report/text/findings.js";
import { methodsText } from "../../src/report/text/methods.js";
import { dataset, person, SAMPLE, syntheticSample, trust, trusting, trustingSetup } from "../analysis/datasets.js";
import { smallStudy } from "../support/study.js";
import { analysed, printedTables, twoModels } from "./exports.js";

const findings = (data: Dataset) =>
  findingsOf(analysed(data))
    .map(({ text }) => text)
    .join(" ");
const cautions = (data: Dataset) => openingOf(analysed(data)).cautions.join(" ");
const methods = (data: Dataset) => methodsText(analysed(data)).join(" ");

test("the findings name the closest model and set it against the yardsticks", async () => {
  const text = findings(await twoModels());

  // One point off over four cells. The pooled median of 3 is off by 2 + 1 + 1 + 2, and so is the other model.
  expect(text).toMatch(/closest was near, with an SAE of 1\.0.*, or 0\.25 scale points for each median/);
  expect(text).toContain("overall median, would give 6.0; every ranked setup had a lower SAE, except far");
  // Three of the second model's twelve units change between repeats.
  expect(text).toContain("the same answer every time was 100% for near and 75% for far");
});

test("a simulated model is never called the closest where a real one ran", async () => {
  const data = await twoModels();
  data.setups[0]!.origin = "simulated";

  expect(findings(data)).toMatch(/The answers of far had an SAE of 6\.0.*, or 1\.50 scale points/);
  expect(methods(data)).toContain("Simulated data: these results include some simulated models.");
});

test("a simulated model changes no finding or summary figure about a real one", async () => {
  const study = await smallStudy({ models: { variants: [{ id: "baseline" }, { id: "json", category: "format" }] } });
  const steady = ["baseline", "json"].map((variant) => trustingSetup("steady", { a: [2, 2], b: [4, 4] }, { variant }));
  const trial = [
    trustingSetup("trial", { a: [1, 2], b: [1, 2] }, { origin: "simulated" }),
    trustingSetup("trial", { a: [5, 4], b: [5, 4] }, { origin: "simulated", variant: "json" }),
  ];
  const aboutModels = (setups: Dataset["setups"]) =>
    findingsOf(analysed(dataset(study, [], setups)))
      .filter(({ table }) => ["consistency", "pss", "calls"].includes(table))
      .map(({ text }) => text);

  const [replies, repeats, prompts] = aboutModels(steady);

  expect(aboutModels([...trial, ...steady])).toEqual([
    `${replies} The findings leave out 2 simulated setups.`,
    repeats,
    prompts,
  ]);
  const scatter = async (setups: Dataset["setups"]) => {
    const { svg } = (await figuresOf(analysed(dataset(study, [], setups)))).find(({ id }) => id === "pss_prosa")!;
    return svg.match(/<(circle|path)/g)!.length;
  };
  expect(await scatter([...trial, ...steady])).toBe(await scatter(steady));
});

test("the opening names the scores on which R finds no difference between the conditions", async () => {
  const expected = JSON.parse(readFileSync(new URL("expected.json", SAMPLE), "utf8"));
  const alike = Object.keys(expected).filter((score) => expected[score].p >= 0.05);

  expect(alike).toEqual(["endorsement_witness", "judgment_witness"]);
  expect(openingOf(analysed(await syntheticSample())).opening[0]).toBe(
    "Among people, the conditions clearly differed on every score but Endorsement (witness) and Judgment (witness).",
  );
});

test("no difference is claimed where there is none", async () => {
  const text = findings(dataset(await smallStudy(), trusting({ a: [1, 2, 3], b: [1, 2, 3] })));

  expect(text).toContain("did not clearly differ between conditions, H(1) = 0.00");
  expect(text).not.toMatch(/higher|lower/);
});

test("a handful of people in a condition is pointed out", async () => {
  const five = [1, 2, 3, 4, 5];
  const said = async (d: number[]) => cautions(dataset(await smallStudy(), trusting({ a: five, b: five, c: five, d })));

  expect(await said([1, 2, 3, 4])).toContain("With fewer than 5 people in a condition");
  expect(await said(five)).not.toContain("With fewer than 5 people");
});

test("unfinished runs and unreadable replies are pointed out", async () => {
  const calls = { rated: 12, refused: 4, blocked: 0, cut_off: 0, unreadable: 8, failed: 0, pending: 5 };
  const data = dataset(await smallStudy(), [], [trustingSetup("tiny", { a: 1, b: 1, c: 1, d: 1 }, { calls })]);

  expect(cautions(data)).toContain("5 calls still pending");
  expect(findings(data)).toContain(
    "finished calls that gave a readable answer was 50%. Treat with care the results of tiny (50% readable)",
  );
  expect(methods(data)).toContain(
    "missing (4 refused by the model, 8 without one clear answer and 5 not yet answered).",
  );
});

test("the methods describe only what was run", async () => {
  const people = [
    ...trusting({ a: [1, 2], b: [3, 4] }),
    person("a", trust(5), { exclusions: ["speeding"] }),
    person("b", {}, { status: "started" }),
  ];
  const text = methods(dataset(await smallStudy(), people));

  expect(text).toContain("from 1 (Never) to 5 (Always)");
  expect(text).toContain("Kruskal-Wallis");
  expect(text).not.toMatch(/language model|SAE|ANOVA|imported|simulated/i);
});

test("replies from several hosts are flagged beside the model's numbers, in the findings and in the methods", async () => {
  const data = await twoModels();
  data.setups[0]!.hosts = ["East", "West"];
  const results = analysed(data);

  expect(saeRows(results, "sae").map(({ model, caveat }) => [model, caveat])).toEqual([
    ["near", true],
    ["far", false],
  ]);
  expect(findings(data)).toMatch(
    /Several hosts or model versions answered for near.*Take care: near was not asked wholly as the study describes/,
  );
  expect(methods(data)).toContain("the replies of near came from 2 hosts (East, West).");
  expect((await figuresOf(results)).find(({ id }) => id === "sae")?.caption).toContain(
    "near was not asked wholly as the study describes",
  );
});

test("after a protocol, the closest is sought in its final comparison and not among all prompts", async () => {
  const data = await twoModels();
  const [near, far] = data.setups;
  const middling = trustingSetup("middling", { a: [2, 2], b: [3, 3], c: [3, 3], d: [5, 5] });
  data.setups.push(middling);
  const figures = [{ setup: middling.id }, { setup: far!.id }];
  const ruling = { question: "closest", by: "rule", figures, follows: choicesBefore([], "closest") };
  const tables = analyse({ ...data, decisions: [ruling as any] }, ["sae"]);

  const text = [closestFinding.say(resultsOf(data, tables))].flat().join(" ");

  // The middling model is one point off in three of four cells.
  expect(text).toContain("In the protocol's final comparison, the closest was middling, with an SAE of 3.0");
  expect(text).toContain(`Picked afterwards from all setups, the smallest SAE would be 1.0, for ${near!.model}.`);

  const bySetup = tables.find(({ id }) => id === "sae_by_score")!;
  bySetup.rows.push(...Array(200).fill(bySetup.rows[0]));
  const printed = printedTables(resultsOf(data, tables)).find(({ id }) => id === "sae_by_score");
  expect(printed?.rows.map(([first]) => first).filter((name) => ["near", "far", "middling"].includes(name))).toEqual([
    "far",
    "middling",
  ]);
});
