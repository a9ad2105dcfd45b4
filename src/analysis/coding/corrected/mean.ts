import { groupBy } from "../../../base/group-by.js";
import { sumOf } from "../../../base/sum-of.js";
import { corrected } from "../../../stats/estimate/corrected.js";
import { type Estimate, estimateOf, type Statistic } from "../../../stats/estimate/estimate.js";
import { merged } from "../../../stats/estimate/inference.js";
import { meanOf } from "../../../stats/estimate/means.js";
import type { Obstacle } from "../../compare/quantity.js";
import { type CodeMeasure, type Codes, meanOverCoders } from "../measures.js";

/** One explanation, with all that a correction needs to know of it. */
export interface Text {
  item: string;
  condition: string;
  /** Texts of different units are independent. */
  unit: number;
  /** The writer's survey weight, above 0. */
  weight: number;
  /** Its chance of being coded by people. */
  chance: number;
  /** Undefined if the judge gave no usable verdict, or has not `reached` the text. */
  judged: Codes | undefined;
  reached: boolean;
  /** The codes of each person who coded it, or the settled ones. Empty if nobody did. */
  people: Codes[];
}

export interface CorrectedMean {
  corrected: Statistic;
  /** From people's codes alone, each weighted by the inverse of its chance. */
  people: Statistic;
  lambda: number;
}

/** With fewer texts coded by people, an interval would span nearly all possible values. */
const LEAST_CODED = 5;

export const NO_CHANCE: Obstacle = { reason: "none of these texts had a chance of being coded by people" };
const TOO_FEW: Obstacle = { reason: `people coded fewer than ${LEAST_CODED} of these texts, or only one writer's` };

export const isCoded = ({ people }: Text) => people.length > 0;

/** The judge's mean, uncorrected. Null if it coded none of the texts. */
export function judgeMean(texts: Text[], { value }: CodeMeasure): number | null {
  const total = sumOf(texts, ({ judged, weight }) => (judged ? weight : 0));
  return total > 0 ? sumOf(texts, ({ judged, weight }) => (judged ? weight * value(judged) : 0)) / total : null;
}

/**
 * Among a few texts, a rare code or a good judge's errors often fail to occur, and the variance is then far too small.
 * So, much as in Agresti and Coull's (1998) interval, this is the variance of two more texts that differ from the rest
 * by 1: 2 / n². Where weights differ or writers have several texts, n² is the effective number of texts times that of
 * writers (Kish, 1965).
 */
function unseenVariance(coded: Text[], weightOf: (text: Text) => number): number {
  const total = sumOf(coded, weightOf);
  const ofTexts = sumOf(coded, (text) => (weightOf(text) / total) ** 2);
  const ofUnits = sumOf(groupBy(coded, ({ unit }) => unit).values(), (own) => (sumOf(own, weightOf) / total) ** 2);
  return 2 * ofTexts * ofUnits;
}

/** The mean that people's codes of all `texts` would give. They must have a chance, and be sorted by unit. */
export function correctedMean(texts: Text[], measure: CodeMeasure): CorrectedMean | Obstacle {
  const coded = texts.filter(isCoded);
  if (texts.length === 0) return NO_CHANCE;
  if (coded.length < LEAST_CODED || coded[0]?.unit === coded.at(-1)?.unit) return TOO_FEW;
  const byChance = ({ weight, chance }: Text) => weight / chance;
  const mean = (among: Text[], value: (text: Text) => number, weightOf: (text: Text) => number) =>
    meanOf([
      {
        values: new Float64Array(among.map(value)),
        units: new Int32Array(among.map(({ unit }) => unit)),
        weights: new Float64Array(among.map(weightOf)),
      },
    ]);
  const measured = mean(coded, ({ people }) => meanOverCoders(measure.value, people), byChance);

  // Any prediction will do for a text without a verdict, if the draw did not decide which texts have one. It may have
  // where the judge has not reached them all, since a judge can be given the subsample first.
  const usual = texts.every(({ reached }) => reached) ? judgeMean(texts, measure) : null;
  const predict = ({ judged }: Text) => (judged ? measure.value(judged) : (usual ?? 0));
  const { estimate, lambda } =
    usual === null
      ? { estimate: estimateOf(measured), lambda: 0 }
      : corrected(
          measured,
          mean(coded, predict, byChance),
          mean(texts, predict, ({ weight }) => weight),
        );

  const unseen = unseenVariance(coded, byChance);
  const finished = (terms: Estimate): Statistic => {
    const plain = merged([...terms]);
    const value = Math.min(1, Math.max(measure.least, plain.value));
    return { ...plain, value, variance: plain.variance + unseen, range: [measure.least, 1] };
  };
  return { corrected: finished(estimate), people: finished(estimateOf(measured)), lambda };
}
