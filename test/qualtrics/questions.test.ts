import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createFromQualtrics, openSurvey } from "../../src/qualtrics/create.js";
import { fromHtml } from "../../src/qualtrics/markdown.js";
import { twinpanel } from "../support/command.js";
import { scratchFolder } from "../support/scratch.js";
import { AGREEMENT, BREAK, block, converted, group, numbered, qsf, question, single, text } from "./surveys.js";

const of = (...questions) => converted([block("Main", questions)]);

test.each([
  ["One<br>two&nbsp;&amp; <b>three </b><b>four</b>", ["One", "two & **three four**"]],
  ['<div><span style="font-weight: 700">Note:</span>this</div>', ["**Note**:this"]],
  ["<b>One<p>two <u>three</u></p></b>", ["**One**", "**two *three***"]],
  ["<ul><li>tea</li>\n<li><p>milk</p></li></ul>", ["- tea\n- milk"]],
  [
    "<table><tr><td></td><th>A|B</th></tr><tr><td>Price</td><td><p>$5</p></td></tr></table>",
    ["| | A\\|B |\n| --- | --- |\n| Price | $5 |"],
  ],
  ["# 2*3 {name} _x_ a_b &lt;script&gt;", ["\\# 2\\*3 {{name}} \\_x\\_ a_b <script>"]],
  [
    '<a href="https://example.org/help">Help</a> <a href="https://lab.qualtrics.com/x">us</a>',
    ["Help (https://example.org/help) us"],
  ],
  ['<style>p {}</style><script>alert(1)</script><p style="display: none">Hidden</p>Shown', ["Shown"]],
])("%s becomes Markdown", (html, paragraphs) => {
  expect(fromHtml(html).paragraphs).toEqual(paragraphs);
});

test("a single choice is a rating where its choices are a scale, and keeps the export's codes", async () => {
  const { item, notes } = await of(
    single("fair", ["1:<br>Unfair", "2", "3 - Fair", "Don't know"]),
    single("odd", [], { Choices: numbered(AGREEMENT, 11) }),
    single("down", AGREEMENT.toReversed(), { RecodeValues: { 1: "5", 2: "4", 3: "3", 4: "2", 5: "1" } }),
    single("hours", ["1 hour", "2 hours", "3 hours"]),
    single("owns", ["Yes", "No"], { RecodeValues: { 1: "1", 2: "0" } }),
    question("nps", "MC", "NPS", { Choices: Array.from({ length: 11 }, (_, point) => ({ Display: point })) }),
  );
  expect(item("fair")).toMatchObject({
    scale: { min: 1, labels: ["Unfair", "", "Fair"] },
    nonAnswers: [{ label: "Don't know" }],
  });
  expect(item("odd").scale).toMatchObject({ min: 1, labels: AGREEMENT });
  expect(notes.find(({ about }) => about.startsWith("odd")).text).toContain(
    "11, 12, 13, 14, 15. Here they count as 1, 2, 3, 4, 5",
  );
  expect(item("down").scale).toMatchObject({ labels: AGREEMENT, descending: true });
  expect(item("hours").type).toBe("choice");
  expect(item("owns").options).toMatchObject([
    { id: "1", label: "Yes" },
    { id: "0", label: "No" },
  ]);
  expect(item("nps").scale).toMatchObject({ min: 0, max: 10 });
});

