import type { Origin } from "../base/origin.js";
import type { Db } from "../store/tables.js";
import type { Seen } from "./judge/question.js";

/** The name that stands for all participants where a command asks whose explanations to code. */
export const PEOPLE_WRITER = "people";

export interface Author {
  id: string;
  condition: string;
  /** Which repetition of the questionnaire by a model this is. Null for a participant. */
  repeat: number | null;
}

/** A source of explanations to code: all analysed participants together, or one model configuration. */
export interface Writer {
  /** The model's name, or `PEOPLE`. */
  name: string;
  setup: { role: string; variant: string; temperature: number; images: boolean } | null;
  /** Set for a persona or twin: the sample in which it is analysed with the others. */
  sample?: { id: string; role: string };
  /** Whether this model configuration is in the last comparison of the model-selection protocol. */
  final: boolean;
  origin: Origin;
  /** Set if a model answers as one participant. Prompts that quote it are erased if that person withdraws. */
  owner?: string;
  authors: Author[];
  /** The author's non-empty explanations that came with a readable answer. */
  explanations(db: Db, author: Author): Promise<{ item: string; text: string }[]>;
  /** The questionnaire as the author saw it. */
  seen(db: Db, author: Author): Promise<Seen>;
}
