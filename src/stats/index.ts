/**
 * `twinpanel/stats`: numbers in, numbers out.
 *
 * A test or coefficient takes one object and returns one: `kruskalWallis({ groups }).p`. A summary
 * of one list takes the list and returns a number: `median(values)`.
 *
 * `null` is a missing value in an input and an undefined value in a result, such as the correlation
 * with a constant. Input that can only be a mistake (NaN, lists of unequal length) throws a
 * StatisticsError, a kind of RangeError, that names the place.
 */

export {
  cohenKappa,
  fleissKappa,
  type KrippendorffAlpha,
  krippendorffAlpha,
  percentAgreement,
  phiCoefficient,
  type TwoRaters,
} from "./agreement.js";
export { type BinomialInput, binomialTest } from "./binomial.js";
export {
  congruence,
  correlationDifference,
  correlationMatrix,
  principalComponents,
  procrustes,
  varimax,
} from "./comparison/components.js";
export { effectiveSize, type ShareDistances, shareDistances } from "./comparison/distances.js";
export { type Correlation, fisherInterval, pearson, spearman } from "./correlation.js";
export {
  type Description,
  describe,
  type MeanInterval,
  mean,
  median,
  populationVariance,
  quantile,
  sampleSd,
  sampleVariance,
  sum,
  tInterval,
} from "./descriptives.js";
export { chiSquaredUpperTail, fUpperTail, tQuantile, tTwoSided } from "./distributions.js";
export { type Contrast, type ContrastCell, type ContrastInput, contrast } from "./estimate/contrast.js";
export { type Categories, type Category, StatisticsError, type Values } from "./input.js";
export { type MultilabelInput, type MultilabelScores, multilabelPRF, type PrecisionRecall } from "./multilabel.js";
export { designEffect, type Raked, type RakingInput, type RakingTarget, rake } from "./raking.js";
export { ranks } from "./ranks.js";
export { type Cronbach, type CronbachInput, cronbach, type FeldtInterval, feldtCI } from "./reliability.js";
export { benjaminiHochberg, bonferroni, holm } from "./significance/adjustments.js";
export { type FTest, type OneWayAnova, oneWayAnova } from "./significance/one-way-anova.js";
export { type DunnPair, dunn, type KruskalWallis, kruskalWallis } from "./significance/rank-tests.js";
export { pairedT, type TTest, type TTestInput, welchT } from "./significance/t-tests.js";
export {
  type Effects,
  type Hc3Obstacle,
  hc3Obstacles,
  type TwoWayAnova,
  type TwoWayInput,
  twoWayAnova,
} from "./significance/two-way-anova.js";
export { type WassersteinInput, wasserstein1 } from "./wasserstein.js";
