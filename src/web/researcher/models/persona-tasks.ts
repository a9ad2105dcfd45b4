/** The work behind the Personas page, which runs in a background process since a file of records may be large. */
import { digest } from "../../../base/digest.js";
import { UserError } from "../../../base/user-error.js";
import { callsOf } from "../../../models/asking/cell-calls.js";
import { fitOf, makePersonas } from "../../../models/made-personas/make-personas.js";
import { makingOf } from "../../../models/made-personas/making.js";
import type { RecordChoices } from "../../../models/made-personas/records.js";
import { FIT_HEADINGS, fitCells, makingSentence } from "../../../models/made-personas/sentences.js";
import { type Persona, readPersonas } from "../../../models/personas.js";
import { planSetups } from "../../../models/plan.js";
import { modelSpec } from "../../../models/providers/model-spec.js";
import { editionFor } from "../../../models/setups/by-edition.js";
import { addPersonaFile, findPersonaFile } from "../../../store/dashboard/persona-files.js";
import type { Store } from "../../../store/store.js";
import type { Study } from "../../../study/study.js";

const SHOWN = 5;

export type PersonaOrder =
  | { from: "file"; name: string }
  | { from: "margins"; size: number; seed?: number }
  | ({ from: "records"; size: number; seed?: number; name: string } & Omit<RecordChoices, "file">);

/** Stores a personas file, and returns its digest. Of uploaded records, only the drawn personas are kept. */
export async function savePersonas(
  store: Store,
  study: Study,
  order: PersonaOrder & { time: string },
  upload: Uint8Array,
) {
  const { name, bytes, size, notes } = await fileFor(study, order, upload);
  const file = {
    study: study.id,
    digest: digest(bytes),
    name,
    bytes,
    size,
    notes: notes.join("\n"),
    saved_at: order.time,
  };
  await store.write((db) => addPersonaFile(db, file));
  return file.digest;
}

async function fileFor(study: Study, order: PersonaOrder, upload: Uint8Array) {
  if (order.from === "file") {
    const file = { name: order.name.replaceAll("\0", ""), bytes: Buffer.from(upload) };
    return { ...file, size: (await readPersonas(file, study)).length, notes: [] };
  }
  const { size, seed } = order;
  const from = order.from === "records" ? { ...order, file: { name: order.name, bytes: upload } } : undefined;
  const { csv, notes, making } = await makePersonas(study, { size, seed, from });
  return { name: `personas-from-${order.from}-seed-${making.seed}.csv`, bytes: Buffer.from(csv), size, notes };
}

/** A stored file as the study reads it today, which may differ from when it was saved. */
export async function describePersonas(store: Store, study: Study, { digest }: { digest: string }) {
  const file = await findPersonaFile(store.reader, study.id, digest);
  if (!file) throw new UserError("These personas have been removed.");
  const personas = await readPersonas(file, study);
  const making = makingOf(personas[0]?.columns ?? {});
  return {
    made: making && making.size === personas.length ? makingSentence(making) : null,
    fit: { headings: FIT_HEADINGS, rows: fitOf(study, personas).map(fitCells) },
    first: personas.slice(0, SHOWN).map((persona) => firstPrompt(study, persona)),
  };
}

/** What a run with the study's usual settings would send first. Without a prompt, `reason` says why there is none. */
function firstPrompt(study: Study, persona: Persona) {
  const { id, language = study.definition.language } = persona;
  try {
    const [setup] = planSetups(study, { models: [modelSpec("simulated:any")], personas: [persona] });
    const [call] = setup ? callsOf(editionFor(study, setup), setup) : [];
    return {
      id,
      language,
      system: setup?.role.system ?? persona.system,
      user: call?.prompt.user ?? null,
      reason: null,
    };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { id, language, system: persona.system, user: null, reason: error.message };
  }
}
