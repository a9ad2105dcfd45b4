/** Raise this whenever parsing changes the result for any reply, so that stored replies are parsed again. */
export const READER_VERSION = 4;

export type UnreadReason =
  | "empty"
  | "refusal"
  | "unclosed_reasoning"
  /** Longer than `MAX_ANSWER_CHARACTERS`, not counting its thinking. */
  | "too_long"
  /** The reply states no rating. For other question types the reason is `no_answer`. */
  | "no_rating"
  | "no_answer"
  /** The reply gives a range, several answers, or a number with the wrong label. */
  | "ambiguous"
  /** The number is outside the scale, between two points, or on another scale ("6/10"). */
  | "off_scale"
  /** The form for people would reject this answer too, e.g. for too many ticks or a missing rank. */
  | "breaks_rule"
  | "missing_share"
  /** The percentages do not add up to about 100. */
  | "wrong_sum"
  | "missing_heading"
  | "repeated_heading"
  | "wrong_order"
  | "missing_reasoning";

interface Read<Value> {
  value: Value;
  explanation: string;
  /** Offset of the answer in the raw reply, in UTF-16 units. */
  at: number;
}

interface Unread {
  value: null;
  reason: UnreadReason;
  explanation: string;
}

export type Reading<Value = number> = Read<Value> | Unread;

export function unread(reason: UnreadReason, explanation = ""): Unread {
  return { value: null, reason, explanation: explanation.trim() };
}
