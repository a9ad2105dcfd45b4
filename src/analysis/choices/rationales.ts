import { memoized } from "../../base/memoized.js";
/** Measures of the reasons given (Samway et al. 2025, arXiv:2505.21479, appendix C.3.1). */
import { WEIGHTINGS, type Weighting } from "../../study/schema/choice-analysis.js";
import type { CodedTexts } from "../coded-texts.js";
import type { Respondent } from "../dataset.js";
import type { Sample } from "../samples.js";
import { type Design, inSlice, type PairedCell, type Slice, WHOLE } from "./design.js";
import { type ChoiceQuantity, designMean } from "./design-mean.js";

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
  /** How many codes each of a sample's coded texts has. */
  codesPerText(sample: Sample): number[];
  /** The weight of one group of codes minus that of another, as a share of the weight of all codes. */
  gap(weighting: Weighting, slice?: Slice): ChoiceQuantity;
  share(weighting: Weighting, code: string): ChoiceQuantity;
}

/** Sums the weights of one coder's codes in each design cell, over the coded texts whose choice was answered. */
export function tallyRationales(
  conditions: string[],
  design: Design,
  { codebook, rankings }: CodedTexts,
  [plus, minus]: readonly [string, string],
): Rationales {
  const { codes } = codebook;
  const places = new Map(codes.map(({ id }, place) => [id, place]));

  /** For each weighting in turn, the summed weight of each code; and how many codes each text has. */
  function tally({ id, answers }: Respondent, { choices }: PairedCell) {
    const sums = new Float64Array(WEIGHTINGS.length * codes.length);
    const lengths: number[] = [];
    const texts = rankings.get(id);
    for (const { item } of choices) {
      const ranking = texts?.get(item);
      if (!ranking?.length || !answers.has(item)) continue;
      lengths.push(ranking.length);
      ranking.forEach((code, index) => {
        const place = places.get(code);
        if (place === undefined) throw new Error(`Codebook ${codebook.id} has no code ${code}.`);
        WEIGHTINGS.forEach((weighting, row) => {
          const at = row * codes.length + place;
          sums[at] = (sums[at] ?? 0) + WEIGHTS[weighting](index + 1, ranking.length);
        });
      });
    }
    return { sums, lengths };
  }

  /** A respondent's tally of each design cell, in the design's order. */
  const talliesOf = memoized((one: Respondent) =>
    rankings.has(one.id) ? design.cells.map((cell) => tally(one, cell)) : [],
  );

  function weightedMean(weighting: Weighting, slice: Slice, values: number[]): ChoiceQuantity {
    const start = WEIGHTINGS.indexOf(weighting) * codes.length;
    const cells = design.cells.flatMap((cell, place) => (inSlice(cell, slice) ? place : []));
    return designMean(
      conditions,
      cells,
      (respondent, cell) => {
        const found = talliesOf(respondent)[cell];
        if (!found) return null;
        let total = 0;
        let weighted = 0;
        for (let place = 0; place < values.length; place++) {
          const weight = found.sums[start + place] as number;
          total += weight;
          weighted += weight * (values[place] as number);
        }
        return total === 0 ? null : { value: weighted / total, answers: found.lengths.length };
      },
      [Math.min(0, ...values), 1],
    );
  }

  const signs = codes.map(({ group }) => Number(group === plus) - Number(group === minus));
  return {
    codesPerText({ all }) {
      const counts: number[] = [];
      for (const one of all) for (const { lengths } of talliesOf(one)) counts.push(...lengths);
      return counts;
    },
    gap: (weighting, slice = WHOLE) => weightedMean(weighting, slice, signs),
    share: (weighting, code) =>
      weightedMean(
        weighting,
        WHOLE,
        codes.map(({ id }) => Number(id === code)),
      ),
  };
}
