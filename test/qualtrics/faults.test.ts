// Each survey in test/fixtures/qualtrics was once converted wrongly, or refused. What is expected is read off the survey.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { checkConversion } from "../../scripts/check-conversion.mjs";
import { exportStudy, modelSpec, planSetups, promptFor } from "../../src/index.js";
import { completeAnswer } from "../../src/instrument/answer.js";
import { importingInto } from "../humans/import/importing.js";
import { twinpanel } from "../support/command.js";
import { scratchFolder } from "../support/scratch.js";
import { convertedFile } from "./surveys.js";

/** Converts a survey, which must give a valid study that has lost no words. */
async function convert(name: string, { withExport = false, ...answers }: any = {}) {
  const path = (file: string) => join(import.meta.dirname, "../fixtures/qualtrics", name, file);
  const input = (file: string) => ({ name: file, bytes: readFileSync(path(file)) });
  const extras = withExport ? { responses: input("responses.csv") } : {};
  const result = await convertedFile(input("survey.qsf"), { extras, ...answers });
  const { study, folder, pages, errors, todo, mapFile } = result;
  expect(errors).toBeNull();
  expect(checkConversion(path("survey.qsf"), folder)).toMatchObject({ failures: [], warnings: [] });

  const conditions = study.conditions.map(({ id }) => id);
  /** The texts that someone with these answers reads, in order. */
  const read = (...who) =>
    pages(...who)
      .flatMap(({ text, groups }) => [
        text,
        ...groups.flatMap(({ leadIn, items }) => [leadIn, ...items.map((item) => item.text)]),
      ])
      .filter(Boolean);
  return {
    ...result,
    conditions,
    read,
    /** What each arm reads, with the arms in alphabetical order of that. */
    arms: (answers = {}) => conditions.map((condition) => read(answers, condition)).sort(),
    armWith: (text: string) => conditions.find((condition) => read({}, condition).includes(text))!,
    /** The to-do list, an entry a line. */
    list: todo.map(({ kind, about = "", items = [], text }) => `${kind}: ${about} [${items}] ${text}`).join("\n"),
    prompt(item: string, condition = conditions[0]) {
      const [setup] = planSetups(study, { models: [modelSpec("simulated:trial")] });
      return promptFor(study, setup, condition, item).user;
    },
    dryRun: () => twinpanel(["run", folder, "--model", "simulated:trial", "--dry-run"]),
    accepts: (id: string, given) => "answer" in completeAnswer(result.item(id), given),
    async importing(file = () => readFileSync(path("responses.csv"), "utf8")) {
      const into = await importingInto(study);
      const map = readFileSync(mapFile, "utf8");
      return {
        ...into,
        add: () => into.add(file(), { map }),
        refusal: () => into.refusal(file(), { map }),
        values: async (id: string) => (await into.people()).map(({ answers }) => answers[id]),
        async table(table: string) {
          const out = scratchFolder();
          await exportStudy(into.store, study, { out, formats: ["csv"] });
          return parse(readFileSync(join(out, `${table}.csv`)), { columns: true, bom: true, cast: true });
        },
      };
    },
  };
}

/** An export with codes, for the surveys that come without one. */
const exported =
  (ids: string[], ...rows: unknown[][]) =>
  () => {
    const headings = ["_recordId", ...ids];
    const importIds = headings.map((id) => `"{""ImportId"":""${id}""}"`);
    return [["ResponseId", ...ids], headings, importIds, ...rows.map((row, index) => [`R_${index}`, ...row])].join(
      "\n",
    );
  };

const labelsOf = ({ options }) => options.map(({ label }) => label);
const [ROBOT, NURSE] = ["A ROBOT gave the wrong pill.", "A NURSE gave the wrong pill."];
const TIMETABLE = "The new bus timetable is good.";

test.each(["one-of-two-vignettes", "condition-from-link"])(
  "%s: each arm, and its model, gets one story",
  async (name) => {
    const { arms, armWith, prompt } = await convert(name);
    expect(arms()).toEqual([
      [NURSE, "They are to blame."],
      [ROBOT, "They are to blame."],
    ]);
    for (const story of [ROBOT, NURSE]) expect(prompt("blame", armWith(story)).match(/A \w+ gave.*/g)).toEqual([story]);
  },
);