test("every common kind of question has its item", async () => {
  const validated = (Settings) => ({ Validation: { Settings } });
  const fixedLast = {
    Type: "Advanced",
    Advanced: { FixedOrder: ["{~Randomized~}", "{~Randomized~}", "3"], RandomizeAll: ["1", "2"] },
  };
  const { item, study } = await of(
    question("grid", "Matrix", "Likert", {
      Choices: numbered(["Kind", "Able"]),
      Answers: numbered(AGREEMENT),
      Randomization: { Type: "All" },
    }),
    question("poles", "Matrix", "Bipolar", {
      Choices: numbered(["Cold:Warm", "Weak:Strong"]),
      Answers: numbered(["1", "2", "3"]),
    }),
    question("uses", "MC", "MAVR", {
      Choices: numbered(["Radio", { Display: "Other", TextEntry: "true" }, { Display: "None", ExclusiveAnswer: true }]),
      Randomization: fixedLast,
      ...validated({ Type: "ChoiceRange", MinChoices: "1", MaxChoices: "2" }),
    }),
    question(
      "age",
      "TE",
      "SL",
      validated({
        Type: "ContentType",
        ContentType: "ValidNumber",
        ValidNumber: { Min: "18", Max: "", NumDecimals: "0" },
      }),
    ),
    question("why", "TE", "ML", validated({ ForceResponse: "ON", Type: "MinChar", MinChars: "40" })),
    question("sure", "Slider", "HSLIDER", {
      Choices: numbered(["&nbsp;"]),
      Labels: numbered(["Unsure", "Sure"]),
      Configuration: { CSSliderMin: 0, CSSliderMax: 10, NumDecimals: "1" },
    }),
    question("job", "MC", "SAVR", {
      Choices: numbered(["Cook", { Display: "Other", TextEntry: "true", TextEntryForceResponse: true }]),
    }),
    question("rank", "RO", "DND", { Choices: numbered(["Tea", "Milk"]) }),
  );
  expect(study.questionnaires[0].items.get("grid_2")).toMatchObject({
    item: { text: "Able" },
    group: { leadIn: "Text of grid", shuffle: true },
  });
  expect(item("poles_1").scale.labels).toEqual(["Cold", "", "Warm"]);
  expect(item("uses")).toMatchObject({
    type: "multiple",
    max: 2,
    shuffle: true,
    options: [{}, { specify: true }, { exclusive: true, fixed: true }],
  });
  expect(item("age")).toMatchObject({ type: "number", min: 18, max: null, integer: true, required: false });
  expect(item("why")).toMatchObject({ type: "text", minLength: 40, required: true });
  expect(item("sure")).toMatchObject({
    type: "slider",
    text: "Text of sure",
    max: 10,
    step: 0.1,
    labels: ["Unsure", "Sure"],
  });
  expect(["uses", "job"].map((id) => item(id).options[1].textRequired)).toEqual([undefined, true]);
  expect(item("rank").type).toBe("ranking");
});

test("what cannot come over is listed by question, and unsettles the items that it bears on", async () => {
  const { study, notes, questions, item } = await of(
    question("pid", "TE", "SL", { QuestionText: "Please enter your Prolific ID" }),
    text("photo", 'Look: <img src="https://lab.qualtrics.com/Graphic.php?IM=IM_1">'),
    BREAK,
    single("likes", ["Yes", "No"]),
    question("timer", "Timing", "PageTimer", { Configuration: { MinSeconds: 5 } }),
    BREAK,
    single("plain", ["Yes", "No"], {
      QuestionJS: "Qualtrics.SurveyEngine.addOnload(function() { /*Place it here*/ });",
    }),
    single("scripted", ["Yes", "No"], {
      QuestionJS: "Qualtrics.SurveyEngine.addOnload(function() { this.hideChoices(); });",
    }),
    question("heat", "HeatMap", "Image"),
  );
  expect(study.items.filter(({ unsettled }) => unsettled).map(({ id }) => id)).toEqual(["likes", "plain", "scripted"]);
  expect(item("likes").unsettled).toContain("picture");
  expect(study.questionnaires[0].items.get("likes").page.minSeconds).toBe(5);
  expect(notes.filter(({ kind }) => kind === "left out").map(({ about }) => about.split(" ")[0])).toEqual([
    "pid",
    "timer",
    "heat",
  ]);
  expect(questions).toEqual({ live: 5, carried: 3, unsettled: 3 });
});

