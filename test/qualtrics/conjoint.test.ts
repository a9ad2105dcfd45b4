import { describe, expect, test } from "vitest";
import { seededRandom } from "../../src/base/random.js";
import { IdSet } from "../../src/base/words/names.js";
import { conjointFields, findConjoints } from "../../src/qualtrics/conjoint.js";
import { readFieldValues } from "../../src/qualtrics/responses.js";
import { readSurvey } from "../../src/qualtrics/survey-file.js";
import { importingInto } from "../humans/import/importing.js";
import { smallStudy } from "../support/study.js";
import {
  AGREEMENT,
  BREAK,
  block,
  branch,
  converted,
  field,
  logic,
  numbered,
  pipe,
  qsf,
  question,
  randomiser,
  single,
  text,
} from "./surveys.js";

const CARS = ["Car A", "Car B"];
const piped = (name) => pipe(`e://Field/${name}`);
const html = (...rows) =>
  `<table>${rows.map((cells) => `<tr><td>${cells.join("</td><td>")}</td></tr>`).join("")}</table>`;
/** Task 1 has its labels in l1x and l1y, and its first profile's values in a1x and a1y. */
const shuffledTable = (task) =>
  html(
    ["Feature", ...CARS.map((car) => `<b>${car}</b>`)],
    ...["x", "y"].map((row) => ["l", "a", "b"].map((part) => piped(part + task + row))),
  );
const pick = (task, words = "Which one?", labels = CARS) =>
  single(`p${task}`, labels, { QuestionText: shuffledTable(task) + words });

/** A response's fields for each task's two profiles, each written as [colour, price]. */
function shown(tasks, priceFirst = false) {
  const [colour, price] = priceFirst ? "yx" : "xy";
  const cells = tasks.flatMap(([a, b], index) => [
    ...["Colour", a[0], b[0]].map((cell, part) => ["lab"[part] + (index + 1) + colour, cell]),
    ...["Price", a[1], b[1]].map((cell, part) => ["lab"[part] + (index + 1) + price, cell]),
  ]);
  return Object.fromEntries(cells);
}
const PAIR = [
  ["red", "$10"],
  ["blue", "$9"],
];
const OTHER = [
  ["blue", "$10"],
  ["red", "$9"],
];
const RESPONSES = [shown([PAIR, OTHER, PAIR]), shown([OTHER, OTHER, PAIR], true)];

function exported(responses) {
  const names = [...new Set(responses.flatMap(Object.keys))];
  const ids = ["_recordId", ...names].map((ImportId) => JSON.stringify({ ImportId }));
  const rows = responses.map((cells, index) => [`R_${index}`, ...names.map((name) => cells[name] ?? "")]);
  const lines = [["ResponseId", ...names], ["Response ID", ...names], ids, ...rows];
  return lines.map((cells) => cells.map((cell) => `"${cell.replaceAll('"', '""')}"`).join()).join("\n");
}

test("what is to do about a conjoint leads to its choice", async () => {
  const responses = { name: "r.csv", bytes: Buffer.from(exported(RESPONSES)) };
  const { todo, study } = await converted([block("Cars", [pick(1), BREAK, pick(2)])], [], { extras: { responses } });
  const items = [study.definition.sections[0].conjoint?.choice?.id];
  expect(todo.filter(({ text }) => text.includes("conjoint"))).toEqual([
    { kind: "changed", text: expect.stringContaining("baseline"), items },
    { kind: "changed", text: expect.stringContaining("preview"), items },
  ]);
});

async function find(flow, responses = RESPONSES, names = new IdSet()) {
  const survey = readSurvey(Buffer.from(qsf(flow)), "survey.qsf");
  const file = { name: "r.csv", bytes: Buffer.from(exported(responses)) };
  const found = findConjoints(survey, await readFieldValues(file, conjointFields(survey)), () => true, names);
  return found.map((each) => ({ ...each, said: each.notes.map(({ text }) => text).join("\n") }));
}
const questionsOf = async (...given) => (await find(...given)).map(({ questions }) => questions.join(" "));

