import { parseHTML } from "linkedom";
import { changesThePage } from "./scripts.js";

/** Qualtrics's piped text, such as `${e://Field/price}`, and its arithmetic. */
export const PIPE = /\$e\{(?:[^{}]|\{[^{}]*\})*\}|\$\{\w+:\/\/[^{}]*\}/g;

interface MarkdownText {
  paragraphs: string[];
  /** The text without markup, on one line, as in an export made with choice text. */
  plain: string;
  /** What the HTML showed that Markdown cannot, such as "a picture". */
  lost: string[];
}

interface Node {
  nodeType: number;
  localName?: string;
  textContent: string | null;
  childNodes: Iterable<Node>;
  getAttribute?(name: string): string | null;
}

const TEXT_NODE = 3;
const MAX_DEPTH = 100;
export const MAX_SPAN = 50;
const BREAK = "\n\n";
const BLOCKS = new Set("p div br hr section article blockquote center pre dl dt dd h1 h2 h3 h4 h5 h6 tr".split(" "));
const LOST = new Map(
  Object.entries({ svg: "a drawing", video: "a video", audio: "a sound", script: "a script" }).concat(
    ["iframe", "embed", "object", "canvas"].map((tag) => [tag, "an embedded page"]),
    ["input", "textarea", "select", "button"].map((tag) => [tag, "a form or button of its own"]),
  ),
);
const EMPHASES = [
  { mark: "**", tags: /^(b|strong|h[1-6])$/, style: /font-weight:\s*(bold|[7-9]00)/ },
  // Markdown has no underlining, so italics keep the emphasis.
  { mark: "*", tags: /^(i|em|u)$/, style: /font-style:\s*italic|text-decoration[\w-]*:\s*underline/ },
  { mark: "~~", tags: /^(s|strike|del)$/, style: /text-decoration[\w-]*:[^;]*line-through/ },
];
const SHIFTED = {
  sup: { sign: "^", from: "0123456789+-−=()n", to: "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿ" },
  sub: { sign: "\\_", from: "0123456789+-−=()", to: "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎" },
};
/** Raised or lowered text that means the same on the line, as in "4th" or "Brand®". */
const SAME_ON_THE_LINE = /^(st|nd|rd|th|er?|re|ème|o|a|TM|[\s®©™*†‡°\\]*)$/;

/** Writes raised or lowered text with Unicode's characters, or else as `^(text)`: "10⁶" must not become "106". */
function shifted(text: string, way: keyof typeof SHIFTED): string {
  const { sign, from, to } = SHIFTED[way];
  const words = text.trim();
  if (SAME_ON_THE_LINE.test(words)) return text;
  const moved = [...words].map((character) => to[from.indexOf(character)]);
  return text.replace(words, () => (moved.every(Boolean) ? moved.join("") : `${sign}(${words})`));
}

/** A picture as a kind of piped text, which is filled in once it is known whether its file is at hand. */
export function picturePipe(address: string, description = "", width = ""): string {
  const encoded = (text: string) =>
    encodeURIComponent(text.toWellFormed().trim()).replace(/[*_~]/g, (sign) => `%${sign.charCodeAt(0).toString(16)}`);
  return `\${picture://${encoded(address)}/${encoded(description)}/${width}}`;
}

/**
 * Converts the HTML of Qualtrics's editor to Markdown. turndown does not serve: it ignores emphasis set in CSS, and
 * writes markers that CommonMark prints as asterisks, as in `**Note:**this` and `**a****b**`.
 */
