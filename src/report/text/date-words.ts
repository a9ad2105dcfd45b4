const DAY = new Intl.DateTimeFormat("en-GB", { dateStyle: "long", timeZone: "UTC" });

/** The first and last of some days (2026-03-01) in words, or the one day if they are the same. */
function endsOf(days: string[]): string[] {
  const ordered = days.toSorted();
  return [...new Set([...ordered.slice(0, 1), ...ordered.slice(-1)])].map((day) => DAY.format(new Date(day)));
}

/** "1 March 2026 to 4 March 2026". */
export const dayRange = (days: string[]) => endsOf(days).join(" to ");

/** "on 1 March 2026", or "between 1 March 2026 and 4 March 2026". */
export function during(days: string[]): string {
  const ends = endsOf(days);
  return `${ends.length > 1 ? "between" : "on"} ${ends.join(" and ")}`;
}
