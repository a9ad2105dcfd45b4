// Arithmetic on long columns of numbers, in plain loops: it runs for every pair of items, and in resampling.
import { largestMagnitude, momentsOf } from "../moments.js";

export type Column = ArrayLike<number>;

export function dot(first: Column, second: Column): number {
  let total = 0;
  for (let i = 0; i < first.length; i++) total += (first[i] as number) * (second[i] as number);
  return total;
}

/** Each value minus the mean, or all 0 if the values differ only by the rounding of numbers of size `magnitude`. */
export function centred(values: Column, magnitude = largestMagnitude(values)) {
  const { mean, drift, squares } = momentsOf(values, magnitude);
  const deviations: Float64Array = new Float64Array(values.length);
  if (squares > 0) for (let i = 0; i < values.length; i++) deviations[i] = (values[i] as number) - mean - drift;
  return { mean, squares, deviations };
}

export type Centred = ReturnType<typeof centred>;

/**
 * The correlation of pairs of centred columns, taken together. With a pair for each group, it is the correlation
 * within groups, which differences between the groups' means cannot raise. Null if either side never varies.
 */
export function correlationOf(groups: readonly (readonly [Centred, Centred])[]): number | null {
  let [products, first, second] = [0, 0, 0];
  for (const [x, y] of groups) {
    products += dot(x.deviations, y.deviations);
    first += x.squares;
    second += y.squares;
  }
  return first === 0 || second === 0 ? null : correlationFrom(products, first, second);
}

/** The correlation, given the sum of the deviations' products and the two sums of squares. */
export function correlationFrom(products: number, first: number, second: number): number {
  const r = products / Math.sqrt(first) / Math.sqrt(second);
  return 1 - Math.abs(r) < PERFECT ? Math.sign(r) : r;
}

/** A correlation this near to 1 or −1 misses it by rounding alone. */
const PERFECT = 1e-13;

/** The dot product of every two of k columns, at `i * k + j`. Taking nine at once loads each value a third as often. */
export function crossProducts(columns: readonly Float64Array[]): Float64Array {
  const k = columns.length;
  const products = new Float64Array(k * k);
  const three = (first: number) => [first, Math.min(first + 1, k - 1), Math.min(first + 2, k - 1)];
  for (let i = 0; i < k; i += 3) {
    for (let j = 0; j <= i; j += 3) {
      const [rows, others] = [three(i), three(j)];
      const nine = nineProducts([...rows, ...others].map((place) => columns[place]) as Six);
      for (let place = 0; place < 9; place++) {
        const row = rows[Math.floor(place / 3)] as number;
        const other = others[place % 3] as number;
        products[row * k + other] = products[other * k + row] = nine[place] as number;
      }
    }
  }
  return products;
}

type Six = [Float64Array, Float64Array, Float64Array, Float64Array, Float64Array, Float64Array];

function nineProducts([a, b, c, x, y, z]: Six): number[] {
  let { ax, ay, az, bx, by, bz, cx, cy, cz } = { ax: 0, ay: 0, az: 0, bx: 0, by: 0, bz: 0, cx: 0, cy: 0, cz: 0 };
  for (let row = 0; row < a.length; row++) {
    const first = x[row] as number;
    const second = y[row] as number;
    const third = z[row] as number;
    let value = a[row] as number;
    ax += value * first;
    ay += value * second;
    az += value * third;
    value = b[row] as number;
    bx += value * first;
    by += value * second;
    bz += value * third;
    value = c[row] as number;
    cx += value * first;
    cy += value * second;
    cz += value * third;
  }
  return [ax, ay, az, bx, by, bz, cx, cy, cz];
}
