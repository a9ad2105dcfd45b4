/** Runs of characters between spaces that hold a letter or a digit, so that bullets and dashes are no words. */
export function countWords(text: string): number {
  return text.match(/[\p{L}\p{N}]\S*/gu)?.length ?? 0;
}
