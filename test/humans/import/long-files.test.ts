import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readDataset } from "../../../src/dataset/read-dataset.js";
import { simulateParticipants } from "../../../src/humans/simulation/participants.js";
import { modelSpec } from "../../../src/models/providers/model-spec.js";
import { exportStudy } from "../../../src/report/export-study.js";
import { writePackage } from "../../../src/sharing/package/write-package.js";
import { startLab } from "../../models/running.js";
import { CONJOINT, conjointStudy } from "../../support/conjoint-study.js";
import { conjointPlans, conjointStudyOf } from "../../support/generated-conjoint.js";
import { scratchFolder } from "../../support/scratch.js";
import { importingInto } from "./importing.js";

const HEADINGS = "id,task,profile,job,language,education,pick,rate,age,weight,seconds";
const ROWS = [
  "ann,1,1,cook,fluent,none,0,2,31,1.5,4",
  "ann,1,2,lawyer,broken,degree,1,5,31,1.5,4",
  "bob,3,2,surgeon,Speaks fluently,degree,0,Never,58,0.5,9",
  "ann,2,1,cook,broken,school,NA,NA,31,1.5,7",
  "ann,2,2,cook,fluent,school,NA,3,,,7",
  "bob,3,1,Cook,Needs an interpreter,none,1,4,58,0.5,9",
];
const file = (rows = ROWS, headings = HEADINGS) => [headings, ...rows].join("\n");
const ANSWERS = [
  { pick_1: "2", rate_1_1: 2, rate_1_2: 5, rate_2_2: 3 },
  { pick_3: "1", rate_3_1: 4, rate_3_2: 1 },
];
const age = { id: "age", type: "number", text: "Your age?" };
const start = async (conjoint = {}) => importingInto(await conjointStudy(conjoint, { demographics: [age] }));
const answersOf = async ({ people }) => (await people()).map(({ answers }) => answers);

test("a long file needs no map, whatever the order of its rows and however few tasks someone has", async () => {
  const lab = await start();
  const report = await lab.add(file());
  expect(report).toMatchObject({ rows: 6, added: 2 });
  expect(report.notes).toContain("With fewer tasks than the study has, and kept: 2.");
  expect(await answersOf(lab)).toEqual(ANSWERS);
  const [ann, bob] = await lab.participants();
  expect([ann, bob]).toMatchObject([
    { id: "ann", status: "complete", exclusions: [], weight: 1.5, demographics: { age: 31 } },
    { id: "bob", status: "complete", exclusions: [], weight: 0.5, demographics: { age: 58 } },
  ]);
  expect(Object.fromEntries(bob.draws)).toEqual({
    ...{ job_3_1: "cook", language_3_1: "broken", education_3_1: "none" },
    ...{ job_3_2: "surgeon", language_3_2: "fluent", education_3_2: "degree" },
  });
  expect(await lab.add(file())).toMatchObject({ added: 0, alreadyStored: 2 });
});

test.each([
  ["cjoint's headings", "CaseID,contest_no,profile,Job,Language,Education,selected,rate,age,weight,x", undefined],
  [
    "a map",
    "who,round,side,work,speech,education,won,stars,age,weight,x",
    {
      ...{ id: "who", levels: { language: { column: "speech" } } },
      columns: { task: "round", profile: "side", job: "work", pick: "won", rate: "stars" },
    },
  ],
])("it is read with %s", async (_, headings, map) => {
  const lab = await start();
  await lab.add(file(ROWS, headings), { map });
  expect(await answersOf(lab)).toEqual(ANSWERS);
});

test("the map that a dry run drafts, as the dashboard does, gives the same answers", async () => {
  const lab = await start();
  await lab.add(file(), { map: await lab.draft(file()) });
  expect(await answersOf(lab)).toEqual(ANSWERS);
});

