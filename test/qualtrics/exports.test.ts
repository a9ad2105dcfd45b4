import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { importingInto } from "../humans/import/importing.js";
import { AGREEMENT, block, converted, group, numbered, question, randomiser, set, single } from "./surveys.js";

/** A column is its import id, with `/` before a choice. Every heading is the same, as tags may be. */
function exported(columns: string[], ...rows: string[][]): string {
  const ids = ["_recordId", ...columns].map((column) => {
    const [ImportId, choiceId] = column.split("/");
    return JSON.stringify({ ImportId, choiceId });
  });
  const headings = [
    "ResponseId",
    ...columns.map((column) => (column.includes("_DO") ? column.replace("/", "_") : "Q")),
  ];
  const lines = [headings, headings, ids, ...rows.map((row, index) => [`R_${index}`, ...row])];
  return lines.map((cells) => cells.map((cell) => `"${cell.replaceAll('"', '""')}"`).join()).join("\n");
}

async function start(flow) {
  const { study, mapFile } = await converted(flow);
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
      kids: "2",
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
  expect((await people())[0]?.answers).toEqual({ kids: "2" });
});

test("a code that two choices share is refused, and so is a file without import ids", async () => {
  const shared = single("pet", ["Cat", "Dog", "None"], { RecodeValues: { 1: "1", 2: "1", 3: "3" } });
  const { refusal } = await start([block("Main", [shared])]);
  expect(await refusal(exported(["QIDpet"], ["1"], ["3"]))).toContain(`"1" is not among the map's codes`);
  expect(await refusal("ResponseId,StartDate,Finished,pet\nR_1,2020,1,3")).toContain("keep all three heading rows");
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
