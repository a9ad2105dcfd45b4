import { memoized } from "../../base/memoized.js";
import { withTexts } from "../../instrument/shown-page.js";
import type { Passage } from "../../instrument/story.js";
import { picturesIn, possiblePictures, replacePictures, withoutPictures } from "../../instrument/text-pictures.js";
import type { Study } from "../../study/study.js";
import type { Prompt } from "../calls/call.js";
import { phrase } from "../forms/kind.js";
import { withoutEscapes } from "./escapes.js";
import type { PromptSetup } from "./prompt.js";

/** Whether any text of the study holds a picture. The prompts of such a study say where each picture stands. */
export const hasTextPictures = memoized(
  ({ definition, pictures, questionnaires, demographics }: Study) =>
    definition.markdown === true &&
    pictures.size > 0 &&
    questionnaires.some((asked) =>
      possiblePictures(asked, [demographics, ...asked.pages.values()]).some(({ file }) => pictures.has(file)),
    ),
);

/** A part as a model reads it that is sent no pictures. As with a page's `image`, it gets no description either. */
export function inWordsOnly<Part>(study: Study, part: Part): Part {
  return hasTextPictures(study) ? withTexts(part, withoutPictures) : part;
}

/** Moves a page's `image` to the top of its text, where people see it, so that it is numbered with the others. */
export function withImageInText<P extends Passage>(study: Study, { images }: PromptSetup, passage: P): P {
  if (!images || !passage.image || !hasTextPictures(study)) return passage;
  const picture = `![](${passage.image.file})`;
  if (picturesIn(picture).length === 0) return passage;
  return { ...passage, text: [picture, passage.text].filter(Boolean).join("\n\n") };
}

/**
 * Builds a prompt from texts that may hold pictures. `build` gets the texts, with a numbered remark in each picture's
 * place, and the files to attach in that order. `pageImages` are attached even if no text mentions them.
 */
export function withPicturesPlaced<Part, Form>(
  study: Study,
  { images, variant, picturesBefore = 0 }: PromptSetup,
  part: Part,
  pageImages: string[],
  build: (texts: Part, files: string[]) => Prompt<Form>,
): Prompt<Form> {
  if (!images) return build(withoutEscapes(study, inWordsOnly(study, part)), []);
  if (!hasTextPictures(study)) return build(withoutEscapes(study, part), pageImages);
  const replaced = (remark: (file: string) => string) =>
    withoutEscapes(
      study,
      withTexts(part, (text) => replacePictures(text, ({ file }) => remark(file))),
    );

  // A template may leave texts out, and options may be reversed. A draft shows what is printed, and in which order.
  const { system, user } = build(replaced(tagOf), []);
  const draft = `${system}${user}`;
  const printed = [...new Set(picturesIn(part).map(({ file }) => file))]
    .map((file) => ({ file, at: draft.indexOf(tagOf(file)) }))
    .filter(({ file, at }) => at >= 0 && study.pictures.has(file))
    .sort((one, other) => one.at - other.at);
  const files = [...new Set([...printed.map(({ file }) => file), ...pageImages])];
  const remark = (file: string) => {
    const place = files.indexOf(file);
    return place < 0 ? "" : phrase(variant.wording.pictureHere, { number: picturesBefore + place + 1 });
  };
  return build(replaced(remark), files);
}

const tagOf = (file: string) => `‹picture ${Buffer.from(file).toString("hex")}›`;