async function importing({ conjoint, scales, map }) {
  const study = await smallStudy({
    ...{ conditions: [{ id: "all" }], introduction: undefined, scores: undefined, analysis: undefined, scales },
    sections: [{ id: "cars", conjoint }],
  });
  const into = await importingInto(study);
  const options = (more = {}) => ({ map: { importIds: true, ...map, ...more } });
  return {
    ...into,
    add: (responses, more) => into.add(exported(responses), options(more)),
    refusal: (responses, more) => into.refusal(exported(responses), options(more)),
  };
}

describe("tasks with shuffled attributes", () => {
  const labels = ["Neither", "I would buy car B", "Option A"];
  const flow = [block("cars", [pick(1, "Pair 1 of 2", labels), BREAK, pick(2, "Pair 2 of 2", labels)])];

  test("become a conjoint, and all words that it lacks are named", async () => {
    const [{ conjoint, map, said, fields }] = await find(flow);
    const values = (...pairs) => pairs.map(([id, text = id]) => ({ id, text }));
    expect(conjoint).toEqual({
      ...{ tasks: 2, profiles: CARS, shuffleAttributes: true },
      attributes: [
        { id: "colour", label: "Colour", values: values(["blue"], ["red"]) },
        { id: "price", label: "Price", values: values(["9", "$9"], ["10", "$10"]) },
      ],
      choice: { id: "choice", text: "Pair {task} of 2", none: "Neither" },
    });
    expect(fields).toHaveLength(12);
    expect(map.conjoints.choice.rows[0]).toEqual({ label: "l{task}x", profiles: ["a{task}x", "b{task}x"] });
    for (const words of ["Feature", "I would buy car B", "Option A"]) expect(said).toContain(`“${words}”`);
  });

  test("import each value under the attribute that its row showed", async () => {
    const { add, people, presentations } = await importing((await find(flow))[0]);
    const mixed = { ...shown([PAIR, PAIR], true), ...shown([PAIR]) };
    await add([
      { QIDp1: "3", QIDp2: "1", ...shown([PAIR, OTHER], true) },
      { QIDp1: "2", QIDp2: "2", ...shown([OTHER, PAIR]), b2y: "" },
      { QIDp1: "2", QIDp2: "2", ...mixed },
    ]);
    const [whole, partial, reshuffled] = await presentations();
    expect((await people())[0].answers).toEqual({ choice_1: "1", choice_2: "none" });
    expect(whole.drawn).toEqual({
      ...{ colour_1_1: "red", price_1_1: "10", colour_1_2: "blue", price_1_2: "9" },
      ...{ colour_2_1: "blue", price_2_1: "10", colour_2_2: "red", price_2_2: "9" },
    });
    expect(partial.drawn).toEqual({ colour_1_1: "blue", price_1_1: "10", colour_1_2: "red", price_1_2: "9" });
    expect([whole, partial, reshuffled].map(({ itemOrder }) => itemOrder.cars)).toEqual([
      ["price", "colour"],
      ["colour", "price"],
      undefined,
    ]);
  });

  test("refuse a file or a map that does not fit the study", async () => {
    const [found] = await find(flow);
    const { refusal } = await importing({
      ...found,
      conjoint: { ...found.conjoint, never: [{ colour: "red", price: 9 }] },
    });
    const good = { QIDp1: "2", ...shown([PAIR, PAIR]) };
    expect(await refusal([{ ...good, a1x: "green" }])).toMatch(
      /row 4, column D \("a1x"\): "green" is not a value of colour/,
    );
    expect(await refusal([{ ...good, l1x: "Size" }])).toContain('"Size" is not an attribute');
    expect(await refusal([{ ...good, l1y: "Colour", a1y: "red", b1y: "red" }])).toContain("shows colour in two rows");
    expect(await refusal([{ ...good, b2x: "red" }])).toContain(
      "profile 2 of task 2 has red, 9, which the study's never",
    );
    expect(await refusal([{ QIDp1: "2", ...shown([PAIR]) }])).toContain('the file has no column "l2x"');
    expect(await refusal([good], { conjoints: { choice: { rows: [] } } })).toContain("must be 2 rows of 2 profiles");
    expect(await refusal([good], { conjoints: { cars: { rows: [] } } })).toContain("is not the id of a conjoint's");
  });

  test("take ids whose columns are free", async () => {
    const names = new IdSet(["choice_2", "price"]);
    const [{ conjoint }] = await find(flow, RESPONSES, names);
    expect([conjoint.choice.id, conjoint.attributes[1].id]).toEqual(["conjoint_choice", "price_2"]);
    expect(names.has("colour_2_2")).toBe(true);
  });

  test("are not found without their values", async () => {
    const survey = readSurvey(Buffer.from(qsf(flow)), "survey.qsf");
    expect(findConjoints(survey, null, () => true, new IdSet())).toEqual([]);
    expect(await find(flow, [shown([PAIR]), shown([OTHER])])).toEqual([]);
    const personal = ["Ann", "Bo", "Cy"].map((name) => ({ ...RESPONSES[0], a1x: name, a2x: `${name} Lee` }));
    expect(await find(flow, personal)).toEqual([]);
  });
});

