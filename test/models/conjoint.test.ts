import fc from "fast-check";
import { expect, test } from "vitest";
import { readDataset } from "../../src/dataset/read-dataset.js";
import { simulateParticipants } from "../../src/humans/simulation/participants.js";
import { chooseTwins } from "../../src/jobs/twins.js";
import { callsOf } from "../../src/models/asking/cell-calls.js";
import { answerReader } from "../../src/models/forms/answer-reader.js";
import { planSetups } from "../../src/models/plan.js";
import { modelSpec } from "../../src/models/providers/model-spec.js";
import { attributeDesigns, profileValue } from "../../src/study/attribute-designs.js";
import { importingInto } from "../humans/import/importing.js";
import { conjointStudy } from "../support/conjoint-study.js";
import { conjointPlans, conjointStudyOf } from "../support/generated-conjoint.js";
import { startLab } from "./running.js";

const models = [modelSpec("openai:any")];
const WAYS = ["item", "conversation", "questionnaire"];

/** Every call of a setup with its reading, where each choice is answered by name and each rating with 2. */
function* everyCall(study, setup) {
  for (let call of callsOf(study, setup)) {
    while (call) {
      const answers = call.items.map(({ type }) => (type === "choice" ? "Place B" : "2"));
      const text =
        setup.asking === "questionnaire" ? answers.map((one, index) => `Q${index + 1}: ${one}`).join("\n") : answers[0];
      const { value } = answerReader.read(call.prompt.form, {
        text,
        reasoning: null,
        logprobs: null,
        finish: "finished",
      });
      yield { ...call, value };
      call = call.turn?.next({ value, text });
    }
  }
}

/** The lines of the last table that a model has read when it reaches a question. */
function tableBefore({ prompt }, place: number) {
  const own =
    prompt.form.type === "questionnaire" ? prompt.user.slice(0, prompt.user.indexOf(`Q${place + 1}. `)) : prompt.user;
  const read = [...(prompt.earlier ?? []).map(({ user }) => user), own].join("\n\n");
  return read
    .match(/^\|.*(\n\|.*)*/gm)
    .at(-1)
    .split("\n");
}

test("in every way of asking, each question follows its own task's table, in the respondent's order", () => {
  fc.assert(
    fc.property(conjointPlans, fc.constantFrom(...WAYS), (plan, asking) => {
      const { study } = conjointStudyOf(plan);
      const [setup] = planSetups(study, { models, asking, repeats: 2 });
      const names = ["Place A", "Place B", "Place C"].slice(0, plan.profiles);
      let asked = 0;
      for (const call of everyCall(study, setup)) {
        const { draws, items } = call.respondent.presentation;
        expect(call.value).not.toBeNull();
        call.items.forEach(({ id }, place) => {
          const task = id.split("_")[1];
          const rows = items.get("homes").map((name) => {
            const drawn = names.map((_, index) =>
              draws.get(`${name}_${task}${names.length > 1 ? `_${index + 1}` : ""}`),
            );
            return `| Attribute ${name[1]} | ${drawn.map((value) => `(${name}${value})`).join(" | ")} |`;
          });
          expect(tableBefore(call, place).toSpliced(1, 1)).toEqual([`|  | ${names.join(" | ")} |`, ...rows]);
          asked++;
        });
      }
      expect(asked).toBe(study.items.length * 2 * 2);
    }),
    { seed: 2, numRuns: 45 },
  );
});

test.each(["numbered", "reversed"])("a reply that names a profile is read, with the options %s", async (scale) => {
  const study = await conjointStudy({}, { models: { prompt: { scale } } });
  const [call] = callsOf(study, planSetups(study, { models, asking: "item", repeats: 1 })[0]);
  const { form } = call.prompt;
  const read = (text) =>
    form.options[answerReader.read(form, { text, reasoning: null, logprobs: null, finish: "finished" }).value];
  expect(form.options[0]).toBe(scale === "reversed" ? "Applicant B" : "Applicant A");
  for (const name of ["Applicant A", "Applicant B"]) {
    const replies = [
      name,
      `**${name}**`,
      `I choose ${name}.`,
      `Choice: ${name}\nExplanation: Applicant A needs an interpreter.`,
    ];
    expect(replies.map(read)).toEqual(replies.map(() => name));
  }
  expect(read("A")).toBe(form.options[0]);
});

test("a twin gets its person's profiles and order, and only the tasks that they had", async () => {
  const disclosure = "You may stop at any time.";
  const study = await conjointStudy(
    { rating: undefined },
    { demographics: [{ id: "age", type: "number", text: "Age?", required: false }], models: { twins: { disclosure } } },
  );
  const { store, add } = await importingInto(study);
  const order = '"visas:language,education,job"';
  await add(`id,task,profile,job,language,education,pick,item_order
    ann,2,1,cook,broken,none,0,${order}\n ann,2,2,lawyer,fluent,degree,1,${order}`);
  const { twins } = await store.snapshot((db) => chooseTwins(db, study, { confirmConsent: true }));
  for (const asking of WAYS) {
    const calls = planSetups(study, { models, twins, asking }).flatMap((setup) => [...everyCall(study, setup)]);
    expect(calls.flatMap(({ items }) => items.map(({ id }) => id))).toEqual(["pick_2"]);
    expect(tableBefore(calls[0], 0).slice(2)).toEqual([
      "| Language | Needs an interpreter | Speaks fluently |",
      "| Education | none | degree |",
      "| Job | cook | lawyer |",
    ]);
  }
});

test("simulated people and models show the effects that the study file gives to attributes", async () => {
  const effects = ["pick", "rate"].map((outcome) => ({ outcome, when: { language: "broken" }, shift: -2 }));
  const study = await conjointStudy({}, { simulation: { effects } });
  const lab = await startLab(study);
  await simulateParticipants(lab.store, study, { finishers: 30 });
  await lab.run(modelSpec("simulated:any"), { repeats: 30, temperatures: [1], asking: "questionnaire" });
  const { participants, setups } = await lab.store.snapshot((db) => readDataset(db, study, "simulated"));
  expect(setups[0].origin).toBe("simulated");
  const [{ profiles }] = attributeDesigns(study);
  for (const respondents of [participants, setups[0].respondents]) {
    const mean = (outcome, language) => {
      const values = respondents.flatMap(({ draws, answers }) =>
        profiles.flatMap((one) =>
          draws?.get(one.draws.get("language")) === language ? (profileValue(one, outcome, answers) ?? []) : [],
        ),
      );
      return values.reduce((sum, value) => sum + value, 0) / values.length;
    };
    expect(mean("pick", "fluent") - mean("pick", "broken")).toBeGreaterThan(0.2);
    expect(mean("rate", "fluent") - mean("rate", "broken")).toBeGreaterThan(0.5);
  }
});
