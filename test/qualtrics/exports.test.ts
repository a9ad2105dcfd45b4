import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { analyse } from "../../src/analysis/analyse.js";
import { sampleFinding } from "../../src/analysis/sample/findings.js";
import { readDataset } from "../../src/dataset/read-dataset.js";
import { importingInto } from "../humans/import/importing.js";
import { exported } from "./export-file.js";
import {
  AGREEMENT,
  block,
  branch,
  converted,
  field,
  group,
  logic,
  numbered,
  question,
  randomiser,
  set,
  single,
  text,
} from "./surveys.js";

async function start(flow) {
  const { study, mapFile } = await converted(flow, [], { accept: true });
  const importing = await importingInto(study);
  const map = readFileSync(mapFile, "utf8");
  return {
    ...importing,
    add: (file: string, more = "") => importing.add(file, { map: map + more }),
    refusal: (file: string) => importing.refusal(file, { map }),
    conditions: async () => (await importing.people()).map(({ condition }) => condition),
  };
}

const RECODED = single("kids", ["0", "1", "2"], { RecodeValues: { 1: "2", 2: "0", 3: "1" } });
const QUESTIONS = [
  single("consent", ["I agree", "I do not agree"]),
  RECODED,
  single("trust", [...AGREEMENT, "Don't know"]),
  question("pets", "MC", "MAVR", {
    Choices: numbered(["<b>Cats</b>, big", "Dogs", { Display: "Other", TextEntry: true }]),
  }),
  question("rank", "RO", "DND", { Choices: numbered(["Pay", "Time"], 4) }),
];

test.each([
  ["codes, a column a choice", ["QIDpets/1", "QIDpets/2", "QIDpets/3"], ["1", "2", "6", "1", "", "1"], "2"],
  ["codes, joined", ["QIDpets"], ["1", "2", "6", "1,3"], "2"],
  [
    "text, a column a choice",
    ["QIDpets/1", "QIDpets/2", "QIDpets/3"],
    ["I agree", "0", "Don't know", "Cats, big", "", "Other"],
    "I do not agree",
  ],
  ["text, joined", ["QIDpets"], ["I agree", "0", "Don't know", "Cats, big,Other"], "I do not agree"],
])("an export with %s gives the same answers", async (_, pets, cells, declining) => {
  const { add, people } = await start([block("Main", QUESTIONS)]);
  const columns = ["QIDconsent", "QIDkids", "QIDtrust", ...pets, "QIDpets_3_TEXT", "QIDrank_4", "QIDrank_5"];
  const row = [...cells, "Newts", "2", "1"];
  expect(await add(exported(columns, row, [declining, ...row.slice(1)]))).toMatchObject({ setAside: { declined: 1 } });
  expect((await people()).map(({ answers }) => answers)).toEqual([
    {
      kids: 0,
      trust_nonanswer: "na6",
      pets_1: "1",
      pets_2: "0",
      pets_3: "1",
      pets_3_text: "Newts",
      rank_4: 2,
      rank_5: 1,
    },
  ]);
});

test("cells that could be codes or choice text are not guessed at", async () => {
  const { add, refusal, people } = await start([block("Main", [RECODED])]);
  const file = exported(["QIDkids"], ["0"]);
  expect(await refusal(file)).toContain('"values: codes" or "values: labels"');
  await add(file, "values: labels\n");
  expect((await people())[0]?.answers).toEqual({ kids: 0 });
});

test("a code that two choices share is refused", async () => {
  const shared = single("pet", ["Cat", "Dog", "None"], { RecodeValues: { 1: "1", 2: "1", 3: "3" } });
  const { refusal } = await start([block("Main", [shared])]);
  expect(await refusal(exported(["QIDpet"], ["1"], ["3"]))).toContain(`"1" is not among the map's codes`);
});

const rated = (tag: string, more = {}) => single(tag, AGREEMENT, more);
const arm = (name: string, FlowID: string, ...rest) => ({ ...group(set({ arm: `<i>${name}</i>` }), ...rest), FlowID });

