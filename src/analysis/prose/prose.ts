import { pValue } from "./numbers.js";

const AND = new Intl.ListFormat("en-GB");

/** "a, b and c". Past `most`, it ends in "N others". Phrases with commas are joined by semicolons. */
export function listOf(phrases: Iterable<string>, most = Infinity): string {
  const all = [...phrases];
  const shown = all.length > most + 1 ? [...all.slice(0, most), `${all.length - most} others`] : all;
  return shown.some((phrase) => phrase.replace(/\(.*\)|“.*?”/g, "").includes(", "))
    ? shown.join("; ")
    : AND.format(shown);
}

/** "p = .032", or "p < .001". */
export function pEquals(p: number): string {
  return `p ${pValue(p).replace(/^\./, "= .")}`;
}

export function paragraph(...sentences: (string | false | null | undefined)[]): string {
  return sentences.filter(Boolean).join(" ");
}

/** "a to b", or the one value if both print alike. */
export function rangeOf(values: number[], print: (value: number) => string): string {
  const low = print(values.reduce((least, value) => Math.min(least, value)));
  const high = print(values.reduce((most, value) => Math.max(most, value)));
  return low === high ? low : `${low} to ${high}`;
}

export function spoken(id: unknown): string {
  return String(id).replaceAll("_", " ");
}

/** Replaces control characters and lone surrogates, which XML forbids. */
export function withoutControls(text: string): string {
  return text.replace(/[^\P{Cc}\n]/gu, " ").replace(/[\p{Cs}\ufffe\uffff]/gu, "\ufffd");
}
