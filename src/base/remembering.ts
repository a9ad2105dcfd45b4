/** Enough for every point of a slider, and few enough that free texts, which never recur, take no room. */
const MOST_REMEMBERED = 128;

/**
 * `compute`, but once for each item and value. A million answers are a few values of a few items. What it returns is
 * shared, and must not be changed.
 */
export function remembering<Of extends object, Given, Result extends object | string | number | null>(
  compute: (of: Of, given: Given) => Result,
): (of: Of, given: Given) => Result {
  const known = new WeakMap<Of, Map<Given, Result>>();
  return (of, given) => {
    const results = known.get(of);
    const found = results?.get(given);
    if (found !== undefined) return found;
    const result = compute(of, given);
    if (!results) known.set(of, new Map([[given, result]]));
    else if (results.size < MOST_REMEMBERED) results.set(given, result);
    return result;
  };
}
