import { canonicalJson } from "../../base/digest.js";
import { groupBy } from "../../base/group-by.js";
import { counted } from "../../base/words/counted.js";
import { listUnreplaced, type SetAsideReason, setupsWithSetAside } from "../../store/calls/set-aside.js";
import { answeredCells, listSetups, type StoredSetup } from "../../store/calls/setups.js";
import type { Db } from "../../store/tables.js";
import type { Study } from "../../study/study.js";
import { type CellCall, callsOf } from "../asking/cell-calls.js";
import { hasChecksInTurns } from "../asking/checks.js";
import { WAYS } from "../asking/ways.js";
import { modelKey } from "../calls/call.js";
import { callRowsById, inBatches, nextTurns } from "../calls/pending.js";
import type { PlannedSetup } from "./planned-setup.js";
import { callsLeft, plannedFrom } from "./stored-setup.js";

const WHY: Record<SetAsideReason, string> = {
  stimulus: "left out a stimulus that people had seen before the item",
  conditions: "gave one prompt to conditions in which people were shown different things",
  options: "left a choice's options in their order under a reversed variant",
  persona: "gave alike personas one reply between them",
  stimuli: "sent prompts that did not tell apart stimuli which people could, such as pictures in the rows of a section",
  persona_condition: "asked personas in other conditions than their file gives them",
};

type Reason = SetAsideReason | "reworded";

/** Equal for setups that are asked alike, whatever their words. */
export const choicesOf = ({ asking, images, settings, assigned, checks }: PlannedSetup) =>
  canonicalJson([asking, images, settings, assigned === null, hasChecksInTurns({ asking, checks })]);

const respondentKey = ({ condition, repeat }: { condition: string; repeat: number }) => `${condition} ${repeat}`;

/**
 * Warns how many planned calls ask an item again because its prompt has changed, and why. `planned` must come from
 * `withStored`.
 */
export async function replacementNotices(db: Db, study: Study, planned: PlannedSetup[]): Promise<string[]> {
  const withSetAside = await setupsWithSetAside(db);
  const stored = groupBy(
    (await listSetups(db, study.id)).filter(({ version }) => version === study.version),
    ({ model, role, variant, temperature }) => JSON.stringify([model, role, variant, temperature]),
  );
  const newCalls = new Map<Reason, Set<string>>();
  for (const setup of planned) {
    const { model, role, variant, settings } = setup;
    const rows = stored.get(JSON.stringify([modelKey(model), role.id, variant.id, settings.temperature])) ?? [];
    const continued = rows.find(({ id }) => id === setup.id);
    // A conversation's wording can change without changing its id. And a new id with the same study file and options
    // means that the prompts were reworded.
    const mayBeReworded = (row: StoredSetup) =>
      row === continued
        ? WAYS[setup.asking].inTurns
        : row.revision === study.revision && choicesOf(plannedFrom(study, row)) === choicesOf(setup);
    const earlier = rows.filter((row) => withSetAside.has(row.number) || mayBeReworded(row));
    if (earlier.length === 0 || (continued && (await callsLeft(db, study, setup, continued.number)) === 0)) continue;

    const answers: { condition: string; repeat: number; item: string; reason: Reason }[][] = [];
    for (const row of earlier) {
      const setAside = await listUnreplaced(db, row.number);
      const reason = setAside[0]?.reason ?? (mayBeReworded(row) && "reworded");
      if (reason)
        answers.push(
          setAside,
          (await answeredCells(db, row.number)).map((cell) => ({ ...cell, reason })),
        );
    }
    const answersOf = groupBy(answers.flat(), respondentKey);
    if (answersOf.size === 0) continue;
    for await (const next of unsentCalls(db, study, setup)) {
      const before = answersOf.get(respondentKey(next));
      if (!before) continue;
      for (const { id, items } of [next, ...((next.turn?.ahead().most ?? []) as CellCall[])]) {
        const reason = before.find((answer) => items.some((item) => item.id === answer.item))?.reason;
        if (reason) newCalls.set(reason, (newCalls.get(reason) ?? new Set<string>()).add(id));
      }
    }
  }
  return [...newCalls].map(([reason, ids]) => {
    const why =
      reason === "reworded"
        ? "the same setups were run before with prompts that are now worded otherwise."
        : `an earlier release of Twinpanel ${WHY[reason]}. The old replies stay stored, apart, and are not analysed.`;
    return `This plan has ${counted(ids.size, "new call")} because ${why}`;
  });
}

/** The planned calls that have no outcome. Of a conversation, only the first such call. */
async function* unsentCalls(db: Db, study: Study, setup: PlannedSetup): AsyncGenerator<CellCall> {
  for await (let calls of inBatches(callsOf(study, setup))) {
    while (calls.length > 0) {
      const stored = await callRowsById(db, calls);
      const isUnsent = ({ id }: CellCall) => (stored.get(id)?.state ?? "pending") === "pending";
      yield* calls.filter(isUnsent);
      const answeredTurns = calls.filter((call) => call.turn && !isUnsent(call));
      calls = (await nextTurns(db, answeredTurns)).next;
    }
  }
}

/** Sentences for the report on stored answers that are left out because an earlier release sent a wrong prompt. */
export async function setAsideCaveats(db: Db, rows: [StoredSetup, ...StoredSetup[]]): Promise<string[]> {
  const [{ name }] = rows;
  const withSetAside = await setupsWithSetAside(db);
  const unreplaced = [];
  for (const { number } of rows) if (withSetAside.has(number)) unreplaced.push(await listUnreplaced(db, number));
  return [...groupBy(unreplaced.flat(), ({ reason }) => reason)].map(
    ([reason, cells]) =>
      `For ${name}, the analyses leave out ${counted(cells.length, "stored answer")}, because an earlier release of Twinpanel ${WHY[reason]}.`,
  );
}
