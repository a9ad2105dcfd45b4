import { expect, test } from "vitest";
import { nextPage } from "../../src/instrument/flow.js";
import { defaultPresentation } from "../../src/instrument/presentation.js";
import {
  BREAK,
  block,
  branch,
  chose,
  converted,
  END,
  field,
  group,
  logic,
  numbered,
  pipe,
  question,
  randomiser,
  set,
  single,
  text,
} from "./surveys.js";

const yesNo = (tag, more = {}) => single(tag, ["Yes", "No"], more);
const asking = (tag, more = {}) => block(tag, [yesNo(tag, more)]);
const conditions = ({ study }) => study.conditions.map(({ id }) => id);
const SEEDS = Array.from({ length: 40 }, (_, seed) => seed);

test("a randomiser that shows one child is a factor, whose embedded data fill texts and steer branches", async () => {
  const survey = await converted([
    randomiser(1, [set({ code: "1", agent: "nurse" }), set({ code: "2", agent: "robot" })]),
    asking("blame", { QuestionText: `Is the ${pipe("e://Field/agent")} to blame?` }),
    branch(logic(field("code", "2")), asking("reset")),
  ]);
  expect(conditions(survey)).toEqual(["nurse", "robot"]);
  expect(survey.asked({}, "nurse").map(({ text }) => text)).toEqual(["Is the nurse to blame?"]);
  expect(survey.ids({}, "robot")).toEqual(["blame", "reset"]);
});

test("other ways of drawing one are factors too, and nested ones give only what can be reached", async () => {
  const lastWins = await converted([randomiser(2, [set({ arm: "low" }), set({ arm: "high" })]), asking("a")]);
  expect(conditions(lastWins)).toEqual(["low", "high"]);
  const byNumber = await converted([
    set({ arm: pipe("rand://int/1:3") }),
    branch(logic(field("arm", "1", "GreaterThan")), asking("a")),
    asking("b"),
  ]);
  expect(conditions(byNumber).map((id) => byNumber.ids({}, id).join())).toEqual(["b", "a,b", "a,b"]);
  const inner = (...tags) =>
    group(
      randomiser(
        1,
        tags.map((tag) => asking(tag)),
      ),
    );
  const nested = await converted([randomiser(1, [inner("a", "b"), inner("c", "d")])]);
  expect(conditions(nested).map((id) => nested.ids({}, id).join())).toEqual(["a", "b", "c", "d"]);
  const uneven = await converted([randomiser(1, [asking("a"), inner("b", "c")])]);
  expect(uneven.study.questionnaires[0].draws[0].values.map(({ weight }) => weight)).toEqual([2, 1, 1]);
});

test("randomisers whose crossing would be too large are draws", async () => {
  const six = (name) =>
    randomiser(
      1,
      ["a", "b", "c", "d", "e", "f"].map((value) => set({ [name]: value })),
    );
  const words = ["x", "y", "z"].map((name) => pipe(`e://Field/${name}`)).join("");
  const survey = await converted([six("x"), six("y"), six("z"), asking("a", { QuestionText: words })]);
  expect(conditions(survey)).toEqual(["all"]);
  const texts = SEEDS.map((seed) => survey.asked({}, "all", seed)[0].text);
  expect(texts.filter((each) => !/^[a-f]{3}$/.test(each))).toEqual([]);
  expect(new Set(texts).size).toBeGreaterThan(20);
});

test("a randomiser that shows all or some of its children shuffles them, each whole", async () => {
  const children = [block("two", [yesNo("a"), BREAK, yesNo("b")]), asking("c"), asking("d")];
  const orders = async (size) => {
    const survey = await converted([randomiser(size, children)]);
    return new Set(SEEDS.map((seed) => survey.ids({}, "all", seed).join("")));
  };
  expect(await orders(3)).toEqual(new Set(["abcd", "abdc", "cabd", "cdab", "dabc", "dcab"]));
  expect(await orders(2)).toEqual(new Set(["abc", "abd", "cab", "cd", "dab", "dc"]));
});

test("blocks that stand in several branches keep one set of ids, in each condition's order", async () => {
  const [a, b] = [asking("a"), asking("b")];
  const survey = await converted([
    randomiser(1, [set({ order: "ab" }), set({ order: "ba" })]),
    branch(logic(field("order", "ab")), a, b),
    branch(logic(field("order", "ba")), b, asking("only"), a),
  ]);
  expect(conditions(survey).map((id) => survey.ids({}, id).join())).toEqual(["a,b", "b,only,a"]);
});

