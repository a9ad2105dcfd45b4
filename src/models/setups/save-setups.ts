import { canonicalJson } from "../../base/digest.js";
import { listSetups, type StoredSetup, saveSetup } from "../../store/calls/setups.js";
import { saveStudy } from "../../store/studies.js";
import type { Db } from "../../store/tables.js";
import type { Study } from "../../study/study.js";
import { modelKey } from "../calls/call.js";
import type { PlannedSetup } from "../plan.js";
import type { ModelSpec } from "../providers/model-spec.js";

/** Stores the study and its planned setups, and returns their rows by id. A name, once given, stays. */
export async function saveSetups(db: Db, study: Study, setups: PlannedSetup[]): Promise<Map<string, StoredSetup>> {
  await saveStudy(db, study);
  const known = new Map((await listSetups(db, study.id)).map((row) => [row.id, row]));
  for (const setup of setups) {
    const { model, role, variant } = setup;
    const { temperature, ...settings } = setup.settings;
    const { reference, family, size, base, capability, deployment } = model;
    const before = known.get(setup.id);
    const label = model.label ?? before?.label ?? model.id;
    const place = {
      version: study.version,
      role: role.id,
      variant: variant.id,
      temperature,
      images: Number(setup.images),
    };
    const others = [...known.values()].filter((row) => row !== before);
    const row = await saveSetup(db, {
      id: setup.id,
      study: study.id,
      revision: study.revision,
      origin: model.provider === "simulated" ? "simulated" : "real",
      model: modelKey(model),
      ...place,
      label,
      ...(before?.label === label
        ? { profile: before.profile, profile_name: before.profile_name, name: before.name }
        : namesFor(model, label, place, others)),
      role_text: role.system,
      scale: variant.scale,
      settings: JSON.stringify({ ...settings, deployment, attempts: setup.maxAttempts }),
      // A later run without the models file keeps what that file said.
      traits: JSON.stringify({
        ...JSON.parse(before?.traits ?? "{}"),
        ...JSON.parse(JSON.stringify({ reference: reference || undefined, family, size, base, capability })),
      }),
      caveats: JSON.stringify(setup.caveats.map(({ sentence }) => sentence)),
      repeats: Math.max(setup.repeats, before?.repeats ?? 0),
      calls_per_repeat: setup.callsPerRepeat,
      planned_id: before?.planned_id ?? setup.id,
      drawn_as: setup.drawnAs,
      asking: setup.asking,
      persona: role.columns ? JSON.stringify(role.columns) : null,
      assigned: setup.assigned,
    });
    known.set(row.id, row);
  }
  return known;
}

type Place = Pick<StoredSetup, "version" | "role" | "variant" | "temperature" | "images">;

/**
 * The first setups of a label get it bare. The same label with other settings says which, the same for all its
 * roles and variants, and a setup whose prompts were edited is numbered.
 */
function namesFor(model: ModelSpec, label: string, place: Place, others: StoredSetup[]) {
  const profile = canonicalJson([modelKey(model), model.settings]);
  const namesakes = others.filter((row) => row.label === label);
  const settings = Object.entries(model.settings).map(([name, value]) => (value === true ? name : `${name} ${value}`));
  const marks = [model.label && model.id, model.deployment, ...settings].filter(Boolean).join(", ");
  const profileName =
    namesakes.find((row) => row.profile === profile)?.profile_name ??
    (namesakes.length === 0 ? label : `${label} (${marks || "default settings"})`);

  const fields = ["version", "role", "variant", "temperature", "images"] as const;
  const taken = others.filter((row) => fields.every((field) => row[field] === place[field])).map(({ name }) => name);
  let name = profileName;
  for (let edit = 2; taken.includes(name); edit++) name = `${profileName} (edit ${edit})`;
  return { profile, profile_name: profileName, name };
}
