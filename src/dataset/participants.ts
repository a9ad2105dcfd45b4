import { z } from "zod";
import type { Participant } from "../analysis/dataset.js";
import type { Origin } from "../base/origin.js";
import { pageOrderOf } from "../humans/progress.js";
import { exclusionsOf, flagsOf } from "../humans/quality.js";
import { decodeAnswer } from "../instrument/answer.js";
import type { Value } from "../instrument/variable.js";
import {
  type Cohort,
  countPageConduct,
  listOverrides,
  listParticipants,
  streamValues,
} from "../store/participants/reads.js";
import type { Db } from "../store/tables.js";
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

async function readAnswers(db: Db, study: Study, sample: Cohort): Promise<Map<number, Map<string, Value>>> {
  const items = new Map(study.items.map((item) => [item.id, item]));
  const answers = new Map<number, Map<string, Value>>();
  for await (const answer of streamValues(db, sample)) {
    const item = items.get(answer.item);
    if (!item) throw new Error(`A stored answer is to ${answer.item}, which version ${study.version} does not have.`);
    const own = answers.get(answer.participant) ?? new Map<string, Value>();
    for (const [id, value] of Object.entries(decodeAnswer(item, answer.value))) own.set(id, value);
    answers.set(answer.participant, own);
  }
  return answers;
}
