/** Each stimulus appears once in a prompt of many items, where people would read it. */

import { sumOf } from "../../base/sum-of.js";
import { fill } from "../../instrument/resolving/template.js";
import type { Variant } from "../../study/prompt-variants.js";
import type { Study } from "../../study/study.js";
import { makePrompt, type Prompt } from "../calls/call.js";
import { hasTextPictures, withImageInText, withPicturesPlaced } from "../prompts/placed-pictures.js";
import { type PromptSetup, type PromptStep, replyFormat } from "../prompts/prompt.js";
import { needsPicturesPlaced } from "../prompts/repeated-questions.js";
import { type AnswerForm, answerForm, kindOf, translatedNames } from "./answer-form.js";
import { phrase } from "./kind.js";
import {
  answerSchema,
  askedText,
  fieldsLaidOut,
  fieldsSchema,
  instructionText,
  optionsText,
} from "./prompt-wording.js";
import { type QuestionnaireForm, questionLabel, questionnaireFields } from "./questionnaire-form.js";

/** Reply tokens for each item: two labels, an answer and a sentence, with room for languages that take more tokens. */
const TOKENS_PER_ITEM = { short: 90, long: 256 };

/** The token limit for a reply to many items, given `maxTokens` for one. */
export function questionnaireTokens(maxTokens: number, { items }: QuestionnaireForm): number {
  return maxTokens + sumOf(items.slice(1), (item) => TOKENS_PER_ITEM[kindOf(item).short ? "short" : "long"]);
}

/** Builds one prompt for many items, numbered in the order given. */
export function questionnairePrompt(
  study: Study,
  setup: PromptSetup,
  written: PromptStep[],
): Prompt<QuestionnaireForm> {
  const steps = written.map((step) =>
    step.item ? step : { ...step, passage: withImageInText(study, setup, step.passage) },
  );
  const pageImages = new Set(steps.flatMap((step) => (step.item ? [] : (step.passage.image?.file ?? []))));
  return withPicturesPlaced(study, setup, steps, [...pageImages], (texts, files) =>
    stepsPrompt(study, setup, texts, files),
  );
}

function stepsPrompt(
  study: Study,
  setup: PromptSetup,
  steps: PromptStep[],
  files: string[],
): Prompt<QuestionnaireForm> {
  const { role, variant } = setup;
  const { wording, explanation } = variant;
  const items = steps.flatMap(({ item }) => item ?? []);
  // Always use the `lines` reply format: the question numbers serve as headings.
  const forms = items.map((item) => answerForm(item, { ...variant, format: "lines" }, study.definition.language));
  const form: QuestionnaireForm = {
    type: "questionnaire",
    explanation,
    ...translatedNames(wording),
    prefix: wording.question,
    items: forms,
  };
  const images = files.flatMap((file) => study.pictures.get(file) ?? []);
  const placed = !hasTextPictures(study) && needsPicturesPlaced(study) ? files : [];
  const fillVars = withVars(variant, steps);
  const opening = [wording.questionnaire, images.length > 0 && wording.pictures].filter(Boolean).join("\n");
  const fields = questionnaireFields(
    form,
    forms.map((item) => [answerSchema(item), { type: "string" }]),
  );
  return makePrompt({
    system: [role.system, fillVars(variant.system ?? "")].filter(Boolean).join("\n\n") || null,
    user: [opening, ...paragraphsOf(steps, form, variant, fillVars, placed), layoutOf(form, setup)].join("\n\n"),
    images,
    constraint: setup.settings?.constrained ? fieldsSchema(fields) : undefined,
    form,
  });
}

/** Fills a template with the custom `vars` and `{introduction}`. Item-specific placeholders are left empty. */
function withVars({ vars }: Variant, steps: PromptStep[]): (template: string) => string {
  const introduction = steps.map((step) => (!step.item && step.introduction && step.passage.text) || "").join("");
  const part = (name: string) => (name === "introduction" ? introduction : "");
  return (template) =>
    fill(template, (name) => (Object.hasOwn(vars, name) ? fill(vars[name] ?? "", part) : part(name))).trim();
}

/** The prompt's stimuli and questions. `placed` lists the attached pictures whose position the text must mark. */
function paragraphsOf(
  steps: PromptStep[],
  form: QuestionnaireForm,
  variant: Variant,
  fillVars: (text: string) => string,
  placed: string[],
) {
  const { wording } = variant;
  const howToAnswer = (item: AnswerForm) =>
    [fillVars(instructionText(item, variant)), optionsText(item, wording), `[${askedText(item, wording)}]`]
      .filter(Boolean)
      .join("\n");
  const ways = form.items.map(howToAnswer);
  /** The instruction and scale to print above item `index`. A run of items with the same ones shares one copy. */
  const above = (index: number) => {
    if (ways[index] === ways[index - 1]) return null;
    let last = index;
    while (ways[last + 1] === ways[index]) last++;
    const labels = { first: questionLabel(form, index), last: questionLabel(form, last) };
    return `${phrase(last === index ? wording.forQuestion : wording.forQuestions, labels)} ${ways[index]}`;
  };

  const paragraphs: { tag?: string; lines: string[] }[] = [];
  const add = (line: string, tag?: string, separate = false) => {
    const last = paragraphs.at(-1);
    if (last && last.tag === tag && !separate) last.lines.push(line);
    else paragraphs.push({ tag, lines: [line] });
  };
  let [index, stimulus] = [0, ""];
  let instruction: string | null = null;
  for (const step of steps) {
    if (step.item) {
      const before = [step.instruction !== instruction && step.instruction, above(index)].filter(Boolean);
      if (before.length > 0) add(before.join("\n"), undefined, true);
      add(`${questionLabel(form, index++)}. ${step.item.text}`);
      instruction = step.instruction;
      continue;
    }
    const { title, text, image } = step.passage;
    const number = placed.indexOf(image?.file ?? "") + 1;
    const words = [title, text, number > 0 && phrase(wording.pictureHere, { number })].filter(Boolean).join("\n");
    if (!words || words === stimulus) continue;
    add(words, step.introduction ? wording.introductionTag : wording.scenarioTag);
    [stimulus, instruction] = [words, null];
  }
  return paragraphs.map(({ tag, lines }) => (tag ? `<${tag}>\n${lines.join("\n\n")}\n</${tag}>` : lines.join("\n")));
}

function layoutOf(form: QuestionnaireForm, setup: PromptSetup) {
  const { wording } = setup.variant;
  const format = replyFormat(setup);
  const examples = form.items.slice(0, 2);
  const fields = questionnaireFields(
    form,
    examples.map((item) => [`[${askedText(item, wording)}]`, `[${wording.briefReasons}]`]),
  );
  const last = questionLabel(form, form.items.length - 1);
  return [
    format === "json" ? wording.jsonLayout : wording.linesLayout,
    fieldsLaidOut(fields, format),
    ...(form.items.length > examples.length ? [phrase(wording.everyQuestion, { last })] : []),
  ].join("\n");
}
