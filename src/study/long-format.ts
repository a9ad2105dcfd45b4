// The long format of conjoint data, with a row for each respondent, task and profile, as R's cjoint and cregg use it.
import { memoized } from "../base/memoized.js";
import { nonAnswerId } from "../instrument/item.js";
import { type Conjoint, type ConjointProfile, conjointsIn } from "../instrument/questionnaire.js";
import type { Instrument } from "./study.js";

/** A column of the long format that changes from task to task. */
export interface LongColumn {
  id: string;
  /** A `choice` is 1 in the chosen profile's row and 0 in the others. All other kinds hold the wide column's value. */
  kind: "attribute" | "choice" | "rating" | "non_answer" | "explanation";
  /** The id of the attribute or the question that it belongs to. */
  of: string;
  /** The column that holds this profile's value where each respondent has one row. */
  wideId(profile: ConjointProfile): string;
}

export interface LongConjoint extends Conjoint {
  section: string;
  columns: LongColumn[];
}

export const longConjoints = memoized(({ questionnaires: [asked] }: Instrument): LongConjoint[] =>
  conjointsIn(asked?.sections ?? []).map((conjoint) => ({ ...conjoint, columns: columnsOf(conjoint) })),
);

function columnsOf({ written }: Conjoint): LongColumn[] {
  const attributes = written.attributes.map(
    ({ id }): LongColumn => ({ id, kind: "attribute", of: id, wideId: ({ draws }) => draws.get(id)?.id ?? "" }),
  );
  const questions = (["choice", "rating"] as const).flatMap((kind) => {
    const of = written[kind]?.id;
    if (of === undefined) return [];
    const named = (columnKind: LongColumn["kind"], name: (id: string) => string): LongColumn => ({
      ...{ id: name(of), kind: columnKind, of },
      wideId: (profile) => name(profile[kind] ?? ""),
    });
    return [
      named(kind, (id) => id),
      ...(kind === "rating" && written.rating?.nonAnswers ? [named("non_answer", (id) => nonAnswerId({ id }))] : []),
      named("explanation", (id) => `${id}_explanation`),
    ];
  });
  return [...attributes, ...questions];
}
