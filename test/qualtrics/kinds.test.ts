import { expect, test } from "vitest";
import { AGREEMENT, block, converted, FORCED, logic, numbered, question, single, text } from "./surveys.js";

const alone = (...questions) => converted([block("Only", questions)]);
const validated = (Settings) => ({ Validation: { Settings: { ...FORCED.Validation.Settings, ...Settings } } });

test("a setting that is not known unsettles its question, and one that is off or harmless does not", async () => {
  const { item, notes } = await alone(
    single("odd", ["Yes", "No"], { Configuration: { ShowHints: true } }),
    single("off", ["Yes", "No"], { Configuration: { ShowHints: "false", InputWidth: 300 } }),
  );
  expect(item("odd").unsettled).toContain("“show hints”");
  expect(item("off").unsettled).toBeFalsy();
  expect(notes.filter(({ kind }) => kind === "unsettled").map(({ about }) => about)).toEqual(["odd (QIDodd)"]);
});

test.each([
  ['Is <span style="color: rgb(231, 76, 60)">BLUE</span> printed in its own ink?', "unsettled"],
  ['<font color="teal">Is this fair?</font>', "changed"],
  ['<span style="background-color:#ff0">Is this fair?</span>', "changed"],
  ['<span style="color:#333; border-color: red">Is the red car fair?</span>', undefined],
])("the colours of %s are %s", async (QuestionText, kind) => {
  const { notes } = await alone(single("ink", ["Yes", "No"], { QuestionText }));
  expect(notes.find(({ text }) => text.includes("colours"))?.kind).toBe(kind);
});

test("a side-by-side matrix is asked row by row, with each column's own answers", async () => {
  const Choices = numbered(["Bus", "Train"]);
  const column = (key, QuestionText, labels) =>
    question(`sides#${key}`, "Matrix", "Likert", {
      ...{ DataExportTag: `sides#${key}`, SubSelector: "SingleAnswer", QuestionText },
      ...{ Choices, Answers: numbered(labels) },
    });
  const AdditionalQuestions = { 1: column(1, "I like it", AGREEMENT), 2: column(2, "Used", ["Yes", "No"]) };
  const { asked } = await alone(question("sides", "SBS", "SBSMatrix", { Choices, AdditionalQuestions }));
  expect(asked().map(({ text, type }) => [text, type])).toEqual([
    ["Bus – I like it", "likert"],
    ["Bus – Used", "choice"],
    ["Train – I like it", "likert"],
    ["Train – Used", "choice"],
  ]);
});

test("each row of a profile matrix keeps its own answers", async () => {
  const { asked } = await alone(
    question("room", "Matrix", "Profile", {
      ...{ SubSelector: "SingleAnswer", Choices: numbered(["Walls", "Floor"]) },
      Answers: { 1: numbered(["Paint", "Paper"]), 2: numbered(["Wood", "Tiles"]) },
    }),
  );
  expect(asked().map(({ text, options }) => [text, ...options.map(({ label }) => label)])).toEqual([
    ["Walls", "Paint", "Paper"],
    ["Floor", "Wood", "Tiles"],
  ]);
});

test("a constant sum is an allocation only where its total was checked", async () => {
  const sum = (tag, more = {}) => question(tag, "CS", "VRTL", { Choices: numbered(["You", "Other"]), ...more });
  const { asked, item } = await alone(
    sum("split", validated({ Type: "ChoicesTotal", ChoiceTotal: "20" })),
    sum("free"),
  );
  expect(asked().map(({ type }) => type)).toEqual(["allocation", "number", "number"]);
  expect(item("split").total).toBe(20);
});

test("custom validation becomes a rule for the answer", async () => {
  const isRight = { LogicType: "Question", LeftOperand: "q://QIDquiz/SelectableChoice/2", Operator: "Selected" };
  const { item } = await alone(
    single(
      "quiz",
      ["Three", "Four"],
      validated({ Type: "CustomValidation", CustomValidation: { Logic: logic(isRight) } }),
    ),
  );
  expect(JSON.stringify(item("quiz").validIf)).toMatch(/"quiz".*\["2"\]/);
});

test("rows that are carried forward are shown for the choices that were ticked", async () => {
  const { ids } = await converted([
    block("Pets", [question("pets", "MC", "MAVR", { Choices: numbered(["Cat", "Dog"]) })]),
    block("Liking", [
      text("intro", "Now your pets."),
      question("like", "Matrix", "Likert", {
        ...{ SubSelector: "SingleAnswer", Choices: [], Answers: numbered(AGREEMENT) },
        DynamicChoices: { Locator: "q://QIDpets/ChoiceGroup/SelectedChoices" },
      }),
    ]),
  ]);
  expect(ids({ pets_1: "0", pets_2: "1" })).toEqual(["pets", "like_x2"]);
  expect(ids({ pets_1: "1", pets_2: "1" })).toEqual(["pets", "like_x1", "like_x2"]);
});

test("control characters in a text are dropped, also where a decision quotes it", async () => {
  const { study, item } = await alone(
    single("consent", ["I agree", "I do not agree"], { QuestionText: "Go\0 on?" }),
    single("odd", ["Up", "Down"], { QuestionText: "Wh\0y?" }),
  );
  expect([study.definition.consent, item("odd").text]).toEqual(["Go on?", "Why?"]);
});

test("numbered grades in a drop-down list are asked about, and half stars stay halves", async () => {
  const grades = single("grade", ["1 (sehr gut)", "2 (gut)", "3 (mäßig)", "4 (schlecht)"], { Selector: "DL" });
  const Configuration = { StarCount: 5, StarType: "half", NumDecimals: 1 };
  const stars = question("stars", "Slider", "STAR", { Choices: numbered(["Service"]), Configuration });
  const { decisions, item } = await alone(grades, stars);
  expect(decisions.map(({ id, proposal }) => [id, proposal])).toEqual([["scale-QIDgrade", "scale"]]);
  expect(item("stars").step).toBe(0.5);
});

test("the words under the mouse are written out", async () => {
  const QuestionText = 'Is <abbr title="life cycle assessment">LCA</abbr> fair?';
  expect((await alone(single("lca", ["Up", "Down"], { QuestionText }))).item("lca").text).toBe(
    "Is LCA (life cycle assessment) fair?",
  );
});
