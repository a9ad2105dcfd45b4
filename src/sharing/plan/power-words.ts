import { count, decimal } from "../../analysis/prose/numbers.js";

const MOST_NAMED = 6;

export const percent = (share: number) => `${Number((100 * share).toFixed(1))}%`;

/** Effects are rounded up, so that the printed effect reaches the stated power. */
export const roundedUp = (size: number, digits: number) => Math.ceil(size * 10 ** digits - 1e-6) / 10 ** digits;

export const inSds = (size: number) => `d = ${decimal(roundedUp(size, 2))}`;
export const inPoints = (size: number) => `${Number((100 * roundedUp(size, 3)).toFixed(1))} points`;
export const people = (each: number | null | undefined, times = 1) => (each ? count(each * times) : "too many");

export function named(labels: string[]): string {
  const rest = labels.length - MOST_NAMED;
  return labels.slice(0, MOST_NAMED).join("; ") + (rest > 0 ? `; and ${rest} more` : "");
}

/** The heading of the column that allows for Holm's correction, which a single test lacks. */
export const corrected = (tests: number, label: string) => (tests > 1 ? [`${label}, corrected`] : []);

export function holmNote(tests: number): string | false {
  return (
    tests > 1 &&
    `Corrected = at alpha / ${count(tests)}, the strictest step of Holm's correction for the ${count(tests)} primary tests.`
  );
}
