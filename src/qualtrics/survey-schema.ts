// The parts of a .qsf file that are carried over, as real exports hold them.
import { z } from "zod";
import { asObject, flag, list, object, setting, table, text } from "./lenient.js";

const name = setting.transform((value) => value ?? "");
const isNumbered = (key: string) => /^\d+$/.test(key);
const entriesOf = (value: unknown) => Object.entries(Object(asObject(value)));
const numbered = (value: unknown) => entriesOf(value).flatMap(([key, part]) => (isNumbered(key) ? [part] : []));
/** For a part whose presence is all that matters. */
const present = z
  .unknown()
  .optional()
  .transform((value) => entriesOf(value).length > 0);

// An expression of an unknown kind is reported by the logic itself, so its further keys need no account.
const expression = z.object({
  LogicType: setting,
  LeftOperand: setting,
  Operator: setting,
  RightOperand: setting,
  /** The misspelling is Qualtrics's. */
  Conjuction: setting,
  Conjunction: setting,
  IgnoreCase: flag,
  Value: flag,
});
export type Expression = Partial<z.infer<typeof expression>>;

const logicSet = z.preprocess(
  (set) => ({ ...Object(asObject(set)), expressions: numbered(set) }),
  z.object({ Type: setting, expressions: list(expression) }),
);
const logic = z.preprocess(numbered, list(logicSet));
export type Logic = { Type?: string; expressions: Expression[] }[];

const choice = object({
  Display: setting,
  TextEntry: flag,
  TextEntryForceResponse: flag,
  TextEntryValidation: setting,
  ExclusiveAnswer: flag,
  DisplayLogic: logic as z.ZodType<Logic>,
  Image: object({ Display: setting, ImageLocation: setting }),
});
export type QsfChoice = z.infer<typeof choice>;

const advancedOrder = object({
  FixedOrder: list(text),
  RandomizeAll: list(text),
  RandomSubSet: list(text),
  ScaleReversal: list(text),
  Undisplayed: list(text),
  TotalRandSubset: setting,
  QuestionsPerPage: setting,
});
export type AdvancedOrder = z.infer<typeof advancedOrder>;

// The oldest files give only the type.
const randomization = z.preprocess(
  (value) => (typeof value === "string" ? { Type: value } : value),
  object({ Type: setting, TotalRandSubset: setting, Advanced: advancedOrder }),
);

const carriedForward = object({ Locator: setting });

export const question = object({
  QuestionID: name,
  DataExportTag: setting,
  QuestionType: name,
  Selector: setting,
  SubSelector: setting,
  QuestionText: setting,
  QuestionJS: setting,
  Graphics: setting,
  GraphicsDescription: setting,
  URL: setting,
  Choices: table(choice),
  ChoiceOrder: list(text),
  ChoiceGroups: table(
    object({ GroupLabel: setting, ChoiceGroupOrder: list(text), Options: object({ HideTitle: flag }) }),
  ),
  ChoiceGroupOrder: list(text),
  Answers: table(choice),
  AnswerOrder: list(text),
  Labels: table(choice),
  ColumnLabels: list(choice),
  RecodeValues: table(setting),
  VariableNaming: table(z.preprocess((value) => (typeof value === "object" ? undefined : value), setting)),
  ChoiceDataExportTags: table(setting),
  AnalyzeChoices: table(setting),
  DefaultChoices: table(z.unknown()),
  DynamicChoices: carriedForward,
  DynamicAnswers: carriedForward,
  GradingData: present,
  Language: table(z.unknown()),
  Randomization: randomization,
  AnswerRandomization: randomization,
  DisplayLogic: logic as z.ZodType<Logic>,
  InPageDisplayLogic: logic as z.ZodType<Logic>,
  ClarifyingSymbol: setting,
  ClarifyingSymbolType: setting,
  Configuration: object({
    CSSliderMin: setting,
    CSSliderMax: setting,
    NumDecimals: setting,
    GridLines: setting,
    SnapToGrid: flag,
    NotApplicable: flag,
    NotApplicableText: setting,
    CustomStart: flag,
    SliderStartPositions: table(setting),
    StarCount: setting,
    StarType: setting,
    MinSeconds: setting,
    MaxSeconds: setting,
  }),
  Validation: object({
    Settings: object({
      ForceResponse: flag,
      Type: setting,
      ContentType: setting,
      MinChars: setting,
      TotalChars: setting,
      MinChoices: setting,
      MaxChoices: setting,
      ChoiceTotal: setting,
      EnforceRange: flag,
      ValidNumber: object({ Min: setting, Max: setting, NumDecimals: setting }),
      CustomValidation: object({ Logic: logic as z.ZodType<Logic>, Message: object({}) }),
    }),
  }),
});

