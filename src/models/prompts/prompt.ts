import { memoized } from "../../base/memoized.js";
import { UserError } from "../../base/user-error.js";
import type { Item } from "../../instrument/item.js";
import { type ItemGroup, type Questionnaire, questionnaire } from "../../instrument/questionnaire.js";
import { fill, placeholdersOf } from "../../instrument/resolving/template.js";
import { type Passage, storyOf } from "../../instrument/story.js";
import type { Role, Variant } from "../../study/prompt-variants.js";
import type { Study } from "../../study/study.js";
import { seededRespondent } from "../asking/respondent.js";
import { viewOf } from "../asking/views.js";
import { makePrompt, type Prompt } from "../calls/call.js";
import type { AnswerForm } from "../forms/answer-form.js";
import { itemWording, replySchema } from "../forms/prompt-wording.js";
import { withImageInText, withPicturesPlaced } from "./placed-pictures.js";

export interface PromptSetup {
  role: Role;
  variant: Variant;
  images?: boolean;
  /** How many pictures the earlier messages of a conversation hold. Their numbering goes on from there. */
  picturesBefore?: number;
  settings?: { constrained?: boolean };
}

/** A reply that is constrained by a schema can only be JSON, so the prompt asks for that. */
export function replyFormat({ variant, settings }: PromptSetup): Variant["format"] {
  return settings?.constrained ? "json" : variant.format;
}

/** A stimulus or an item, in the order shown. The text that introduces a group of items counts as a stimulus. */
export type PromptStep =
  { passage: Passage; introduction?: true; leadIn?: true; item?: never } | { item: Item; instruction: string | null };

interface Scene {
  introduction: string;
  title: string;
  story: string;
  files: string[];
  group: Pick<ItemGroup, "leadIn" | "instruction">;
  item: Item;
}

/**
 * One item's stand-alone prompt, with the first respondent's random values. If that respondent does not get the item,
 * its placeholders stay unfilled.
 */
export function promptFor(study: Study, setup: PromptSetup, condition: string, itemId: string): Prompt<AnswerForm> {
  const view = viewOf(study, seededRespondent(study, { role: setup.role, asking: "item" }, condition, 1).presentation);
  return promptIn(study, setup, view.items.has(itemId) ? view : questionnaire(study, condition), itemId);
}

/** The self-contained prompt of one item, made of the words that people have been shown when they answer it. */
export function promptIn(study: Study, setup: PromptSetup, asked: Questionnaire, itemId: string): Prompt<AnswerForm> {
  const place = asked.items.get(itemId);
  if (!place) throw new UserError(`Study ${study.id} has no item "${itemId}".`);
  const { item, group } = place;
  const { leadIn, instruction } = group;
  const stimuli = storyOf(asked, group).map((passage) => withImageInText(study, setup, passage));
  const files = [...new Set([asked.introduction, ...stimuli].flatMap((passage) => passage?.image?.file ?? []))];
  const introduction = (asked.introduction && withImageInText(study, setup, asked.introduction).text) ?? "";
  const story = storyParts(stimuli, setup.variant, [introduction, leadIn]);
  return itemPrompt(study, setup, { introduction, ...story, files, group: { leadIn, instruction }, item });
}

export function itemPrompt(study: Study, setup: PromptSetup, scene: Scene): Prompt<AnswerForm> {
  return withPicturesPlaced(study, setup, scene, scene.files, (texts, files) =>
    scenePrompt(study, setup, { ...texts, files }),
  );
}

function scenePrompt(study: Study, setup: PromptSetup, scene: Scene): Prompt<AnswerForm> {
  const { introduction, title, story, files, group, item } = scene;
  const { role, variant } = setup;
  const images = files.flatMap((file) => study.pictures.get(file) ?? []);
  const { language } = study.definition;
  const { form, options, layout, instruction: task } = itemWording(item, variant, replyFormat(setup), language);

  const parts = new Map([
    ["introduction", introduction],
    ["title", title],
    ["story", story],
    ["leadIn", group.leadIn ?? ""],
    ["groupInstruction", group.instruction ?? ""],
    ["statement", item.text],
    ["options", options],
    ["layout", layout],
  ]);
  for (const [name, text] of Object.entries(variant.vars)) parts.set(name, filled(text, parts));
  const instruction = filled(task, parts);
  parts.set("instruction", images.length > 0 ? `${variant.wording.pictures}\n${instruction}` : instruction);

  return makePrompt({
    system: [role.system, filled(variant.system ?? "", parts)].filter(Boolean).join("\n\n") || null,
    user: filled(variant.template, parts),
    images,
    constraint: setup.settings?.constrained ? replySchema(form) : undefined,
    form,
  });
}

const knownTemplates = new Map<string, { paragraph: string; names: string[] }[]>();

function paragraphsOf(template: string) {
  const paragraphs =
    knownTemplates.get(template) ??
    template.split(/\n{2,}/).map((paragraph) => ({ paragraph, names: placeholdersOf(paragraph) }));
  knownTemplates.set(template, paragraphs);
  return paragraphs;
}

/** Fills a template, leaving out each paragraph and each line that holds only empty placeholders. */
function filled(template: string, parts: Map<string, string>) {
  const isEmpty = (name: string) => !parts.get(name);
  const paragraphs = paragraphsOf(template).flatMap(({ paragraph, names }) => {
    if (names.length > 0 && names.every(isEmpty)) return [];
    return paragraph.replace(/^\{([A-Za-z]\w*)\}(\n|$)/gm, (line, name) => (isEmpty(name) ? "" : line));
  });
  return fill(paragraphs.join("\n\n"), (name) => parts.get(name) ?? "").trim();
}

/**
 * The values of the {title} and {story} placeholders. One stimulus fills both. Several all go into {story}, each under
 * its title if the template prints titles. Texts in `printedElsewhere` do not count as stimuli.
 */
function storyParts(passages: Passage[], variant: Variant, printedElsewhere: (string | null)[]) {
  const used = placeholdersUsed(variant);
  if (!used.has("story"))
    return { title: [...new Set(passages.flatMap(({ title }) => title || []))].join("\n"), story: "" };
  const wordsOf = ({ title, text }: Passage) => [used.has("title") ? title : null, text].filter(Boolean);
  const needed = [...new Set(passages.flatMap(wordsOf))].filter((words) => !printedElsewhere.includes(words));
  if (needed.length === 0) return { title: "", story: "" };
  const single = passages.find((passage) => needed.every((words) => wordsOf(passage).includes(words)));
  if (single) return { title: single.title ?? "", story: single.text ?? "" };
  const paragraphs = passages.map((passage) => wordsOf(passage).join("\n")).filter(Boolean);
  return { title: "", story: paragraphs.filter((words, index) => words !== paragraphs[index - 1]).join("\n\n") };
}

export const placeholdersUsed = memoized(
  ({ template, system = "", instruction = "", vars }: Variant) =>
    new Set([template, system, instruction, ...Object.values(vars)].flatMap(placeholdersOf)),
);
