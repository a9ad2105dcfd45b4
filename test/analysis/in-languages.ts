import type { Participant, Setup } from "../../src/analysis/dataset.js";
import { trusting, trustingSetup } from "./datasets.js";

type Scores = Record<string, number[]>;

/** People with these trust scores, by condition, who answered in one language. */
export const speaking = (language: string, scores: Scores): Participant[] =>
  trusting(scores).map((one) => ({ ...one, language }));

/** A model's repeats in one language or, with the kind `personas`, one persona for each place in the lists. */
export function askedIn(language: string, scores: Scores, changes: Partial<Setup> = {}): Setup {
  const setup = trustingSetup(changes.model ?? "Quince", scores, { language, temperature: 1, ...changes });
  const isPersonas = changes.kind === "personas";
  return {
    ...setup,
    role: isPersonas ? "personas" : setup.role,
    respondents: setup.respondents.map((one) => ({
      ...{ ...one, language },
      ...(isPersonas && { repeat: 1, persona: { id: `persona${one.repeat}`, columns: {} } }),
    })),
  };
}
