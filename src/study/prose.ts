import MarkdownIt from "markdown-it";
import type { Picture } from "../instrument/picture.js";
import { withTexts } from "../instrument/shown-page.js";
import { describePictures } from "../instrument/text-pictures.js";
import { studyPictures } from "./markdown-pictures.js";
import type { Definition } from "./schema/definition.js";

/** Turns a study's texts into HTML. Nothing in a text is ever taken for HTML itself. */
export interface Prose {
  /** Paragraphs, and in Markdown also lists and tables. */
  blocks(text: string | null): string;
  /** Like `blocks`, but web and email addresses become links. Meant for contact details, not for stimuli. */
  linkedBlocks(text: string | null): string;
  inline(text: string): string;
  /** False if the text has several paragraphs, a list or a table, and so needs `blocks`. */
  isInline(text: string): boolean;
  /** Plain text without Markdown, for a title or an attribute. Not escaped. */
  words(text: string): string;
}

const markdown = new MarkdownIt("zero", { html: false }).enable([
  "emphasis",
  "strikethrough",
  "list",
  "table",
  "escape",
  "newline",
]);
studyPictures(markdown, withoutMarkdown);
const { escapeHtml } = markdown.utils;

/** A web address without the sentence's closing punctuation, or an email address. */
const ADDRESS = /(https?:\/\/[!#-'*-;=?-Z_a-z~\p{L}]*[\w/=]|(?<![\p{L}\w.+'-])[\w.+'-]+@[\w-]+(?:\.[\w-]+)+)/u;

function linked(text: string) {
  const link = (address: string) =>
    `<a href="${/^https?:/.test(address) ? "" : "mailto:"}${address}" target="_blank" rel="noreferrer">${address}</a>`;
  const pieces = text.split(ADDRESS).map((piece) => escapeHtml(piece));
  return pieces.map((piece, index) => (index % 2 === 0 ? piece : link(piece))).join("");
}

/** Splits plain text at blank lines. A single line break becomes a space, unless a list item follows. */
function paragraphs(text: string | null, html: (paragraph: string) => string) {
  return (text ?? "")
    .split(/\n\s*\n/)
    .map((paragraph) => paragraph.trim().replace(/\n(?!\s*([-•*]|\d+[.)])\s)/g, " "))
    .filter(Boolean)
    .map((paragraph) => `<p>${html(paragraph)}</p>`)
    .join("\n");
}

const PLAIN: Prose = {
  blocks: (text) => paragraphs(text, escapeHtml),
  linkedBlocks: (text) => paragraphs(text, linked),
  inline: escapeHtml,
  isInline: () => true,
  words: (text) => text,
};

const { rules } = markdown.renderer;
rules.text = (tokens, index, _options, env) => (env?.linked ? linked : escapeHtml)(tokens[index]?.content ?? "");
// The pages' CSS preserves newlines, so a soft break must become a space.
rules.softbreak = () => " ";
rules.hardbreak = () => "<br>";
// Screen readers announce a deletion, but pass over <s> in silence.
rules.s_open = () => "<del>";
rules.s_close = () => "</del>";
// A wide table gets its own scroll bar, so it must be focusable for keyboard users.
rules.table_open = () => '<div class="table-frame" tabindex="0"><table>';
rules.table_close = () => "</table></div>";
// Align cells by class, since the pages' content security policy forbids style attributes.
for (const tag of ["th", "td"]) {
  rules[`${tag}_open`] = (tokens, index) => {
    const side = String(tokens[index]?.attrGet("style") ?? "").replace("text-align:", "");
    return side ? `<${tag} class="${side}">` : `<${tag}>`;
  };
}

/** Struck-out words keep their marks, or "~~$20~~ $4.99" would read as two prices. */
function plainText(tokens: { type: string; content: string }[], lineBreak: string) {
  const isStrike = (type: string) => type === "s_open" || type === "s_close";
  return tokens
    .map(({ type, content }) => (type.endsWith("break") ? lineBreak : isStrike(type) ? "~~" : content))
    .join("");
}

/** Without `pictures`, each picture's description stands in its place. */
function markdownProse(pictures?: ReadonlyMap<string, Picture>): Prose {
  const source = (text: string | null) => (pictures ? (text ?? "") : describePictures(text ?? ""));
  return {
    blocks: (text) => markdown.render(source(text), { pictures }),
    linkedBlocks: (text) => markdown.render(text ?? "", { linked: true }),
    inline: (text) => markdown.renderInline(source(text), { pictures }),
    isInline: (text) => markdown.parse(text, {}).filter(({ type }) => type.endsWith("_open")).length <= 1,
    words: (text) =>
      markdown
        .parse(describePictures(text), {})
        .flatMap(({ children }) => (children ? plainText(children, " ") : []))
        .join(" "),
  };
}

/** HTML with pictures must pass through `picturesServedAt`. */
export function proseOf(study: { definition: Definition; pictures?: ReadonlyMap<string, Picture> } | null): Prose {
  return study?.definition.markdown ? markdownProse(study.pictures) : PLAIN;
}

/** For documents and coders: gives each picture's description in its place. */
export function describingProse({ definition }: { definition: Definition }): Prose {
  return proseOf({ definition });
}

export function withoutMarkdown(text: string): string {
  return linesWithoutMarkdown(text, " ");
}

export function linesWithoutMarkdown(text: string, lineBreak = "\n"): string {
  const tokens = markdown.parseInline(describePictures(text), {}).flatMap(({ children }) => children ?? []);
  return plainText(tokens, lineBreak);
}

/** Strips Markdown from every text of an item or variable, for tables, figures and sentences. */
export function withoutMarks<Part>({ definition }: { definition: Definition }, part: Part): Part {
  if (!definition.markdown) return part;
  return withTexts(part, (text) => (/[*\\]|\b_|_\b/.test(text) ? withoutMarkdown(text) : describePictures(text)));
}

/** Puts each picture's description in its place, in every text of `part`. Other Markdown stays. */
export function withPicturesDescribed<Part>({ definition }: { definition: Definition }, part: Part): Part {
  return definition.markdown ? withTexts(part, describePictures) : part;
}
