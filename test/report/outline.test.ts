import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { Dataset } from "../../src/analysis/dataset.js";
import { tabulate } from "../../src/analysis/tabulate.js";
import { readDataset } from "../../src/dataset/read-dataset.js";
import { simulateParticipants } from "../../src/humans/simulation/participants.js";
import { figuresOf } from "../../src/report/figures/figures.js";
import { writeHtml } from "../../src/report/formats/html.js";
import { documentsOf } from "../../src/report/outline.js";
import { readmeOf } from "../../src/report/readme.js";
import { methodsText } from "../../src/report/text/methods.js";
import { mean } from "../../src/stats/index.js";
import { CONJOINT } from "../support/conjoint-study.js";
import { scratchStore } from "../support/store.js";
import { SMALL_STUDY, smallStudy } from "../support/study.js";
import { analysed, twoModels, written } from "./exports.js";

async function outlined(data: Dataset, ...more: any[]) {
  const results = analysed(data, ...more);
  const figures = await figuresOf(results);
  const { report, supplement } = documentsOf(results, figures);
  return { results, figures, report: report.blocks as any[], supplement: supplement.blocks as any[] };
}

const ofKind = (blocks: any[], kind: string) => blocks.filter((block) => block.kind === kind);
const paragraphs = (blocks: any[]) => ofKind(blocks, "paragraph").map(({ text }) => text);

test("every figure is shown once, the supplement has every table with rows, and it repeats no paragraph", async () => {
  const { results, figures, report, supplement } = await outlined(await twoModels());
  const ids = (all: { id: string }[]) => all.flatMap(({ id }) => id || []).sort();
  expect(ids(ofKind([...report, ...supplement], "figure").map(({ figure }) => figure))).toEqual(ids(figures));

  expect(ids(ofKind(supplement, "table").map(({ table }) => table))).toEqual(
    ids(results.tables.filter(({ rows }) => rows.length > 0)),
  );
  const told = paragraphs(report).join(" ");
  expect(paragraphs(supplement).length).toBeGreaterThan(0);
  expect(paragraphs(supplement).filter((text) => told.includes(text.slice(0, -1)))).toEqual([]);
});

test("the report has a journal's order, and each table and figure follows the text that calls it out", async () => {
  const { report } = await outlined({ ...(await twoModels()), origin: "simulated" });
  const headings = ofKind(report, "heading").filter(({ level }) => level === 1);
  expect(report[0]).toMatchObject({ kind: "notice", text: expect.stringMatching(/^Simulated data/) });
  expect(headings.map(({ text }) => text)).toEqual(["In short", "Results", "Methods"]);
  for (const [kind, name] of [
    ["table", "Table"],
    ["figure", "Figure"],
  ]) {
    expect(ofKind(report, kind!).length).toBeGreaterThan(1);
    for (const [place, block] of ofKind(report, kind!).entries()) {
      const before = report.slice(0, report.indexOf(block));
      const passage = before.slice(before.findLastIndex((one) => one.kind === "heading"));
      expect(paragraphs(passage).join(" ")).toMatch(new RegExp(`(\\(|[Ss]ee ).*${name} ${place + 1}\\b`));
    }
  }
  expect(paragraphs(report)[0]).toMatch(/, see Figure 1 \(.+\)\.$/);
});

test("the supplement says once why tables could not be made, and is silent on those that do not apply", async () => {
  const failing = (id: string) =>
    tabulate({ id, title: id, columns: [], notes: [], empty: "None." }, () => [
      { origin: "real", x: mean([Number.NaN]) },
    ]);
  const people = { ...(await twoModels()), setups: [] };
  const missing = async (data: Dataset, ...more: any[]) => {
    const { supplement } = await outlined(data, ...more);
    const start = supplement.findIndex(({ id }) => id === "missing");
    return start < 0 ? [] : paragraphs(supplement.slice(start));
  };
  expect(await missing(people)).toEqual([]);
  expect(await missing(people, failing("One"), failing("Two"))).toEqual([
    expect.stringMatching(/^“One” and “Two”: This table could not be computed/),
  ]);
  const study = await smallStudy({ analysis: { include: ["sample", "consistency"] } });
  expect(await missing({ ...people, study })).toEqual([expect.stringContaining("No setup has two or more repeats")]);
});

test("the exported report and supplement link to each other, and to nothing that is not there", async () => {
  const folder = await written(writeHtml, analysed(await twoModels()));

  for (const [name, other] of [
    ["report.html", "supplement.html"],
    ["supplement.html", "report.html"],
  ] as const) {
    const page = readFileSync(join(folder, name), "utf8");
    const links = [...page.matchAll(/<a href="([^"]*)"/g)].map(([, address]) => address!);
    expect(links).toContain(other);
    expect(
      links.filter((link) => !readdirSync(folder).includes(link) && !page.includes(` id="${link.slice(1)}"`)),
    ).toEqual([]);
  }
});

test("the README names only files that were written, and says when the data are simulated", async () => {
  const results = analysed({ ...(await twoModels()), origin: "simulated" });
  const readme = readmeOf([results], ["report.html", "supplement.html", "figure_sae.png"]);

  expect(readme).toMatch(/Simulated data.*report\.html\n +Start here/s);
  expect(readme).not.toMatch(/docx|csv/i);
});

test("the methods claim nothing about how an imported model was asked", async () => {
  const data = await twoModels();
  const setups = [{ ...data.setups[0]!, kind: "imported" as const, imported: true, asking: "unknown" }];
  const methods = methodsText(analysed({ ...data, setups })).join(" ");

  expect(methods).toMatch(/The answers of near were collected with other software.*Fill in: for the imported model/);
  expect(methods).not.toMatch(/temperature|was given to/);
});

test("imported twins are called twins in the report", async () => {
  const data = await twoModels();
  const respondents = data.participants.map(({ id, condition, answers }) => ({
    ...{ id: `twin-${id}`, condition: condition!, answers, repeat: 1, distributions: new Map() },
    persona: { id, columns: {}, twinOf: id },
  }));
  const imported = { kind: "twins" as const, role: "twins", imported: true, asking: "unknown", respondents };
  const { report } = await outlined({ ...data, setups: [{ ...data.setups[0]!, ...imported }] });
  expect(paragraphs(report).join(" ")).toMatch(/the twins played by near/i);
});

test("a conjoint does not hide the effect of a treatment that comes with it", async () => {
  const [main] = SMALL_STUDY.sections;
  const simulation = { effects: [{ outcome: "trust", when: { condition: "b" }, shift: 3 }] };
  const study = await smallStudy({ sections: [main, { id: "jobs", conjoint: CONJOINT }], simulation });
  const store = await scratchStore();
  await simulateParticipants(store, study, { finishers: 24, means: {} });
  const { report } = await outlined(await store.snapshot((db) => readDataset(db, study, "simulated")));
  const headings = ofKind(report, "heading").map(({ text }) => text);
  expect(headings).toEqual(expect.arrayContaining(["Effects", "Effects of the attributes"]));
  expect(paragraphs(report).join(" ")).toContain("It was higher for b than for a");
  expect(paragraphs(report).find((text) => text.startsWith("Among people"))).toContain("higher for b than for a");
});
