import { Matrix, SingularValueDecomposition } from "ml-matrix";
import { at, checkSameLength, columnCount } from "../input.js";
import { sum } from "../moments.js";
import { type Centred, type Column, centred, correlationFrom, crossProducts, dot } from "./columns.js";
import { largestEigenvectors } from "./eigenvectors.js";

type Grid = readonly (readonly number[])[];

const SETTLED_ANGLE = 1e-13;
const MOST_SWEEPS = 2000;
const NEGLIGIBLE = 1e-10;

/** `items` has each item's values for the same respondents. Null if an item does not vary. */
export function correlationMatrix({ items }: { items: readonly Column[] }): number[][] | null {
  columnCount("items", items);
  return correlationsOf(items.map((item) => centred(item)));
}

export function correlationsOf(items: readonly Centred[]): number[][] | null {
  if (items.some(({ squares }) => squares === 0)) return null;
  const products = crossProducts(items.map(({ deviations }) => deviations));
  return items.map((_, i) =>
    items.map((_, j) => {
      const later = items[Math.max(i, j)] as Centred;
      const earlier = items[Math.min(i, j)] as Centred;
      return i === j ? 1 : correlationFrom(products[i * items.length + j] as number, later.squares, earlier.squares);
    }),
  );
}

export function correlationDifference({ x, y }: { x: Grid; y: Grid }): number | null {
  checkSameLength({ x, y });
  const differences = x.flatMap((row, i) => row.slice(0, i).map((r, j) => Math.abs(r - at(at(y, i), j))));
  return differences.length === 0 ? null : sum(differences) / differences.length;
}

/** The loadings of the first principal components, a list for each. Null if the items span fewer dimensions. */
export function principalComponents({ correlations, count }: { correlations: Grid; count: number }): number[][] | null {
  if (count > correlations.length) return null;
  const largest = largestEigenvectors(correlations, count);
  if (largest.some(({ value }) => value < NEGLIGIBLE)) return null;
  return largest.map(({ value, vector }) => vector.map((part) => part * Math.sqrt(value)));
}

/** The angle in the plane of two components at which the varimax criterion is largest (Kaiser, 1958). */
function bestAngle(x: number[], y: number[]) {
  let [a, b, mixed, squared] = [0, 0, 0, 0];
  for (let i = 0; i < x.length; i++) {
    const u = (x[i] as number) ** 2 - (y[i] as number) ** 2;
    const v = 2 * (x[i] as number) * (y[i] as number);
    a += u;
    b += v;
    mixed += u * v;
    squared += u * u - v * v;
  }
  return Math.atan2(2 * (mixed - (a * b) / x.length), squared - (a * a - b * b) / x.length) / 4;
}

/** Varimax with Kaiser's normalisation, to convergence. The component that explains most comes first. */
export function varimax({ components }: { components: Grid }): number[][] {
  const lengths = (components[0] ?? []).map((_, i) => Math.hypot(...components.map((one) => at(one, i))) || 1);
  const turned = components.map((one) => one.map((value, i) => value / at(lengths, i)));
  for (let sweep = 0, widest = Infinity; sweep < MOST_SWEEPS && widest > SETTLED_ANGLE; sweep++) {
    widest = 0;
    for (let first = 0; first < turned.length; first++) {
      for (let second = first + 1; second < turned.length; second++) {
        const [x, y] = [at(turned, first), at(turned, second)];
        const angle = bestAngle(x, y);
        const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
        for (let i = 0; i < x.length; i++) {
          const along = x[i] as number;
          x[i] = cos * along + sin * (y[i] as number);
          y[i] = cos * (y[i] as number) - sin * along;
        }
        widest = Math.max(widest, Math.abs(angle));
      }
    }
  }
  return turned
    .map((one) => one.map((value, i) => value * at(lengths, i)))
    .sort((first, second) => dot(second, second) - dot(first, first));
}

/** The components, rotated to lie as close to the target's as they can: orthogonal Procrustes (Schönemann, 1966). */
export function procrustes({ target, components }: { target: Grid; components: Grid }): number[][] {
  checkSameLength({ target, components });
  const { leftSingularVectors, rightSingularVectors } = new SingularValueDecomposition(
    target.map((goal) => components.map((one) => dot(goal, one))),
  );
  const rotation = leftSingularVectors.mmul(rightSingularVectors.transpose());
  return rotation.mmul(new Matrix(components.map((one) => [...one]))).to2DArray();
}

/** Tucker's congruence with each of the target's components, after rotation onto them. */
export function congruence({ target, components }: { target: Grid; components: Grid }): number[] {
  return procrustes({ target, components }).map(
    (one, i) => dot(one, at(target, i)) / Math.sqrt(dot(one, one) * dot(at(target, i), at(target, i))),
  );
}