test("a level comes from embedded data, else the display order, else the answers, else from nowhere", async () => {
  const arms = [arm("own", "FL_3", block("Own", [rated("own")])), arm("left", "FL_4"), arm("right", "FL_5")];
  const { add, conditions, study } = await start([randomiser(1, arms), block("All", [rated("all")])]);
  const [own, left, right] = study.conditions.map(({ id }) => id);
  const file = exported(
    ["arm", "FL_2_DO/FL_4", "FL_2_DO/FL_5", "FL_2_DO", "QIDown", "QIDall"],
    ["<i>left</i>", "", "1", "", "", "1"],
    ["", "", "1", "", "", "1"],
    ["", "", "", "FL_4", "", "1"],
    ["", "", "", "", "2", "1"],
    ["", "", "", "", "", "1"],
  );
  const { notes } = await add(file);
  expect(await conditions()).toEqual([left, right, left, own]);
  expect(notes).toContain("Nothing tells the condition of 1 row (8), and none is guessed.");
  expect(notes.join()).toContain("Signs of different levels, of which the map's first was followed, in 1 row");
});

test("where every child sets the field, the one shown last gives the level", async () => {
  const children = [set({ arm: "a" }, "FL_3"), set({ arm: "b" }, "FL_4")];
  const { add, conditions } = await start([randomiser(2, children), block("All", [rated("all")])]);
  await add(
    exported(["FL_2_DO/FL_3", "FL_2_DO/FL_4", "FL_2_DO", "QIDall"], ["2", "1", "", "1"], ["", "", "FL_3|FL_4", "1"]),
  );
  expect(await conditions()).toEqual(["a", "b"]);
});

test("the orders of blocks, rows and options are kept where the export has them", async () => {
  const Randomization = { Type: "All" };
  const grid = question("grid", "Matrix", "Likert", {
    Choices: numbered(["A", "B"]),
    Answers: numbered(AGREEMENT),
    Randomization,
  });
  const pick = single("pick", ["Cat", "Dog"], { Randomization });
  const blocks = [block("First one", [grid]), block("Second", [pick]), block("Third", [rated("third")])];
  const { add, presentations } = await start([randomiser(2, blocks)]);
  const columns = ["QIDgrid_1", "QIDpick", "FL_2_DO", "QIDgrid_DO/1", "QIDgrid_DO/2", "QIDpick_DO"];
  await add(exported(columns, ["1", "1", "Second|Firstone", "2", "1", "2|1"], ["1", "1", "", "", "", ""]));
  expect(await presentations()).toMatchObject([
    {
      pages: ["Second_1", "First_one_1"],
      itemOrder: { First_one_1: ["grid_2", "grid_1"] },
      optionOrder: { pick: ["2", "1"] },
    },
    { pages: null },
  ]);
});

test("a matrix's display order counts its rows, whatever their numbers", async () => {
  const { add, presentations } = await start([block("Main", [{ ...GRID, Randomization: { Type: "All" } }])]);
  await add(exported(["QIDgrid_1", "QIDgrid_DO/1", "QIDgrid_DO/2", "QIDgrid_DO/3"], ["1", "2", "1", "3"]));
  expect(await presentations()).toMatchObject([{ itemOrder: { Main_1: ["grid_3", "grid_1", "grid_2"] } }]);
});

const ROWS = numbered(["Kind", { Display: "Other", TextEntry: true }, "Calm"]);

test("a row and the box beside it share a place in the display order", async () => {
  const grid = { ...GRID, Choices: ROWS, ChoiceOrder: [1, 2, 3], Randomization: { Type: "All" } };
  const { add, presentations } = await start([block("Main", [grid])]);
  await add(exported(["QIDgrid_1", "QIDgrid_DO/1", "QIDgrid_DO/2", "QIDgrid_DO/3"], ["1", "3", "2", "1"]));
  expect(await presentations()).toMatchObject([
    { itemOrder: { Main_1: ["grid_3", "grid_2", "grid_2_TEXT", "grid_1"] } },
  ]);
});

test("the box beside a row of a side-by-side is read from its first part", async () => {
  const part = question("side#1", "Matrix", "Likert", { Choices: ROWS, Answers: numbered(AGREEMENT) });
  const side = question("side", "SBS", "SBSMatrix", { Choices: ROWS, AdditionalQuestions: { 1: part } });
  const { add, people } = await start([block("Main", [side])]);
  await add(exported(["QIDside#1_2", "QIDside#1_2_TEXT"], ["4", "Witty"]));
  expect(Object.values((await people())[0]?.answers)).toEqual([4, "Witty"]);
});

test.each([
  ["NA", { all: 1 }],
  ["", { all: 1, why: "NA" }],
])("NA in free text is an answer unless R wrote it, as a recipient's name of '%s' shows", async (name, answers) => {
  const { add, people } = await start([block("Main", [rated("all"), question("why", "TE", "SL")])]);
  await add(`ResponseId,RecipientLastName,all,why\nR_1,${name},1,NA`);
  expect((await people())[0]?.answers).toEqual(answers);
});

