/**
 * How a questionnaire is put to a model: each item in a request by itself, one item a turn with the earlier turns in
 * view, or many items in one request.
 */
export const ASKING_WAYS = ["item", "conversation", "questionnaire"] as const;
export type AskingWay = (typeof ASKING_WAYS)[number];
