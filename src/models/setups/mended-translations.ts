import { groupBy } from "../../base/group-by.js";
import { counted } from "../../base/words/counted.js";
import { answeredCells, listSetups } from "../../store/calls/setups.js";
import { listEditions } from "../../store/studies.js";
import type { Db } from "../../store/tables.js";
import { isTranslated, type Study } from "../../study/study.js";
import { callsOf } from "../asking/cell-calls.js";
import { modelKey } from "../calls/call.js";
import { nameOf } from "../providers/model-spec.js";
import { dollars } from "../spending/cost.js";
import { estimateCalls } from "../spending/estimate.js";
import type { PlannedSetup } from "./planned-setup.js";
import { choicesOf } from "./replacements.js";
import { plannedFrom } from "./stored-setup.js";

/** Says what it costs to ask again the setups that answered an earlier wording of this edition's language. */
export async function mendedNotices(db: Db, edition: Study, planned: PlannedSetup[]): Promise<string[]> {
  if (!isTranslated(edition.definition)) return [];
  const revisions = (await listEditions(db, edition.id)).flatMap(({ revision, language }) =>
    language === edition.definition.language ? revision : [],
  );
  const stored = groupBy(
    (await listSetups(db, edition.id)).filter(({ revision }) => revisions.includes(revision)),
    ({ model, role, variant }) => JSON.stringify([model, role, variant]),
  );
  const again: PlannedSetup[] = [];
  for (const setup of planned) {
    const rows = stored.get(JSON.stringify([modelKey(setup.model), setup.role.id, setup.variant.id])) ?? [];
    const alike = rows.filter((row) => choicesOf(plannedFrom(edition, row)) === choicesOf(setup));
    if (alike.every(({ id }) => id === setup.id)) continue;
    const answered = [];
    for (const row of alike) if ((await answeredCells(db, row.number)).length > 0) answered.push(row);
    if (answered.length > 0 && answered.every(({ id }) => id !== setup.id)) again.push(setup);
  }

  const notices: string[] = [];
  for (const [model, setups] of groupBy(again, (setup) => setup.model)) {
    const callsOfAll = function* () {
      for (const setup of setups) yield* callsOf(edition, setup);
    };
    const { calls, fewestCalls, planned: all, mostUsd } = await estimateCalls(db, model, callsOfAll());
    if (calls === 0) continue;
    const cost = mostUsd === null ? "" : `, costing up to about ${dollars(mostUsd)}`;
    const kept =
      all > calls ? ` The other ${counted(all - calls, "call keeps its reply", "calls keep their replies")}.` : "";
    notices.push(
      `The wording has changed since ${nameOf(model)} answered, which takes ${fewestCalls < calls ? "up to " : ""}${counted(calls, "new call")}${cost}.${kept}`,
    );
  }
  return notices;
}