test("display logic, skip logic and piped answers follow the answers", async () => {
  const either = logic(
    chose("owns", 2),
    chose("owns", 1, { Conjuction: "Or" }),
    chose("walks", 1, { Conjuction: "And" }),
  );
  const survey = await converted([
    block("Pets", [
      yesNo("owns", {
        skip: [{ Condition: "Selected", ChoiceLocator: "q://QIDowns/SelectableChoice/2", SkipToDestination: "QIDfit" }],
      }),
      question("name", "TE", "SL"),
      yesNo("walks", { QuestionText: `Do you walk ${pipe("q://QIDname/ChoiceTextEntryValue")}?` }),
      BREAK,
      yesNo("fit", { DisplayLogic: either }),
    ]),
  ]);
  expect(survey.ids({ owns: "2" })).toEqual(["owns", "fit"]);
  expect(survey.ids({ owns: "1", walks: "2" })).toEqual(["owns", "name", "walks"]);
  expect(
    survey
      .asked({ owns: "1", name: "Rex", walks: "1" })
      .slice(2)
      .map(({ text }) => text),
  ).toEqual(["Do you walk Rex?", "Text of fit"]);
});

test("embedded data that a branch sets follow the answer that led there", async () => {
  const slider = (Operator) =>
    logic({
      LogicType: "Question",
      LeftOperand: "q://QIDview/ChoiceNumericEntryValue/1",
      Operator,
      RightOperand: "50",
    });
  const survey = await converted([
    set({ side: "either side" }),
    block("View", [question("view", "Slider", "HSLIDER", { Choices: numbered([""]) })]),
    branch(slider("LessThan"), set({ side: "it" })),
    branch(slider("GreaterThan"), set({ side: "its opposite" })),
    asking("argue", { QuestionText: `Argue for ${pipe("e://Field/side")}.` }),
  ]);
  expect([49, 50, 51].map((view) => survey.asked({ view })[1].text)).toEqual([
    "Argue for it.",
    "Argue for either side.",
    "Argue for its opposite.",
  ]);
});

test("consent becomes the consent page, a failed screener screens out, and a branch's own end is a finish", async () => {
  const { study, ids } = await converted([
    block("Start", [
      text("info", "We study <b>pets</b>."),
      single("agree", ["I agree", "I do not agree"], { QuestionText: "Will you?" }),
    ]),
    branch(logic(chose("agree", 2)), END),
    asking("adult"),
    branch(logic(chose("adult", 2)), END),
    asking("owns"),
    branch(logic(chose("owns", 1)), asking("name"), END),
    asking("wish"),
  ]);
  expect(study.definition.consent).toBe("We study **pets**.\n\nWill you?");
  expect(ids({ adult: "1", owns: "1" })).toEqual(["adult", "owns", "name"]);
  expect(ids({ adult: "1", owns: "2" })).toEqual(["adult", "owns", "wish"]);
  const after = (page, answers) =>
    nextPage(study, defaultPresentation(study.questionnaires[0]), new Map(Object.entries(answers)), page).ending;
  expect([after("adult_1", { adult: "2" }), after("name_1", { adult: "1", owns: "1" })]).toEqual([
    "screened_out",
    "complete",
  ]);
});

test("a loop repeats its block for fixed rows, or for the choices that were ticked", async () => {
  const round = (tag) => [yesNo(tag, { QuestionText: `Do you like ${pipe("lm://Field/1")}?` })];
  const survey = await converted([
    block("Fixed", round("a"), {
      Looping: "Static",
      LoopingOptions: { Static: { 1: { 1: "tea" }, 2: { 1: "milk" } } },
    }),
    block("Uses", [question("uses", "MC", "MAVR", { Choices: numbered(["Radio", "Film"], 4) })]),
    block("Chosen", round("b"), {
      Looping: "Question",
      LoopingOptions: { Locator: "q://QIDuses/ChoiceGroup/SelectedChoices" },
    }),
  ]);
  expect(survey.asked({ uses_4: "0", uses_5: "1" }).map(({ id, text }) => `${id} ${text}`)).toEqual([
    "1_a Do you like tea?",
    "2_a Do you like milk?",
    "uses Text of uses",
    "5_b Do you like Film?",
  ]);
});

test("a block's shuffled questions move, and its fixed ones stay", async () => {
  const Advanced = { FixedOrder: ["QIDa", "{~Randomized~}", "{~Randomized~}"], RandomizeAll: ["QIDb", "QIDc"] };
  for (const QuestionsPerPage of [0, 1]) {
    const options = { RandomizeQuestions: "Advanced", Randomization: { Advanced: { ...Advanced, QuestionsPerPage } } };
    const survey = await converted([block("Main", [yesNo("a"), yesNo("b"), yesNo("c")], options)]);
    expect(new Set(SEEDS.map((seed) => survey.ids({}, "all", seed).join("")))).toEqual(new Set(["abc", "acb"]));
    expect(survey.pages()).toHaveLength(QuestionsPerPage === 1 ? 3 : 1);
  }
});

