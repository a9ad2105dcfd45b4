import { memoized } from "../../base/memoized.js";
import type { Item } from "../../instrument/item.js";
import type { Questionnaire } from "../../instrument/questionnaire.js";
import { type Passage, storyOf } from "../../instrument/story.js";
import { placeholdersUsed } from "../../models/prompts/prompt.js";
import { needsPicturesPlaced } from "../../models/prompts/repeated-questions.js";
import { defaultPrompt, promptVariants } from "../../study/prompt-variants.js";
import { linesWithoutMarkdown } from "../../study/prose.js";
import type { Study } from "../../study/study.js";

/** What one respondent was asked, with placeholders filled in. The texts are in the study's markup. */
export interface AskedQuestion {
  /** The passages that the respondent is sure to have read before the item, in order, without questions. */
  background: string[];
  statement: string;
  options: { id: string; label: string }[];
}

/** Looks up an item, and the questionnaire around it, as one respondent saw them. */
export type Seen = (item: string) => { item: Item; view: Questionnaire };

/** What a respondent was asked at an item. `shows` says whether to include titles and group instructions. */
export function questionOf(
  study: Study,
  seen: Seen,
  itemId: string,
  shows: (placeholder: "title" | "groupInstruction") => boolean = () => true,
): AskedQuestion {
  const { item, view } = seen(itemId);
  const group = view.items.get(itemId)?.group;
  const passages = group ? [...(view.introduction ? [view.introduction] : []), ...storyOf(view, group)] : [];
  const wordsOf = ({ title, text, image }: Passage) => [
    shows("title") ? title : null,
    text,
    image && (!text || needsPicturesPlaced(study)) ? `(${image.alt})` : null,
  ];
  const texts = [...passages.flatMap(wordsOf), group?.leadIn, shows("groupInstruction") ? group?.instruction : null];
  return {
    background: texts.flatMap((text) => text || []).filter((text, index, all) => text !== all[index - 1]),
    statement: item.text,
    options: "options" in item ? item.options.map(({ id, label }) => ({ id, label })) : [],
  };
}

const defaultPlaceholders = memoized(({ definition: { models } }: Study) => {
  const usual = promptVariants(models).filter(({ id }) => id === defaultPrompt(models).variant);
  return new Set(usual.flatMap((variant) => [...placeholdersUsed(variant)]));
});

/** The question as coders see it: with titles and instructions only if the models' default prompt has them. */
export function questionToCode(study: Study, seen: Seen, item: string): AskedQuestion {
  return questionOf(study, seen, item, (name) => defaultPlaceholders(study).has(name));
}

/** Strips Markdown from a question. Lists and tables keep their line breaks. */
export function inPlainText({ definition }: Study, { background, statement, options }: AskedQuestion): AskedQuestion {
  const plain = (text: string) => (definition.markdown ? linesWithoutMarkdown(text) : text);
  return {
    background: background.map(plain),
    statement: plain(statement),
    options: options.map(({ id, label }) => ({ id, label: plain(label) })),
  };
}
