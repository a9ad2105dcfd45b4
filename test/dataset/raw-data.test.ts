import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { samplesOf } from "../../src/analysis/samples.js";
import { loadWriters } from "../../src/dataset/writers.js";
import { importFile } from "../../src/humans/import/import-file.js";
import { eraseParticipant } from "../../src/humans/withdrawal.js";
import { planSetups } from "../../src/models/plan.js";
import { modelSpec } from "../../src/models/providers/model-spec.js";
import { runStudy } from "../../src/models/run-study.js";
import { exportStudy } from "../../src/report/export-study.js";
import { csvText } from "../../src/report/formats/csv.js";
import { choice, options, page, rating, studyOf } from "../instrument/instruments.js";
import { csvRows } from "../report/exports.js";
import { scratchFolder } from "../support/scratch.js";
import { scratchStore } from "../support/store.js";

const pets = (...ids: string[]) => rating("pets", { type: "multiple", options: options(...ids) });

function designedStudy(changes = {}) {
  const owns = choice("owns", ["yes", "no"], { shuffle: true, nonAnswers: options("unsure") });
  const walks = rating("walks", { required: false, text: "At {price}?", showIf: { item: "owns", oneOf: ["yes"] } });
  return studyOf([page("one", [owns, pets("cat", "dog")], { text: "A {agent}." }), page("two", [walks])], {
    factors: [{ id: "agent", levels: ["nurse", "robot"].map((id) => ({ id, vars: { agent: id } })) }],
    draws: [{ id: "price", values: ["low", "high"] }],
    ...changes,
  });
}

const PEOPLE = `id,agent,price,weight,option_order,owns,owns_nonanswer,pets_cat,pets_dog,walks
ana,nurse,low,2,"owns:no,yes",yes,,1,0,4
bo,robot,high,0.5,"owns:yes,no",yes,,0,1,
cy,robot,low,1,"owns:yes,no",no,,1,1,
di,nurse,high,1,"owns:no,yes",,unsure,1,0,
`;

async function imported(store, study, text: string, more = {}) {
  const outcome = await importFile(store, { study, file: { name: "a.csv", bytes: Buffer.from(text) }, ...more });
  expect(outcome).toMatchObject({ outcome: "imported" });
}

async function exported(store, study) {
  const out = scratchFolder();
  const { versions } = await exportStudy(store, study, { out, formats: ["csv"] });
  return { out, dataset: versions[0]!.dataset, rows: (name: string) => csvRows(out, name) };
}

test("the raw data has each factor, draw, variable, order and weight, and says why a value is missing", async () => {
  const [store, study] = [await scratchStore(), await designedStudy()];
  await imported(store, study, PEOPLE);

  const { rows } = await exported(store, study);

  expect(rows("participants")).toMatchObject([
    { agent: "nurse", price: "low", weight: "2", option_order: "owns:no,yes", pets_dog: "0", not_shown: "" },
    { agent: "robot", price: "high", weight: "0.5", walks: "", not_shown: "" },
    { walks: "", not_shown: "walks" },
    { owns: "", owns_nonanswer: "unsure", not_shown: "walks" },
  ]);
  expect(rows("missing").map(({ respondent, item, reason }) => `${respondent} ${item} ${reason}`)).toEqual([
    "bo walks skipped",
    "cy walks not_shown",
    "di owns non_answer",
    "di walks not_shown",
  ]);
  expect(rows("answers").filter(({ respondent }) => respondent === "bo")).toMatchObject([
    { item: "owns", variable: "owns", value: "yes", agent: "robot", price: "high" },
    { item: "pets", variable: "pets_cat", value: "0" },
    { item: "pets", variable: "pets_dog", value: "1" },
  ]);
  expect(rows("codebook").filter(({ condition }) => condition === "nurse")).toMatchObject([
    { variable: "owns", holds: "answer", shuffled_options: "true" },
    { variable: "owns_nonanswer", holds: "non_answer", values: "unsure = Label unsure" },
    { variable: "pets_cat" },
    { variable: "pets_dog" },
    { variable: "walks", text: "At {price}?", shown_if: "owns is yes" },
  ]);
  expect(rows("codebook_design").map(({ kind, value, conditions }) => `${kind} ${value} ${conditions}`)).toEqual([
    "factor nurse nurse",
    "factor robot robot",
    "draw low nurse;robot",
    "draw high nurse;robot",
  ]);
});

