// A researcher's tasks in the editor, checked against what participants would then get.
import { cpSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { textGaps } from "../../src/editor/text-gaps.js";
import { questionnaire } from "../../src/instrument/questionnaire.js";
import { holds } from "../../src/instrument/rule.js";
import { findStudyFile } from "../../src/study/load.js";
import { repeatedOutcomesOf } from "../../src/study/outcomes.js";
import { SMALL_STUDY } from "../support/study.js";
import { Editing, fullLabel } from "./editing.js";
import { linkedStudy } from "./linked-study.js";

const blank = () => new Editing(readFileSync(`${dirname(dirname(findStudyFile("pma")))}/blank.yaml`, "utf8"));
function copyOfPma() {
  const editing = new Editing(readFileSync(findStudyFile("pma"), "utf8"));
  cpSync(dirname(findStudyFile("pma")), editing.folder, { recursive: true });
  return editing;
}
async function studyOf(editing: Editing) {
  expect(await editing.errors()).toEqual([]);
  return (await editing.review()).study;
}
const addFactor = (editing, name, levels) =>
  editing.go("design").press("Add factor", { "Name of a new factor": name, "Its levels, one a line": levels });
const addQuestions = (editing, lines, more = {}) =>
  editing.press("Add questions", { "New questions, one a line": lines, ...more });
const inEach = (study, read) => Object.fromEntries(study.questionnaires.map((asked) => [asked.condition, read(asked)]));

test("a picture that is uploaded for one of pma's agents is that agent's alone, and stays so under a new name", async () => {
  const editing = copyOfPma();
  const before = await studyOf(editing);
  // Giving each agent its own file name changes nothing that people see, and so splits no data.
  expect((await studyOf(editing.go("design").set("Level 2 of Condition", "Nao"))).version).toBe(before.version);
  editing.set("X100 (drone): name in the data", "drone");
  const pictures = (study) =>
    study.questionnaires.map(({ pages }) => [...pages.values()].map(({ image }) => image?.file));
  expect(pictures(await studyOf(editing))).toEqual(pictures(before));

  editing.go("introduction").set("Nao: Picture", editing.picture("mine.png"));
  expect(inEach(await studyOf(editing), ({ introduction }) => introduction.image.file)).toEqual({
    ...{ drone: "pictures/x100.png", nao: "mine.png" },
    ...{ a100: "pictures/a100.png", andy: "pictures/andy.png" },
  });
});

test("one story's picture can be replaced for one agent, on both of the story's pages", async () => {
  const editing = copyOfPma().go("{scenario}");
  const study = await studyOf(editing.set("captcha, Andy (human): Picture", editing.picture("mine.png")));
  const changed = study.questionnaires.flatMap(({ condition, pages }) =>
    [...pages.values()].filter(({ image }) => image?.file === "mine.png").map(({ id }) => `${condition} ${id}`),
  );
  expect(changed).toEqual(["andy captcha", "andy captcha_outcome"]);
});

test.each([
  ["renamed", (editing) => editing.set("Name in the data", "first"), ["first", "trust_2", "trust_3"]],
  ["deleted", (editing) => editing.press("Delete q1"), ["trust_2", "trust_3"]],
])(
  "a new question does not take the id of a scored one that was %s, nor its place in the score",
  async (_, change, scored) => {
    const editing = new Editing(JSON.stringify(SMALL_STUDY).replaceAll("trust_1", "q1")).go("q1");
    const study = await studyOf(addQuestions(change(editing), "Is it raining?"));
    expect(study.items.find(({ text }) => text === "Is it raining?").id).toBe("q2");
    expect(study.scores[0].items.map(({ id }) => id)).toEqual(scored);
  },
);

test("nor the id that a broken score in a file written by hand still names", () => {
  const editing = new Editing({ ...SMALL_STUDY, scores: [{ id: "trust", items: ["q1", "trust_2"] }] }).go("first");
  expect(addQuestions(editing, "New").names.layout.questions.map(({ id }) => id)).toContain("q2");
});

test("renaming carries into rules, texts, checks, analyses and the import map", async () => {
  const editing = linkedStudy();
  editing
    .go("pet")
    .set("Name in the data", "animal")
    .set(/^Name in the data of O5/, "cat");
  editing.go("design").set("The factor F1: name in the data", "actor").set("L5: name in the data", "grave");
  editing.set("Name of {price}", "Cost").set(/^Name in the data$/, "cost");
  expect(editing.go("scales").set("Name of the scale agreement", "five").losses).toEqual([]);
  editing.go("more_{who}").set("Name in the data", "extra").go("stories").set("who in row 1", "Anna Lee");
  await studyOf(editing);

  const [first, second] = editing.study.sections[0].pages;
  expect(first.text).toBe("It is {actor}, at {cost}.");
  expect(second.groups[0].items.map(({ showIf, check }) => showIf ?? check.pass)).toEqual([
    { item: "animal", oneOf: ["o4", "cat"] },
    {
      all: [
        { draw: "cost", oneOf: ["V1", "v3"] },
        { item: "uses_o7", oneOf: [1] },
      ],
    },
    { factor: "actor", oneOf: ["low", "none"] },
    [{ "harm.low": "o9", grave: "o10" }],
  ]);
  expect(editing.study).toMatchObject({
    draws: [{}, { answer: "animal" }],
    scores: [{}, { items: ["blame_anna_lee", "cheap"] }],
    analysis: {
      primary: ["trust", "animal:cat", "extra"],
      effects: { draws: ["cost"], contrasts: [{ factor: "actor" }] },
    },
    simulation: { effects: [{ when: { harm: "grave" } }] },
  });
  expect(editing.map).toMatchObject({
    columns: { animal: "Q4", blame_anna_lee: "Q10 R1" },
    codes: { animal: { O5: "cat" }, five: { 11: 1 } },
    levels: { actor: { column: "F1" }, cost: { column: "D1" } },
  });
});

test("a map that finds a question by its id gets an entry when that changes", () => {
  const editing = new Editing(SMALL_STUDY, { missing: [99] }).go("trust_1").set("Name in the data", "first");
  expect(editing.map).toEqual({ missing: [99], columns: { first: "trust_1" } });
});

test("deleting says first what depends on it, down to what depends on that", async () => {
  const editing = linkedStudy().go("first");
  expect(editing.bulk(["trust_1", "trust_2"], "Delete").losses).toEqual([
    "Score “S1” loses “trust_1”.",
    "Score “S1” rests on “trust_2”, and is deleted too.",
    "The import map loses “trust_1”.",
    "The import map loses “trust_2”.",
    "Analysis (Main outcomes) loses “S1”.",
    "Analysis (Paired tests of two scores) loses an entry that rests on “S1”.",
    "Effects for the simulated report (Effects) loses an entry that rests on “S1”.",
  ]);
  expect(editing.go("pet").press("Delete O4 of pet").press("Delete O5 of pet").losses).toContain(
    "Question “why” (Show only if) tests “O5”. The rule is deleted, so everyone will be shown this.",
  );
  await studyOf(editing);
});

test("a scale in use is deleted only by giving its questions another", async () => {
  const editing = new Editing(SMALL_STUDY).go("scales");
  expect(() => editing.find("Delete agreement")).toThrow();
  editing.set("Add a scale, starting from", "Agreement, 7 points");
  expect((await studyOf(editing)).items.map(({ scale }) => scale.max)).toEqual([5, 5, 5]);
  editing.set("Delete agreement", "Delete it, and give them agreement_7");
  expect(editing.losses).toEqual(["3 questions will be answered on “agreement_7”."]);
  expect((await studyOf(editing)).items.map(({ scale }) => scale.max)).toEqual([7, 7, 7]);
});

test("a longer scale is asked about where a rule counts on its numbers", () => {
  expect(linkedStudy().go("scales").set("To of agreement", "7").losses).toContainEqual(
    expect.stringMatching(/^Question “more_\{who\}” \(Show only if\) keeps its numbers/),
  );
});

test("a split text follows its levels as they are added and renamed, also where two factors share their names", async () => {
  const editing = addFactor(addFactor(blank(), "Price", "low\nhigh"), "Quality", "low\nhigh").go("page_1");
  addQuestions(editing, "Would you buy it?").set("For whom Text", "Differs by Quality");
  editing.set("low: Text", "It is shoddy.").set("high: Text", "It is sturdy.");
  editing.go("design").press("Add levels of Quality", { "New levels, one a line of Quality": "middling" });
  expect(
    editing
      .go("page_1")
      .widgets((await editing.review()).errors)
      .flatMap(({ errors = [] }) => errors),
  ).toEqual(["Still needed for: middling."]);
  editing
    .set("middling: Text", "It will do.")
    .go("design")
    .set("Level 1 of Quality", "poor")
    .set("Level 2 of Price", "dear");

  expect(inEach(await studyOf(editing), ({ pages }) => pages.get("page_1").text)).toEqual({
    ...{ low_poor: "It is shoddy.", low_high: "It is sturdy.", low_middling: "It will do." },
    ...{ dear_poor: "It is shoddy.", dear_high: "It is sturdy.", dear_middling: "It will do." },
  });
});

test("a text for every condition is handed down when a factor is added, and asked about when one is deleted", async () => {
  const editing = addFactor(addFactor(blank(), "A", "a1\na2"), "B", "b1\nb2").go("page_1");
  addQuestions(editing, "Why?")
    .set("Text", "Usual")
    .set("For whom Text", "Differs in every condition")
    .set("a2, b2: Text", "Special");
  const special = async () =>
    Object.entries(inEach(await studyOf(editing), ({ pages }) => pages.get("page_1").text)).flatMap(([id, text]) =>
      text === "Special" ? id : [],
    );
  addFactor(editing, "C", "c1\nc2");
  expect([editing.losses, await special()]).toEqual([[], ["a2_b2_c1", "a2_b2_c2"]]);
  expect(editing.press("Delete the factor B").losses).toContainEqual(
    expect.stringContaining("loses its wording for “a2, b2, c1”"),
  );
  expect(await special()).toEqual([]);
});

test("a published level keeps its id when its words are mended", () => {
  const editing = addFactor(blank(), "Agent", "Nures\nRobto");
  editing.published = new Set(["agent/robto"]);
  editing.set("Level 1 of Agent", "Nurse").set("Level 2 of Agent", "Robot");
  expect(editing.study.factors[0].levels.map(({ id }) => id)).toEqual(["nurse", "robto"]);
});

test("a published value does not keep an id that states another number", () => {
  const fields = { "Name of a new random value": "Price", "Its values, one a line: the new random value": "$10\n$15" };
  const editing = blank().go("design").press("Add random value", fields);
  editing.published = new Set(["price/10", "price/15"]);
  editing.set("Value 1 of Price", "$20").set("Value 2 of Price", "15 dollars");
  expect(editing.study.draws[0].values.map(({ id }) => id)).toEqual(["20", "15"]);
});

test("checks, scores, outcomes, scales and reversal are set by ticking and choosing", async () => {
  const editing = addFactor(blank(), "Agent", "Nurse\nRobot").go("page_1");
  addQuestions(editing, "Good.\nBad.\nAwful.")
    .bulk(["q1", "q2", "q3"], "Agreement, 7 points")
    .bulk(["q2", "q3"], "Reverse-score");
  addQuestions(editing, "Fine.");
  addQuestions(editing, "Who was it?", {
    "Answered by: the new questions": /one answer/,
    "Their options, one a line": "A nurse\nA robot",
  });
  editing.set("Is it a check?", "Manipulation check").set("For whom Right answer", "Differs by Agent");
  editing.set("A nurse is right Nurse", true).set("A robot is right Robot", true);
  editing.go("scores").press("Add score").set("Name of the score 1", "Liking");
  editing.set("q1: Good.", true).set("q2: Bad. (reverse-scored)", true).set("Main outcome Liking", true);

  const study = await studyOf(editing);
  expect(study.items.slice(0, 4).map(({ scale, reverse }) => [scale.max, reverse])).toEqual([
    [7, false],
    [7, true],
    [7, true],
    [7, false],
  ]);
  expect(inEach(study, ({ items }) => items.get("q5").item.check.pass)).toEqual({
    nurse: ["a_nurse"],
    robot: ["a_robot"],
  });
  expect([study.definition.scores, study.definition.analysis.primary]).toMatchObject([
    [{ id: "liking", items: ["q1", "q2"] }],
    ["liking"],
  ]);
});

test("a type that is changed and changed back has its options and their settings again", async () => {
  const editing = linkedStudy()
    .go("uses")
    .set(/^Text box of O8/, true)
    .set("Maximum", "2");
  const before = structuredClone(editing.study.sections[0].pages[0].groups[0].items[3]);
  for (const type of ["Ranking", "Text entry", "Constant sum"]) editing.set("Answered by uses", type);
  expect(editing.study.sections[0].pages[0].groups[0].items[3]).toMatchObject({ total: 100, options: [{}, {}] });
  editing.set("Name in the data", "needs").set("Answered by needs", /tick all/);
  expect(editing.study.sections[0].pages[0].groups[0].items[3]).toEqual({ ...before, id: "needs" });
});

test("a copied page has ids of its own, and its rules follow its own questions", async () => {
  const editing = linkedStudy().go("story_{who}").press("Copy the page");
  const { items } = questionnaire(await studyOf(editing), "low_low");
  expect(items.get("q2_bo").item.showIf).toMatchObject({ item: "q1_bo", min: 4 });
});

test("a question that is added to a copy of pma, or copied there, is original and joins no score", async () => {
  const editing = addQuestions(copyOfPma().go("scale"), "It can feel guilt.").press("Copy morality_1");
  const study = await studyOf(editing.set("Question morality_2", "{name} ponders."));
  const sources = Object.fromEntries(study.items.map(({ id, source }) => [id, source]));
  expect(sources).toMatchObject({ q1: "original", q2: "original", morality_1: "published", morality_2: "adapted" });
  expect(study.scores[0].items).toHaveLength(6);
});

test("a score that takes its questions by their tags does not lose one unasked", () => {
  const editing = copyOfPma()
    .go("morality_1")
    .set("Is it a check?", /^Attention/);
  expect(editing.losses).toEqual(["Score “Morality” loses “morality_1”."]);
  expect(editing.go("sections.1").set("situation in row 8", "witness").losses).toContain(
    "Score “Judgment, need” loses “captcha_judgment_1”.",
  );
});

test("pma's stories are a table, and an error in one names its row", async () => {
  const editing = copyOfPma().go("sections.1");
  const [table] = editing.widgets().filter(({ kind }) => kind === "table");
  expect([table.rows.length, editing.find("title in row 8").value]).toEqual([8, "In a lab"]);
  editing.set("act_here in row 8", "");
  expect(new Set(await editing.errors())).toEqual(
    new Set(["sections.1.pages.0.groups.0.items.0.text: is empty, in row 8 (captcha)"]),
  );
});

test("a page is repeated for pasted rows, with a score for each, which the analysis takes as a within factor", async () => {
  const editing = addQuestions(blank().go("page_1"), "It is wrong.\nIt is unfair.");
  editing.press("Repeat it for several stories or stimuli").set("row in row 1", "Theft").set("row in row 2", "Lie");
  editing
    .go("page_1_{row}")
    .set("Differs by row Text", true)
    .set("theft: Text", "Al steals.")
    .set("lie: Text", "Bo lies.");
  editing.go("block_1").press("Add rows", { "New rows, one a line": "Fraud\tCy cheats." }).go("page_1_{row}");
  editing.press("Apply", {
    "q1: select": true,
    "q2: select": true,
    "With the ticked questions": "Make a score of them for each row",
    "Its name": "Wrongness",
  });

  const study = await studyOf(editing);
  expect([...study.questionnaires[0].pages.values()].map(({ text }) => text)).toEqual([
    "Al steals.",
    "Bo lies.",
    "Cy cheats.",
  ]);
  expect(repeatedOutcomesOf(study).map(({ id, levels }) => [id, levels.map((level) => level.id)])).toEqual([
    ["wrongness", ["theft", "lie", "fraud"]],
  ]);
});

test("a row that is added late is asked for its words, and gets the score that every row has", async () => {
  const editing = addQuestions(addFactor(blank(), "Source", "Expert\nPeer").go("page_1"), "True.\nLikely.");
  editing.press("Repeat it for several stories or stimuli").go("page_1_{row}").set("Differs by row Text", true);
  editing
    .set("1: Text", "One.")
    .set("2: Text", "Two.")
    .set("For whom in 2: Text", "Differs by Source")
    .set("2, Peer: Text", "");
  const ticks = { "q1: select": true, "q2: select": true, "Its name": "Belief" };
  editing.press("Apply", { ...ticks, "With the ticked questions": "Make a score of them for each row" });
  editing.go("block_1").press("Add rows", { "New rows, one a line": "Wren" }).set("row in row 1", "Wild cat");

  const shown = editing.go("page_1_{row}").widgets((await editing.review()).errors);
  expect(shown.flatMap(({ errors = [] }) => errors)).toEqual(["Still needed for: wren."]);
  const study = await studyOf(editing.set("wren: Text", "Three."));
  expect(study.scores.map(({ id, label, items }) => [id, label, items.map((item) => item.id)])).toEqual([
    ["belief_wild_cat", "Belief, wild_cat", ["q1_wild_cat", "q2_wild_cat"]],
    ["belief_2", "Belief, 2", ["q1_2", "q2_2"]],
    ["belief_wren", "Belief, wren", ["q1_wren", "q2_wren"]],
  ]);
  expect(textGaps(editing.names, study)).toEqual([expect.stringContaining("has no text for: 2, Peer.")]);
  editing.set("Add a rule… Show this page only if", "Source").set("Expert Show this page only if", true);
  expect(textGaps(editing.names, await studyOf(editing))).toEqual([]);
});

test("right answers that differ by row outlast a change of type and back", async () => {
  const options = { "Answered by: the new questions": /one answer/, "Their options, one a line": "Bird\nFish" };
  const editing = addQuestions(blank().go("page_1"), "What was it?", options).press(
    "Repeat it for several stories or stimuli",
  );
  editing
    .go("q1_{row}")
    .set("Is it a check?", /^Attention/)
    .set("Differs by row Right answer", true)
    .set("1: Right answer", "Bird");
  editing.go("block_1").set("right_answer in row 2", "Fish").go("q1_{row}").set("Answered by q1", "Text entry");
  expect(editing.losses).toEqual(["“q1_{row}” will be no check, unless you change its type back."]);
  editing.set("Answered by q1", /one answer/).set("Option 2 of q1", "Whale");
  expect((await studyOf(editing)).items.map(({ check }) => check.pass)).toEqual([["bird"], ["whale"]]);
});

test("counterbalancing three pages gives each of them every place once", async () => {
  const editing = addQuestions(blank().go("page_1").set("Heading", "A"), "Why?");
  for (const title of ["B", "C"]) editing.press("Add page").set("Heading", title);
  editing.go("pages").bulk(["1. A", "2. B", "3. C"], "Counterbalance their order");
  const titles = inEach(await studyOf(editing), ({ pages }) => [...pages.values()].map(({ title }) => title).join(""));
  expect(titles).toEqual({ a_first: "ABC", b_first: "BCA", c_first: "CAB" });
});

test("a random number is drawn from a typed range", () => {
  const fields = { "Name of a new random value": "Anchor", "Its values, one a line: the new random value": "-1 to 2" };
  const [{ values }] = blank().go("design").press("Add random value", fields).study.draws;
  expect(values.map(({ text }) => text)).toEqual(["-1", "0", "1", "2"]);
});

test("a score and a rule follow their question into a repeated block, and the score takes a new row", async () => {
  const editing = new Editing(SMALL_STUDY)
    .go("trust_2")
    .set("Add a rule… Show only if", /^trust_1/)
    .set("At least Show only if", "4");
  editing.press("Repeat it for several stories or stimuli").press("Add rows");
  const study = await studyOf(editing);
  expect(study.scores[0].items.map(({ id }) => id).sort()).toEqual([
    "trust_1_1",
    "trust_1_2",
    "trust_1_3",
    "trust_2_1",
    "trust_2_2",
    "trust_2_3",
    "trust_3",
  ]);
  expect(study.items.find(({ id }) => id === "trust_2_3").showIf).toMatchObject({ item: "trust_1_3" });
  const plain = await studyOf(editing.press("Remove the block, and keep its pages"));
  expect(plain.scores[0].items.map(({ id }) => id)).toEqual(["trust_1", "trust_2", "trust_3"]);
});

test("two pairs of pages are counterbalanced by level, and stay so as a page is added", async () => {
  const editing = addQuestions(addFactor(blank(), "Order", "first\nsecond").go("page_1").set("Heading", "A"), "Why?");
  for (const title of ["B", "C", "D"]) editing.press("Add page").set("Heading", title);
  editing
    .go("pages")
    .bulk(["1. A", "2. B"], /^Keep them together/)
    .go("pages")
    .bulk(["3. C", "4. D"], /^Keep them together/);
  editing.go("pages").press("Apply", {
    "With the ticked pages": /^Keep them together/,
    "Select Block: pages 1 to 2": true,
    "Select Block: pages 3 to 4": true,
  });
  editing.set(/^For whom Order of/, "Differs by Order").press("Move down Block: pages 1 to 2 for second");
  editing.go("page_1").press("Add a page after this one").set("Heading", "A2");
  const titles = inEach(await studyOf(editing), ({ pages }) => [...pages.values()].map(({ title }) => title).join(" "));
  expect(titles).toEqual({ first: "A A2 B C D", second: "C D A A2 B" });
});

test("an earlier answer is quoted by inserting it", async () => {
  const editing = addQuestions(blank().go("page_1"), "Your pet's name?", {
    "Answered by: the new questions": "Text entry",
  });
  editing.press("Add page").set("Text", "Think of {answer_to_q1}.").go("q1").set("Name in the data", "pet");
  expect((await studyOf(editing)).questionnaires[0].quotes).toMatchObject([{ id: "answer_to_q1", item: "pet" }]);
});

test("Prolific takes its completion link, or its code alone, and no other field is in view", async () => {
  const editing = new Editing(SMALL_STUDY).go("recruiting").set("Add a recruitment site", "Prolific");
  const card = editing.widgets().find(({ path }) => `${path}` === "fielding,panels,0");
  expect(card.children.filter(({ set }) => set).map(({ label }) => label)).toEqual(["Completion link"]);
  const { panels } = (await studyOf(editing.set("Completion link of Prolific", "C1A2B3"))).definition.fielding;
  expect(panels).toMatchObject([
    { type: "prolific", exits: { complete: { url: "https://app.prolific.com/submissions/complete?cc=C1A2B3" } } },
  ]);
});

test("a conjoint is built as a table, and its forbidden combinations follow a reworded value", async () => {
  const editing = blank().go("pages").press("Add a conjoint");
  for (const [name, values] of [
    ["Age", "25\n65"],
    ["Job", "Student\nPilot"],
  ])
    editing.press("Add attribute", {
      "Name of a new attribute": name,
      "Its values, one a line: the new attribute": values,
    });
  editing
    .press("Add a combination")
    .set("65 in combination 1", true)
    .set("Student in combination 1", true)
    .set("Value 1 of Job", "Pupil");
  const { draws } = (await studyOf(editing)).questionnaires[0];
  expect(draws[0].tie.never).toEqual([{ age: ["65"], job: ["pupil"] }]);
});

test("a pattern that is typed must fit the whole answer, and common ones are offered", async () => {
  const editing = linkedStudy().go("why").set("Add a rule… Accept an answer only if", /^why/);
  const accepted = async (...answers) => {
    const { validIf } = (await studyOf(editing)).items.find(({ id }) => id === "why");
    return answers.filter((answer) => holds(validIf, { draws: new Map(), answers: new Map([["why", answer]]) }));
  };
  editing.set("Test Accept an answer only if", "has the form of").set(/^Regular expression/, "[0-9]{5}|none");
  expect(await accepted("12345", "123456", "none", "nonesuch")).toEqual(["12345", "none"]);
  editing.set(/^Form/, "A UK postcode");
  expect(await accepted("SW1A 1AA", "m1 1ae", "12345")).toEqual(["SW1A 1AA", "m1 1ae"]);
});

test("a button names one entry of its list rightly", () => {
  const morallens = new Editing(readFileSync(findStudyFile("morallens"), "utf8")).go("sections.0");
  expect(
    morallens
      .widgets()
      .filter(({ label }) => label?.startsWith("Add part"))
      .map(fullLabel),
  ).toEqual(["Add party"]);
});

test("a built-in phrase is not labelled as the setting that shares its key", async () => {
  const editing = copyOfPma().go("other").set("Back", "Zurück");
  expect((await studyOf(editing)).definition.interface.back).toBe("Zurück");
  editing.go("models").set("Answer", "Antwort");
  expect(editing.widgets().filter(({ label }) => label === "Question")).toHaveLength(1);
});

test.each(["$1.5", "-$15"])("a published price of 15 gives up its id when it becomes %s", (label) => {
  const fields = { "Name of a new random value": "Price", "Its values, one a line: the new random value": "$10\n$15" };
  const editing = blank().go("design").press("Add random value", fields);
  editing.published = new Set(["price/10", "price/15"]);
  editing.set("Value 2 of Price", label);
  expect(editing.study.draws[0].values[1].id).not.toBe("15");
});