test("ids are export tags where those are valid and free, and nothing of the account is copied", async () => {
  const private_ = [
    { Element: "SO", Payload: { EOSRedirectURL: "https://app.example.org/?cc=secret" } },
    { Element: "NT", Payload: { Notes: [{ Message: "A secret note" }] } },
    { Element: "SQ", Payload: { QuestionID: "QIDtrash", QuestionText: ["secret"] } },
  ];
  const tagged = (id, DataExportTag) => single(id, ["Yes", "No"], { DataExportTag });
  const questions = [
    tagged("1", "Q1"),
    tagged("2", "Q1"),
    tagged("3", "Hotel.Fair "),
    tagged("4", "condition"),
    tagged("5", "价格"),
  ];
  const { study, studyFile, mapFile } = await converted([block("Main", questions)], private_);
  expect(study.items.map(({ id }) => id)).toEqual(["Q1", "Q1_QID2", "Hotel_Fair", "condition_QID4", "QID5"]);
  expect(readFileSync(studyFile, "utf8") + readFileSync(mapFile, "utf8")).not.toContain("secret");
});

const valid = qsf([block("Main", [single("a", ["Yes", "No"])])]);
const nested = (depth) => (depth === 0 ? block("Main", [single("a", ["Yes", "No"])]) : group(nested(depth - 1)));

test.each([
  ["cut short", valid.slice(0, 200), "this is damaged"],
  ["something else", "[1, 2]", "the file is not as Qualtrics writes it"],
  ["without its question", valid.replace('"SQ"', '"XX"'), "the survey has no question that can be carried over"],
  ["nested deeply", qsf([nested(40)]), "more than 60 deep"],
  ["only brackets", "[".repeat(1e5) + "]".repeat(1e5), "more than 60 deep"],
  ["millions of empty objects", `[${"{},".repeat(2e6)}{}]`, "millions of values"],
  ["deep in markup", qsf([block("Main", [text("a", "<b>".repeat(5000))])]), "question QIDa: its formatting is nested"],
  [
    "full of wide cells",
    qsf([block("Main", [text("a", `<table>${"<tr><td colspan=50>".repeat(5000)}`)])]),
    "question QIDa: by here the survey passes the limit of 100,000 HTML tags",
  ],
  ["huge", " ".repeat(20_000_001), "the limit for a survey is 20 MB"],
  ["empty", qsf([block("Main", [])]), "no question that can be carried over"],
])("a file that is %s is refused, and nothing is written", async (_, content, message) => {
  const folder = join(scratchFolder(), "study");
  const opening = openSurvey({ name: "survey.qsf", bytes: Buffer.from(content) });
  await expect(opening.then((opened) => createFromQualtrics(folder, opened))).rejects.toThrow(message);
  expect(existsSync(folder)).toBe(false);
});

test("a survey whose only question cannot come over still converts, and lists that question", async () => {
  const { study, todo } = await converted([block("Main", [question("a", "Unheard", "Of")])]);
  expect(JSON.stringify(todo)).toContain("Twinpanel has no question of its kind");
  expect(study.items.map(({ unsettled }) => unsettled)).toEqual([expect.stringContaining("Write them here")]);
});

test.each([
  ["$0", "$1", "$2", "$3"],
  ["1%", "2%", "3%", "4%"],
])("a scale whose points count up from %s keeps their unit", async (...labels) => {
  const { item } = await converted([block("Main", [single("gift", labels)])]);
  expect(item("gift").scale.labels).toEqual(labels);
});

test("init converts a survey as Windows saves it, and overwrites nothing", async () => {
  const cwd = scratchFolder({ "My Survey.QSF": `\uFEFF${valid}\r\n` });
  const init = () => twinpanel(["init", "pets", "--from", "My Survey.QSF"], { cwd });
  expect(await init()).toMatchObject({ code: 0, stdout: expect.stringContaining("1 of 1 carried over") });
  expect(readFileSync(join(cwd, "pets/map.yaml"), "utf8")).toContain("QIDa");
  expect(await init()).toMatchObject({ code: 1, stderr: expect.stringContaining("exists already") });
});