test("a loop with fixed labels, a choice and a matrix imports from its rounds' columns", async () => {
  const cell = (number) => pipe(`lm://Field/${number}`);
  const table = html(["Car A", "", "Car B"], [cell(1), "Colour", cell(2)], [`${cell(3)} km`, "Range", `${cell(4)} km`]);
  const rate = question("r", "Matrix", "Likert", {
    ...{ QuestionText: "I like Car A or Car B:", Choices: numbered(CARS.toReversed()) },
    Answers: numbered([...AGREEMENT, "Don't know"]),
  });
  const fields = (...names) => Object.fromEntries(names.map((name, index) => [index + 1, piped(name)]));
  const Static = { 1: fields("c", "d", "e", "f"), 4: fields("g", "h", "i", "j") };
  const questions = [text("t", `Look.${table}`), single("p", CARS), rate];
  const cells = { c: "red", d: "<b>blue</b>", e: "-5", f: "5", g: "blue", h: "red", i: "5", j: "-5" };
  const [found] = await find([block("loop", questions, { Looping: "Static", LoopingOptions: { Static } })], [cells]);
  expect(found.questions).toEqual(["QIDt", "QIDp", "QIDr"]);
  expect(found.conjoint).toMatchObject({ tasks: 2, text: "Look.", shuffleAttributes: false });
  expect(found.conjoint.rating.text).toBe("I like Car A or Car B: {profile}");

  const { add, people, presentations } = await importing(found);
  await add([
    { "1_QIDp": "2", "1_QIDr_1": "5", "1_QIDr_2": "1", "4_QIDp": "1", "4_QIDr_1": "6", "4_QIDr_2": "3", ...cells },
  ]);
  const answers = { choice_1: "2", rating_1_1: 1, rating_1_2: 5, choice_2: "1", rating_2_1: 3 };
  expect((await people())[0].answers).toMatchObject(answers);
  const [{ drawn }] = await presentations();
  const words = (id) => found.conjoint.attributes[1].values.find((value) => value.id === drawn[id]).text;
  expect([drawn.colour_1_2, drawn.colour_2_1]).toEqual(["blue", "blue"]);
  expect(["range_1_1", "range_1_2", "range_2_1"].map(words)).toEqual(["-5 km", "5 km", "5 km"]);
});

test("one profile may be rated with a slider, and a row may keep its place", async () => {
  const table = (task) =>
    html(["Make", piped(`m${task}`)], ...["x", "y"].map((row) => [piped(`l${task}${row}`), piped(`a${task}${row}`)]));
  const rate = (task) =>
    question(`s${task}`, "Slider", "HSLIDER", { QuestionText: `${table(task)}How good?`, Choices: numbered([""]) });
  const responses = RESPONSES.map((cells) => ({ ...cells, m1: "Zeta", m2: "Eta", QIDs1_1: "70", QIDs2_1: "0" }));
  const [found] = await find(
    [block("one", [rate(1)]), block("two", [rate(2)])],
    [...responses, { ...responses[0], a1y: "$9" }],
  );
  expect(found.conjoint.attributes.map(({ id, fixed }) => [id, fixed])).toEqual([
    ["make", true],
    ["colour", undefined],
    ["price", undefined],
  ]);
  const { add, people, presentations } = await importing(found);
  await add([responses[1]]);
  expect((await people())[0].answers).toEqual({ rating_1: 70, rating_2: 0 });
  expect(await presentations()).toMatchObject([
    { drawn: { make_2: "eta", colour_1: "blue" }, itemOrder: { cars: ["make", "price", "colour"] } },
  ]);
});

