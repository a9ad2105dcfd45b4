// The Publish page's checkboxes for corrections: edits so minor that old and new answers are analysed together.
import { describeChanges } from "../base/words/changed-words.js";
import { correcting, splitsOf } from "../humans/splits.js";
import { requireJoinable } from "../store/studies.js";
import type { Db } from "../store/tables.js";
import type { Correction } from "../study/corrections.js";
import { type Study, withCorrections } from "../study/study.js";
import { StudyDocument } from "./document.js";

const nameOf = ({ from, to }: Correction) => `${from}-${to}`;

export async function correctionChoices(db: Db, draft: Study, live: Study | undefined) {
  const splits = await splitsOf(db, draft, live);
  return {
    joinable: splits.flatMap(({ difference, ...split }) =>
      difference.kind === "words" ? { ...split, changes: describeChanges(difference.changes) } : [],
    ),
    unjoinable: splits.flatMap(({ difference, ...split }) =>
      difference.kind === "structure" && split.whose ? { ...split, difference: difference.difference } : [],
    ),
    declared: (draft.definition.corrections ?? []).map((correction) => ({ ...correction, name: nameOf(correction) })),
  };
}

/** The study file's text with corrections added for the versions in `join`, and those in `takeBack` removed. */
export async function withChosenCorrections(
  db: Db,
  text: string,
  draft: Study,
  { join, takeBack }: { join: string[]; takeBack: string[] },
): Promise<string> {
  const chosen = (await correcting(db, draft, join)).filter((correction) => !takeBack.includes(nameOf(correction)));
  await requireJoinable(db, withCorrections(draft, chosen));
  const document = new StudyDocument(text);
  document.set(["corrections"], chosen.length > 0 ? chosen : undefined);
  return document.toString();
}
