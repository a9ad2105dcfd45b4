import { memoized } from "./memoized.js";

/** The most results that one cache keeps: enough for every point of a slider, while free texts cannot fill memory. */
const MOST_REMEMBERED = 128;

type Defined = object | string | number | null;

/** Caches `compute` for the first values that it is given. Results are shared: do not change them. */
export function remembered<Given, Result extends Defined>(compute: (given: Given) => Result): (given: Given) => Result {
  const results = new Map<Given, Result>();
  return (given) => {
    const found = results.get(given);
    if (found !== undefined) return found;
    const result = compute(given);
    if (results.size < MOST_REMEMBERED) results.set(given, result);
    return result;
  };
}

/** Caches `compute` by both arguments, such as an item and an answer to it. Results are shared: do not change them. */
export function remembering<Of extends object, Given, Result extends Defined>(
  compute: (of: Of, given: Given) => Result,
): (of: Of, given: Given) => Result {
  const cacheOf = memoized((of: Of) => remembered((given: Given) => compute(of, given)));
  return (of, given) => cacheOf(of)(given);
}
