/** One request for all the items of some pages. Stimuli stand once, where people read them. */
import type { Item } from "../../instrument/item.js";
import type { Page } from "../../instrument/questionnaire.js";
import { fill } from "../../instrument/template.js";
import type { Variant } from "../../study/prompt-variants.js";
import type { Study } from "../../study/study.js";
import { makePrompt, type Prompt } from "../calls/call.js";
import { type PromptSetup, replyFormat } from "../prompts/prompt.js";
import { type AnswerForm, answerForm, translatedNames } from "./answer-form.js";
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

/** `maxTokens` is meant for one answer with three sentences of reasons. Each further item has one sentence. */
export function questionnaireTokens(maxTokens: number, items: number): number {
  return maxTokens + Math.max(0, items - 1) * Math.ceil(maxTokens / 3);
}

const isAsked = ({ check, unsettled }: Item) => !check && !unsettled;

/** `pages` are as one respondent is shown them. `items` are in the order of their labels and of `partReadings`. */
export function questionnairePrompt(
  study: Study,
  setup: PromptSetup,
  pages: Page[],
): { prompt: Prompt<QuestionnaireForm>; items: Item[] } {
  const { role, variant } = setup;
  const { wording, explanation } = variant;
  const items = pages.flatMap(({ groups }) => groups.flatMap((group) => group.items.filter(isAsked)));
  // The labels take the place of dictated headings.
  const forms = items.map((item) => answerForm(item, { ...variant, format: "lines" }));
  const form: QuestionnaireForm = {
    type: "questionnaire",
    explanation,
    ...translatedNames(wording),
    prefix: wording.question,
    items: forms,
  };
  const files = new Set(setup.images ? pages.flatMap(({ image }) => image?.file ?? []) : []);
  const images = [...files].flatMap((file) => study.pictures.get(file) ?? []);
  const ownWords = withVars(variant, pages);
  const opening = [wording.questionnaire, images.length > 0 && wording.pictures].filter(Boolean).join("\n");
  const fields = questionnaireFields(
    form,
    forms.map((item) => [answerSchema(item), { type: "string" }]),
  );
  const prompt = makePrompt({
    system: [role.system, ownWords(variant.system ?? "")].filter(Boolean).join("\n\n") || null,
    user: [opening, ...paragraphsOf(pages, form, variant, ownWords), layoutOf(form, setup)].join("\n\n"),
    images,
    constraint: setup.settings?.constrained ? fieldsSchema(fields) : undefined,
    form,
  });
  return { prompt, items };
}

/** Fills a variant's text. Of the questionnaire's placeholders, only the introduction belongs to no single item. */
function withVars({ vars }: Variant, pages: Page[]): (template: string) => string {
  const introduction = pages.find(({ id }) => id === "introduction")?.text ?? "";
  const part = (name: string) => (name === "introduction" ? introduction : "");
  return (template) =>
    fill(template, (name) => (Object.hasOwn(vars, name) ? fill(vars[name] ?? "", part) : part(name))).trim();
}

function paragraphsOf(pages: Page[], form: QuestionnaireForm, variant: Variant, ownWords: (text: string) => string) {
  const { wording } = variant;
  const howToAnswer = (item: AnswerForm) =>
    [ownWords(instructionText(item, variant)), optionsText(item, wording), `[${askedText(item, wording)}]`]
      .filter(Boolean)
      .join("\n");
  const ways = form.items.map(howToAnswer);
  /** Neighbours that are answered alike have their scale once, above the first of them. */
  const above = (index: number) => {
    if (ways[index] === ways[index - 1]) return null;
    let last = index;
    while (ways[last + 1] === ways[index]) last++;
    const labels = { first: questionLabel(form, index), last: questionLabel(form, last) };
    return `${phrase(last === index ? wording.forQuestion : wording.forQuestions, labels)} ${ways[index]}`;
  };

  const paragraphs: string[] = [];
  let [index, stimulus] = [0, ""];
  for (const page of pages) {
    const words = [page.title, page.text].filter(Boolean).join("\n");
    const tag = page.id === "introduction" ? wording.introductionTag : wording.scenarioTag;
    if (words && words !== stimulus) paragraphs.push(`<${tag}>\n${words}\n</${tag}>`);
    stimulus = words;
    for (const { leadIn, instruction, items } of page.groups) {
      const asked = items.filter(isAsked);
      const lines = [leadIn, asked.length > 0 ? instruction : null];
      for (const { text } of asked) {
        const way = above(index);
        lines.push(way && (lines.some(Boolean) ? `\n${way}` : way), `${questionLabel(form, index++)}. ${text}`);
      }
      paragraphs.push(lines.filter(Boolean).join("\n"));
    }
  }
  return paragraphs.filter(Boolean);
}

function layoutOf(form: QuestionnaireForm, setup: PromptSetup): string {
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