test.each([
  [0, "ann,1,1,cook,fluent,none,1,2,31,1.5,4", 'row 3: task 1 of id "ann" has two chosen profiles, here and in row 2'],
  [1, "ann,1,2,cook,fluent,none,0,2,31,1.5,4", 'row 2: task 1 of id "ann" has no chosen profile'],
  [3, ROWS[0], 'row 5: id "ann" has task 1, profile 1 in row 2 too'],
  [0, "cy,1,1,cook,fluent,none,1,2,31,1.5,4", 'row 2: task 1 of id "cy" has rows for only 1 of its 2 profiles'],
  [3, "ann,2,1,cook,broken,school,NA,NA,32,1.5,7", 'row 5, column I ("age"): "32" differs from "31" in row 2'],
  [3, "ann,2,1,cook,broken,school,NA,NA,31,2,7", 'row 5, column J ("weight"): "2" differs from "1.5" in row 2'],
  [3, "ann,2,1,cook,broken,school,NA,9,31,1.5,7", 'row 5, column H ("rate"): "9" is not an answer'],
  [3, "ann,2,1,chef,broken,school,NA,1,31,1.5,7", 'row 5, column D ("job"): "chef" is not a value of job'],
  [3, "ann,2,1,,broken,school,NA,1,31,1.5,7", 'row 5, column D ("job"): an empty cell is not a value of job'],
  [3, "ann,2,1,lawyer,broken,school,NA,1,31,1.5,7", 'row 5, column D ("job"): "lawyer" stands beside school'],
  [3, "ann,4,1,cook,broken,school,NA,1,31,1.5,7", `row 5, column B ("task"): "4" is not a task's number, from 1 to 3`],
  [3, "ann,2,0,cook,broken,school,NA,1,31,1.5,7", `row 5, column C ("profile"): "0" is not a profile's name`],
  [3, "ann,2,1,cook,broken,school,2,1,31,1.5,7", 'row 5, column G ("pick"): "2" does not say whether'],
  [3, ",2,1,cook,broken,school,NA,1,31,1.5,7", 'row 5, column A ("id"): an empty cell does not say whose'],
])("a mistake is refused with its row: %i %s", async (index, row, message) => {
  const lab = await start();
  expect(await lab.refusal(file(ROWS.with(index, row)))).toContain(message);
  expect(await lab.people()).toEqual([]);
});

test("a lacking column is named", async () => {
  const { refusal } = await start();
  expect(await refusal(file(ROWS, HEADINGS.replace("task", "n").replace("job", "x")))).toContain(
    "no column is named task, job",
  );
});

/** Simulates people and models, and gives their data with a reader of the exported files. */
async function exported(study, names = ["simulated:one"]) {
  const lab = await startLab(study);
  await simulateParticipants(lab.store, study, { finishers: 4 });
  await lab.run(
    names.map((name) => modelSpec(name)),
    { repeats: 2, temperatures: [1], asking: "questionnaire" },
  );
  const out = scratchFolder();
  await exportStudy(lab.store, study, { out, formats: ["csv"], origin: "simulated" });
  return { store: lab.store, read: (name) => readFileSync(join(out, name)) };
}

async function expectRoundTrip(study) {
  const { store, read } = await exported(study);
  const again = await importingInto(study);
  await again.add(read("profiles.csv"));
  await again.add(read("model_profiles.csv"), { model: "again" });
  const [before, after] = await Promise.all(
    [store, again.store].map(async (one) => {
      const { participants, setups } = await one.snapshot((db) => readDataset(db, study, "simulated"));
      return [participants.filter(({ condition }) => condition), setups[0].respondents].map((respondents) =>
        respondents
          .map(({ condition, answers, draws, itemOrder, demographics }) =>
            JSON.stringify([condition, demographics, ...[answers, draws, itemOrder].map((map) => [...map].sort())]),
          )
          .sort(),
      );
    }),
  );
  expect(Math.min(...before.map(({ length }) => length))).toBeGreaterThan(1);
  expect(after).toEqual(before);
  return { read, again };
}

