/** Pictures inside the texts of a Markdown study: `![description](pictures/x.png)`, or `(x.png =60x)` with a width. */

import { entryOf } from "../base/record.js";
import { fillOpen, namesIn } from "./draws.js";
import type { Questionnaire } from "./questionnaire.js";
import { drawsByPlaceholder, textsIn } from "./shown-page.js";

export interface TextPicture {
  description: string;
  /** A key of `Study.pictures`, unless it still holds a placeholder. */
  file: string;
  /** In pixels. */
  width?: number;
  /** The whole of its Markdown. */
  written: string;
}

type Placeholders = Pick<Questionnaire, "draws" | "quotes">;

const DESCRIPTION = String.raw`(?:\\.|[^\\[\]]|\[(?:\\.|[^\\[\]])*\])*`;
const TARGET = String.raw`(?:[^()\n]|\([^()\n]*\))+`;
const PICTURE = String.raw`!\[(${DESCRIPTION})\]\((${TARGET})\)`;
const PICTURE_HERE = new RegExp(PICTURE, "sy");
/** Escapes are matched too, so that an escaped mark, as in a respondent's quoted answer, starts no picture. */
const ESCAPE_OR_PICTURE = new RegExp(String.raw`\\.|${PICTURE}`, "gs");
const WIDTH = / =([1-9]\d{0,3})x$/;
/** GIF and the like count, so that loading refuses them and nobody is shown their Markdown. */
const ENDING = /(\.(png|jpe?g|gif|webp|svg|bmp|tiff?|avif|heic)|\})$/i;
const OUTSIDE_THE_FOLDER = /:|^[/\\]|(^|[/\\])\.\.[/\\]/;
/** The most files that the placeholders in one file name may stand for. */
export const MAX_CANDIDATES = 10_000;

const isPictureFile = (file: string) => ENDING.test(file) && !OUTSIDE_THE_FOLDER.test(file);

function pictureFrom(written: string, description = "", target = ""): TextPicture | null {
  const [file, width] = [target.replace(WIDTH, "").trim(), WIDTH.exec(target)?.[1]];
  return isPictureFile(file) ? { description, file, written, ...(width && { width: Number(width) }) } : null;
}

/** The picture whose Markdown starts at this position. */
export function pictureAt(text: string, position: number): TextPicture | null {
  PICTURE_HERE.lastIndex = position;
  const match = PICTURE_HERE.exec(text);
  return match && pictureFrom(match[0], match[1], match[2]);
}

export function replacePictures(text: string, change: (picture: TextPicture) => string): string {
  if (!text.includes("![")) return text;
  return text.replace(ESCAPE_OR_PICTURE, (written, description?: string, target?: string) => {
    const picture = pictureFrom(written, description, target);
    return picture ? change(picture) : written;
  });
}

/** The pictures in every text of a page, an item or any other part, in order. */
export function picturesIn(part: unknown): TextPicture[] {
  return textsIn(part)
    .flatMap((text) => (text.includes("![") ? [...text.matchAll(ESCAPE_OR_PICTURE)] : []))
    .flatMap(([written, description, target]) => pictureFrom(written, description, target) ?? []);
}

/** Each picture's description in its place: in brackets, unless the picture is the whole text. */
export function describePictures(text: string): string {
  return replacePictures(text, ({ description, written }) => (written === text ? description : `(${description})`));
}

/** The text without its pictures, and without the emphasis and the gaps that they leave. */
export function withoutPictures(text: string): string {
  const marked = replacePictures(text, () => "\0");
  if (marked === text) return text;
  return marked
    .replace(/(?<![*_\\])([*_]{1,3})\0\1/g, "\0")
    .replace(/(?<! )[ \0]*\0[ \0]*/g, " ")
    .replace(/^ $/gm, "")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}

/** The texts that the study file gives for a placeholder. A respondent's own answer is not among them. */
function wordingsOf({ draws, quotes }: Placeholders, name: string): Record<string, string>[] {
  const draw = drawsByPlaceholder(draws).get(name);
  if (draw) return draw.values.map(({ words }) => words);
  const quote = quotes.find(({ id }) => id === name);
  const texts = quote ? [...quote.texts.map(({ text }) => text), quote.otherwise] : [];
  return texts.filter(Boolean).map((text) => ({ [name]: text }));
}

/** Every file that a name with placeholders may stand for. Stops once there are more than `MAX_CANDIDATES`. */
export function candidateFiles(asked: Placeholders, file: string): string[] {
  const found: string[] = [];
  const expand = (name: string, chosen: Record<string, string>[]) => {
    const wordsOf = (key: string) => chosen.find((words) => Object.hasOwn(words, key))?.[key];
    const open = namesIn(name).find((key) => wordingsOf(asked, key).length > 0);
    // A placeholder that is defined by itself is reported elsewhere, and must only not loop here.
    if (open === undefined || chosen.length > 20) return void found.push(name);
    const known = wordsOf(open);
    for (const words of known === undefined ? wordingsOf(asked, open) : [{ [open]: known }]) {
      if (found.length > MAX_CANDIDATES) return;
      expand(
        fillOpen(name, (key) => entryOf(words, key)),
        [...chosen, words],
      );
    }
  };
  expand(file, []);
  return [...new Set(found)].filter((name) => isPictureFile(name) && !name.endsWith("}"));
}

/** Every picture that a part may show, once its placeholders are filled. `drawn`: not everyone gets this file. */
export function possiblePictures(asked: Placeholders, part: unknown): (TextPicture & { drawn: boolean })[] {
  const written = textsIn(part);
  const names = new Set(written.flatMap(namesIn));
  const filledIn = new Set<string>();
  for (const name of names)
    for (const words of wordingsOf(asked, name)) {
      const text = entryOf(words, name) ?? "";
      filledIn.add(text);
      for (const inner of namesIn(text)) names.add(inner);
    }
  const among = (texts: string[], drawn: boolean) =>
    picturesIn(texts).flatMap((picture) =>
      candidateFiles(asked, picture.file).map((file) => ({ ...picture, file, drawn: drawn || file !== picture.file })),
    );
  return [...among(written, false), ...among([...filledIn], true)];
}
