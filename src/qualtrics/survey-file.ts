import { FIRST_MISTAKE_ONLY } from "../base/first-mistake.js";
import { decodeText } from "../base/input-file.js";
import { jsonExcess } from "../base/json-size.js";
import { messageOf, UserError } from "../base/user-error.js";
import { type Raw, rawOf } from "./lenient.js";
import { markupCounter } from "./markup-size.js";
import { availableCodes, questionIn, titleIn } from "./survey-languages.js";
import type { FlowStep, QsfBlock, QsfQuestion } from "./survey-schema.js";
import * as schemas from "./survey-schema.js";

export type { AdvancedOrder, Expression, FlowStep, Logic, QsfBlock, QsfChoice, QsfQuestion } from "./survey-schema.js";

export const MAX_QSF_MEGABYTES = 20;
const MAX_PARSED_MEGABYTES = 60;
const MAX_ELEMENTS = 5000;

/** The parts of a Qualtrics survey file that are in use. Deleted questions, which may be malformed, are left out. */
export interface QsfSurvey {
  title: string | undefined;
  language: string | undefined;
  /** The account's subdomain, which serves its pictures. */
  brand: string | undefined;
  options: ReturnType<typeof schemas.surveyOptions.parse>;
  flow: FlowStep[];
  blocks: Map<string, QsfBlock>;
  /** The questions by id, in the order in which the flow first reaches them, each followed by its parts. */
  questions: Map<string, QsfQuestion>;
  /** The blocks and questions that the flow names, but the file does not hold. */
  lacking: string[];
  translations: {
    available: string[];
    /** The survey as Qualtrics showed it in one language, and the translations that it is made with. */
    read(code: string): { survey: QsfSurvey; given: string[] };
  };
}

export function isBlock({ Type }: FlowStep): boolean {
  return Type === "Block" || Type === "Standard" || Type === "Default";
}

export function everyStep(flow: FlowStep[]): FlowStep[] {
  return flow.flatMap((step) => [step, ...everyStep(step.Flow)]);
}

export function questionsOf({ questions }: QsfSurvey, block: QsfBlock | undefined): QsfQuestion[] {
  return (block?.BlockElements ?? []).flatMap(({ QuestionID = "" }) => questions.get(QuestionID) ?? []);
}

/** The questions of all the blocks in these steps. */
export function questionsIn(survey: QsfSurvey, flow: FlowStep[]): QsfQuestion[] {
  return everyStep(flow).flatMap((step) =>
    isBlock(step) ? questionsOf(survey, survey.blocks.get(step.ID ?? "")) : [],
  );
}

export function isAsking({ QuestionType }: QsfQuestion): boolean {
  return !["DB", "Timing", "Meta", "Captcha"].includes(QuestionType);
}

/** Separates the parts of a question that each have their own answers. */
function withParts(raw: Raw): { whole: Raw; parts: Raw[] } {
  const { AdditionalQuestions, Answers, AnswerOrder, RecodeValues, VariableNaming, Choices, ChoiceOrder, ...rest } =
    raw;
  const whole = { ...rest, Choices, ChoiceOrder };
  const { QuestionID: id, DataExportTag: tag = id, Validation } = raw;
  if (raw.QuestionType === "SBS") {
    const columns = rawOf(AdditionalQuestions);
    const order = Object.values(rawOf(rawOf(raw.Configuration).ColumnOrder)).map(String);
    const keys = [...new Set([...order, ...Object.keys(columns)])].filter((key) => Object.hasOwn(columns, key));
    const parts = keys.map((key) => ({
      ...{ DataExportTag: `${tag}#${key}`, RecodeValues: rawOf(RecodeValues)[key], ...rawOf(columns[key]) },
      ...{ QuestionID: `${id}#${key}`, Choices, ChoiceOrder, Validation, DynamicChoices: raw.DynamicChoices },
    }));
    return { whole, parts };
  }
  if (raw.Selector !== "Profile") return { whole: raw, parts: [] };
  // Each row has answers of its own. Their order and codes may be given once, or for each row.
  const ofRow = (all: unknown, key: string) => (typeof rawOf(all)[key] === "object" ? rawOf(all)[key] : all);
  const parts = Object.entries(rawOf(Choices)).map(([key, row]) => ({
    ...{
      QuestionID: `${id}/${key}`,
      DataExportTag: rawOf(raw.ChoiceDataExportTags)[key] ?? `${tag}_${key}`,
      Validation,
    },
    ...{ QuestionType: "Matrix", Selector: "Likert", SubSelector: raw.SubSelector, Choices: { [key]: row } },
    ...{ Answers: rawOf(Answers)[key], RecodeValues: ofRow(RecodeValues, key), AnswerOrder: ofRow(AnswerOrder, key) },
  }));
  return { whole, parts };
}

export function readSurvey(bytes: Uint8Array, name: string): QsfSurvey {
  const refuse = (why: string) => new UserError(`${name}: ${why}`);
  if (bytes.length > MAX_QSF_MEGABYTES * 1e6) throw refuse(`the limit for a survey is ${MAX_QSF_MEGABYTES} MB.`);
  const json = decodeText(bytes, name);
  const excess = jsonExcess(json, MAX_PARSED_MEGABYTES);
  if (excess) throw refuse(`${excess}.`);
  let data: unknown;
  try {
    data = JSON.parse(json);
  } catch (error) {
    throw refuse(`this is damaged, or not a Qualtrics survey (${messageOf(error)}). Export it again as a .qsf file.`);
  }
  const file = schemas.surveyFile.safeParse(data, FIRST_MISTAKE_ONLY);
  if (!file.success) {
    const [issue] = file.error.issues;
    throw refuse(`the file is not as Qualtrics writes it (${issue?.path.join(".")}: ${issue?.message}).`);
  }

  return surveyIn(file.data, refuse);
}