export type QsfQuestion = z.infer<typeof question> & {
  /** The columns of a side-by-side question, or the rows of a profile matrix, each as a question of its own. */
  parts: QsfQuestion[];
  /** Set on such a part. */
  partOf?: string;
  /** Set if a randomiser decides who is shown it. */
  arm?: Logic;
};

const skip = object({
  Condition: setting,
  ChoiceLocator: setting,
  Locator: setting,
  Value: setting,
  SkipToDestination: name,
});

export const block = object({
  ID: name,
  Description: setting,
  BlockElements: list(object({ Type: name, QuestionID: setting, SkipLogic: list(skip) })),
  Options: object({
    RandomizeQuestions: setting,
    Randomization: object({ Advanced: advancedOrder }),
    Looping: setting,
    // A loop that was switched off leaves odd values here.
    LoopingOptions: z.preprocess(
      (value) => (Array.isArray(value) || typeof value !== "object" ? {} : value),
      object({ Static: table(table(setting)), Locator: setting, Randomization: setting, TotalRandSubset: setting }),
    ),
  }),
});
export type QsfBlock = z.infer<typeof block>;

export const stepFields = object({
  Type: name,
  ID: setting,
  FlowID: setting,
  Flow: table(z.unknown()),
  SubSet: setting,
  BranchLogic: logic as z.ZodType<Logic>,
  EmbeddedData: list(object({ Field: setting, Value: setting })),
  ResponseMap: list(z.object({ value: setting })),
  Options: object({ ResponseFlag: setting }),
});

export interface FlowStep extends Omit<z.infer<typeof stepFields>, "Flow"> {
  Flow: FlowStep[];
  /** Set on a randomiser that stands for something else, such as a field from the link. */
  standsFor?: StandIn;
  /** On a child of such a randomiser: its chance, beside 1 for others, and the export's values that mean it. */
  weight?: number;
  cells?: string[];
  /** Marks the child for any value that no other has. */
  isRest?: boolean;
}

export interface StandIn {
  /** The export's column that says which child a respondent got. */
  column?: string;
  /** Whether it has only some of the values that the export may hold. */
  isThinned?: boolean;
  /** Whether that is the display order of a block's questions, and no field. */
  isOrder?: boolean;
  /** Whether its values are given by chance even if they could be balanced. */
  isDrawn?: boolean;
}

export function newStep(Type: string, more: Partial<FlowStep> = {}): FlowStep {
  return { ...stepFields.parse({ Type }), Flow: [], ...more };
}

export function settingStep(
  fields: [field: string, value: string | undefined][],
  more: Partial<FlowStep> = {},
): FlowStep {
  return newStep("EmbeddedData", {
    EmbeddedData: fields.map(([Field, Value]) => ({ Field, Value, unread: [] })),
    ...more,
  });
}

export const surveyFile = z.object({
  SurveyEntry: object({ SurveyName: setting, SurveyLanguage: setting, SurveyBrandID: setting }),
  SurveyElements: z.array(z.object({ Element: setting, Payload: z.unknown().optional() })),
});

export const surveyOptions = object({ SurveyTitle: setting, Header: setting, Footer: setting, BackButton: flag });

/** The test of a question's skip logic, in the form of any other logic. */
export function skipTest({ Condition, ChoiceLocator, Locator, Value }: z.infer<typeof skip>): Expression {
  return { LogicType: "Question", LeftOperand: ChoiceLocator ?? Locator, Operator: Condition, RightOperand: Value };
}