test("condition-from-link: people are imported into the arm that their link named", async () => {
  const { importing, armWith, list } = await convert("condition-from-link", { accept: true });
  const { add, people } = await importing(exported(["cond", "QID3"], ["robot", 5], ["nurse", 2]));
  await add();
  expect(await people()).toEqual([
    { condition: armWith(ROBOT), answers: { blame: 5 } },
    { condition: armWith(NURSE), answers: { blame: 2 } },
  ]);
  expect(list).toMatch(/The embedded data “cond” .* It came from outside/);
});

test("is-displayed: each arm is asked about its own story only", async () => {
  const { arms, armWith, prompt } = await convert("is-displayed");
  expect(arms()).toEqual([
    [NURSE, "The nurse is to blame."],
    [ROBOT, "The robot is to blame."],
  ]);
  expect(prompt("nurse", armWith(NURSE)).match(/A \w+ gave.*/g)).toEqual([NURSE]);
});

test("displayed-branch: a branch on what was displayed follows the arm", async () => {
  const { arms, armWith, prompt } = await convert("displayed-branch");
  expect(arms()).toEqual([
    ["The fare goes up.", "The rise is fair."],
    ["The fare stays.", "Keeping the fare is fair."],
  ]);
  expect(prompt("Q4", armWith("The fare stays.")).match(/The fare .*/g)).toEqual(["The fare stays."]);
});

test("field-from-link: two arms are imported as two", async () => {
  const { arms, armWith, importing } = await convert("field-from-link", { withExport: true, accept: true });
  expect(arms()).toEqual([
    ["The fare rises by a tenth.", "This is fair."],
    ["The fare stays.", "This is fair."],
  ]);
  const [rise, stay] = [armWith("The fare rises by a tenth."), armWith("The fare stays.")];
  const { add, people } = await importing();
  await add();
  expect((await people()).map(({ condition, answers }) => [condition, answers.Q3])).toEqual([
    [rise, 1],
    [stay, 5],
    [rise, 2],
    [stay, 4],
  ]);
});

test("same-question-per-block: an outcome that each arm's block repeats has an effect", async () => {
  const { arms, importing, list } = await convert("same-question-per-block");
  expect(arms()).toEqual([
    ["The fare rises.", "This is fair."],
    ["The fare stays.", "This is fair."],
  ]);
  expect(list).toMatch(/Q2 = Q4 \[Q2\] .*the copies are one question/);
  const { add, table } = await importing();
  await add();
  // The means are 1.5 and 4.5. Each arm has ten people, and a variance of 2.5 / 9.
  expect(await table("effects")).toMatchObject([
    { contrast: "group: Stay - Rise", estimate: 3, se: expect.closeTo(Math.sqrt(5 / 90), 9), n: 20 },
  ]);
});

test("picture-in-earlier-block: no model rates a poster that it never saw", async () => {
  const { dryRun, list, item } = await convert("picture-in-earlier-block");
  expect(list).toMatch(/to settle: Q1 .*it showed a picture/);
  expect(item("Q2").unsettled).toMatch(/may ask about Q1 .*it showed a picture/);
  expect(await dryRun()).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("unsettled") });
});

test("skip-to-end-if-displayed: nobody gets past a text that ends the survey", async () => {
  const { read, list } = await convert("skip-to-end-if-displayed");
  expect(read({ Q1: "1" })).toEqual(["Do you ride the bus?", "That was all."]);
  expect(read({ Q1: "2" })).toEqual([
    "Do you ride the bus?",
    "This survey is for riders only. Goodbye.",
    "That was all.",
  ]);
  expect(list).toMatch(/left out: Q4 .*nobody is shown it/);
});

test("raffle-ending: those who leave for the prize draw have finished", async () => {
  const { add, values, table } = await (await convert("raffle-ending")).importing();
  await add();
  expect(await values("happy")).toEqual([5, 5, 5, 5, 5, 5, 5, 5, 1, 2]);
  expect(await table("means")).toContainEqual(expect.objectContaining({ n: 10, estimate: expect.closeTo(4.3, 9) }));
});

test("consent-vignette: a story about consent stays a story, and those who answer No stay in", async () => {
  const { read, prompt, study, importing } = await convert("consent-vignette");
  const story = "Dr Lee operated without the patient's informed consent, and saved her life.";
  expect(read()).toEqual([story, "Was Dr Lee right?", "Dr Lee is to blame."]);
  expect(prompt("blame")).toContain(story);
  expect(JSON.stringify(study.definition.consent)).not.toContain("Dr Lee");
  const { add, values } = await importing();
  await add();
  expect(await values("blame")).toEqual([5, 5, 5, 5, 5, 5, 1, 2, 1, 2]);
});

