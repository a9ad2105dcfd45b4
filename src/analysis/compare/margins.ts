import { groupBy } from "../../base/group-by.js";
import { entryOf } from "../../base/record.js";
import type { Score } from "../../instrument/score.js";
import type { Study } from "../../study/study.js";
import { listOf } from "../prose/prose.js";
import type { Samples } from "../samples.js";
import { isRating, pooledSd } from "../units.js";

/** The largest difference that counts as none. */
export interface Margin {
  size: number;
  /** Whether the study file gives it. */
  isStated: boolean;
}

export const SHARE_MARGIN: Margin = { size: 0.1, isStated: false };

/** The default equivalence margin: 0.5 on scales of five or more points, else 0.2 SD (small for Cohen, 1988). */
const DEFAULT_MARGIN = { points: 0.5, leastScalePoints: 5, sds: 0.2 };

/** The equivalence margin in the score's unit, or null if it depends on the people's SD. */
export function knownMargin({ definition }: Study, score: Score): number | null {
  const { scoreMargins, equivalenceMargin } = definition.analysis;
  const own = entryOf(scoreMargins, score.id);
  const points = score.range && isRating(score) ? score.range.max - score.range.min + 1 : 0;
  return own ?? equivalenceMargin ?? (points >= DEFAULT_MARGIN.leastScalePoints ? DEFAULT_MARGIN.points : null);
}

export function isMarginStated({ definition: { analysis } }: Study, { id }: Pick<Score, "id">): boolean {
  return (entryOf(analysis.scoreMargins, id) ?? analysis.equivalenceMargin) !== undefined;
}

/** A score's margin. Null if it depends on the people's SD, and they do not vary. */
export function marginOf(samples: Samples, score: Score, peopleSd = () => pooledSd(samples, score)): Margin | null {
  const size = knownMargin(samples.study, score) ?? DEFAULT_MARGIN.sds * (peopleSd() ?? 0);
  return size > 0 ? { size, isStated: isMarginStated(samples.study, score) } : null;
}

/** The study's margins in words, to follow "a margin of". */
export function describeMargins(study: Study): string {
  const phraseOf = (score: Score) => {
    const margin = knownMargin(study, score);
    if (margin === null) return `${DEFAULT_MARGIN.sds} of the people's SD`;
    return isRating(score) ? `${margin} points` : String(margin);
  };
  const groups = [...groupBy(study.scores, phraseOf)].sort(([, first], [, second]) => first.length - second.length);
  const phrases = groups.map(([phrase, scores], index) => {
    if (groups.length === 1) return phrase;
    const isRest = index === groups.length - 1 && scores.length > 1;
    return `${phrase} for ${isRest ? "the other scores" : scores.map(({ label }) => label).join(", ")}`;
  });
  return listOf(phrases);
}