export function fromHtml(html = "", { withPictures = false } = {}): MarkdownText {
  if (!/[<&]/.test(html)) {
    const plain = html.replace(/\s+/g, " ").trim();
    return { paragraphs: plain ? [finished(escaped(plain))] : [], plain, lost: [] };
  }
  const lost = new Set<string>();
  const plain: string[] = [];

  function inside(node: Node, marks: string[], depth: number): string {
    return [...node.childNodes].map((child) => convert(child, marks, depth + 1)).join("");
  }

  function convert(node: Node, marks: string[], depth: number): string {
    const tag = node.localName ?? "";
    if (node.nodeType === TEXT_NODE) {
      plain.push(node.textContent ?? "");
      return escaped((node.textContent ?? "").replace(/\s+/g, " "));
    }
    const style = node.getAttribute?.("style") ?? "";
    const isHidden = /display:\s*none/.test(style) || (tag === "input" && node.getAttribute?.("type") === "hidden");
    if (!node.getAttribute || tag === "style" || tag === "title" || isHidden) return "";
    if (tag === "img" && withPictures) {
      const width =
        /(?<![\w-])width:\s*([1-9]\d{0,3})(\.\d+)?px/.exec(style) ??
        /^([1-9]\d{0,3})(px)?$/.exec(node.getAttribute("width") ?? "");
      return picturePipe(
        node.getAttribute("src") ?? "",
        node.getAttribute("alt") || node.getAttribute("title") || "",
        width?.[1],
      );
    }
    const isHarmless = tag === "script" && !node.getAttribute("src") && !changesThePage(node.textContent ?? "");
    const loss = depth > MAX_DEPTH ? `markup more than ${MAX_DEPTH} deep` : tag === "img" ? "a picture" : LOST.get(tag);
    if (loss && !isHarmless) lost.add(loss);
    // A button's words may be part of a sentence.
    if (loss && (tag !== "button" || depth > MAX_DEPTH)) return "";
    if (BLOCKS.has(tag) || tag === "li" || tag === "td") plain.push(" ");
    const way = tag === "sup" || /vertical-align:\s*super/.test(style) ? "sup" : tag === "sub" ? "sub" : null;
    if (way) return shifted(inside(node, marks, depth), way);

    const cell = (part: Node) => oneLine(inside(part, marks, depth + 1));
    if (tag === "table") {
      const rows = rowsOf(node);
      const cellsOf = (row: Node) => childrenOf(row, "td", "th");
      const cells = new Set(rows.flatMap(cellsOf));
      // A browser shows a table's caption, and whatever stands outside its cells, above it.
      const outside = (part: Node): string =>
        /^t(able|head|body|foot|r)$/.test(part.localName ?? "") && (part === node || part.localName !== "table")
          ? [...part.childNodes].map(outside).join("")
          : cells.has(part)
            ? ""
            : convert(part, marks, depth + 1);
      const above = outside(node);
      // A table with one column only lays out the page, so its cells keep their paragraphs.
      const body = rows.every((row) => cellsOf(row).length <= 1)
        ? rows
            .flatMap(cellsOf)
            .map((part) => inside(part, marks, depth + 1))
            .join(BREAK)
        : tableOf(rows.map((row) => cellsOf(row).flatMap((part) => spanned(part, cell(part)))));
      return BREAK + above + BREAK + body + BREAK;
    }
    if (tag === "ul" || tag === "ol") {
      const lines = [...node.childNodes].map(cell).filter(Boolean);
      return BREAK + lines.map((line, index) => `${tag === "ul" ? "-" : `${index + 1}.`} ${line}`).join(LINE) + BREAK;
    }
    const added = EMPHASES.filter((each) => each.tags.test(tag) || each.style.test(style))
      .map(({ mark }) => mark)
      .filter((mark) => !marks.includes(mark));
    const text = stressed(inside(node, [...marks, ...added], depth), added.join("")) + addressOf(node) + hintOf(node);
    return BLOCKS.has(tag) ? BREAK + text + BREAK : text;
  }

  const { document } = parseHTML(`<html><body>${html}</body></html>`);
  const paragraphs = inside(document.documentElement, [], 0)
    .split(BREAK)
    .map((paragraph) => paragraph.replace(/ +/g, " ").trim())
    .filter(Boolean)
    .map(finished);
  return { paragraphs, plain: plain.join("").replace(/\s+/g, " ").trim(), lost: [...lost] };
}

// Temporary markers for a line break and the start and end of emphasis. These whitespace characters were stripped from
// the text, so they cannot clash with it.
const LINE = "\v";
const OPEN = "\f";
const CLOSE = "\r";

