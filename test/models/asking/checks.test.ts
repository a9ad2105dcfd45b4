import { expect, test } from "vitest";
import { analyse } from "../../../src/analysis/analyse.js";
import { planRun } from "../../../src/jobs/plans.js";
import { planSetups } from "../../../src/models/plan.js";
import { modelSpec } from "../../../src/models/providers/model-spec.js";
import { estimateStudy } from "../../../src/models/run-study.js";
import { plannedCalls } from "../../../src/models/spending/accounts.js";
import { formView } from "../../../src/web/researcher/models/form-view.js";
import { runOf } from "../../../src/web/researcher/models/job-form.js";
import { page, rating, studyOf } from "../../instrument/instruments.js";
import { startMock } from "../providers/mock-servers.js";
import { startLab } from "../running.js";
import { startTwins, twinStudy } from "../twins/twinned.js";

const conditions = [
  { id: "a", vars: { name: "Ann", right: "4" } },
  { id: "b", vars: { name: "Bob", right: "1" } },
];
const check = rating("felt", { check: { kind: "manipulation", pass: ["{right}"] } });
const attention = rating("awake", { check: { kind: "attention", pass: ["1"] } });
const pages = [page("story", [rating("before"), check, attention, rating("after")], { text: "{name} lied." })];
const fielding = { quality: { manipulation: {} } };
const checked = { manipulationChecks: true };

async function start() {
  const lab = await startLab(await studyOf(pages, { conditions, fielding }));
  return { lab, mock: await startMock("openai", "Rating: 4") };
}

test("by item, only the checks' calls are new, and a failed check changes no other result", async () => {
  const { lab, mock } = await start();
  await lab.run(mock.spec(), { repeats: 3 });
  const others = async () =>
    analyse(await lab.dataset()).filter(({ id }) => !/^(calls|manipulation_checks|model_item_distributions)$/.test(id));
  const before = await others();
  expect(mock.requests).toHaveLength(2 * 2 * 3);

  await lab.run(mock.spec(), { repeats: 3, ...checked });

  expect(mock.requests.slice(12).map(({ user }) => /lied[\s\S]*Statement felt/.test(user))).toEqual(
    Array(6).fill(true),
  );
  const dataset = await lab.dataset();
  expect(dataset.setups).toMatchObject([{ checks: true, calls: { rated: 18, pending: 0 } }]);
  const rates = analyse(dataset)
    .find(({ id }) => id === "manipulation_checks")!
    .rows.filter((row) => row.condition);
  expect(rates.map(({ condition, pass_rate }) => [condition, pass_rate])).toEqual([
    ["a", 1],
    ["b", 0],
  ]);
  const after = await others();
  for (const [place, table] of before.entries()) expect(after[place]).toEqual(table);
});

test("by item, repeats with and without the checks are each counted as they were planned", async () => {
  const { lab, mock } = await start();
  await lab.run(mock.spec(), { repeats: 3 });
  await lab.run(mock.spec(), { repeats: 2, limit: 3, ...checked });
  expect(await lab.calls()).toEqual({ rated: 12 + 3, pending: 1 });
  const [plain] = planSetups(lab.study, { models: [mock.spec()], repeats: 3 });
  const [row] = await lab.rows("setups");
  expect(await plannedCalls(lab.store.reader, lab.study, row, plain)).toMatchObject({ rated: 12, pending: 0 });

  await lab.run(mock.spec(), { repeats: 4 });
  expect(await lab.calls()).toEqual({ rated: 16 + 3, pending: 1 });
  await lab.run(mock.spec(), { repeats: 2, ...checked });
  expect(await lab.calls()).toEqual({ rated: 16 + 4 });
  expect(mock.requests).toHaveLength(20);
});