test("consent-german-decliner: nobody is imported until consent is settled, and then not the one who declined", async () => {
  const open = await (await convert("consent-german-decliner")).importing();
  expect(await open.refusal()).toContain("Möchten Sie an dieser Befragung teilnehmen?");
  expect(await open.people()).toEqual([]);
  const settled = await convert("consent-german-decliner", { decided: { "consent-QID1": "1" } });
  const { add, values } = await settled.importing();
  expect(await add()).toMatchObject({ setAside: { declined: 1 } });
  expect(await values("Q2")).toEqual(["1", "2"]);
});

test("consent-german-branch: a first question whose refusal ends the survey is the consent page", async () => {
  const { study, read, importing } = await convert("consent-german-branch");
  expect(JSON.stringify(study.definition.consent)).toContain("Möchten Sie an dieser Befragung teilnehmen?");
  expect(read()).toEqual(["Fahren Sie Bus?"]);
  const { add, values } = await importing(exported(["QID1", "QID2"], [1, 2], [2, ""]));
  expect(await add()).toMatchObject({ setAside: { declined: 1 } });
  expect(await values("Q2")).toEqual(["2"]);
});

test("markup-and-scales: prices keep their marks, parties are no rating, and Good is 7 for people and models", async () => {
  const { prompt, item, importing } = await convert("markup-and-scales", { accept: true });
  expect(prompt("party")).toContain("Today only: ~~$20~~ $4⁹⁹. The flat has 50 m². Risk: 1 in 10⁶.");
  for (const id of ["party", "who_1", "who_2"]) expect(item(id).type).toBe("choice");
  expect(prompt("att")).toMatch(/7 = Good.*1 = Bad|1 = Bad.*7 = Good/s);
  // The button beside Good is recoded to 7.
  const { add, values } = await importing(exported(["QID3_1", "QID2"], [7, 1], [2, 5]));
  await add();
  expect(await values("att")).toEqual([7, 2]);
});

test("column-labels: the labels above the columns name a scale's ends", async () => {
  const { prompt } = await convert("column-labels");
  expect(prompt("Q1_2")).toMatch(/1 = Best possible.*5 = Worst possible/s);
  expect(prompt("Q2")).toMatch(/\b0 = Surely not.*10 = Surely$/ms);
});

test("percent-scale-as-choice: percentages have a mean, however they were coded", async () => {
  const { importing } = await convert("percent-scale-as-choice");
  const { add, values, table } = await importing(exported(["QID1", "QID2"], [0, 1], [10, 10], [50, 11]));
  await add();
  expect([await values("Q1"), await values("Q2")]).toEqual([
    [0, 10, 50],
    [0, 90, 100],
  ]);
  expect((await table("means")).map(({ estimate }) => estimate)).toEqual([20, expect.closeTo(190 / 3, 9)]);
});

test("dont-know-as-point: not knowing is no sixth point, in English or German", async () => {
  const { prompt, importing } = await convert("dont-know-as-point");
  const { add, values } = await importing();
  await add();
  for (const id of ["Q1", "Q2", "Q3"]) {
    expect(await values(id)).toEqual([1, undefined, 1, undefined]);
    expect(prompt(id)).not.toContain("6 =");
  }
  expect(prompt("Q3")).toContain("Weiß nicht");
});

test("slider-start: the handle starts at nine tenths, and the unit is kept", async () => {
  const { item, prompt } = await convert("slider-start");
  expect(item("Q1")).toMatchObject({ type: "slider", min: 0, max: 100, start: 90 });
  expect(prompt("Q1")).toContain("Euro cents");
});

test("form-row-validation: each row of a form keeps its own demands", async () => {
  expect((await convert("form-row-validation")).asked()).toMatchObject([
    { text: "Trips a week", type: "number", required: true },
    { text: "Usual line", type: "text", required: false },
  ]);
});

test("scoring: the list says that the scoring is gone", async () => {
  const { list, item } = await convert("scoring");
  expect(list).toMatch(/\[Q1\] Its scoring in Qualtrics is left out/);
  expect(labelsOf(item("Q1"))).toEqual(["6", "7"]);
});