describe("a conjoint's tasks", () => {
  const again = { ...pick(1), QuestionID: "QIDagain" };
  const inBlocks = (...questions) => questions.map((each) => block(each.QuestionID, [each]));

  test("may stand in blocks of their own, also shuffled, and after an introduction", async () => {
    expect(await questionsOf([randomiser(2, inBlocks(pick(1), pick(2)))])).toEqual(["QIDp1 QIDp2"]);
    expect(await questionsOf([block("b", [text("t", "Hello"), pick(1), pick(2)])])).toEqual(["QIDp1 QIDp2"]);
  });

  test("end at a repeat, another wording or another question", async () => {
    expect(await questionsOf(inBlocks(pick(1), pick(2), again))).toEqual(["QIDp1 QIDp2"]);
    expect(await questionsOf([...inBlocks(pick(1)), branch(logic(field("f", "1")), ...inBlocks(again))])).toEqual([
      "QIDp1",
    ]);
    expect(await questionsOf(inBlocks(pick(1), pick(2), pick(3, "Which is worse?")))).toEqual(["QIDp1 QIDp2", "QIDp3"]);
    expect(await questionsOf(inBlocks(pick(1), single("q", ["Yes", "No"]), pick(3)))).toEqual(["QIDp1", "QIDp3"]);
  });

  test("may show the same fields in two arms", async () => {
    expect(await questionsOf([randomiser(1, inBlocks(pick(1), again))])).toEqual(["QIDp1", "QIDagain"]);
  });

  test("ask nothing else, and are shown to all", async () => {
    expect(await find([block("b", [pick(1), single("q", ["Yes", "No"])])])).toEqual([]);
    expect(await find(inBlocks(pick(1, "Is A better?", ["Yes", "No"])))).toEqual([]);
    expect(await find(inBlocks({ ...pick(1), DisplayLogic: logic(field("f", "1")) }))).toEqual([]);
  });
});

describe("how profiles were drawn", () => {
  async function inferred(combinations, people = 400) {
    const random = seededRandom(1);
    const profile = () => combinations[Math.floor(random() * combinations.length)];
    const responses = Array.from({ length: people }, (_, index) => shown([[profile(), profile()]], index % 2 === 0));
    const [{ conjoint, said }] = await find([block("b", [pick(1)])], responses);
    const weights = conjoint.attributes.map(({ values }) => values.map(({ weight = 1 }) => Math.round(weight)).join());
    return { never: conjoint.never, weights, said };
  }
  const ALL = ["blue", "green", "red"].flatMap((colour) => ["1", "2"].map((price) => [colour, price]));
  const RESTRICTED = ALL.slice(0, -1);

  test("a uniform design gets neither rules nor weights", async () => {
    const { said, ...design } = await inferred(ALL);
    expect(design).toEqual({ never: undefined, weights: ["1,1,1", "1,1"] });
    expect(said).not.toMatch(/rule|weights|independently|chance/);
  });

  test("a missing pair becomes a rule, which alone explains why its values are rarer", async () => {
    const { said, ...design } = await inferred(RESTRICTED);
    expect(design).toEqual({ never: [{ colour: ["red"], price: ["2"] }], weights: ["1,1,1", "1,1"] });
    expect(said).toContain("No profile has “Colour” “red” with “Price” “2”");
    expect(said).not.toContain("weights");
  });

  test("a value that is three times as likely gets that weight, also beside a rule", async () => {
    const blue = ALL.slice(0, 2);
    expect((await inferred([...RESTRICTED, ...blue, ...blue], 1500)).weights).toEqual(["3,1,1", "1,1"]);
  });

  test("a pair that may be missing by chance is only named", async () => {
    const { never, said } = await inferred(RESTRICTED, 12);
    expect(never).toBeUndefined();
    expect(said).toMatch(/too few to tell.*“red” with “Price” “2”/);
  });

  test("attributes that go together are named", async () => {
    expect((await inferred([...ALL, ALL[0], ALL[0], ALL[5], ALL[5]])).said).toContain("not drawn independently");
  });
});
