import { z } from "zod";
import type { Participant } from "../analysis/dataset.js";
import { pageOrderOf } from "../humans/progress.js";
import { exclusionsOf, flagsOf } from "../humans/quality.js";
import {
  countPageConduct,
  listOverrides,
  listParticipants,
  type Sample,
  streamValues,
} from "../store/participant-reads.js";
import type { Db } from "../store/tables.js";
import { storedValue, type Value } from "../study/item.js";
import type { Origin } from "../study/origin.js";
import type { Study } from "../study/study.js";
import { readWordings } from "./wordings.js";

const demographics = z.record(z.string(), z.union([z.string(), z.number()]));

export async function readParticipants(db: Db, current: Study, origin: Origin): Promise<Participant[]> {
  const { study, filed } = await readWordings(db, current, origin);
  const sample = { study: study.id, version: study.version, origin };
  const rows = await listParticipants(db, sample);
  const answers = await readAnswers(db, study, sample);
  const overrides = new Map((await listOverrides(db, sample)).map(({ id, ...override }) => [id, override]));
  const { fastPages, focusLoss } = study.definition.fielding.quality;
  const pages = fastPages || focusLoss ? await countPageConduct(db, sample, fastPages?.underSeconds ?? 0) : undefined;

  return rows.map((row) => {
    const given = {
      condition: row.condition,
      ...filed(row.revision, demographics.parse(JSON.parse(row.demographics))),
      answers: answers.get(row.number) ?? new Map<string, Value>(),
      pageOrder: pageOrderOf(row),
      seconds:
        row.started_at && row.finished_at ? (Date.parse(row.finished_at) - Date.parse(row.started_at)) / 1000 : null,
    };
    const onPages = pages?.get(row.number) ?? { fastPages: 0, focusLosses: 0 };
    const flags = flagsOf(study, { ...given, ...onPages, resumed: row.resumed_at !== null });
    const override = overrides.get(row.id);
    return {
      id: row.id,
      status: row.status,
      source: row.source,
      stratum: row.stratum,
      ...given,
      flags,
      exclusions: row.status === "complete" ? exclusionsOf(study, flags, override?.verdict) : [],
      ...(override &&
        override.verdict !== "rules" && { override: { verdict: override.verdict, reason: override.reason } }),
    };
  });
}

async function readAnswers(db: Db, study: Study, sample: Sample): Promise<Map<number, Map<string, Value>>> {
  const items = new Map(study.items.map((item) => [item.id, item]));
  const answers = new Map<number, Map<string, Value>>();
  for await (const answer of streamValues(db, sample)) {
    const item = items.get(answer.item);
    if (!item) throw new Error(`A stored answer is to ${answer.item}, which version ${study.version} does not have.`);
    const own = answers.get(answer.participant) ?? new Map<string, Value>();
    answers.set(answer.participant, own.set(item.id, storedValue(item, answer.value)));
  }
  return answers;
}
