/**
 * The width of a text in ems. There is no font to measure when a page or a figure is laid out, so this errs on the
 * wide side of Arial, DejaVu Sans Condensed, Times and Latin Modern.
 */
export function textWidth(text: string): number {
  let width = 0;
  for (const character of text) {
    if (" \u00a0.,:;'|!ijl".includes(character)) width += 0.3;
    else if ("()[]-ftrI".includes(character)) width += 0.4;
    else if ("mwMW%@—".includes(character) || character >= "\u2e80") width += 1;
    else width += /[A-Z<>=+−&#_]/.test(character) ? 0.77 : 0.57;
  }
  return width;
}

/** Lines no wider than `ems`. They break at spaces and after separators, and inside a word only if it is too long. */
export function wrapText(text: string, ems: number): string[] {
  const pieces = text.split(/(?<=[ /:_-])/).flatMap((word) => (textWidth(word) > ems ? [...word] : word));
  const lines: string[] = [];
  let line = "";
  for (const piece of pieces) {
    if (line !== "" && textWidth((line + piece).trimEnd()) > ems) {
      lines.push(line.trimEnd());
      line = "";
    }
    line += piece;
  }
  return [...lines, line.trimEnd()];
}