const ONE_STORY = {
  RandomizeQuestions: "Advanced",
  Randomization: {
    Advanced: { FixedOrder: ["{~SubSet~}", "QIDall"], RandomSubSet: ["QIDT1", "QIDT2"], TotalRandSubset: 1 },
  },
};

test.each([
  ["joined", exported(["BL_Thestory_DO", "QIDall"], ["T2|all", "1"], ["T1|all", "1"])],
  ["split", exported(["BL_Thestory_DO/T1", "BL_Thestory_DO/T2", "QIDall"], ["", "1", "1"], ["1", "", "1"])],
  ["joined, without ids", "ResponseId,all,Thestory_DO\nR_1,1,T2|all\nR_2,1,T1|all"],
  ["split, without ids", "ResponseId,all,Thestory_DO_T1,Thestory_DO_T2\nR_1,1,,1\nR_2,1,1,"],
  ["legacy", "V1,all,DO-BL-Thestory\nR_1,1,T2|all\nR_2,1,T1|all"],
])("the question that a block drew is read from its display order: %s", async (_, file) => {
  const stories = block("Thestory", [text("T1", "A mild story"), text("T2", "A grim story"), rated("all")], ONE_STORY);
  const { add, conditions } = await start([{ ...stories, name: "The story" }]);
  await add(file);
  expect(await conditions()).toEqual(["T2", "T1"]);
});

test.each(["Page Submit", "3"])("an arm's timer tells its level without import ids, headed %s", async (ending) => {
  const timed = (name: string) =>
    block(name, [text(name, `Story ${name}`), question(`t${name}`, "Timing", "PageTimer")]);
  const { add, conditions } = await start([randomiser(1, [timed("a"), timed("b")]), block("All", [rated("all")])]);
  await add(`ResponseId,ta_${ending},tb_${ending},all\nR_1,,4.5,1\nR_2,3.2,,1`);
  expect(await conditions()).toEqual(["b", "a"]);
});

test("a field that only decides who gets the consent question makes no conditions", async () => {
  const consent = block("Consent", [single("consent", ["I agree"])]);
  const flow = [branch(logic(field("panel", "yes")), consent), block("All", [rated("all")])];
  const { add, conditions } = await start(flow);
  await add(exported(["QIDconsent", "QIDall"], ["1", "1"]));
  expect(await conditions()).toEqual(["all"]);
});

test("the report names the factor for want of which finishers are set aside", async () => {
  const pair = (name: string) => randomiser(1, [set({ [name]: "a" }), set({ [name]: "b" })], `FL_${name}`);
  const { add, refusal } = await start([pair("tone"), pair("price"), block("All", [rated("all")])]);
  const cause = "Neither a column nor the questions answered tell the level of price (1 row).";
  expect(await refusal(exported(["tone", "QIDall"], ["a", "1"]))).toContain(cause);
  const { notes } = await add(exported(["tone", "price", "QIDall"], ["a", "", "1"], ["a", "b", "1"]));
  expect(notes.join()).toContain(cause);
});

test("required items on a page that moves on by itself may be unanswered", async () => {
  const timer = question("timer", "Timing", "PageTimer", { Configuration: { MaxSeconds: "5" } });
  const quick = block("Quick", [rated("one"), single("two", ["Cat", "Dog"]), timer]);
  const flow = [randomiser(1, [quick, block("Story", [text("story", "A story")])]), block("All", [rated("all")])];
  const { add, conditions } = await start(flow);
  const columns = ["FL_2_DO", "QIDone", "QIDtwo", "QIDall"];
  const { notes, setAside } = await add(exported(columns, ["Quick", "", "", "1"], ["", "", "", "1"]));
  expect([await conditions(), setAside.unassigned]).toEqual([["Quick"], 1]);
  expect(notes.join()).not.toContain("most required items are unanswered");
});

test("a constant sum is read from its choices' columns", async () => {
  const Validation = { Settings: { Type: "ChoicesTotal", ChoiceTotal: "100" } };
  const { add, people } = await start([
    block("Main", [question("split", "CS", "VRTL", { Choices: numbered(["Me", "You"], 3), Validation })]),
  ]);
  await add(exported(["QIDsplit_3", "QIDsplit_4"], ["70", "30"]));
  expect((await people())[0]?.answers).toEqual({ split_3: 70, split_4: 30 });
});

