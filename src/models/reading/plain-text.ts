/** The invisible marks that steer the direction of text, for use in a character class. */
export const DIRECTION_MARKS = String.raw`\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069`;
/** Emphasis, invisible characters, and Arabic's optional vowel signs and stretching line. */
const DROPPED = new RegExp(
  String.raw`[*\x60${DIRECTION_MARKS}\u200b-\u200d\ufeff\u0640]|[\u064b-\u0652]|\ufe0f|\u20e3`,
);
const VARIANTS: Record<string, string> = {
  "’": "'",
  "‘": "'",
  "“": '"',
  "”": '"',
  "„": '"',
  "「": '"',
  "」": '"',
  "【": "[",
  "】": "]",
  "؟": "?",
  "۔": ".",
  "।": ".",
  أ: "ا",
  إ: "ا",
  "−": "-",
  "‑": "-",
  "。": ".",
  "〜": "~",
  "،": "、",
  "؛": ";",
  "٫": ".",
  "٬": ",",
  "٪": "%",
  "￥": "¥",
  _: " ",
};
const FULL_WIDTH_SHIFT = 0xfee0;

/** Matches a run of single-spaced ASCII words (which need no change), a run of spaces, or one character. */
const PIECE = /[!-)+-^a-~](?: ?[!-)+-^a-~]){0,500}| +|./gs;
/** HTML and LaTeX markup for bold or italics, and LaTeX's digit separators, as in 29{,}032. */
const STYLING =
  /<\/?(?:b|i|p|em|strong)>|\\(?:text(?:bf|it|rm)?|math(?:bf|rm|it)|bf)\{|\{(?=,\})|(?<=\{,)\}|\\(?=[,!%$])/g;

/**
 * Text without emphasis, typographic variants or runs of white space, so that patterns can be short and linear.
 * `source` maps an offset in that text back to the original.
 */
export function plainText(source: string) {
  const pieces: string[] = [];
  const offsets: number[] = [];
  const untagged = source.replace(STYLING, (tag) => "*".repeat(tag.length));
  let end = 0;
  for (const written of untagged.match(PIECE) ?? []) {
    const start = end;
    end += written.length;
    const piece = written.length > 1 ? written.trim() || " " : plainCharacter(written);
    const previous = pieces.at(-1) ?? "\n";
    if (piece === "") continue;
    if (piece === " " || piece === "\n") {
      if (previous === " " && piece === "\n") pieces[pieces.length - 1] = "\n";
      if (previous === " " || previous === "\n") continue;
    }
    pieces.push(piece);
    for (let offset = start; offset < start + piece.length; offset++) offsets.push(offset);
  }
  return { text: pieces.join("").trimEnd(), source: (offset: number) => offsets[offset] ?? source.length };
}

function plainCharacter(character: string) {
  if (DROPPED.test(character)) return "";
  if (character === "\n" || character === "\r") return "\n";
  if (/\s/.test(character)) return " ";
  if (character >= "！" && character <= "～") return String.fromCharCode(character.charCodeAt(0) - FULL_WIDTH_SHIFT);
  return VARIANTS[character] ?? (DIGIT.test(character) ? digitOf(character) : character);
}

const DIGIT = /\p{Nd}/u;

/** Any script's digit as an ASCII digit. Unicode keeps each script's digits in a row, from zero to nine. */
function digitOf(character: string) {
  const code = character.charCodeAt(0);
  let zero = code;
  while (DIGIT.test(String.fromCharCode(zero - 1))) zero--;
  return String((code - zero) % 10);
}

/** In lower case and without accents, which models often drop. */
export function foldedText(text: string) {
  return text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").normalize("NFC");
}

/** Without the accents of Latin, Greek and Cyrillic letters. Other scripts' marks are vowels, and stay. */
export function withoutAccents(text: string) {
  return text
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC");
}

/** Normalises a label, option or heading for matching: plain, lower case, no final punctuation. */
export function wordingKey(wording: string) {
  return plainText(wording)
    .text.toLowerCase()
    .replace(/[.!:]$/, "");
}

/** A pattern for any of these wordings as whole words, the longest first. It needs the `u` flag. */
export function anyWording(keys: Iterable<string>) {
  return String.raw`(?<![\p{L}\p{M}\d])${alternatives(keys)}(?![\p{L}\p{M}\d])`;
}

/** A pattern for any of these wordings, even inside a word, the longest first. */
export function alternatives(keys: Iterable<string>) {
  const escaped = [...keys]
    .filter((key) => key !== "")
    .sort((a, b) => b.length - a.length)
    .map((key) => key.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  return escaped.length === 0 ? "(?!)" : `(?:${escaped.join("|")})`;
}
