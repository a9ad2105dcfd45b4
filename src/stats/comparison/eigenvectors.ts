import { largestMagnitude } from "../moments.js";

// Golub and Van Loan (2013), section 8.3. ml-matrix can only give all eigenvectors, which takes too long to resample.

/** Reduces a symmetric matrix, in place, to a diagonal and the values beside it. Row i keeps reflection i's vector. */
function tridiagonal(rows: Float64Array[]) {
  const k = rows.length;
  const [diagonal, beside, image] = [new Float64Array(k), new Float64Array(k), new Float64Array(k)];
  for (let last = k - 1; last >= 0; last--) {
    const normal = rows[last] as Float64Array;
    diagonal[last] = normal[last] as number;
    if (last === 0) break;
    const next = normal[last - 1] as number;
    const length = (next < 0 ? -1 : 1) * Math.sqrt(dotUpTo(last, normal, normal));
    beside[last - 1] = -length;
    if (length === 0) continue;
    normal[last - 1] = next + length;
    // With a length of √2, the reflection is I − vv'.
    const scale = 1 / Math.sqrt(length * (next + length));
    for (let i = 0; i < last; i++) normal[i] = scale * (normal[i] as number);
    reflectBothSides(rows, last, normal, image);
  }
  return { diagonal, beside };
}

function dotUpTo(end: number, first: Float64Array, second: Float64Array): number {
  let total = 0;
  for (let i = 0; i < end; i++) total += (first[i] as number) * (second[i] as number);
  return total;
}

/** Reflects the lower triangle of the first `size` rows from the left and the right. `image` is room to work in. */
function reflectBothSides(rows: Float64Array[], size: number, normal: Float64Array, image: Float64Array) {
  for (let i = 0; i < size; i++) {
    const row = rows[i] as Float64Array;
    const own = normal[i] as number;
    let total = (row[i] as number) * own;
    for (let j = 0; j < i; j++) {
      total += (row[j] as number) * (normal[j] as number);
      image[j] = (image[j] as number) + (row[j] as number) * own;
    }
    image[i] = total;
  }
  const half = dotUpTo(size, image, normal) / 2;
  for (let i = 0; i < size; i++) {
    const row = rows[i] as Float64Array;
    const own = normal[i] as number;
    const moved = (image[i] as number) - half * own;
    image[i] = moved;
    for (let j = 0; j <= i; j++)
      row[j] = (row[j] as number) - own * (image[j] as number) - moved * (normal[j] as number);
  }
}

/**
 * Turns `diagonal` into the eigenvalues, by QR steps with Wilkinson's shift. Gives each rotation as three numbers: the
 * first of its two neighbouring places, its cosine and its sine.
 */
function diagonalise(diagonal: Float64Array, beside: Float64Array): number[] {
  const rotations: number[] = [];
  const least = Number.EPSILON * Math.max(largestMagnitude(diagonal), largestMagnitude(beside));
  for (let last = diagonal.length - 1; last > 0; ) {
    let first = last;
    while (first > 0 && Math.abs(beside[first - 1] as number) > least) first--;
    if (first === last) {
      last--;
      continue;
    }
    const corner = beside[last - 1] as number;
    const gap = ((diagonal[last - 1] as number) - (diagonal[last] as number)) / 2;
    const shift = (diagonal[last] as number) - corner ** 2 / (gap + (gap < 0 ? -1 : 1) * Math.hypot(gap, corner));
    let kept = (diagonal[first] as number) - shift;
    let removed = beside[first] as number;
    for (let i = first; i < last; i++) {
      const length = Math.sqrt(kept * kept + removed * removed);
      const cos = length === 0 ? 1 : kept / length;
      const sin = length === 0 ? 0 : removed / length;
      if (i > first) beside[i - 1] = length;
      const difference = (diagonal[i + 1] as number) - (diagonal[i] as number);
      const mixed = sin * difference + 2 * cos * (beside[i] as number);
      diagonal[i] = (diagonal[i] as number) + sin * mixed;
      diagonal[i + 1] = (diagonal[i + 1] as number) - sin * mixed;
      kept = beside[i] = cos * mixed - (beside[i] as number);
      rotations.push(i, cos, sin);
      if (i + 1 === last) break;
      removed = sin * (beside[i + 1] as number);
      beside[i + 1] = cos * (beside[i + 1] as number);
    }
  }
  return rotations;
}

/** Undoes the rotations in some vectors at once. `parts[i]` has the i-th number of each. */
function rotateBack(parts: Float64Array[], rotations: number[]) {
  for (let step = rotations.length - 3; step >= 0; step -= 3) {
    const upper = parts[rotations[step] as number] as Float64Array;
    const lower = parts[(rotations[step] as number) + 1] as Float64Array;
    const cos = rotations[step + 1] as number;
    const sin = rotations[step + 2] as number;
    for (let i = 0; i < upper.length; i++) {
      const first = upper[i] as number;
      const second = lower[i] as number;
      upper[i] = cos * first - sin * second;
      lower[i] = sin * first + cos * second;
    }
  }
}

/** A symmetric matrix's `count` largest eigenvalues, with their unit vectors. */
export function largestEigenvectors(matrix: readonly (readonly number[])[], count: number) {
  const rows = matrix.map((row) => new Float64Array(row));
  const { diagonal, beside } = tridiagonal(rows);
  const rotations = diagonalise(diagonal, beside);
  const largest = [...diagonal.entries()].sort(([, first], [, second]) => second - first).slice(0, count);
  const parts = rows.map((_, row) => new Float64Array(largest.map(([place]) => Number(place === row))));
  rotateBack(parts, rotations);
  return largest.map(([, value], index) => {
    const vector = new Float64Array(parts.map((row) => row[index] as number));
    rows.forEach((normal, size) => {
      const along = dotUpTo(size, normal, vector);
      for (let i = 0; i < size; i++) vector[i] = (vector[i] as number) - along * (normal[i] as number);
    });
    return { value, vector: Array.from(vector) };
  });
}
