import type MarkdownIt from "markdown-it";
import { type Picture, sizeOf } from "../instrument/picture.js";
import { pictureAt, type TextPicture } from "../instrument/text-pictures.js";

/** No text can hold this, since `<` is always escaped. */
const TAG_START = '<img class="in-text" src="';

/**
 * Teaches Markdown the study's own pictures, which a rendering gets as `env.pictures`. Markdown's usual rule would show
 * any address, and so let another site follow participants.
 */
export function studyPictures(markdown: InstanceType<typeof MarkdownIt>, words: (description: string) => string): void {
  markdown.inline.ruler.push("picture", (state, silent) => {
    const written = pictureAt(state.src, state.pos);
    const picture = written && (state.env.pictures as ReadonlyMap<string, Picture> | undefined)?.get(written.file);
    if (!written || !picture) return false;
    if (!silent) state.push("picture", "img", 0).content = tagOf(written, picture);
    state.pos += written.written.length;
    return true;
  });
  markdown.renderer.rules.picture = (tokens, index) => tokens[index]?.content ?? "";

  function tagOf({ description, width }: TextPicture, picture: Picture) {
    const size = sizeOf(picture);
    const shown = width ?? size?.width;
    const height = size && shown && ` height="${Math.round((size.height * shown) / size.width)}"`;
    const alt = markdown.utils.escapeHtml(words(description));
    return `${TAG_START}${picture.digest}" alt="${alt}"${shown ? ` width="${shown}"` : ""}${height || ""}>`;
  }
}

/** Completes the addresses of the pictures in rendered texts. They are digests: a file name could reveal the condition. */
export function picturesServedAt(path: string, html: string): string {
  return html.replaceAll(TAG_START, () => `${TAG_START}${path}/`);
}
