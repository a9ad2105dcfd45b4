/** Measures of the reasons given (Samway et al. 2025, arXiv:2505.21479, appendix C.3.1). */
import { WEIGHTINGS, type Weighting } from "../../study/schema/choice-analysis.js";
import type { CodedTexts } from "../coded-texts.js";
import type { Respondent } from "../dataset.js";
import { type Design, inSlice, type PairedCell, type Slice, WHOLE } from "./design.js";
import { type DesignMean, designMean, type Sampled } from "./design-mean.js";

/** The weight of the code at `rank` (from 1) among a text's `count` codes. Except under `equal`, weights sum to 1. */
const WEIGHTS: Record<Weighting, (rank: number, count: number) => number> = {
  equal: () => 1,
  uniform: (_, count) => 1 / count,
  first_bias: (rank, count) => (count === 1 ? 1 : 0.5 / (rank === 1 ? 1 : count - 1)),
  inverse_rank: (rank, count) => 1 / rank / harmonicNumber(count),
  first_only: (rank) => (rank === 1 ? 1 : 0),
};

function harmonicNumber(count: number): number {
  let total = 0;
  for (let rank = 1; rank <= count; rank++) total += 1 / rank;
  return total;
}

export interface Rationales {
  /** How many codes each coded text has. */
  codesPerText: number[];
  /** The weight of one group of codes minus that of another, as a share of the weight of all codes. */
  gap(weighting: Weighting, slice?: Slice): DesignMean;
  share(weighting: Weighting, code: string): DesignMean;
}

/** Sums the weights of one coder's codes in each design cell, over the coded texts whose choice was answered. */
export function tallyRationales(
  sampled: Sampled,
  design: Design,
  { codebook, rankings }: CodedTexts,
  [plus, minus]: readonly [string, string],
): Rationales {
  const { codes } = codebook;
  const places = new Map(codes.map(({ id }, place) => [id, place]));
  const codesPerText: number[] = [];

  /** For each weighting in turn, the summed weight of each code. */
  function tally({ id, answers }: Respondent, { choices }: PairedCell): Float64Array {
    const sums = new Float64Array(WEIGHTINGS.length * codes.length);
    const texts = rankings.get(id);
    for (const { item } of choices) {
      const ranking = texts?.get(item);
      if (!ranking?.length || !answers.has(item)) continue;
      codesPerText.push(ranking.length);
      ranking.forEach((code, index) => {
        const place = places.get(code);
        if (place === undefined) throw new Error(`Codebook ${codebook.id} has no code ${code}.`);
        WEIGHTINGS.forEach((weighting, row) => {
          const at = row * codes.length + place;
          sums[at] = (sums[at] ?? 0) + WEIGHTS[weighting](index + 1, ranking.length);
        });
      });
    }
    return sums;
  }

  const coded = sampled.sample.all.filter(({ id }) => rankings.has(id));
  const tallies = new Map(coded.map((one) => [one, new Map(design.cells.map((cell) => [cell, tally(one, cell)]))]));

  function weightedMean(weighting: Weighting, slice: Slice, values: number[]): DesignMean {
    const start = WEIGHTINGS.indexOf(weighting) * codes.length;
    const cells = design.cells.filter((cell) => inSlice(cell, slice));
    return designMean(sampled, cells, (respondent, cell) => {
      const sums = tallies.get(respondent)?.get(cell);
      let total = 0;
      let weighted = 0;
      values.forEach((value, place) => {
        const weight = sums?.[start + place] ?? 0;
        total += weight;
        weighted += weight * value;
      });
      return total === 0 ? null : weighted / total;
    });
  }

  const signs = codes.map(({ group }) => Number(group === plus) - Number(group === minus));
  return {
    codesPerText,
    gap: (weighting, slice = WHOLE) => weightedMean(weighting, slice, signs),
    share: (weighting, code) =>
      weightedMean(
        weighting,
        WHOLE,
        codes.map(({ id }) => Number(id === code)),
      ),
  };
}