test.each([
  ["timer-validation-none", "Page timer"],
  ["missing-block", "The block with the Qualtrics id BL_gone"],
  ["side-by-side-naming", "Q2 “"],
])("%s: the oddity is listed as left out, and the rest comes over", async (name, line) => {
  const { read, list } = await convert(name);
  expect(read()).toEqual([TIMETABLE]);
  expect(list).toContain(`left out: ${line}`);
});

test("empty-panel-id: a branch that turns away those without a panel ID does not end the study for everyone", async () => {
  const { arms, prompt } = await convert("empty-panel-id");
  expect(arms()).toEqual([["I am happy."]]);
  expect(prompt("happy")).toContain("I am happy.");
});

test("unsettled-blocks-run: models are asked the questions that are settled", async () => {
  const { dryRun, item } = await convert("unsettled-blocks-run");
  expect(item("Q2").unsettled).toContain("it showed embedded data");
  const { code, stdout } = await dryRun();
  expect(code).toBe(0);
  expect(stdout).toContain(TIMETABLE);
  // The first and the last question, which are the same in both arms.
  expect(stdout).toContain("2 calls would be sent");
});

test("blank-status: rows whose status was blanked are imported", async () => {
  const { add, values } = await (await convert("blank-status")).importing();
  await add();
  expect(await values("Q1")).toEqual([1, 4]);
});

test("loop-on-number: two of the three rounds are shown, and its items say that an answer chose them", async () => {
  const { read, study, conditions } = await convert("loop-on-number");
  const rounds = Array.from({ length: 20 }, (_, seed) => read({ Q1: "3" }, conditions[0], seed).slice(1));
  for (const shown of rounds) expect(new Set(shown).size).toBe(2);
  expect(new Set(rounds.flat())).toEqual(new Set([4, 9, 12].map((line) => `Line ${line} is a good line.`)));
  expect(study.items.at(-1)?.unsettled).toContain("an earlier answer decided which rounds of the block “Main”");
});

test("duplicate-export-tag: two questions with one tag keep their own answers", async () => {
  const { asked, importing } = await convert("duplicate-export-tag");
  const [clean, fast, ranking] = asked().map(({ id }) => id);
  const { add, people } = await importing(exported(["QID1_1", "QID1_2", "QID2_1", "QID2_2"], [4, 5, 2, 1]));
  await add();
  expect((await people())[0].answers).toEqual({ [clean]: 4, [fast]: 5, [`${ranking}_1`]: 2, [`${ranking}_2`]: 1 });
});

test("min-choices-above-options: ticking all that there is, is enough", async () => {
  const { accepts } = await convert("min-choices-above-options");
  expect([accepts("Q1", { Q1_1: "1", Q1_2: "1" }), accepts("Q1", { Q1_1: "1" })]).toEqual([true, false]);
});

test("shared-block-order: each arm meets the shared blocks in its own order", async () => {
  const { arms } = await convert("shared-block-order");
  const [red, blue] = ["The red line is good.", "The blue line is good."];
  const [why, again] = ["Why do you disagree?", "I would ride again."];
  expect(arms({ Q1: 1, Q2: 1 })).toEqual([
    [again, blue, why],
    [red, why, again],
  ]);
  expect(arms({ Q1: 2, Q2: 2 })).toEqual([
    [again, blue],
    [red, again],
  ]);
});

test("conjoint-fields: the fares that only the export holds are shown, and kept for each person", async () => {
  const { read, conditions, importing, prompt } = await convert("conjoint-fields", { withExport: true, accept: true });
  const seen = Array.from({ length: 20 }, (_, seed) => read({}, conditions[0], seed).join());
  for (const fares of ["A: $2. B: $3.", "A: $3. B: $2."]) expect(seen).toContain(`Which line? ${fares}`);
  expect(prompt("Q1")).toMatch(/Which line\? A: \$[23]\. B: \$[23]\./);
  const { add, values, presentations } = await importing();
  await add();
  expect(await values("Q1")).toEqual(["1", "2"]);
  expect((await presentations()).map(({ drawn }) => drawn)).toEqual([
    { fare_a: "2", fare_b: "3" },
    { fare_a: "3", fare_b: "2" },
  ]);
});

test("loop-number: each round says which of how many it is", async () => {
  const { read, ids, prompt } = await convert("loop-number");
  const rounds = ["Round 1 of 2: Line 4 is a good line.", "Round 2 of 2: Line 9 is a good line."];
  expect(read()).toEqual(rounds);
  expect(prompt(ids()[1])).toContain(rounds[1]);
});
