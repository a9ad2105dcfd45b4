import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { analyse } from "../../src/analysis/analyse.js";
import { readPersonas } from "../../src/models/personas.js";
import { modelSpec } from "../../src/models/providers/model-spec.js";
import { exportStudy } from "../../src/report/export-study.js";
import { page, rating, studyOf } from "../instrument/instruments.js";
import { scratchFolder } from "../support/scratch.js";
import { csvTable } from "../support/stored-fixtures.js";
import { startMock } from "./providers/mock-servers.js";
import { startLab } from "./running.js";

const pages = [page("one", [rating("view")], { text: "About {condition}." })];
const countries = {
  conditions: [
    { id: "de", label: "Germany" },
    { id: "es", label: "Spain" },
  ],
};
const levels = (...ids) => ids.map((id) => ({ id }));
const crossed = {
  factors: [
    { id: "agent", levels: levels("robot", "nurse") },
    { id: "harm", levels: levels("mild", "severe") },
  ],
};
const read = (study, csv: string) => readPersonas(join(scratchFolder({ "p.csv": csv }), "p.csv"), study);
const model = modelSpec("simulated:a");

async function answered(design, csv: string, assign: boolean) {
  const lab = await startLab(await studyOf(pages, design));
  await lab.run(model, { personas: await read(lab.study, csv), assign });
  expect((await lab.status()).setups.filter(({ calls }) => calls.pending !== 0)).toEqual([]);
  return (await lab.dataset()).setups[0].respondents.map(({ persona, condition }) => `${persona.id} ${condition}`);
}

test.each([true, false])("a persona answers the condition that its file names (assign: %s)", async (assign) => {
  const csv = "id,condition,job\ng1,de,cook\ng2,Germany,vet\ng3,de,judge\ns1,ES,cook\n";
  expect(await answered(countries, csv, assign)).toEqual(["g1 de", "g2 de", "g3 de", "s1 es"]);
});

test("a level of one factor is kept, and the other factor is crossed or balanced", async () => {
  const csv = "id,agent,factor_harm,job\na,robot,,cook\nb,robot,,vet\nc,nurse,severe,judge\n";
  expect(await answered(crossed, csv, false)).toEqual([
    "a robot_mild",
    "a robot_severe",
    "b robot_mild",
    "b robot_severe",
    "c nurse_severe",
  ]);
  const assigned = (await answered(crossed, csv, true)).map((entry) => entry.split(" ")[1]);
  expect(assigned.sort()).toEqual(["nurse_severe", "robot_mild", "robot_severe"]);
});

test("a model is told the traits, and no id, weight or condition", async () => {
  const csv = "id,ResponseId,respondent_id,condition,Weight,party_id,job\np,R_1,17,de,1.4,left,cook\n";
  const [{ system }] = await read(await studyOf(pages, countries), csv);
  expect(system.split("\n").slice(1)).toEqual(["party_id: left", "job: cook"]);
});

test("a column is a trait where the study has no such design, or asks people for it", async () => {
  const study = await studyOf(pages, { demographics: [rating("weight", { type: "number" })] });
  const lab = await startLab(study);
  const personas = await read(study, "id,condition,weight,sample_weight\np,asthma,70,0.5\n");
  await lab.run(model, { personas });

  expect(personas[0].system.split("\n").slice(1)).toEqual(["condition: asthma", "weight: 70"]);
  expect((await lab.dataset()).setups[0].respondents[0].persona.weight).toBe(0.5);
});

test.each([
  [countries, "id,condition,job\np,de,cook\nq,fr,vet\n", /p\.csv:3: condition must be empty or one of de, es/],
  [countries, "id,weight,job\np,1,cook\nq,,vet\n", /p\.csv:3: weight must be a sampling weight/],
  [countries, "id,wt,job\np,0,cook\nq,0,vet\n", /p\.csv: the column wt is 0 in every row, so/],
  [countries, "id,condition,wt,job\np,de,1,cook\nq,es,0,vet\n", /wt is 0 in every row of the condition es/],
  [countries, "id,weight,job\np,-1,cook\n", /p\.csv:2: weight must be/],
  [crossed, "id,agent,job\np,robot,cook\nq,robto,vet\n", /p\.csv:3: agent must be empty or one of robot, nurse/],
  [
    crossed,
    "id,condition,agent,job\np,robot_mild,nurse,cook\n",
    /p\.csv:2: condition and agent name different conditions/,
  ],
])("a bad condition, level or weight is refused by its line (%#)", async (design, csv, message) => {
  await expect(read(await studyOf(pages, design), csv)).rejects.toThrow(message);
});

test("a persona's weight is exported, and counts in the shares that say so", async () => {
  const lab = await startLab(await studyOf(pages));
  const rows = Array.from({ length: 20 }, (_, n) => (n < 10 ? `p${n};cook;1,5` : `p${n};vet;0,5`));
  const mock = await startMock("openai", ({ body }) => `Rating: ${body.messages[0].content.includes("cook") ? 1 : 5}`);
  await lab.run(mock.spec(), { personas: await read(lab.study, `id;job;weight\n${rows.join("\n")}\n`) });
  const published = {
    source: "A made-up source",
    shares: { view: { [lab.study.conditions[0].id]: { 1: 0.75, 5: 0.25 } } },
  };
  lab.study = await studyOf(pages, { analysis: { published } });
  const out = scratchFolder();
  await exportStudy(lab.store, lab.study, { out, formats: ["csv"] });

  const exported = csvTable(readFileSync(join(out, "model_respondents.csv"))).rows;
  expect(exported.map(({ weight }) => Number(weight))).toEqual([...Array(10).fill(1.5), ...Array(10).fill(0.5)]);
  // The cooks are 15 of 20 by weight, which is the published share.
  const [distance] = analyse(await lab.dataset()).find(({ id }) => id === "distribution_distance").rows;
  expect(distance).toMatchObject({ total_variation: 0, weighted: false, model_weighted: true });
});

test("what an earlier release asked in another condition than the persona's is set aside, and the next run says what that costs", async () => {
  const lab = await startLab(await studyOf(pages, countries));
  const persona = { id: "p", system: "condition: de\njob: cook", columns: { job: "cook" } };
  await lab.run(model, { personas: [persona] });
  const asStored = { persona: JSON.stringify({ condition: "de", job: "cook" }), rules_version: 1 };
  await lab.store.write((db) => db.updateTable("setups").set(asStored).execute());
  await lab.status();

  expect((await lab.dataset()).setups[0].respondents.map(({ condition }) => condition)).toEqual(["de"]);
  const { notices } = await lab.run(model, { personas: await read(lab.study, "id,condition,job\np,de,cook\n") });
  expect(notices.join()).toContain(
    "1 new call because an earlier release of Twinpanel asked personas in other conditions",
  );
});
