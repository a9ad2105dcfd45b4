import type { Dataset } from "../analysis/dataset.js";
import { groupBy } from "../base/group-by.js";
import type { Stop } from "../models/calls/stop.js";
import { storedRows } from "../models/setups/match-stored.js";
import { describeSetup, isSendable } from "../models/setups/planned-setup.js";
import { plannedCalls } from "../models/spending/accounts.js";
import { listSetups } from "../store/calls/setups.js";
import type { Db } from "../store/tables.js";
import type { PhaseSetup } from "./candidates.js";
import type { SetupResult } from "./conclusion.js";

export interface PhaseResults {
  finished: SetupResult[];
  /** Model configurations with calls pending. They are not ranked, since partial scores would be biased. */
  unfinished: (PhaseSetup & { pending: number })[];
  /** Model configurations that the provider is known to refuse. */
  unsendable: PhaseSetup[];
}

/** Reads a model-selection phase's results, without extra repetitions from other runs, so models compete equally. */
export async function readPhaseResults(db: Db, dataset: Dataset, phaseSetups: PhaseSetup[]): Promise<PhaseResults> {
  const rowOf = storedRows(dataset.study, await listSetups(db, dataset.study.id));
  const results: PhaseResults = { finished: [], unfinished: [], unsendable: [] };
  for (const phaseSetup of phaseSetups) {
    const { candidate, planned } = phaseSetup;
    if (!isSendable(planned)) {
      results.unsendable.push(phaseSetup);
      continue;
    }
    const row = rowOf(planned);
    const { repeats, callsPerRepeat } = planned;
    const calls = row && (await plannedCalls(db, dataset.study, row, planned));
    const setup = dataset.setups.find(({ id }) => id === row?.id);

    if (!setup || !calls || calls.pending > 0) {
      results.unfinished.push({ ...phaseSetup, pending: calls?.pending ?? repeats * callsPerRepeat });
      continue;
    }
    const respondents = setup.respondents.filter(({ repeat }) => repeat <= repeats);
    results.finished.push({ candidate, setup: { ...setup, model: candidate.name, calls, respondents } });
  }
  return results;
}

/** Whether a run stopped because the server said that its model cannot take pictures. */
export function refusesPictures({ cause, message }: Stop) {
  return ["setting", "model", "unreachable"].includes(cause) && /image|picture|vision|multi-?modal/i.test(message);
}

/** Sentences that name the models left out of a decision, because their calls are pending or cannot be sent. */
export function absences({ unfinished, unsendable }: PhaseResults): string[] {
  const pending = [...groupBy(unfinished, ({ candidate }) => candidate.label)].map(([label, group]) => {
    const setups = group.map(({ planned }) => describeSetup(planned)).join("; ");
    return `Left out, with calls pending: ${label} (${setups}).`;
  });
  const refused = unsendable.flatMap(({ planned }) =>
    planned.caveats.filter(({ blocking }) => blocking).map(({ sentence }) => `Not run: ${sentence}`),
  );
  return [...pending, ...new Set(refused)];
}