test("the exported long files import again to the same answers, profiles and orders", async () => {
  await fc.assert(
    fc.asyncProperty(conjointPlans, async (plan) => {
      await expectRoundTrip(conjointStudyOf(plan, { demographics: [age] }).study);
    }),
    { seed: 3, numRuns: 6 },
  );
});

test("so do two conjoints beside other items, with reasons and non-answers", async () => {
  const first = {
    ...CONJOINT,
    choice: { ...CONJOINT.choice, explain: "required" },
    rating: { ...CONJOINT.rating, nonAnswers: [{ id: "unsure", label: "Don't know" }] },
  };
  const attributes = [{ id: "price", values: ["=1", "NA"] }];
  const sections = [
    { id: "visas", conjoint: first },
    { id: "offers", conjoint: { tasks: 2, profiles: 1, attributes, rating: { id: "buy", text: "I would buy it." } } },
    { id: "end", pages: [{ id: "end", groups: [{ items: [{ id: "remark", type: "text", text: "Remarks?" }] }] }] },
  ];
  const { read, again } = await expectRoundTrip(await conjointStudy({}, { sections }));
  expect(String(read("profiles.csv"))).toMatch(
    /^\W?id,conjoint,task,profile,job,language,education,pick,pick_explanation,rate,rate_nonanswer,price,buy,/,
  );
  // The wide file must find the same people stored, with the same answers and reasons.
  const [{ length }, { alreadyStored }] = [
    await again.participants("simulated"),
    await again.add(read("participants.csv")),
  ];
  expect([length >= 4, alreadyStored]).toEqual([true, length]);
});

test("the models' file is never taken for people, nor its setups pooled, and no package holds a long file", async () => {
  const study = await conjointStudy();
  const { store, read } = await exported(study, ["simulated:one", "simulated:two"]);
  const { add, refusal } = await importingInto(study);
  expect(await refusal(read("model_profiles.csv"))).toContain("holds models' answers");
  expect(await refusal(read("model_profiles.csv"), { model: "both" })).toContain("holds 2 setups");
  expect(await add(read("model_profiles.csv"), { model: "simulated:two" })).toMatchObject({ added: 2 });

  const out = join(scratchFolder(), "package.zip");
  await writePackage(store, study, { out, origin: "simulated" });
  expect(readFileSync(out, "latin1").match(/(participants|profiles)\.csv/g)).toEqual([
    "participants.csv",
    "participants.csv",
  ]);
});

test.each([
  ["label", { id: "language", label: "Language Skills" }],
  ["id", { id: "language_skills", label: "Speech" }],
])("a heading with its words run together matches an attribute's %s", async (_, names) => {
  const attributes = CONJOINT.attributes.map((one) => (one.id === "language" ? { ...one, ...names } : one));
  const lab = await start({ attributes });
  await lab.add(file(ROWS, HEADINGS.replace("language", "LanguageSkills")));
  expect((await lab.participants())[0].draws.get(`${names.id}_1_2`)).toBe("broken");
});

test.each([
  ["none", HEADINGS, (draft: string) => draft],
  [
    "those that their cells give away",
    HEADINGS.replace("pick", "ChosenImmigrant").replace("job", "FeatJob"),
    (draft) => draft,
  ],
  [
    "those that it leaves to fill in",
    HEADINGS.replace("id", "who").replace("rate", "Stars").replace("pick", "Won"),
    (draft) => draft.replace("# id: NAME", "id: who").replace("# rate: NAME", "rate: Stars"),
  ],
])("a dry run drafts a map for a long file's unknown headings: %s", async (_, headings, filledIn) => {
  const lab = await start();
  const content = file(ROWS, headings);
  if (headings !== HEADINGS) expect(await lab.refusal(content)).toContain("--dry-run");
  const draft = await lab.draft(content);
  if (filledIn(draft) !== draft) expect(await lab.refusal(content, { map: draft })).toContain("named id, rate.");
  await lab.add(content, { map: filledIn(draft) });
  expect(await answersOf(lab)).toEqual(ANSWERS);
});
