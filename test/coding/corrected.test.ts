import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { roundOf } from "../../src/coding/round.js";
import { modelSpec } from "../../src/models/providers/model-spec.js";
import { readResults } from "../../src/report/export-study.js";
import { figuresOf } from "../../src/report/figures/figures.js";
import { findingsOf } from "../../src/report/text/findings.js";
import { methodsText } from "../../src/report/text/methods.js";
import { readSubsample } from "../../src/store/coding/subsamples.js";
import { loadStudy } from "../../src/study/load.js";
import { startMock } from "../models/providers/mock-servers.js";
import { twinpanel } from "../support/command.js";
import { scratchFolder } from "../support/scratch.js";
import { Visitor } from "../support/visitor.js";
import { codedStudy, codedStudyFolder } from "./codebooks.js";
import { startCoding, textIn, verdictOn } from "./explained.js";

type Coding = Awaited<ReturnType<typeof startCoding>>;

const drawnTexts = ({ store, scheme }: Coding) => readSubsample(store.reader, roundOf(scheme));

/** A simulated coder, who gives each text the code that its first word names. */
async function code(coding: Coding, texts: { handle: string; text: string }[], link?: string) {
  const home = link ?? (await coding.linkFor("Ann"));
  for (const { handle, text } of texts) await new Visitor().post({ code: text.split(" ")[0] }, `${home}/${handle}`);
}

test("a judge finds Skill in 75% of texts and people in 50%, and the results lead with the people's share", async () => {
  const balance = { codebook: "reasons", groups: ["head", "heart"] };
  const folder = codedStudyFolder({ coding: { balance, subsample: { size: 60, balanceBy: ["topic"] } } });
  const coding = await startCoding(await loadStudy(folder));
  // Skill is in 3 of 4 texts on maps and in none on talk, so in half of all. The subsample has more of talk.
  const lines = Array.from({ length: 80 }, (_, row) => {
    const texts = [row % 8 < 6 ? "Skill plainly" : "Warmth plainly", row % 8 > 1 ? "Skill plainly" : "Warmth plainly"];
    return `${"ab"[row % 2]},4,4,4,${texts},${row % 8 < 6 ? "Warmth subtly" : "Warmth plainly"}`;
  });
  const header = "condition,trust_1,trust_2,trust_3,trust_1_explanation,trust_2_explanation,trust_3_explanation";
  const cwd = scratchFolder({ "people.csv": [header, ...lines].join("\n") });
  async function run(command: string, ...args: string[]) {
    const done = await twinpanel([...command.split(" "), folder, ...args], {
      cwd,
      env: { TWINPANEL_DB: coding.store.location },
    });
    expect(done.code, done.stderr).toBe(0);
    return done.stdout;
  }
  const mock = await startMock("compatible", (request) =>
    verdictOn(request, textIn(request) === "Warmth plainly" ? "Warmth" : "Skill"),
  );

  await run("import", "people.csv");
  await run("judge", "--model", "compatible:m", "--base-url", mock.url);
  await run("coders draw");
  const link = (await run("coders add", "Ann", "--public-url", coding.server.url)).trim();
  await code(coding, await drawnTexts(coding), link);
  await run("export", "--out", "results", "--format", "csv");

  const rowsOf = (id: string): any[] =>
    parse(readFileSync(join(cwd, "results", `${id}.csv`)), { columns: true, bom: true, cast: true });
  const skill = rowsOf("corrected_code_frequencies").find((row) => row.code === "Skill" && row.condition === "");
  expect(skill).toMatchObject({ judge_estimate: 0.75, texts: 240, people_texts: 60, texts_without_chance: 0 });
  expect([skill.ci_low < 0.5, skill.ci_high > 0.5, skill.ci_high < 0.7]).toEqual([true, true, true]);
  expect(skill.worth).toBeGreaterThan(60);
  expect(
    rowsOf("corrected_code_differences").filter((row) => row.condition === "b" && row.against === "a"),
  ).toHaveLength(4);

  const results = await coding.store.snapshot((db) => readResults(db, coding.study));
  const said = findingsOf(results)
    .map(({ text }) => text)
    .join(" ");
  expect(said).toMatch(
    /model-labelled by compatible:m, with shares corrected against human coders.*commonest code.*95% CI.*Uncorrected, the share of “.+” for people would be [72]5\.0%/,
  );
  expect(methodsText(results).join(" ")).toContain("corrected for the judge's errors");
  const figures = (await figuresOf(results)).filter(({ id }) => id.startsWith("code_"));
  expect(figures.map(({ svg }) => svg.includes("corrected against"))).toEqual([true, true]);

  // A replication package has other ids for the writers, and must give the same values.
  await run("package", "--out", "package.zip");
  expect((await twinpanel(["export", "package.zip", "--out", "again", "--format", "csv"], { cwd })).code).toBe(0);
  const file = (folder: string) => readFileSync(join(cwd, folder, "corrected_code_frequencies.csv"), "utf8");
  expect(file("again")).toBe(file("results"));
}, 120_000);

