import { expect, test } from "vitest";
import {
  AGREEMENT,
  BREAK,
  block,
  branch,
  chose,
  converted,
  END,
  field,
  logic,
  numbered,
  pipe,
  question,
  randomiser,
  set,
  single,
  text,
} from "./surveys.js";

const YES_NO = ["Yes", "No"];
const SCORED = { GradingData: [{ ChoiceID: "1" }] };
const saying = (todo, words: string) => todo.filter(({ text }) => text.includes(words));
const matrix = (tag, Selector, more = {}) =>
  question(tag, "Matrix", Selector, {
    ...{ SubSelector: "SingleAnswer", Choices: numbered(["Cold:Warm", "Slow:Fast"]), Answers: numbered(AGREEMENT) },
    ...more,
  });

test("one remark is one entry, which leads to a matrix's rows, a loop's template and the item that arms share", async () => {
  const copy = (tag) => single(tag, YES_NO, { ...SCORED, QuestionText: "Would you buy it?" });
  const { todo } = await converted([
    block("Rows", [matrix("feel", "Likert", SCORED)]),
    block("Rounds", [single("line", YES_NO, SCORED)], {
      Looping: "Static",
      LoopingOptions: { Static: { 1: { 1: "a" }, 2: { 1: "b" } } },
    }),
    randomiser(1, [
      block("Cheap", [text("low", "It costs 1."), copy("first")]),
      block("Dear", [text("high", "It costs 9."), copy("second")]),
    ]),
  ]);
  expect(saying(todo, "scoring")).toEqual([
    { kind: "changed", text: expect.any(String), items: ["feel_1", "feel_2", "{loop}_line", "first"] },
  ]);
  expect(saying(todo, "copies are one")).toMatchObject([{ about: "first = second", items: ["first"] }]);
});

test("a question that is left out is named by its tag and first words, at the page where it stood", async () => {
  const upload = (tag, more = {}) => question(tag, "FileUpload", "FileUpload", { ...SCORED, ...more });
  const { todo } = await converted([
    block("Main", [
      single("one", YES_NO),
      BREAK,
      upload("photo", { QuestionText: "<p>Please send us a photograph of the room in which you are sitting.</p>" }),
      single("two", YES_NO),
      BREAK,
      single("three", YES_NO),
    ]),
    block("Alone", [upload("again", { DataExportTag: "one" })]),
    block("Last", [single("four", YES_NO)]),
  ]);
  expect(todo.filter(({ kind }) => kind === "left out")).toEqual([
    {
      kind: "left out",
      about: "photo “Please send us a photograph of the room in…”; one (QIDagain) “Text of again”",
      text: expect.stringContaining("It was a file upload"),
      pages: ["Main_2", "Last_1"],
    },
  ]);
});

test("what an item's own note says is not listed again, and a text's is listed at its page", async () => {
  const { todo, item } = await converted([
    block("Own", [single("clip", YES_NO, { QuestionText: "Was it good? <audio></audio>" })]),
    branch(logic({ LogicType: "DeviceType", Operator: "Is" }), block("Phone", [single("small", YES_NO)])),
    block("Film", [text("film", "Watch this. <video></video>"), BREAK, single("liked", YES_NO)]),
  ]);
  expect(todo.filter(({ kind }) => kind === "to settle")).toEqual([
    { kind: "to settle", about: "film “Watch this.”", text: expect.stringContaining("a video"), pages: ["Film_1"] },
  ]);
  expect(["clip", "small", "liked"].map((id) => item(id).unsettled)).toEqual([
    expect.stringContaining("a sound"),
    expect.stringContaining("a branch of the survey flow"),
    expect.stringContaining("film “Watch this.”"),
  ]);
});

test("steps of the flow, embedded data and open decisions lead to what they bear on", async () => {
  const { todo } = await converted([
    block("Start", [single("adult", YES_NO)]),
    branch(logic(chose("adult", 2)), END),
    { Type: "WebService", FlowID: "FL_5" },
    branch(logic(field("arm", "a")), block("Story", [text("story", "Only some read this.")])),
    branch(
      logic(chose("adult", 1)),
      randomiser(1, [set({ who: "a nurse" }), set({ who: "a robot" })]),
      block("Care", [single("trust", YES_NO, { QuestionText: `Do you trust ${pipe("e://Field/who")}?` })]),
    ),
    block(
      "End",
      ["a", "b", "c"].map((tag) => single(tag, YES_NO)),
    ),
  ]);
  const about = (words) => todo.find(({ about }) => about === words);
  expect(about("An early end in the survey flow")).toMatchObject({ items: ["adult"] });
  expect(about("The web service after the block “Start”")).toMatchObject({ kind: "left out", pages: ["Start_1"] });
  expect(about("The embedded data “arm”")).toMatchObject({ pages: ["Story_1"] });
  expect(about("The randomiser “who”")).toMatchObject({ pages: ["Care_1"] });
  expect(about("An open question")).toMatchObject({ kind: "to settle", text: expect.stringContaining("field arm") });
});

test("matrices whose statements share their answers are grids", async () => {
  const { study } = await converted(
    [
      block("Main", [
        matrix("scale", "Likert"),
        matrix("ends", "Bipolar"),
        matrix("ticks", "Likert", { SubSelector: "MultipleAnswer", Answers: numbered(["Home", "Work"]) }),
        matrix("typed", "TE"),
        matrix("long", "Likert", { SubSelector: "DL", Answers: numbered([..."abcdefghijklmnopqrst"]) }),
        single("alone", AGREEMENT),
      ]),
    ],
    [],
    { accept: true },
  );
  const groups = study.definition.sections[0].pages[0].groups;
  expect(groups.filter(({ grid }) => grid).map(({ items }) => items[0].id)).toEqual(["scale_1", "ends_1", "ticks_1"]);
  expect(groups).toHaveLength(6);
});

test.each([
  ["true", true],
  ["false", undefined],
])("with Qualtrics's back button %s, going back is %s", async (BackButton, back) => {
  const { study, todo } = await converted(
    [block("Main", [single("one", YES_NO)])],
    [{ Element: "SO", Payload: { BackButton } }],
  );
  expect(study.definition.fielding.back).toBe(back);
  expect(saying(todo, "back")).toEqual([]);
});
