import type { Study } from "../../study/study.js";
import type { Prompt } from "../calls/call.js";
import type { AnswerForm } from "../forms/answer-form.js";
import type { QuestionnaireForm } from "../forms/questionnaire-form.js";
import { questionnairePrompt, questionnaireTokens } from "../forms/questionnaire-prompt.js";
import { partReadings } from "../forms/questionnaire-reader.js";
import { withImageInText } from "../prompts/placed-pictures.js";
import { itemPrompt, type PromptSetup, type PromptStep, placeholdersUsed } from "../prompts/prompt.js";
import { type AskingWay, WAYS } from "./ways.js";

export type RequestForm = AnswerForm | QuestionnaireForm;

/** How a message of a conversation is built and its reply read. Messages may ask one item or many. */
interface TurnForm {
  mostItems: number;
  /** The last of `steps` must be an item. */
  prompt(study: Study, setup: PromptSetup, steps: PromptStep[]): Prompt<RequestForm>;
  /** Splits a parsed reply into one value for each item. */
  readings(value: string): (string | null)[];
}

const ONE_ITEM: TurnForm = { mostItems: 1, prompt: turnPrompt, readings: (value) => [value] };
export const MANY_ITEMS: TurnForm = {
  // More items would need a longer reply than most models can write.
  mostItems: 100,
  prompt: questionnairePrompt,
  readings: (value) => partReadings(value).map((part) => part.value),
};

export const turnFormOf = (asking: AskingWay) => (WAYS[asking].manyItems ? MANY_ITEMS : ONE_ITEM);

/** The token limit for a whole reply, given `maxTokens` for one item. */
export function allowanceOf(maxTokens: number, form: RequestForm): number {
  return form.type === "questionnaire" ? questionnaireTokens(maxTokens, form) : maxTokens;
}

/** One item's prompt in a conversation: the template, filled with only the text that is new since the last item. */
function turnPrompt(study: Study, setup: PromptSetup, steps: PromptStep[]): Prompt<AnswerForm> {
  const last = steps.at(-1);
  if (!last?.item) throw new Error("A turn must end with an item.");
  const passages = steps.flatMap((step) =>
    step.item ? [] : { ...step, passage: withImageInText(study, setup, step.passage) },
  );
  const introduction = passages.find((step) => step.introduction)?.passage;
  const leadIn = passages.at(-1)?.leadIn && passages.at(-1)?.passage;
  const story = passages.flatMap(({ passage }) => (passage === introduction || passage === leadIn ? [] : passage));
  const showsTitles = placeholdersUsed(setup.variant).has("title");
  const lines = (...texts: (string | null | false | undefined)[]) => texts.filter(Boolean).join("\n");
  const paragraphs = story.map(({ title, text }, index) => lines(index > 0 && showsTitles && title, text));
  return itemPrompt(study, setup, {
    introduction: lines(showsTitles && introduction?.title, introduction?.text),
    title: story[0]?.title ?? "",
    story: paragraphs.filter(Boolean).join("\n\n"),
    files: passages.flatMap(({ passage }) => passage.image?.file ?? []),
    group: { leadIn: leadIn?.text ?? null, instruction: last.instruction },
    item: last.item,
  });
}
