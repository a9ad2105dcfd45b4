import { commonSubsequence } from "./common-subsequence.js";

/** Above this many word comparisons, everything between the first and last difference is reported as one change. */
const MAX_PAIRS = 1e6;

/** The runs of words in which two texts differ, each as [before, after]. One is "" for an insertion or a deletion. */
export function changedWords(before: string, after: string): [string, string][] {
  const [left = [], right = []] = [before, after].map((text) => text.split(/\s+/).filter(Boolean));
  let start = 0;
  while (start < left.length && left[start] === right[start]) start++;
  const [old, now] = [left.slice(start), right.slice(start)];
  while (old.length > 0 && old.at(-1) === now.at(-1)) for (const words of [old, now]) words.pop();
  if (old.length * now.length > MAX_PAIRS) return [[old.join(" "), now.join(" ")]];

  const runs: [string, string][] = [];
  let [fromOld, fromNow] = [0, 0];
  for (const [i, j] of [...commonSubsequence(old, now), [old.length, now.length] as const]) {
    if (i > fromOld || j > fromNow) runs.push([old.slice(fromOld, i).join(" "), now.slice(fromNow, j).join(" ")]);
    [fromOld, fromNow] = [i + 1, j + 1];
  }
  return runs;
}

/** Describes edits, as in: “hapy” became “happy” in item mood. A change made in several places is listed once. */
export function describeChanges(
  changes: { place: string; before: string; after: string }[],
  where = namedPlaces,
): string {
  const places = new Map<string, Set<string>>();
  for (const { place, before, after } of changes) {
    const runs = changedWords(before, after).map(([old, now]) =>
      old && now ? `“${old}” became “${now}”` : `“${old || now}” was ${old ? "removed" : "added"}`,
    );
    for (const run of runs.length > 0 ? runs : ["the spacing changed"])
      places.set(run, (places.get(run) ?? new Set<string>()).add(place));
  }

  return [...places].map(([run, all]) => `${run} in ${where([...all])}`).join("; ");
}

function namedPlaces(all: string[]): string {
  return all.length > 4 ? `${all[0]} and ${all.length - 1} other places` : all.join(", ");
}