function oneLine(text: string): string {
  return text.replace(/[ \n\v]{2,}|[\n\v]/g, " ").replace(/^ | $/g, "");
}

function escaped(text: string): string {
  const literal = (part: string) =>
    part
      .replace(/[\\`*|~]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|&(?=#?\w+;)|(?<=!)\[/gu, "\\$&")
      .replace(/\{([A-Za-z]\w*)\}/g, "{{$1}}");
  return text
    .split(new RegExp(`(${PIPE.source})`))
    .map((part, index) => (index % 2 === 0 ? literal(part) : part))
    .join("");
}

/** Puts emphasis markers tightly around each paragraph's words: Markdown's cannot span paragraphs or outer spaces. */
function stressed(text: string, mark: string): string {
  if (!mark) return text;
  const one = (paragraph: string) =>
    /^(\||- |1\. )/.test(paragraph)
      ? paragraph
      : paragraph.replace(/[^ ](.*[^ ])?/s, (words) => `${OPEN}${mark}${words}${[...mark].reverse().join("")}${CLOSE}`);
  return text.split(BREAK).map(one).join(BREAK);
}

function finished(paragraph: string): string {
  const isBlock = paragraph.includes(LINE);
  return (
    paragraph
      // Join adjacent runs of the same emphasis.
      .replace(/(?<![\\*])(\*+)\r( ?)\f\1(?!\*)/g, "$2")
      // CommonMark does not render `**Note:**this` as bold, so write `**Note**:this`.
      .replace(/(?<![.,:;!?)"”])([.,:;!?)"”]+)(\*+)\r(?=[\p{L}\p{N}])/gu, "$2$1")
      .replace(/(?<=[\p{L}\p{N}])\f(\*+)([.,:;!?("“]+)/gu, "$2$1")
      .replace(/[\f\r]/g, "")
      .replace(/^(#|>|\+ |-{3}|={3})/, isBlock ? "$1" : "\\$1")
      .replaceAll(LINE, "\n")
  );
}

function childrenOf(node: Node, ...tags: string[]): Node[] {
  return [...node.childNodes].filter(({ localName = "" }) => tags.includes(localName));
}

function rowsOf(table: Node): Node[] {
  return childrenOf(table, "thead", "tbody", "tfoot", "tr").flatMap((part) =>
    part.localName === "tr" ? part : childrenOf(part, "tr"),
  );
}

function spanned(cell: Node, text: string): string[] {
  const columns = Math.min(Number(cell.getAttribute?.("colspan")) || 1, MAX_SPAN);
  return Array.from({ length: Math.max(1, columns) }, (_, index) => (index === 0 ? text : ""));
}

function tableOf(rows: string[][]): string {
  const width = rows.reduce((most, { length }) => Math.max(most, length), 0);
  const line = (cells: string[]) => `| ${cells.join(" | ")} |`;
  const [head = [], ...body] = rows;
  const columns = Array.from({ length: width }, (_, index) => head[index] ?? "");
  return [columns, columns.map(() => "---"), ...body].map(line).join(LINE);
}

/** A link's address in brackets. Links to qualtrics.com are left out, since they name the researcher's account. */
function addressOf(node: Node): string {
  const address = node.localName === "a" ? (node.getAttribute?.("href") ?? "").replace(/^mailto:/, "") : "";
  const worthKeeping = /^https?:\/\/|^[^\s:]+@/.test(address) && !/qualtrics\.com/i.test(address);
  return worthKeeping && !node.textContent?.includes(address) ? ` (${escaped(address.replace(/\s/g, ""))})` : "";
}

/** The words that appear when the mouse rests on a phrase, in brackets. */
function hintOf(node: Node): string {
  const hint = /^(span|abbr|acronym|dfn)$/.test(node.localName ?? "") && node.getAttribute?.("title")?.trim();
  return hint && !node.textContent?.includes(hint) ? ` (${escaped(hint.replace(/\s+/g, " "))})` : "";
}
