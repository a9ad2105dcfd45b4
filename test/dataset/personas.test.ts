import { join } from "node:path";
import { expect, test } from "vitest";
import { samplesOf } from "../../src/analysis/samples.js";
import { readDataset } from "../../src/dataset/read-dataset.js";
import { readPersonas } from "../../src/models/personas.js";
import { planSetups } from "../../src/models/plan.js";
import { modelSpec } from "../../src/models/providers/model-spec.js";
import { rereadAnswers, runStudy } from "../../src/models/run-study.js";
import { exportStudy } from "../../src/report/export-study.js";
import { csvRows } from "../report/exports.js";
import { scratchFolder } from "../support/scratch.js";
import { scratchStore } from "../support/store.js";
import { smallStudy } from "../support/study.js";

const ROLES = { models: { roles: [{ id: "guide", system: "You are a guide." }] } };
const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;

/** Three personas and one role of the study, each twice in all four conditions. */
async function run() {
  const [store, study] = [await scratchStore(), await smallStudy(ROLES)];
  const file = join(scratchFolder({ "p.csv": "id,age\nana,31\nbo,45\ncy,62\n" }), "p.csv");
  const choices = { models: [modelSpec("simulated:a")], roles: ["guide"], repeats: 2, temperatures: [1] };
  await runStudy(store, study, planSetups(study, { ...choices, personas: await readPersonas(file, study) }));
  return { store, study };
}

test("a setup's personas are one sample in the tables, and each keeps its role in the raw data", async () => {
  const { store, study } = await run();
  const out = scratchFolder();
  const { versions } = await exportStudy(store, study, { out, formats: ["csv"] });

  expect(csvRows(out, "calls")).toMatchObject([
    { role: "guide", planned: String(4 * 3 * 2) },
    { role: "personas", planned: String(3 * 4 * 3 * 2) },
  ]);
  for (const file of ["answers", "scores", "replies", "model_respondents"]) {
    const names = new Set(csvRows(out, file).map(({ role, sample }) => `${role} in ${sample}`));
    expect([...names], file).toEqual(["guide in guide", "ana in personas", "bo in personas", "cy in personas"]);
  }
  expect(csvRows(out, "model_respondents").find(({ role }) => role === "bo").persona_age).toBe("45");

  const [guide, personas] = samplesOf(versions[0]!.dataset).models;
  const inA = csvRows(out, "scores").filter(({ condition }) => condition === "a");
  const scoresOf = (role: string) => inA.filter((row) => row.role === role).map(({ trust }) => Number(trust));
  expect(guide!.scores(study.scores[0]!, "a")).toEqual(scoresOf("guide"));
  expect(personas!.scores(study.scores[0]!, "a")).toEqual(
    ["ana", "bo", "cy"].map((role) => expect.closeTo(mean(scoresOf(role)), 12)),
  );
  expect(personas).toMatchObject({ kind: "personas", within: true, sampled: true });
  expect(personas!.respondents("a").map(({ persona }) => `${persona!.id} ${persona!.columns.age}`)).toEqual(
    ["ana 31", "bo 45", "cy 62"].flatMap((row) => [row, row]),
  );
});

test("personas that were stored unmarked are one sample too, and a role that the study has dropped is none", async () => {
  const { store } = await run();
  await store.write((db) => db.updateTable("setups").set({ persona: null, rules_version: 1 }).execute());
  await rereadAnswers(store);
  const edited = await smallStudy();

  const { setups } = await store.snapshot((db) => readDataset(db, edited));

  expect(setups.map(({ role, kind, respondents }) => [role, kind, respondents.length])).toEqual([
    ["guide", "repeats", 8],
    ["personas", "personas", 24],
  ]);
});
