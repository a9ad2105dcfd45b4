/**
 * Manipulation checks, which a run asks on request. Asked separately, they change no other prompt, so they are added
 * to a setup as further repeats are. In a conversation they change every later turn, which makes it another setup.
 */
import { z } from "zod";
import { remembered } from "../../base/remembering.js";
import { UserError } from "../../base/user-error.js";
import { isManipulationCheck } from "../../instrument/answer.js";
import { decisiveItems } from "../../instrument/flow.js";
import type { StoredSetup } from "../../store/calls/setups.js";
import type { Study } from "../../study/study.js";
import type { PlannedSetup } from "../setups/planned-setup.js";
import { conditionsOf } from "../setups/planned-setup.js";
import { separateItems } from "./requests.js";
import { seededRespondent } from "./respondent.js";
import { viewOf } from "./views.js";
import type { AskingWay } from "./ways.js";
import { WAYS } from "./ways.js";

/** Both are kept among a row's `settings`, but are no part of a request. */
const stored = z.object({ checks: z.boolean().default(false), checkCalls: z.int().default(0) });

const checksIn = remembered((settings: string) => stored.parse(JSON.parse(settings)));

export function storedChecks({ settings }: Pick<StoredSetup, "settings">) {
  return checksIn(settings);
}

/** Whether the checks make this another setup than the one without them. */
export function hasChecksInTurns({ asking, checks }: { asking: AskingWay; checks?: boolean }): boolean {
  return checks === true && WAYS[asking].inTurns;
}

export function manipulationChecksOf({ items }: Study): string[] {
  return items.flatMap((item) => (isManipulationCheck(item) && !item.unsettled ? item.id : []));
}

/** Whether asking for the checks adds any. A conversation always has those on which something depends. */
export function addsChecks(study: Study, asking: AskingWay): boolean {
  const checks = manipulationChecksOf(study);
  if (checks.length === 0) throw new UserError(`Study ${study.id} has no manipulation check for models to answer.`);
  return (
    !WAYS[asking].inTurns ||
    study.questionnaires.some((asked) => checks.some((id) => asked.items.has(id) && !decisiveItems(asked).has(id)))
  );
}

/** The number of calls that ask a check separately, over all of a setup's conditions and repeats. */
export function countCheckCalls(study: Study, setup: PlannedSetup): number {
  if (!setup.checks || WAYS[setup.asking].inTurns) return 0;
  let calls = 0;
  for (const condition of conditionsOf(study, setup)) {
    for (let repeat = 1; repeat <= setup.repeats; repeat++) {
      const respondent = seededRespondent(study, setup, condition, repeat);
      const view = viewOf(study, respondent.presentation, setup.role.twin);
      calls += separateItems(study, view, respondent).filter(({ check }) => check).length;
    }
  }
  return calls;
}

/** The checks that an earlier run may have added to this setup, and that this plan does not count. */
export function unplannedChecks(study: Study, { asking, checks }: PlannedSetup): string[] {
  return checks || WAYS[asking].inTurns ? [] : manipulationChecksOf(study);
}