test.each([
  // The first turn is shared, and the check and the item after it are new, in each of two conditions.
  ["conversation", 4],
  ["questionnaire", 2],
] as const)("by %s, the new calls are announced, and the setups stay apart", async (asking, added) => {
  const { lab } = await start();
  const models = [modelSpec("simulated:a")];
  await lab.run(models, { asking, repeats: 1 });
  const sent = (await lab.rows("attempts")).length;
  const spec = { command: "run" as const, models, asking, repeats: 1, ...checked };

  const { notices } = await (await planRun(lab.study, spec))(lab.store);
  const run = await lab.run(models, spec);

  expect(notices).toEqual([expect.stringContaining(`up to ${added} new calls; without them it has none`)]);
  expect(run.notices).toEqual([]);
  expect(await lab.rows("attempts")).toHaveLength(sent + added);
  const { setups } = await lab.dataset();
  const answered = setups.map(({ model, respondents, calls }) => [
    model,
    [...respondents[1].answers.keys()],
    calls.pending,
  ]);
  expect(answered).toEqual([
    ["simulated:a", ["before", "after"], 0],
    ["simulated:a (with checks)", ["before", "felt", "after"], 0],
  ]);
});

test.each(["item", "conversation", "questionnaire"] as const)("personas answer the checks by %s", async (asking) => {
  const { lab } = await start();
  const personas = ["x", "y"].map((id) => ({ id, system: `You are ${id}.`, columns: {} }));
  const choices = { asking, personas, assign: true, repeats: 1, ...checked };
  const models = [modelSpec("simulated:a")];
  const [{ calls }] = await estimateStudy(null, lab.study, planSetups(lab.study, { models, ...choices }));

  await lab.run(models, choices);

  const [setup, ...others] = (await lab.dataset()).setups;
  expect(others).toEqual([]);
  expect(setup.respondents.map(({ answers }) => [answers.has("felt"), answers.has("awake")])).toEqual([
    [true, false],
    [true, false],
  ]);
  expect(setup.calls).toMatchObject({ rated: calls, pending: 0 });
  // At temperature 0, a simulated model gives each condition's right answer.
  expect(setup.respondents.map(({ condition, answers }) => `${condition} ${answers.get("felt")}`).sort()).toEqual([
    "a 4",
    "b 1",
  ]);
});

test("a run is refused if there is no check, or if its prompt would lack the manipulation", async () => {
  const models = [modelSpec("simulated:a")];
  const without = await studyOf([page("one", [rating("one")])]);
  const inQuestion = await studyOf([page("one", [rating("one", { text: "Did {name} lie?" })]), page("two", [check])], {
    conditions,
  });

  expect(() => planSetups(without, { models, ...checked })).toThrow("no manipulation check");
  expect(() => planSetups(inQuestion, { models, ...checked })).toThrow("the prompt for felt would not hold");
  expect(planSetups(inQuestion, { models, asking: "conversation", ...checked })).toHaveLength(1);
});

test.each(["item", "conversation", "questionnaire"] as const)("twins answer the checks by %s", async (asking) => {
  const { sections } = (await twinStudy()).definition;
  const last = { id: "end", pages: [page("end", [rating("felt", { check: { kind: "manipulation", pass: ["1"] } })])] };
  const lab = await startTwins(await twinStudy({}, { sections: [...sections, last] }), [
    "anaid,low,31,,zanzibar,7,1,1",
  ]);
  const choices = { asking, confirmConsent: true };
  const asked = async () => (await lab.rows("cells")).filter(({ item }) => item === "felt").length;

  await lab.run(modelSpec("simulated:a"), choices);
  expect(await asked()).toBe(0);
  const { setups } = await lab.run(modelSpec("simulated:a"), { ...choices, ...checked });

  expect(await asked()).toBe(1);
  expect(setups).toMatchObject([{ role: "twins", calls: { pending: 0 } }]);
  expect(await lab.rows("setups")).toHaveLength(asking === "item" ? 1 : 2);
});

test("the dashboard's run form offers the checks only where the study has some, and passes them on", async () => {
  const { lab } = await start();
  const choices = { providers: [], listed: [], personas: { options: [], value: "" } } as any;
  const boxes = (study) => formView("run", study, {}, choices).main.boxes.map(({ name }) => name);
  const form = { role: "none", variant: "baseline", manipulationChecks: "yes" };

  expect([boxes(lab.study), boxes(await studyOf([page("one", [rating("one")])]))]).toEqual([
    ["manipulationChecks"],
    [],
  ]);
  expect(runOf(lab.study, form, choices, [])).toMatchObject(checked);
});
