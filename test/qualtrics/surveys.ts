import { join } from "node:path";
import { expect } from "vitest";

import { seededRandom } from "../../src/base/random.js";
import { pagesShown } from "../../src/instrument/flow.js";
import { drawPresentation } from "../../src/instrument/presentation.js";
import { questionnaire } from "../../src/instrument/questionnaire.js";
import { createFromQualtrics, openSurvey } from "../../src/qualtrics/create.js";
import { loadStudy, todoOf } from "../../src/study/load.js";
import { scratchFolder } from "../support/scratch.js";

export const numbered = (labels, from = 1) =>
  Object.fromEntries(
    labels.map((label, index) => [from + index, typeof label === "string" ? { Display: label } : label]),
  );
export const FORCED = { Validation: { Settings: { ForceResponse: "ON", Type: "None" } } };
export const AGREEMENT = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"];

/** The question's id is QID and its tag. */
export const question = (tag, QuestionType, Selector, more = {}) => ({
  ...{ QuestionID: `QID${tag}`, DataExportTag: tag, QuestionText: `Text of ${tag}`, QuestionType, Selector },
  ...FORCED,
  ...more,
});
export const single = (tag, labels, more = {}) => question(tag, "MC", "SAVR", { Choices: numbered(labels), ...more });
export const text = (tag, QuestionText, more = {}) => question(tag, "DB", "TB", { QuestionText, ...more });
export const BREAK = "break";

export const block = (name, questions, Options = {}) => ({
  Type: "Standard",
  ID: `BL_${name}`,
  name,
  questions,
  Options,
});
export const set = (fields, FlowID = undefined) => ({
  Type: "EmbeddedData",
  FlowID,
  EmbeddedData: Object.entries(fields).map(([Field, Value]) => ({ Field, Value })),
});
export const randomiser = (SubSet, Flow, FlowID = "FL_2") => ({ Type: "BlockRandomizer", FlowID, SubSet, Flow });
export const group = (...Flow) => ({ Type: "Group", Flow });
export const branch = (BranchLogic, ...Flow) => ({ Type: "Branch", FlowID: "FL_9", BranchLogic, Flow });
export const END = { Type: "EndSurvey" };

export const logic = (...expressions) => ({ 0: { ...expressions, Type: "If" }, Type: "BooleanExpression" });
export const field = (LeftOperand, RightOperand, Operator = "EqualTo") => ({
  LogicType: "EmbeddedField",
  LeftOperand,
  Operator,
  RightOperand,
});
export const chose = (tag, choice, more = {}) => ({
  ...{ LogicType: "Question", LeftOperand: `q://QID${tag}/SelectableChoice/${choice}`, Operator: "Selected" },
  ...more,
});
export const pipe = (locator) => `$\{${locator}}`;

/** A .qsf file whose blocks stand in the flow itself. */
export function qsf(Flow, further = []) {
  const steps = (flow) => flow.flatMap((step) => [step, ...steps(step.Flow ?? [])]);
  const bare = (flow) =>
    flow.map(({ name, questions, Flow, ...step }) => ({
      ...step,
      ...(questions && { Options: undefined }),
      Flow: Flow && bare(Flow),
    }));
  const blocks = [...new Set(steps(Flow).filter(({ questions }) => questions))];
  const Payload = blocks.map(({ ID, name, questions, Options }) => ({
    ...{ ID, Description: name, Options },
    BlockElements: questions.map((each) =>
      each === BREAK ? { Type: "Page Break" } : { Type: "Question", QuestionID: each.QuestionID, SkipLogic: each.skip },
    ),
  }));
  const SurveyElements = [
    { Element: "BL", Payload },
    { Element: "FL", Payload: { Type: "Root", Flow: bare(Flow) } },
    ...blocks
      .flatMap(({ questions }) => questions.filter((each) => each !== BREAK))
      .map(({ skip, ...Payload }) => ({ Element: "SQ", Payload })),
    ...further,
  ];
  const SurveyEntry = { SurveyName: "Made-up survey", SurveyLanguage: "EN", SurveyOwnerID: "UR_secret" };
  return JSON.stringify({ SurveyEntry, SurveyElements });
}

export const converted = (flow, further = [], options = {}) =>
  convertedFile({ name: "survey.qsf", bytes: Buffer.from(qsf(flow, further)) }, options);

/** Keys of the study file, snippets, flags and Qualtrics's own names, none of which a user of the editor has seen. */
const JARGON =
  /[a-z]If\b|unsettled|[{}`]|!\[|--[a-z]|\b[a-z]+\.[a-z]{4,}|\bFL_|\blines?\b|\b[A-Z][a-z]+(?!Script)[A-Z][a-z]/;

/** Every converted survey is held to this: each link leads somewhere, and each text is in a researcher's words. */
function expectUsable(todo, definition) {
  const partsIn = (part) => [
    part,
    ...["sections", "pages", "groups", "items"].flatMap((key) => (part[key] ?? []).flatMap(partsIn)),
  ];
  const parts = partsIn(definition);
  const items = parts.flatMap(({ items, conjoint }) => items ?? [conjoint?.choice, conjoint?.rating].filter(Boolean));
  const known = { items, pages: parts.flatMap(({ pages }) => pages ?? []) };
  for (const entry of todo)
    for (const [list, own] of Object.entries(known))
      expect(own.map(({ id }) => id)).toEqual(expect.arrayContaining(entry[list] ?? []));
  for (const text of [...todo.map(({ text }) => text), ...items.flatMap(({ unsettled }) => unsettled ?? [])])
    expect(text.replace(/“.*?”/g, "")).not.toMatch(JARGON);
}

export async function convertedFile(file, { extras, ...answers }: any = {}) {
  const folder = join(scratchFolder(), "converted");
  const created = await createFromQualtrics(folder, await openSurvey(file, extras), answers);
  const study = await loadStudy(folder);
  const todo = todoOf(study);
  expectUsable(todo, study.definition);
  /** The pages that someone with these answers sees. */
  const pages = (answers = {}, condition = study.conditions[0].id, seed = 0) => {
    const presentation = drawPresentation(questionnaire(study, condition), seededRandom(seed));
    return [...pagesShown(study, presentation, new Map(Object.entries(answers)))];
  };
  const asked = (...who) => pages(...who).flatMap(({ groups }) => groups.flatMap(({ items }) => items));
  const item = (id) => study.items.find((each) => each.id === id);
  return { ...created, folder, study, todo, pages, item, asked, ids: (...who) => asked(...who).map(({ id }) => id) };
}
