import { NUMERAL, numeralValue, withoutCounting } from "./numerals.js";
import { anyWording, wordingKey } from "./plain-text.js";
import type { Reading } from "./reading.js";
import { readVisible } from "./reasoning.js";
import { OUT_OF_ELSEWHERE } from "./statements/cue-wording.js";
import { CONTEXT, type Mention, standsAlone } from "./statements/cues.js";
import { readStatedAnswer } from "./statements/statements.js";

export interface RatingScale {
  min: number;
  max: number;
  /** `labels[i]` names `min + i`. An empty string leaves a point unnamed. */
  labels?: readonly string[];
}

/** A cache: compiling a scale's pattern costs more than reading a reply, and a study has few scales. */
const knownScales = new Map<string, (text: string) => Mention[]>();

/** Reads the scale point that a reply states, or says why there is none. It never guesses, rounds or clamps. */
export function parseRating(reply: string, scale: RatingScale): Reading {
  const { min, max } = scale;
  if (!Number.isInteger(min) || !Number.isInteger(max) || min >= max) {
    throw new RangeError(`A scale runs from a whole number to a larger one, not from ${min} to ${max}.`);
  }
  const key = JSON.stringify([min, max, scale.labels]);
  const mentions = knownScales.get(key) ?? ratingMentions({ ...scale });
  knownScales.set(key, mentions);
  return readVisible(reply, (visible) => readStatedAnswer(visible, { mentions, absent: "no_rating" }));
}

function labelValues({ min, max, labels }: RatingScale): Map<string, Mention["value"]> {
  const values = new Map<string, Mention["value"]>();
  (labels ?? []).slice(0, max - min + 1).forEach((label, index) => {
    const key = wordingKey(label);
    if (/\p{L}/u.test(key)) values.set(key, values.has(key) ? "ambiguous" : min + index);
  });
  const middle = [...values].find(([key, value]) => key.startsWith("neither ") && value === (min + max) / 2);
  if (middle && !values.has("neutral")) values.set("neutral", middle[1]);
  return values;
}

/** A label may itself begin like the top of a scale, as "De 3 a 5 horas" does. */
const outOf = (label: string) =>
  String.raw`分?(?:(?<percent> ?%)| ?(?:/|\(?out of|of(?= \d)|[,(]?(?!${label})(?:${OUT_OF_ELSEWHERE})(?= ?\d)) ?(?<outOf>${NUMERAL}|\d+)分?| on (?:a|the) (?:scale (?:of|from) )?(?:-?\d+ ?(?:-|–|to) ?)?(?<top>\d+)(?:[- ]point)?(?: scale)?)?`;
/** What may join a number and its label: punctuation, or words such as "meaning". */
const JOINT = String.raw`(?:[^\p{L}\d\n?]{1,5}|,? \(?(?:meaning|which is|that is|i\.e\.,?|or) (?:an? )?"?)`;
const LABEL_TO_NUMBER = new RegExp(`^${JOINT}(?:(?:rating|score|option):? )?$`, "iu");
const NUMBER_TO_LABEL = new RegExp(
  String.raw`^${JOINT}(?<near>(?:I (?:would )?)?(?:(?<not>(?:do )?not |don't )|\p{L}{2,12}ly |somewhat )?)$`,
  "iu",
);

/** A number or a label in a reply, before neighbours such as "5 - Agree" are merged. */
type Token = Mention & { kind: "symbol" | "words" };

function ratingMentions(scale: RatingScale): (text: string) => Mention[] {
  const labels = labelValues(scale);
  const label = anyWording(labels.keys());
  const token = new RegExp(`(?<label>${label})|(?<number>${NUMERAL})${outOf(label)}`, "giu");

  return (text) => {
    const tokens = [...text.matchAll(token)].map(({ index: start, 0: whole, groups = {} }): Token => {
      const end = start + whole.length;
      if (groups.label) return { start, end, kind: "words", value: labels.get(whole.toLowerCase()) ?? "ambiguous" };
      return { start, end, kind: "symbol", value: pointOf(groups, scale) };
    });
    const otherScale = namesAnotherScale(text, scale);
    const found = paired(text, tokens, scale).map((mention): Mention => {
      if (mention.kind !== "symbol") return mention;
      // On a scale with negative points, the dash in "- 2" could be a bullet or a minus sign.
      const dashed = scale.min < 0 && /[-–—] ?$/.test(text.slice(Math.max(0, mention.start - 2), mention.start));
      return dashed || otherScale ? { ...mention, value: dashed ? "ambiguous" : "off_scale" } : mention;
    });
    return withoutEchoes(text, withoutCounting(text, found), scale);
  };
}

