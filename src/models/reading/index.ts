export { hasAfterthought } from "./afterthought.js";
export { type ChoiceQuestion, parseChoice } from "./choice.js";
export type { ChoiceLayout } from "./choice-sections.js";
export { withEnglishHeadings } from "./headings.js";
export { type LabelledPart, parseLabelled } from "./lists/labelled.js";
export { type ListedOption, parseAmounts, parseList, parseShares } from "./lists/list.js";
export { parseNonAnswer } from "./lists/non-answer.js";
export { parseNumber } from "./number.js";
export { parseText } from "./open-answer.js";
export { MAX_LETTERED_OPTIONS } from "./option-mentions.js";
export { parseRating, type RatingScale } from "./rating.js";
export { READER_VERSION, type Reading, unread } from "./reading.js";
export { MAX_ANSWER_CHARACTERS, splitReasoning } from "./reasoning.js";
export { opensWithRefusal } from "./refusal.js";
export {
  type ScaleDistribution,
  scaleDistribution,
} from "./scale-distribution.js";