test("a copy's own codes hold even if another item is named as its column is", async () => {
  const copy = (tag: string, from: number) =>
    single(tag, [], { QuestionText: "Fair?", Choices: numbered(AGREEMENT, from) });
  const arms = [block("A", [copy("a", 1)]), block("B", [copy("b", 2)])];
  const namesake = single("c", ["Tea", "Milk"], { DataExportTag: "QIDb" });
  const { add, people } = await start([randomiser(1, arms), block("All", [namesake])]);
  await add(exported(["QIDa", "QIDb", "QIDc"], ["1", "", "1"], ["", "2", "1"]));
  expect((await people()).map(({ answers }) => answers)).toEqual([
    { a: 1, QIDb: "1" },
    { a: 1, QIDb: "1" },
  ]);
});

const GRID = question("grid", "Matrix", "Likert", {
  Choices: { 1: { Display: "Kind" }, 3: { Display: "Calm" }, 2: { Display: "Bold" } },
  ChoiceOrder: [1, 3, 2],
  Answers: numbered(AGREEMENT),
});
const TICKS = question("pets", "MC", "MAVR", {
  Choices: { 1: { Display: "Cats" }, 2: { Display: "Dogs" }, 4: { Display: "Fish" } },
  ChoiceOrder: [1, 4, 2],
  RecodeValues: { 1: "2", 4: "1", 2: "9" },
});
const TEXTS = "How - Kind,How - Calm,How - Bold,Pets - Cats,Pets - Fish,Pets - Dogs";
const BY_PLACE = "grid_1,grid_2,grid_3,pets_1,pets_2,pets_3";
const BY_RECODE = "grid_1,grid_2,grid_3,pets_2,pets_1,pets_9";
const OLD_IDS = ["grid-1", "grid-3", "grid-2", "pets-1", "pets-4", "pets-2"].map((id) => `{'ImportId': 'QID${id}'}`);

test.each([
  ["one heading row", [`Progress,${BY_RECODE}`], "100,"],
  ["two heading rows", [`Finished,${BY_RECODE}`, `Finished,${TEXTS}`], "1,"],
  ["choices' numbers and no metadata", ["grid_1,grid_3,grid_2,pets_1,pets_4,pets_2"], ""],
  ["texts, and no metadata", [BY_RECODE, TEXTS], ""],
  ["the legacy layout", [`V1,V10,${BY_PLACE}`, `ResponseID,Finished,${TEXTS}`], "R_1,1,"],
  ["the import ids of 2016", ["a,b,c,d,e,f", TEXTS, OLD_IDS.join()], ""],
])("an export with %s gives the same answers, though choices were moved", async (_, headings, metadata) => {
  const { add, people } = await start([block("Main", [GRID, TICKS])]);
  await add([...headings, `${metadata}5,4,3,,1,`].join("\n"));
  expect((await people()).map(({ answers }) => answers)).toEqual([
    { grid_1: 5, grid_3: 4, grid_2: 3, pets_2: "0", pets_1: "1", pets_9: "0" },
  ]);
});

test("a heading that two questions share is decided by order or text, and never guessed", async () => {
  const twice = ["one", "two"].map((name) => rated(name, { DataExportTag: "Q1" }));
  const { add, refusal, people, study } = await start([block("Main", twice)]);
  const [one, two] = study.items.map(({ id }) => id);
  expect(await refusal("Finished,Q1\n1,4")).toContain('whether column "Q1" is QIDone or QIDtwo');
  await add("Finished,Q1,Q1\n1,1,2");
  const { notes } = await add("Finished,Q1\nFinished,Text of two\n1,3");
  await add("Finished,QIDtwo\n1,4");
  await add("Finished,Q1...2,Q1...3\nFinished,Text of two,Text of one\n1,5,4");
  expect((await people()).map(({ answers }) => [answers[one], answers[two]])).toEqual([
    [1, 2],
    [undefined, 3],
    [undefined, 4],
    [4, 5],
  ]);
  expect(notes).toContain(`No column, so left unanswered: ${one}.`);
});