function pointOf(parts: Record<string, string | undefined>, { min, max }: RatingScale): Mention["value"] {
  const value = numeralValue(parts.number ?? "");
  if (value === "ambiguous") return value;
  const top = parts.percent ? "100" : (parts.outOf ?? parts.top);
  const onScale = Number.isInteger(value) && value >= min && value <= max;
  return onScale && (top === undefined || numeralValue(top) === max) ? value : "off_scale";
}

/** Merges a number and an adjacent label ("5 - Agree") into one mention, which is ambiguous if they disagree. */
function paired(text: string, tokens: Token[], scale: RatingScale): Mention[] {
  const mentions: Mention[] = [];
  tokens.forEach((first, index) => {
    if (first.start < (mentions.at(-1)?.end ?? 0)) return;
    const second = tokens[index + 1];
    mentions.push((second && pairOf(text, first, second, scale)) ?? first);
  });
  return mentions;
}

function pairOf(text: string, first: Token, second: Token, { min, max }: RatingScale): Mention | undefined {
  if (first.kind === second.kind || second.start - first.end > 40) return undefined;
  const numberFirst = first.kind === "symbol";
  const between = text.slice(first.end, second.start);
  const joint = (numberFirst ? NUMBER_TO_LABEL : LABEL_TO_NUMBER).exec(between);
  const after = text.slice(second.end, second.end + CONTEXT);
  const ends = standsAlone(after) || (numberFirst ? /^ [\d\p{Lu}]/u : /^ \p{Lu}/u).test(after);
  if (!joint || !ends) return undefined;

  const [{ value }, { value: labelled }] = numberFirst ? [first, second] : [second, first];
  const span = { start: first.start, end: second.end };
  if (typeof value !== "number") return { ...span, kind: "pair", value };
  if (!joint.groups?.near) return { ...span, kind: "pair", value: labelled === value ? value : "ambiguous" };
  // "2 (mostly agree)" is read as 2, unless 2 and "agree" are on opposite sides of the midpoint.
  const side = (point: number) => Math.sign(point - (min + max) / 2);
  const opposed = typeof labelled === "number" && side(labelled) * side(value) * (joint.groups.not ? -1 : 1) < 0;
  return { ...span, kind: "symbol", value: opposed ? "ambiguous" : value };
}

const ENDS = String.raw`(-?\d{1,4})(?: \([^()\n]{1,40}\))? ?(?:-|–|to) ?\+?(\d{1,4})`;
const NAMED_SCALE = new RegExp(
  String.raw`scale (?:of |from )?${ENDS}|(?<!\d)${ENDS} scale|(?:rating|score) \(${ENDS}\)|(?:escala|skala|échelle|scala|مقياس) (?:del?|von|da|من) (-?\d{1,4}) (?:al?|bis|à|الى) (\d{1,4})`,
  "gi",
);

/** A 6 "on a scale of 1 to 10" is not a 6 on the scale that was shown. */
function namesAnotherScale(text: string, { min, max }: RatingScale) {
  return [...text.matchAll(NAMED_SCALE)].some((match) => {
    const [from, to] = match.slice(1).filter(Boolean).map(Number);
    return from !== min || to !== max;
  });
}

/** Ignores numbers that just repeat the scale: three or more points in a row, or both labelled ends. */
function withoutEchoes(text: string, mentions: Mention[], { min, max }: RatingScale): Mention[] {
  const steps = mentions.map((mention, index) => {
    const next = mentions[index + 1];
    if (!next || typeof mention.value !== "number" || typeof next.value !== "number") return 0;
    const adjacent = /^(?:[^\p{L}]{0,12}|\)? to )$/u.test(text.slice(mention.end, next.start));
    return adjacent ? next.value - mention.value : 0;
  });
  const echoed = new Set<number>();
  steps.forEach((step, index) => {
    const labelled = mentions[index]?.kind === "pair" && mentions[index + 1]?.kind === "pair";
    if (Math.abs(step) === 1 && steps[index + 1] === step)
      echoed
        .add(index)
        .add(index + 1)
        .add(index + 2);
    else if (labelled && Math.abs(step) === max - min && !echoed.has(index)) echoed.add(index).add(index + 1);
  });
  return mentions.filter((_, index) => !echoed.has(index));
}