test("participants.csv imports back whole", async () => {
  const [first, second, study] = [await scratchStore(), await scratchStore(), await designedStudy()];
  const fileOf = async (store) => readFileSync(join((await exported(store, study)).out, "participants.csv"), "utf8");
  await imported(first, study, PEOPLE);
  const file = await fileOf(first);

  await imported(second, study, file);

  expect(await fileOf(second)).toBe(file);
});

test("a withdrawn person's twin is in no sample and no file", async () => {
  const [store, study] = [await scratchStore(), await designedStudy()];
  await imported(store, study, PEOPLE);
  await imported(store, study, PEOPLE, { model: "elsewhere" });
  await eraseParticipant(store, study.id, "bo");

  const { dataset, rows } = await exported(store, study);

  const [twins] = samplesOf(dataset).models;
  expect(twins!.all.map(({ persona }, row) => `${persona.twinOf} ${twins.weights[row]}`)).toEqual([
    "ana 2",
    "cy 1",
    "di 1",
  ]);
  expect(twins!.alone).toMatchObject({ model: "elsewhere", role: "twins", temperature: null, asking: "unknown" });
  expect(rows("model_respondents").map(({ twin_of }) => twin_of)).toEqual(["ana", "cy", "di"]);
});

test.each(["conversation", "questionnaire"] as const)(
  "a model asked by %s has the values of its replies",
  async (asking) => {
    const [store, study] = [await scratchStore(), await designedStudy()];
    const choices = { models: [modelSpec("simulated:a")], repeats: 8, temperatures: [1], asking };
    await runStudy(store, study, planSetups(study, choices));

    const { rows } = await exported(store, study);

    const orders = new Map(rows("model_respondents").map((row) => [row.respondent, row.option_order]));
    const hidden = rows("missing").filter(({ reason }) => reason === "not_shown");
    const owners = rows("answers").filter(({ item }) => item === "owns");
    expect(new Set(orders.values())).toEqual(new Set(["owns:yes,no", "owns:no,yes"]));
    expect(hidden.length).toBeGreaterThan(0);
    expect(hidden.map(({ respondent }) => respondent)).toEqual(
      owners.filter(({ value }) => value !== "yes").map(({ respondent }) => respondent),
    );
    // The letter in the reply names a place in that respondent's own order.
    for (const { respondent, value } of owners.filter(({ variable }) => variable === "owns")) {
      const { reply } = rows("replies").find(
        (row) => row.respondent === respondent && row.item === "owns" && row.counted === "true",
      );
      const letter = "AB"[orders.get(respondent).slice("owns:".length).split(",").indexOf(value)];
      expect(/Answer: ([AB])/.exec(reply)?.[1]).toBe(letter);
    }
  },
);

test("coders get each item's own reasons from a request of many items", async () => {
  const [store, study] = [await scratchStore(), await studyOf([page("one", [rating("mood"), rating("rest")])])];
  await runStudy(store, study, planSetups(study, { models: [modelSpec("simulated:a")], asking: "questionnaire" }));
  const [{ reply }] = (await exported(store, study)).rows("replies");
  const written = [...reply.matchAll(/Explanation: (.+)/g)].map(([, text]) => text);

  const [writer] = await loadWriters(store, study);

  expect(await writer!.explanations(store.reader, writer!.authors[0]!)).toEqual([
    { item: "mood", text: written[0] },
    { item: "rest", text: written[1] },
  ]);
});

test("each wording of a demographic multiple choice has its own variables", async () => {
  const withPets = (...ids: string[]) => studyOf([page("one", [rating("mood")])], { demographics: [pets(...ids)] });
  const [store, before, after] = [await scratchStore(), await withPets("cat", "dog"), await withPets("cat", "fish")];
  await imported(store, before, "id,pets_cat,pets_dog,mood\nana,1,0,3\n");
  await imported(store, after, "id,pets_cat,pets_fish,mood\nbo,0,1,4\n");

  expect((await exported(store, after)).rows("participants")).toMatchObject([
    { pets_wording_1_cat: "1", pets_wording_1_dog: "0", pets_cat: "", pets_fish: "" },
    { pets_wording_1_cat: "", pets_wording_1_dog: "", pets_cat: "0", pets_fish: "1" },
  ]);
});

test("no NUL reaches a CSV file", async () => {
  let text = "";
  for await (const part of csvText(["x"], [{ x: "a\0b" }])) text += part;
  expect(text).toBe("x\na\uFFFDb\n");
});
