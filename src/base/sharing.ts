/** Caches `compute` by its argument's value, without limit, so that equal arguments share one result. Do not change it. */
export function sharing<Given, Result>(compute: (given: Given) => Result): (given: Given) => Result {
  const known = new Map<Given, Result>();
  return (given) => {
    const found = known.get(given);
    if (found !== undefined) return found;
    const result = compute(given);
    known.set(given, result);
    return result;
  };
}
