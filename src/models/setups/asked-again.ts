import { groupBy } from "../../base/group-by.js";
import { counted } from "../../base/words/counted.js";
import { listUnreplaced, type SetAsideReason, setupsWithSetAside } from "../../store/calls/set-aside.js";
import { listSetups, type StoredSetup } from "../../store/calls/setups.js";
import type { Db } from "../../store/tables.js";
import type { Study } from "../../study/study.js";
import { type CellCall, callsOf } from "../asking/cell-calls.js";
import type { PlannedSetup } from "../plan.js";
import { estimateCalls } from "../spending/estimate.js";

const WHY: Record<SetAsideReason, string> = {
  stimulus: "left out a stimulus that people had seen before the item",
  conditions: "gave one prompt to conditions in which people were shown different things",
  options: "left a choice's options in their order under a reversed variant",
  persona: "gave alike personas one reply between them",
};

const placeOf = (condition: string, item: string, repeat: number) => `${condition} ${item} ${repeat}`;

/** How many of a plan's calls replace ones that were set aside, and why. The setups must be as `withStored` gives them. */
export async function askedAgainNotices(db: Db, study: Study, planned: PlannedSetup[]): Promise<string[]> {
  const affected = await setupsWithSetAside(db);
  if (affected.size === 0) return [];
  const numbers = new Map((await listSetups(db, study.id)).map(({ id, number }) => [id, number]));
  const owed: { setup: PlannedSetup; reason: SetAsideReason; places: Set<string> }[] = [];
  for (const setup of planned) {
    const number = numbers.get(setup.id);
    if (number === undefined || !affected.has(number)) continue;
    for (const [reason, cells] of groupBy(await listUnreplaced(db, number), (cell) => cell.reason))
      owed.push({
        setup,
        reason,
        places: new Set(cells.map((cell) => placeOf(cell.condition, cell.item, cell.repeat))),
      });
  }
  function* replacements(parts: typeof owed): Generator<CellCall> {
    for (const { setup, places } of parts)
      for (const call of callsOf(study, setup))
        if (places.has(placeOf(call.condition, call.item.id, call.repeat))) yield call;
  }

  const notices: string[] = [];
  for (const [reason, parts] of groupBy(owed, (part) => part.reason)) {
    let calls = 0;
    for (const [model, own] of groupBy(parts, ({ setup }) => setup.model))
      calls += (await estimateCalls(db, model, replacements(own))).calls;
    if (calls === 0) continue;
    notices.push(
      `This plan has ${counted(calls, "new call")} because an earlier release of Twinpanel ${WHY[reason]}. The old replies stay stored, apart, and are not analysed.`,
    );
  }
  return notices;
}

/** For the report: the answers that a setup lacks until it is run again. */
export async function setAsideCaveats(db: Db, { number, name }: StoredSetup): Promise<string[]> {
  return [...groupBy(await listUnreplaced(db, number), ({ reason }) => reason)].map(
    ([reason, cells]) =>
      `For ${name}, the analyses leave out ${counted(cells.length, "stored answer")}, because an earlier release of Twinpanel ${WHY[reason]}.`,
  );
}
