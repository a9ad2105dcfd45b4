import { includedParticipants } from "../analysis/dataset.js";
import { choicesBefore, currentDecision } from "../analysis/protocol/decisions.js";
import { PEOPLE_WRITER, type Writer } from "../coding/corpus.js";
import { answerReader } from "../models/forms/answer-reader.js";
import { respondentId } from "../models/replies.js";
import { rereadReplies } from "../models/setups/reread.js";
import { TWINS_ROLE } from "../models/twin.js";
import { explanationsByParticipant } from "../store/calls/explanations.js";
import type { StoredSetup } from "../store/calls/setups.js";
import type { Store } from "../store/store.js";
import type { Db } from "../store/tables.js";
import { promptRoles, promptVariants } from "../study/prompt-variants.js";
import type { Study } from "../study/study.js";
import { readDecisions } from "./decisions.js";
import { readParticipants } from "./participants.js";
import { modelExplanations } from "./readings.js";
import { seenByModel, seenByWriter } from "./seen.js";
import { storedSamples } from "./stored-samples.js";

/** Lists the authors of explanations, after parsing stored replies again if the parser has changed. */
export async function loadWriters(store: Store, study: Study): Promise<Writer[]> {
  await rereadReplies(store, answerReader);
  return store.snapshot((db) => readWriters(db, study));
}

/**
 * Everyone whose explanations can be coded: the analysed participants, then the models. Call it inside
 * `store.snapshot`; the texts are read later, on demand.
 */
export async function readWriters(db: Db, study: Study): Promise<Writer[]> {
  const people: Writer[] = [];
  for (const origin of ["real", "simulated"] as const) {
    const included = includedParticipants({ participants: await readParticipants(db, study, origin) });
    if (included.length === 0) continue;
    people.push({
      name: PEOPLE_WRITER,
      setup: null,
      final: false,
      origin,
      authors: included.map(({ id, condition }) => ({ id, condition, repeat: null })),
      explanations: (db, { id }) => explanationsByParticipant(db, study.id, id),
      seen: (db, { id, condition }) => seenByWriter(db, study, { respondent: id, condition }),
    });
  }
  const variants = promptVariants(study.definition.models).map(({ id }) => id);
  const roles = promptRoles(study.definition.models).map(({ id }) => id);
  const place = (ids: string[], id: string) => (ids.includes(id) ? ids.indexOf(id) : ids.length);
  const samples = await storedSamples(db, study);
  const sampleOf = new Map(
    samples.flatMap(({ id, role, kind, rows }) => (kind === "repeats" ? [] : rows.map((row) => [row, { id, role }]))),
  );
  const setups = samples
    .flatMap(({ rows }) => rows)
    .sort(
      (a, b) => place(variants, a.variant) - place(variants, b.variant) || place(roles, a.role) - place(roles, b.role),
    );
  const decisions = await readDecisions(db, study);
  const closest = currentDecision(decisions, "closest")?.ruled;
  const final = closest?.follows === choicesBefore(decisions, "closest") ? closest.figures.map((row) => row.setup) : [];
  return [
    ...people,
    ...setups.map((setup) => ({ ...modelWriter(study, setup, final.includes(setup.id)), sample: sampleOf.get(setup) })),
  ];
}

function modelWriter(study: Study, setup: StoredSetup, final: boolean): Writer {
  const { name, variant, temperature, origin } = setup;
  const role = setup.twin_of === null ? setup.role : TWINS_ROLE;
  const repeats = Array.from({ length: setup.repeats }, (_, index) => index + 1);
  return {
    name,
    setup: { role, variant, temperature, images: setup.images === 1 },
    final,
    origin,
    ...(setup.twin_of !== null && { owner: setup.id }),
    authors: repeats.flatMap((repeat) =>
      study.conditions.map(({ id }) => ({ id: respondentId(setup.id, id, repeat), condition: id, repeat })),
    ),
    seen: (db, { condition, repeat }) => seenByModel(db, study, setup, { condition, repeat: repeat ?? 0 }),
    async explanations(db, { condition, repeat }) {
      const own = await modelExplanations(db, study, [setup.number], { condition, repeat: repeat ?? 0 });
      return own.map(({ item, text }) => ({ item, text }));
    },
  };
}
