import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { Dataset } from "../../src/analysis/dataset.js";
import { figuresOf } from "../../src/report/figures/figures.js";
import { writeHtml } from "../../src/report/formats/html.js";
import { outlineOf } from "../../src/report/outline.js";
import { readmeOf } from "../../src/report/readme.js";
import { methodsText } from "../../src/report/text/methods.js";
import { smallStudy } from "../support/study.js";
import { analysed, largeTable, twoModels, written } from "./exports.js";

async function outlined(data: Dataset) {
  const results = analysed(data, largeTable(1, 1));
  const figures = await figuresOf(results);
  return { results, figures, ...outlineOf(results, figures) };
}

test("every table and figure is shown whole exactly once, and the report has at most eight", async () => {
  const { results, figures, opening, sections, supplement } = await outlined(await twoModels());
  const ids = (all: { id: string }[]) => all.map(({ id }) => id).sort();
  const all = [...sections, ...supplement];

  const tables = all.flatMap(({ tables, unprinted }) => [...tables, ...unprinted]);
  expect(ids(tables).filter((id) => !id.endsWith("-excerpt"))).toEqual(ids(results.tables));
  expect(ids([opening.figure!, ...all.flatMap(({ figures }) => figures)])).toEqual(ids(figures));
  expect(1 + sections.flatMap(({ tables, figures }) => [...tables, ...figures]).length).toBeLessThanOrEqual(8);
  expect(supplement[0]!.tables[0]!.number).toBe("S1");
});

test("closeness opens the report of a study with published means, unless it names primary outcomes", async () => {
  const data = await twoModels();
  const published = { source: "An earlier paper", means: { trust: { a: { mean: 1 } } } };
  const opening = async (analysis: object) =>
    (await outlined({ ...data, study: await smallStudy({ analysis }) })).opening;

  const closeness = await opening({ published });
  expect(closeness.figure?.id).toBe("sae");
  expect(closeness.answers).toEqual([expect.stringContaining("Of 2 setups, the closest was near")]);
  expect((await opening({ published, primary: ["trust"] })).figure?.id).toBe("effects");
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

  expect(methods).toMatch(/The answers of near .* prompts and settings are unknown/);
  expect(methods).not.toMatch(/temperature|were put to/);
});

test("imported twins are called twins on the first screen", async () => {
  const data = await twoModels();
  const respondents = data.participants.map(({ id, condition, answers }) => ({
    ...{ id: `twin-${id}`, condition: condition!, answers, repeat: 1, distributions: new Map() },
    persona: { id, columns: {}, twinOf: id },
  }));
  const imported = { kind: "twins" as const, role: "twins", imported: true, asking: "unknown", respondents };
  const { opening } = await outlined({ ...data, setups: [{ ...data.setups[0]!, ...imported }] });

  expect(opening.figure?.id).toBe("effects");
  expect(opening.answers).toEqual([expect.stringMatching(/the twins by near/i), expect.stringContaining("baseline")]);
});