/** Qualtrics fills in the browser tab's title with its own name. */
const isOwnTitle = (title = "qualtrics") => !/qualtrics|survey software/i.test(title);

function surveyIn(
  file: ReturnType<typeof schemas.surveyFile.parse>,
  refuse: (why: string) => UserError,
  language?: { code: string; given: string[] },
): QsfSurvey {
  const countMarkup = markupCounter();
  let elements = 0;
  const measured = <T>(part: T, what: string, size = 0) => {
    elements += size;
    if (elements > MAX_ELEMENTS)
      throw refuse(`the flow has more than ${MAX_ELEMENTS} steps and questions, which is the limit.`);
    for (const html of textsIn(part)) {
      const tooMuch = countMarkup(html);
      if (tooMuch) throw refuse(`${what}: ${tooMuch}.`);
    }
    return part;
  };

  const { SurveyEntry, SurveyElements } = file;
  const payloads = (kind: string) =>
    SurveyElements.filter(({ Element }) => Element === kind).map(({ Payload }) => rawOf(Payload));
  const by = (key: string, parts: Raw[]) => new Map(parts.map((part) => [String(part[key]), part]));
  const allBlocks = by(
    "ID",
    payloads("BL").flatMap((payload) => Object.values(payload).map(rawOf)),
  );
  const allQuestions = by("QuestionID", payloads("SQ"));
  const [root] = payloads("FL");
  if (!root) throw refuse("the survey has no flow.");

  const stepsIn = ({ Flow }: Raw): FlowStep[] =>
    Object.values(rawOf(Flow)).map((raw) => ({
      ...measured(schemas.stepFields.parse({ ...rawOf(raw), Flow: undefined }), "the flow", 1),
      Flow: stepsIn(rawOf(raw)),
    }));
  const options = measured(schemas.surveyOptions.parse(payloads("SO")[0]), "the survey's options");
  const titles = [language && titleIn(language.code, payloads("SO")[0]), options.SurveyTitle];
  const survey: QsfSurvey = {
    title: isOwnTitle(options.SurveyTitle) ? titles.find((title) => isOwnTitle(title)) : SurveyEntry.SurveyName,
    language: language?.code ?? SurveyEntry.SurveyLanguage,
    brand: SurveyEntry.SurveyBrandID,
    options,
    flow: stepsIn(root),
    blocks: new Map(),
    questions: new Map(),
    lacking: [],
    translations: {
      available: availableCodes(payloads("SO")[0]),
      read(code) {
        const given: string[] = [];
        return { survey: surveyIn(file, refuse, { code, given }), given };
      },
    },
  };

  function addQuestion(id: string) {
    const raw = allQuestions.get(id);
    if (!raw) return void survey.lacking.push(`The question with the Qualtrics id ${id}`);
    const { whole, parts } = withParts(language ? questionIn(language.code, raw, language.given) : raw);
    const read = (one: Raw, size: number) => ({
      ...measured(schemas.question.parse(one), `question ${id}`, size),
      parts: [],
    });
    const question = { ...read(whole, 0), parts: parts.map((part) => ({ ...read(part, 1), partOf: id })) };
    for (const one of [question, ...question.parts]) survey.questions.set(one.QuestionID, one);
  }

  for (const { ID = "" } of everyStep(survey.flow).filter(isBlock)) {
    const raw = allBlocks.get(ID);
    if (!raw) survey.lacking.push(`The block with the Qualtrics id ${ID}`);
    if (!raw || survey.blocks.has(ID)) continue;
    const size = Object.keys(rawOf(raw.BlockElements)).length;
    measured(null, `block ${ID}`, size);
    const block = measured(schemas.block.parse(raw), `block ${ID}`);
    survey.blocks.set(ID, block);
    for (const { QuestionID: id } of block.BlockElements)
      if (id !== undefined && !survey.questions.has(id)) addQuestion(id);
  }
  return survey;
}

/** Keys that hold no text for respondents, or none that is converted. */
const NOT_SHOWN = new Set(["Language", "QuestionJS", "unread", "parts"]);

/** Every text in a part of the survey. */
export function* textsIn(part: unknown): Generator<string> {
  if (typeof part === "string") yield part;
  else if (part !== null && typeof part === "object")
    for (const [key, inner] of part instanceof Map ? part : Object.entries(part))
      if (!NOT_SHOWN.has(key)) yield* textsIn(inner);
}

/** Goes by the texts, since the language of most surveys is left at English whatever they are written in. */
export function readsAsEnglish({ questions }: QsfSurvey): boolean {
  const texts = [...questions.values()]
    .flatMap(({ QuestionText }) => QuestionText ?? [])
    .filter((text) => text.length > 30);
  return texts.filter((text) => /\b(the|your?|how|what|which|this|please)\b/i.test(text)).length >= texts.length / 3;
}