test("a row's heading is refused if its text names another row, or if two numberings fit", async () => {
  const { refusal } = await start([block("Main", [GRID])]);
  expect(await refusal("Finished,grid_1\nFinished,How - Bold\n1,2")).toContain('column "grid_1" is QIDgrid_1');
  expect(await refusal("Finished,grid_2\n1,2")).toContain('column "grid_2" is QIDgrid_3 or QIDgrid_2');
  expect(await refusal("V1,V10,grid_1,grid_2,grid_3\nR_1,1,1,2,3")).toContain("is QIDgrid_3 or QIDgrid_2");
});

test("a legacy export's first row is enough to tell who counts", async () => {
  const { add, participants } = await start([block("Main", [rated("all")])]);
  const { setAside } = await add("V1,V7,V10,all\nR_1,0,1,1\nR_2,1,1,2\nR_3,0,0,3");
  expect(setAside).toMatchObject({ preview: 1, unfinished: 1 });
  expect((await participants()).map(({ id }) => id)).toEqual(["R_1"]);
});

test("blanked metadata are passed over, and the report says what was assumed", async () => {
  const { add } = await start([block("Main", [rated("all")])]);
  const withProgress = await add("ResponseId,Status,Finished,Progress,all\n,,,100,1\n,,,40,2");
  expect(withProgress).toMatchObject({ added: 1, setAside: { unfinished: 1 } });
  expect(withProgress.notes.join()).toContain("Status is missing or blank");
  expect(withProgress.notes.join()).not.toContain("taken as finished");
  const without = await add("ResponseId,Status,Finished,all\n,0,,Agree\n,1,,Agree\n,0,,Neutral");
  expect(without).toMatchObject({ added: 2, setAside: { preview: 1 } });
  expect(without.notes.join()).toContain("everyone with an answer is taken as finished");
});

test.each([
  ["shifted", { 1: "11", 2: "12", 3: "13", 4: "14", 5: "15" }, "12"],
  ["reversed", { 1: "5", 2: "4", 3: "3", 4: "2", 5: "1" }, "4"],
])("an arm's copy of a question with %s codes is the same outcome", async (_, RecodeValues, disagree) => {
  const arm = (name, more = {}) => block(name, [single(name, AGREEMENT, { QuestionText: "Would you buy?", ...more })]);
  const { add, people } = await start([randomiser(1, [arm("a"), arm("b", { RecodeValues })])]);
  await add(exported(["QIDa", "QIDb"], ["2", ""], ["", disagree]));
  expect((await people()).map(({ condition, answers }) => [condition, answers.a])).toEqual([
    ["a", 2],
    ["b", 2],
  ]);
});

test("those who refuse the use of their data after the debriefing are set aside", async () => {
  const QuestionText = "Dürfen wir Ihre Daten verwenden?";
  const asked = single("use", ["Nein, bitte löschen Sie meine Daten", "Ja"], { QuestionText });
  const { add, people } = await start([block("All", [rated("all"), asked])]);
  await add(exported(["QIDall", "QIDuse"], ["1", "1"], ["3", "2"]));
  expect((await people()).map(({ answers }) => answers.all)).toEqual([3]);
});

test.each([
  ["with import ids", exported(["QIDall", "QIDmail_TEXT"], ["1", "a@example.org"])],
  ["without them", "ResponseId,all,mail\nR_1,1,a@example.org"],
])("e-mail addresses are not imported, %s", async (_, file) => {
  const Validation = { Settings: { Type: "ContentType", ContentType: "ValidEmail" } };
  const { add, people } = await start([block("All", [rated("all"), question("mail", "TE", "SL", { Validation })])]);
  await add(file);
  expect((await people()).map(({ answers }) => [answers.all, answers.mail])).toEqual([[1, undefined]]);
});

test("the report counts those who were set aside, once however often they are in a file", async () => {
  const consent = single("consent", ["I agree", "I do not agree"]);
  const { add, store, study } = await start([block("All", [consent, rated("all")])]);
  const columns = ["finished", "QIDconsent", "QIDall"];
  const rows = [
    ["1", "1", "3"],
    ["1", "2", ""],
    ["0", "1", "2"],
    ["0", "1", ""],
  ];
  await add(exported(columns, ...rows));
  await add(exported(columns, ...rows, ["1", "1", "4"], ["0", "1", "5"]));
  const dataset = await store.snapshot((db) => readDataset(db, study));
  expect(dataset.setAside).toEqual({ declined: 1, unfinished: 3 });
  expect(sampleFinding.say({ dataset, tables: analyse(dataset) })[0]).toContain(
    "set aside: 1 who did not consent and 3 who did not finish. The analysis included the remaining 2 participants.",
  );
});
