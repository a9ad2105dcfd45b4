import { chiSquaredUpperTail, normalTwoSided } from "../distributions.js";
import { at, presentGroups, type Values } from "../input.js";
import { average, sum, sumOfSquares } from "../moments.js";
import { rankWithin } from "../ranks.js";
import { benjaminiHochberg, bonferroni, holm } from "./adjustments.js";

export interface KruskalWallis {
  n: number;
  H: number | null;
  df: number | null;
  p: number | null;
  epsilonSquared: number | null;
}

export interface DunnPair {
  /** Positions of the two groups in the input, i < j. */
  i: number;
  j: number;
  /** Positive when group i ranks higher. */
  z: number | null;
  p: number | null;
  bonferroni: number | null;
  holm: number | null;
  bh: number | null;
}

/** Ranks all groups together. `variance`, that of the ranks, equals n(n + 1)/12 with the usual correction for ties. */
function rankGroups(input: readonly Values[]) {
  const groups = presentGroups(input);
  const pooled = ([] as number[]).concat(...groups.map(({ values }) => values));
  const rankOf = rankWithin(pooled);
  const n = pooled.length;
  return {
    n,
    variance: n < 2 ? 0 : sumOfSquares(pooled.map(rankOf)) / (n - 1),
    groups: groups.map(({ index, values }) => ({ index, size: values.length, meanRank: average(values.map(rankOf)) })),
  };
}

/** Kruskal and Wallis (1952), corrected for ties. Epsilon squared is H / (n - 1). */
export function kruskalWallis(input: { groups: readonly Values[] }): KruskalWallis {
  const { n, variance, groups } = rankGroups(input.groups);
  const df = groups.length < 2 ? null : groups.length - 1;
  if (df === null || variance === 0) return { n, H: null, df, p: null, epsilonSquared: null };
  const H = sum(groups.map(({ size, meanRank }) => size * (meanRank - (n + 1) / 2) ** 2)) / variance;
  const { p } = chiSquaredUpperTail({ x: H, df });
  return { n, H, df, p, epsilonSquared: Math.min(1, H / (n - 1)) };
}

/** Dunn's (1964) two-sided comparisons of mean ranks, corrected for ties. */
export function dunn(input: { groups: readonly Values[] }): { pairs: DunnPair[] } {
  const { variance, groups } = rankGroups(input.groups);
  const pairs = groups.flatMap((first, position) =>
    groups.slice(position + 1).map((second) => ({
      i: first.index,
      j: second.index,
      z: (first.meanRank - second.meanRank) / Math.sqrt(variance * (1 / first.size + 1 / second.size)),
    })),
  );
  if (variance === 0) {
    const untested = { z: null, p: null, bonferroni: null, holm: null, bh: null };
    return { pairs: pairs.map(({ i, j }) => ({ i, j, ...untested })) };
  }
  const p = pairs.map(({ z }) => normalTwoSided(z));
  const byBonferroni = bonferroni({ p }).adjusted;
  const byHolm = holm({ p }).adjusted;
  const byBh = benjaminiHochberg({ p }).adjusted;
  return {
    pairs: pairs.map((pair, index) => ({
      ...pair,
      p: at(p, index),
      bonferroni: at(byBonferroni, index),
      holm: at(byHolm, index),
      bh: at(byBh, index),
    })),
  };
}
