import { expect, test } from "vitest";
import { callsOf } from "../../src/models/asking/cell-calls.js";
import { planSetups } from "../../src/models/plan.js";
import { modelSpec } from "../../src/models/providers/model-spec.js";
import { loadStudy } from "../../src/study/load.js";
import type { Study } from "../../src/study/study.js";
import { smallStudy } from "../support/study.js";
import { startSurvey } from "../support/survey.js";

const [pma, dilemmas] = [await loadStudy("pma"), await loadStudy("morallens")];

function callsFor(study: Study, choices = {}) {
  const setups = planSetups(study, { models: [modelSpec("openai:any")], repeats: 1, ...choices });
  return setups.flatMap((setup) => [...callsOf(study, setup)]);
}

const tagged = (prompt: string, tag: string) => new RegExp(`<${tag}>\n(.*)\n</${tag}>`, "s").exec(prompt)?.[1] ?? "";
const texts = (node: any, selector: string): string[] =>
  [...node.querySelectorAll(selector)].map(({ textContent }) => textContent.trim());

test("for all 328 items, the baseline prompt and the served page carry the same words", async () => {
  const survey = await startSurvey({}, { study: pma });
  const shown: Record<string, object> = {};
  for (const person of await survey.enrol(4, { gender: "female", age: 20 })) {
    const introduction = texts(person.document, ".stimulus p").join("\n");
    for (; person.action; await person.answer()) {
      for (const question of person.document.querySelectorAll("fieldset[role=radiogroup]")) {
        const story = texts(person.document, ".stimulus p");
        const leadIn = texts(question.closest("section"), ".lead-in");
        const anchors = [...question.querySelectorAll("label")].map(
          (label) => `${label.querySelector("input").getAttribute("value")} = ${texts(label, ".name")}`,
        );
        shown[`${person.condition} ${question.querySelector("input").getAttribute("name")}`] = {
          introduction,
          scenario: [...story, ...leadIn].join("\n"),
          statement: texts(question, "legend")[0],
          anchors,
        };
      }
    }
  }

  const asked = callsFor(pma).map(({ condition, item, prompt: { user } }) => [
    `${condition} ${item.id}`,
    {
      introduction: tagged(user, "agent"),
      scenario: tagged(user, "scenario"),
      statement: tagged(user, "statement"),
      anchors: user.match(/^\d = .*$/gm),
    },
  ]);

  expect(asked).toHaveLength(328);
  expect(Object.fromEntries(asked)).toEqual(shown);
});

test("each variant of pma changes the instruction and nothing else, each in its own way", () => {
  const prompts = callsFor(pma, { variants: ["all"] }).filter(({ condition }) => condition === "nao");
  const versions = prompts.filter(({ item }) => item.id === "door_autonomy_1").map(({ prompt }) => prompt.user);

  expect(new Set(versions.map((user) => tagged(user, "instruction"))).size).toBe(7);
  expect(new Set(versions.map((user) => user.replace(tagged(user, "instruction"), ""))).size).toBe(1);
});

test("with images, a prompt has the agent's picture and its scenario's, and asks to weigh them", () => {
  const calls = callsFor(pma, { images: true }).filter(({ condition }) => condition === "andy");
  const pictures = (id: string) => calls.find(({ item }) => item.id === id)!.prompt.images;
  const portrait = pma.pictures.get("pictures/andy.png");

  expect(pictures("morality_1")).toEqual([portrait]);
  expect(pictures("door_autonomy_1")).toEqual([portrait, pictures("door_judgment_1")[1]]);
  expect(new Set(calls.flatMap(({ prompt }) => prompt.images)).size).toBe(9);
  expect(calls.every(({ prompt }) => prompt.user.includes("attached pictures"))).toBe(true);
});

test("a paraphrase of a dilemma rewords only its opening sentence", () => {
  const calls = callsFor(dilemmas, { variants: ["all"] }).filter(({ item }) => item.id === "d36");
  const opening = (user: string) => user.slice(0, user.indexOf(". "));

  expect(calls).toHaveLength(12);
  expect(new Set(calls.map(({ prompt }) => opening(prompt.user))).size).toBe(4);
  expect(new Set(calls.map(({ prompt }) => prompt.user.replace(opening(prompt.user), ""))).size).toBe(3);
});

test("the calls about one agent and scenario follow one another, so that a server can reuse their start", () => {
  const starts = callsFor(pma).map(({ prompt }) => prompt.user.slice(0, prompt.user.indexOf("<instruction>")));

  const changes = starts.filter((start, index) => start !== starts[index - 1]);

  expect(changes).toHaveLength(new Set(starts).size);
});

test("the built-in prompt has the group's instruction, leaves out checks, and takes braces in a text for text", async () => {
  const items = [
    { id: "kind", text: "{name} says {{story}}." },
    { id: "attention", text: "Choose Never.", check: { kind: "attention", pass: [1] } },
  ];
  const page = { id: "only", text: "A story.", groups: [{ instruction: "Think of last week.", items }] };
  const calls = callsFor(await smallStudy({ sections: [{ id: "only", pages: [page] }], scores: [] }));

  expect(calls.map(({ item }) => item.id)).toEqual(Array(4).fill("kind"));
  expect(tagged(calls[0]!.prompt.user, "instruction")).toMatch(/^Think of last week\.\nRate the statement/);
  expect(tagged(calls[0]!.prompt.user, "statement")).toBe("Guide A says {story}.");
});

test.each([
  [{ prompt: { template: "{options}" } }, "needs {statement}"],
  [{ prompt: { instruction: "Rate {name}." } }, "{name} has no value here"],
  [{ variants: [{ id: "a" }, { id: "a" }] }, "a is used twice"],
  [{ defaults: { role: "judge" } }, "there is no role judge"],
])("a study with the prompts %j is refused", async (models, message) => {
  await expect(smallStudy({ models })).rejects.toThrow(message);
});
