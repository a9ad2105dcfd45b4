/** U+0640 is the stroke that lengthens an Arabic word, which Unicode gives to no one script. */
const RIGHT_TO_LEFT = String.raw`[\u0640\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]`;
const STRETCH = new RegExp(`(${RIGHT_TO_LEFT}(?:\\P{L}*${RIGHT_TO_LEFT})*)`, "u");
const OPENING = new RegExp(`^\\P{L}*${RIGHT_TO_LEFT}`, "u");

/** Whether a line runs from right to left, which its first letter decides. */
export const isRightToLeft = (line: string) => OPENING.test(line);

/** A line divided into the stretches that run from right to left, and those between them. */
export function stretchesOf(line: string): { text: string; rightToLeft: boolean }[] {
  const all = line.split(STRETCH).map((text, place) => ({ text, rightToLeft: place % 2 === 1 }));
  return all.length === 1 ? all : all.filter(({ text }) => text !== "");
}

/** A letter that stands for a text which is mostly not in the Latin script. Undefined for any other text. */
export function foreignLetterOf(text: string): string | undefined {
  const letters = text.match(/\p{L}/gu) ?? [];
  const foreign = letters.filter((letter) => !/\p{sc=Latin}/u.test(letter));
  // A Chinese character says as much as several letters, so a quarter is already most of the text.
  return foreign.length > letters.length / 4 ? foreign[0] : undefined;
}