/** A study of one stratum, whose subsample can be drawn at any size. */
async function growing(codebook = {}) {
  const study = (size: number) => codedStudy({ codebook, coding: { subsample: { size, conditions: ["a"] } } });
  const coding = await startCoding(await study(4));
  return {
    ...coding,
    /** Adds participants until `count` more are in the condition a, and gives their ids. */
    async arrive(count: number) {
      const inA = async () =>
        (await coding.dataset()).participants.filter(({ condition }) => condition === "a").map(({ id }) => id);
      const before = await inA();
      while ((await inA()).length < before.length + count) await coding.write(["Skill", "Skill", "Warmth"]);
      return (await inA()).slice(before.length);
    },
    drawUpTo: async (size: number) => (await startCoding(await study(size), { store: coding.store })).draw(),
    chances: async () => (await coding.dataset()).subsamples![0].chances,
  };
}

const chancesIn = (chances: any, ids: string[]) => ids.flatMap((id) => [...(chances.get(id)?.values() ?? [])]);

test("texts that came after a draw have no chance until the next, and then a smaller one", async () => {
  const coding = await growing();
  const early = await coding.arrive(2);
  await coding.draw();
  await code(coding, await drawnTexts(coding));
  const late = await coding.arrive(2);

  expect(await coding.draw()).toMatchObject({ added: [], withoutChance: 6 });
  expect(chancesIn(await coding.chances(), [...early, ...late])).toEqual(Array(6).fill(4 / 6));

  expect(await coding.drawUpTo(8)).toMatchObject({ withoutChance: 0 });
  const texts = await drawnTexts(coding);
  await code(coding, texts);
  for (const ids of [early, late]) {
    const drawn = texts.filter(({ respondent }) => ids.includes(respondent)).length;
    expect(chancesIn(await coding.chances(), ids)).toEqual(Array(6).fill(drawn / 6));
  }
});

test("in a half-coded subsample, texts that coders meet last have no chance yet", async () => {
  const groups = [
    { id: "head", label: "Head", where: { topic: "maps" } },
    { id: "heart", label: "Heart" },
  ];
  const coding = await growing({ groups });
  const [id] = await coding.arrive(2);
  await coding.drawUpTo(6);
  await code(coding, (await drawnTexts(coding)).slice(0, 3));

  expect((await coding.dataset()).subsamples).toMatchObject([{ waiting: 3 }]);
  expect(Object.fromEntries((await coding.chances())!.get(id)!)).toEqual({ trust_1: 3 / 4, trust_2: 3 / 4 });
});

test.each([0, 2])(
  "a subsample without a record is uncorrected, until drawn again after %i more people",
  async (more) => {
    const coding = await growing();
    const early = await coding.arrive(3);
    await coding.draw();
    await code(coding, await drawnTexts(coding));
    await coding.judge([modelSpec("simulated:judge")]);
    await coding.store.write((db) => db.deleteFrom("subsample_strata").execute());
    expect([await coding.chances(), await coding.table("corrected_code_frequencies")]).toEqual([null, []]);
    const late = await coding.arrive(more);

    await coding.drawUpTo(more ? 6 : 4);
    await code(coding, await drawnTexts(coding));

    // The same data give the same draw, 4 of 9. Otherwise those 4 count for themselves, and 2 are drawn from the other 11.
    expect(chancesIn(await coding.chances(), [...early, ...late]).sort()).toEqual(
      more ? [...Array(11).fill(2 / 11), 1, 1, 1, 1] : Array(9).fill(4 / 9),
    );
  },
);

test("all of a model's personas can be drawn, as they are analysed together", async () => {
  const folder = codedStudyFolder();
  const coding = await startCoding(await loadStudy(folder));
  const mock = await startMock("compatible", () => "Rating: 4\nExplanation: Skill, I think.");
  const cwd = scratchFolder({ "personas.csv": "id,age\np,20\nq,40\nr,60\n" });
  const args = ["--model", "compatible:m", "--base-url", mock.url, "--personas", "personas.csv", "--repeats", "1"];
  const { code, stderr } = await twinpanel(["run", folder, ...args], {
    cwd,
    env: { TWINPANEL_DB: coding.store.location },
  });
  expect(code, stderr).toBe(0);

  // Three personas explain three items in two conditions.
  expect(await coding.draw()).toMatchObject({ eligible: 18, added: [{ texts: 18 }] });
});
