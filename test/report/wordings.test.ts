import { expect, test } from "vitest";
import { sampleFinding } from "../../src/analysis/sample/findings.js";
import { exportStudy } from "../../src/report/export-study.js";
import type { Store } from "../../src/store/store.js";
import type { Study } from "../../src/study/study.js";
import { scratchFolder } from "../support/scratch.js";
import { scratchStore } from "../support/store.js";
import { smallStudy } from "../support/study.js";
import { startSurvey } from "../support/survey.js";
import { csvRows } from "./exports.js";

const choice = (id: string, text: string, [a, b]: string[], more = {}) => ({
  id,
  type: "choice",
  text,
  options: [
    { id: "a", label: a },
    { id: "b", label: b },
  ],
  ...more,
});
const PET = choice("pet", "Your pet?", ["Cat", "Dog"]);
const RELABELLED = choice("pet", "Your pet?", ["Fish", "Bird"]);

function studyWith(demographics: object[], explain = "no", more = {}): Promise<Study> {
  const pages = [{ id: "only", groups: [{ items: [{ id: "trust", text: "I trust {name}.", explain }] }] }];
  return smallStudy({ demographics, sections: [{ id: "all", pages }], scores: [], ...more });
}

async function takePart(store: Store, study: Study, demographics: object, fields = {}) {
  const { join } = await startSurvey({}, { store, study });
  await (await join("", demographics)).finish(fields);
}

async function exported(store: Store, study: Study | string) {
  const out = scratchFolder();
  const { versions } = await exportStudy(store, study, { out, formats: ["csv"] });
  const codebook = Object.fromEntries(csvRows(out, "codebook").map((row) => [row.item, row]));
  return { results: versions[0]!, codebook, people: csvRows(out, "participants"), out };
}

test("each wording of a demographic question is a column of its own, in the same instrument version", async () => {
  const [store, first, second] = await Promise.all([scratchStore(), studyWith([PET]), studyWith([RELABELLED])]);
  await takePart(store, first, { pet: "a" });

  const unanswered = await exported(store, second);
  expect(unanswered.codebook.pet.values).toBe("a = Cat; b = Dog");
  expect(unanswered.people).toMatchObject([{ pet: "a" }]);

  await takePart(store, second, { pet: "b" });
  const { codebook, people, results, out } = await exported(store, "small");
  expect(second.version).toBe(first.version);
  expect(people).toMatchObject([
    { pet: "", pet_wording_1: "a" },
    { pet: "b", pet_wording_1: "" },
  ]);
  expect([codebook.pet_wording_1.values, codebook.pet.values]).toEqual(["a = Cat; b = Dog", "a = Fish; b = Bird"]);
  expect(csvRows(out, "sample").filter((row) => row.variable === "pet" && row.condition === "")).toMatchObject([
    { level: "a", n: "0" },
    { level: "b", n: "1", share: "1" },
  ]);
  expect([sampleFinding.say(results)].flat().join(" ")).toContain(
    ", which not everyone was asked, were “Cat” (100.0%)",
  );

  expect((await exported(store, first)).people).toMatchObject([{ pet: "a" }, { pet_wording_2: "b" }]);
});

test("answers and reasons stay in the export when the study no longer asks for them", async () => {
  const store = await scratchStore();
  const asking = await studyWith([{ ...PET, explain: "optional" }], "optional");
  await takePart(store, asking, { pet: "b", pet_explanation: "It barks." }, { trust_explanation: "No reason." });

  const { people, codebook, out } = await exported(store, await studyWith([]));

  expect(people).toMatchObject([{ pet: "b", pet_explanation: "It barks.", trust_explanation: "No reason." }]);
  expect(csvRows(out, "answers")).toMatchObject([{ explanation: "No reason." }]);
  expect(codebook.pet.text).toBe("Your pet?");
});

test("a rewritten check and a relabelled scale are not applied to earlier answers", async () => {
  const edition = (pass: string, labels: string[]) =>
    studyWith(
      [
        choice("alert", `Choose ${pass}.`, ["a", "b"], { check: { kind: "attention", pass: [pass] } }),
        { id: "mood", text: "Your mood?", scale: "mood" },
      ],
      "no",
      {
        scales: { mood: { max: 2, labels } },
        sections: [{ id: "all", pages: [{ id: "only", groups: [{ items: [PET] }] }] }],
        fielding: { quality: { attention: {} } },
      },
    );
  const [store, second] = [await scratchStore(), await edition("b", ["Good", "Bad"])];
  await takePart(store, await edition("a", ["Bad", "Good"]), { alert: "a", mood: "1" });
  await takePart(store, second, { alert: "a", mood: "1" });

  const { people, codebook, out } = await exported(store, second);

  expect(people.map(({ exclusions }) => exclusions)).toEqual(["", "attention"]);
  const lowest = (item: string) => csvRows(out, "codebook_scales").find(({ scale }) => scale === codebook[item].scale);
  expect([lowest("mood_wording_1").label, lowest("mood").label]).toEqual(["Bad", "Good"]);
});
