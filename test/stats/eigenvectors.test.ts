import { EigenvalueDecomposition } from "ml-matrix";
import { expect, test } from "vitest";
import { seededRandom } from "../../src/base/random.js";
import { crossProducts, dot } from "../../src/stats/comparison/columns.js";
import { largestEigenvectors } from "../../src/stats/comparison/eigenvectors.js";

const random = seededRandom("eigenvectors");
const square = (k, cell) => Array.from({ length: k }, (_, i) => Array.from({ length: k }, (_, j) => cell(i, j)));
const columnsOf = (k, n) => Array.from({ length: k }, () => Float64Array.from({ length: n }, () => random() - 0.5));
const productsOf = (columns) => square(columns.length, (i, j) => dot(columns[i], columns[j]));

const MATRICES = {
  "full rank": (k) => productsOf(columnsOf(k, 2 * k)),
  "rank 2": (k) => productsOf(columnsOf(k, 2)),
  identity: (k) => square(k, (i, j) => Number(i === j)),
  "all ones": (k) => square(k, () => 1),
  "equal blocks": (k) => square(k, (i, j) => (i === j ? 1 : i % 3 === j % 3 ? 0.5 : 0)),
};

test.each(Object.keys(MATRICES))("%s: the eigenvalues are ml-matrix's, and their vectors are orthonormal", (kind) => {
  for (const k of [1, 2, 3, 4, 7, 12, 40]) {
    const matrix = MATRICES[kind](k);
    const expected = new EigenvalueDecomposition(matrix).realEigenvalues.sort((first, second) => second - first);

    const found = largestEigenvectors(matrix, k);

    const errors = found.flatMap(({ value, vector }, place) => [
      value - expected[place],
      ...matrix.map((row, i) => dot(row, vector) - value * vector[i]),
      ...found.map((other, i) => dot(other.vector, vector) - Number(i === place)),
    ]);
    expect(found).toHaveLength(k);
    expect(Math.max(...errors.map(Math.abs))).toBeLessThan(1e-12);
  }
});

test("cross products are each pair's dot product, whatever the number of columns", () => {
  for (let k = 0; k < 8; k++) {
    const columns = columnsOf(k, 5);
    expect([...crossProducts(columns)]).toEqual(productsOf(columns).flat());
  }
});
