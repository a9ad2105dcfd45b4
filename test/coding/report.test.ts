import { expect, test } from "vitest";
import { describeProgress } from "../../src/coding/progress.js";
import { roundOf } from "../../src/coding/round.js";
import { modelSpec } from "../../src/models/providers/model-spec.js";
import { readResults } from "../../src/report/export-study.js";
import { figuresOf } from "../../src/report/figures/figures.js";
import { findingsOf } from "../../src/report/text/findings.js";
import { methodsText } from "../../src/report/text/methods.js";
import { readSubsample } from "../../src/store/coding/subsamples.js";
import { notes } from "../analysis/datasets.js";
import { startMock } from "../models/providers/mock-servers.js";
import { Visitor } from "../support/visitor.js";
import { codedStudy } from "./codebooks.js";
import { startCoding, textIn, verdictOn } from "./explained.js";

async function withReport() {
  const balance = { codebook: "reasons", groups: ["head", "heart"], by: "topic" };
  const coding = await startCoding(await codedStudy({ coding: { balance } }));
  await coding.write(["Skill", "Record", "Warmth"]);
  const report = async () => {
    const results = await coding.store.snapshot((db) => readResults(db, coding.study));
    const said = findingsOf(results).map(({ text }) => text);
    const figures = (await figuresOf(results)).filter(({ id }) => id.startsWith("code_"));
    const saidOfAll = findingsOf({ ...results, withoutRehearsals: undefined }).map(({ text }) => text);
    return {
      saidOfAll: saidOfAll.join(" "),
      tables: results.tables,
      said: said.join(" "),
      methods: methodsText(results).join(" "),
      figures,
    };
  };
  return { ...coding, report };
}

test("a judge's codes are called model-labelled, and unchecked until a person has coded too", async () => {
  const coding = await withReport();
  expect(await coding.report()).toMatchObject({ figures: [], methods: expect.not.stringContaining("coding scheme") });
  const mock = await startMock("compatible", (request) => verdictOn(request, textIn(request)));
  await coding.judge([mock.spec("m", { label: "Our judge" })]);

  const { said, figures, tables, methods } = await coding.report();
  expect(said).toContain("Model-labelled: Our judge coded 3 of 3 texts given");
  expect(said).toContain("Nobody has checked the codes of Our judge");
  // Both texts on maps argue from the head, and the one on talk from the heart.
  expect(said).toMatch(/ran from −100 percentage points for .* the talk items to 100 for .* the maps items/);
  expect(figures.map(({ svg }) => svg.includes("model-labelled by Our judge"))).toEqual([true, true]);
  expect(notes(tables, "coders")).toContain("model-labelled");
  expect(methods).toMatch(/Our judge, requested as m,.*It ran with temperature 0 requested and at most 2,048 tokens/);

  await coding.draw();
  const link = await coding.linkFor("Ann");
  for (const { handle } of await readSubsample(coding.store.reader, roundOf(coding.scheme)))
    await new Visitor().post({ code: "Skill" }, `${link}/${handle}`);
  const checked = (await coding.report()).said;
  expect(checked).toContain("Our judge had precision .33, recall .33");
  expect(checked).not.toContain("Nobody has checked");
});

test("a judge that was stopped is reported with what it has not coded", async () => {
  const coding = await withReport();
  const mock = await startMock("compatible", (request) => verdictOn(request, textIn(request)));
  await coding.judge([mock.spec("m", { label: "Our judge" })], {}, { limit: 1 });

  const { said, methods } = await coding.report();

  expect(said).toContain("Our judge coded 1 of 3 texts (reasons; 2 not judged)");
  expect(methods).toMatch(
    /Our judge was given 1 of the 3 texts\..*Our judge.* was accessed through .* on \d+ \w+ \d{4}\./,
  );
  expect(await coding.table("coders")).toMatchObject([{ coded: 1, uncoded: 0, not_reached: 2 }]);
  expect(await describeProgress(coding.store.reader, coding.study, await coding.writers())).toContain(
    "  Our judge (model-labelled): 1 coded, 0 uncoded, 2 not yet judged",
  );
});

test("a simulated judge's codes of real texts say simulated wherever they appear", async () => {
  const coding = await withReport();
  await coding.judge([modelSpec("simulated:judge")]);

  const { said, saidOfAll, figures } = await coding.report();

  // Beside real participants the judge is a rehearsal, which the findings leave out.
  expect(said).not.toContain("Model-labelled");
  expect(saidOfAll).toContain("texts given (reasons; simulated)");
  expect(figures.map(({ svg }) => svg.includes("Simulated"))).toEqual([true, true]);
  for (const id of ["coders", "code_frequencies", "code_balance"])
    expect(new Set((await coding.table(id)).map(({ origin }) => origin))).toEqual(new Set(["simulated"]));
});
