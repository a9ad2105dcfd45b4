// Markdown has no colours. They are mostly decoration, but a text may point to them, or a task be about them.

const SET_COLOUR = /(?:(?<![\w-])(?:background(?:-color)?|color)\s*[:=]\s*["']?)(#\w+|rgba?\([^)]*\)|[a-z]+)/gi;
const PLAIN =
  /^(black|white|\w*gr[ae]y|silver|inherit|initial|unset|transparent|none|currentcolor|window\w*|var|url)$/i;
/** Red, green and blue that are closer together than this make a grey. */
const LEAST_SPREAD = 48;
const SPEAKING_OF_COLOUR =
  /\b(colou?r\w*|highlight\w*|red|green|blue|yellow|orange|purple|farb\w*|rot\w{0,2}|grün\w*|blau\w*|couleurs?|rouges?|bleue?s?|roj[oa]s?|verdes?|azul\w*)\b/i;

function isColour(value: string): boolean {
  const [, hex] = /^#(\w+)/.exec(value) ?? [];
  const parts = hex
    ? (hex.length < 6 ? hex.replace(/./g, "$&$&") : hex).match(/../g)?.map((pair) => Number.parseInt(pair, 16))
    : value.match(/[\d.]+/g)?.map(Number);
  if (!parts) return !PLAIN.test(value);
  return Math.max(...parts.slice(0, 3)) - Math.min(...parts.slice(0, 3)) >= LEAST_SPREAD;
}

/** Whether any of these pieces of HTML has a colour, and if so whether their words may refer to it. */
export function coloursIn(texts: string[]): "none" | "decoration" | "meant" {
  const tags = texts.flatMap((html) => html.match(/<[^<>]*>/g) ?? []);
  if (!tags.some((tag) => [...tag.matchAll(SET_COLOUR)].some(([, value = ""]) => isColour(value)))) return "none";
  return texts.some((html) => SPEAKING_OF_COLOUR.test(html.replace(/<[^<>]*>/g, " "))) ? "meant" : "decoration";
}