test("logic and piped text without a counterpart unsettle their items", async () => {
  const { study } = await converted([
    branch(logic({ LogicType: "DeviceType", Operator: "Is" }), asking("phone")),
    asking("city", { QuestionText: `Do you live in ${pipe("loc://City")}?` }),
    asking("fine"),
  ]);
  expect(study.items.map(({ unsettled }) => unsettled)).toEqual([
    expect.stringContaining("logic"),
    expect.stringContaining("the person's location"),
    undefined,
  ]);
});

test("logic follows a field that copies another", async () => {
  const { ids } = await converted([
    randomiser(1, [set({ first: "bike" }), set({ first: "baby" })]),
    set({ current: pipe("e://Field/first") }),
    block("Story", [
      single("all", ["Yes", "No"]),
      single("cycling", ["Often", "Seldom"], { DisplayLogic: logic(field("current", "bike")) }),
    ]),
  ]);
  expect([ids({}, "bike"), ids({}, "baby")]).toEqual([["all", "cycling"], ["all"]]);
});

test("a random number in a field is drawn, and chooses the arm", async () => {
  const { study, ids } = await converted([
    set({ lot: pipe("rand://int/1:100") }),
    block("All", [single("all", ["Yes", "No"])]),
    branch(logic(field("lot", "25", "LessThanOrEqual")), block("Few", [single("few", ["Up", "Down"])])),
  ]);
  const [{ values }] = study.questionnaires[0].draws;
  expect(values.map(({ weight }) => weight)).toEqual([1, 3]);
  expect(new Set(Array.from({ length: 30 }, (_, seed) => ids({}, undefined, seed).join()))).toEqual(
    new Set(["all", "all,few"]),
  );
});

test("an ending midway is the researcher's decision", async () => {
  const some = (name) =>
    block(
      name,
      [1, 2, 3].map((index) => single(name + index, ["Yes", "No"])),
    );
  const flow = [some("a"), branch(logic(chose("a3", 2)), { ...END, FlowID: "FL_5" }), some("b")];
  const screensOut = ({ pages }) => pages({ a3: "2" }).some(({ screenOutIf }) => screenOutIf);
  const open = await converted(flow);
  expect(open.decisions.map(({ id, answer }) => [id, answer])).toEqual([["ending-FL_5", null]]);
  const finished = await converted(flow, [], { decided: { "ending-FL_5": "finished" } });
  expect([screensOut(open), screensOut(finished)]).toEqual([true, false]);
  expect(finished.ids({ a3: "2" })).toEqual(["a1", "a2", "a3"]);
});

test("a rule that check would refuse is taken out, and unsettles only its own question", async () => {
  const { item, errors } = await converted([
    randomiser(2, [
      block("One", [single("one", ["Yes", "No"])]),
      block("Two", [single("two", ["Up", "Down"], { DisplayLogic: logic(chose("one", 1)) })]),
    ]),
  ]);
  expect(errors).toBeNull();
  expect(item("two").unsettled).toContain("everyone sees it");
  expect(item("one").unsettled).toBeFalsy();
});

test("a farewell whose display logic is lost does not end the survey for everyone", async () => {
  const skip = [{ Condition: "Displayed", Locator: "q://QIDbye/ChoiceDisplayed", SkipToDestination: "ENDOFSURVEY" }];
  const DisplayLogic = logic({ LogicType: "Unheard", Operator: "EqualTo", Type: "Expression" });
  const { study, todo } = await converted([
    block("Gate", [text("bye", "Sorry, goodbye.", { DisplayLogic, skip })]),
    asking("later"),
  ]);
  expect(study.items.map(({ id }) => id)).toEqual(["later"]);
  expect(JSON.stringify(todo)).toMatch(/skip logic after bye.*?could not be carried over/);
});

const LIKELY = ["Very unlikely", "Unlikely", "Neither", "Likely", "Very likely"];
const forgiving = (tag, labels, more = {}) =>
  block(tag, [single(tag, labels, { QuestionText: "Will you forgive Sam?", ...more })]);

test("an outcome whose scale one arm saw the other way round can be one item, whose codes keep their meaning", async () => {
  const turned = forgiving("b", LIKELY.toReversed(), { RecodeValues: { 1: "5", 2: "4", 3: "3", 4: "2", 5: "1" } });
  const { study, todo, decisions } = await converted([randomiser(1, [forgiving("a", LIKELY), turned])], [], {
    accept: true,
  });
  expect(decisions.map(({ id }) => id)).toContain("similar-questions");
  expect(study.items).toMatchObject([{ id: "a", scale: { min: 1, labels: LIKELY } }]);
  expect(JSON.stringify(todo)).toContain("saw its scale the other way round");
});

test("copies of a question that cannot be one item are listed, since the report will not compare them", async () => {
  const { study, todo } = await converted([randomiser(1, [forgiving("a", LIKELY), forgiving("b", ["Yes", "No"])])]);
  expect(study.items).toHaveLength(2);
  expect(todo).toContainEqual(
    expect.objectContaining({ items: ["a", "b"], text: expect.stringContaining("does not compare the conditions") }),
  );
});
