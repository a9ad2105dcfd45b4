import { canonicalJson } from "../../base/digest.js";
import { RULES_VERSION } from "../../store/calls/set-aside.js";
import { listSetups, type StoredSetup, saveSetup } from "../../store/calls/setups.js";
import { contributorsAmong } from "../../store/participants/withdrawals.js";
import { chunks } from "../../store/rows.js";
import { inSteps } from "../../store/steps.js";
import type { Store } from "../../store/store.js";
import { saveStudy } from "../../store/studies.js";
import type { Study } from "../../study/study.js";
import { hasChecksInTurns, storedChecks } from "../asking/checks.js";
import { modelKey } from "../calls/call.js";
import { encodeTwin, TWINS_ROLE } from "../twin.js";
import { editionFor } from "./by-edition.js";
import type { PlannedSetup } from "./planned-setup.js";
import { personaColumn } from "./stored-setup.js";

/** Rows per transaction. Every persona has a row, so a plan may have tens of thousands. */
const SETUPS_PER_STEP = 50;

/** Stores the study and the planned model configurations, and returns their rows by id. Existing names are kept. */
export async function saveSetups(
  store: Store,
  study: Study,
  setups: PlannedSetup[],
): Promise<Map<string, StoredSetup>> {
  const [known, names] = [new Map<string, StoredSetup>(), new Names(study.version)];
  let newest = 0;
  const note = (row: StoredSetup) => {
    known.set(row.id, row);
    names.note(row);
    newest = Math.max(newest, row.number);
  };
  for (const row of await listSetups(store.reader, study.id)) note(row);
  const parts = [...chunks(setups, SETUPS_PER_STEP)];
  await inSteps(store.write, async (db, step) => {
    if (step === 0) await saveStudy(db, study);
    // Since the last write, another run may have taken a name, or a participant may have withdrawn.
    for (const row of await listSetups(db, study.id, newest)) note(row);
    const part = parts[step] ?? [];
    const people = await contributorsAmong(
      db,
      study.id,
      part.flatMap(({ role }) => role.twin?.of ?? []),
    );
    for (const setup of part) {
      if (setup.role.twin && !people.has(setup.role.twin.of)) known.delete(setup.id);
      else note(await saveSetup(db, rowOf(study, setup, known.get(setup.id), names)));
    }
    return step + 1 < parts.length ? "more" : "done";
  });
  return known;
}

function rowOf(
  study: Study,
  setup: PlannedSetup,
  before: StoredSetup | undefined,
  names: Names,
): Omit<StoredSetup, "number"> {
  const { model, role, variant } = setup;
  const edition = editionFor(study, setup);
  const { temperature, ...settings } = setup.settings;
  const { reference, family, size, base, capability, deployment } = model;
  const stored = before && storedChecks(before);
  const checks = (setup.checks || stored?.checks) && {
    checks: true,
    checkCalls: Math.max(setup.checkCalls, stored?.checkCalls ?? 0),
  };
  const label = model.label ?? before?.label ?? model.id;
  const place = {
    version: edition.version,
    role: role.id,
    sample: setup.sample ?? null,
    variant: variant.id,
    temperature,
    images: Number(setup.images),
  };
  return {
    id: setup.id,
    study: study.id,
    revision: edition.revision,
    origin: model.provider === "simulated" ? "simulated" : (role.twin?.origin ?? "real"),
    model: modelKey(model),
    ...place,
    label,
    ...(before?.label === label
      ? { profile: before.profile, profile_name: before.profile_name, name: before.name }
      : names.give(setup, label, place, before)),
    role_text: role.system,
    scale: variant.scale,
    settings: JSON.stringify({ ...settings, deployment, attempts: setup.maxAttempts, ...checks }),
    // Keep the stored facts about the model if this run does not give them.
    traits: JSON.stringify({
      ...JSON.parse(before?.traits ?? "{}"),
      ...JSON.parse(JSON.stringify({ reference: reference || undefined, family, size, base, capability })),
    }),
    caveats: JSON.stringify(setup.caveats.map(({ sentence }) => sentence)),
    own_temperature: Number(
      setup.caveats.some(({ kind }) => kind === "temperature_rejected" || kind === "temperature_ignored"),
    ),
    repeats: Math.max(setup.repeats, before?.repeats ?? 0),
    calls_per_repeat: setup.callsPerRepeat,
    planned_id: before?.planned_id ?? setup.id,
    drawn_as: setup.salt,
    asking: setup.asking,
    rules_version: RULES_VERSION,
    persona: personaColumn(study, role),
    assigned: setup.assigned,
    twin_of: role.twin?.of ?? null,
    twin: role.twin ? encodeTwin(role.twin) : null,
  };
}

type Place = Pick<StoredSetup, "version" | "role" | "variant" | "temperature" | "images" | "sample">;

const placeKey = ({ version, role, variant, temperature, images, sample }: Place, name: string) =>
  JSON.stringify([version, sample === null ? role : [TWINS_ROLE], variant, temperature, images, name]);

/** Whether a persona was assigned to one condition. False for copies of participants (`sample`), which always are. */
const isAssigned = ({ assigned, sample }: { assigned: string | null; sample?: string | null }) =>
  assigned !== null && !sample;

/**
 * Names model configurations for tables. The first with a label is plain `gpt`. Other settings add a note, as in `gpt
 * (by conversation)`, and edited prompts a number, as in `gpt (edit 2)`.
 */
class Names {
  /** By label, the first row for each combination of model, settings and way of asking. */
  private readonly profiles = new Map<string, Map<string, StoredSetup>>();
  private readonly taken = new Set<string>();
  /** Twins (models that each answer as one participant) share one name per group. Keyed by group id and label. */
  private readonly twins = new Map<string, StoredSetup>();
  /** The newest name at each place, before any "(edit 2)" is added. */
  private readonly newest = new Map<string, string>();

  /** `ownVersion` is that of the study's own language. */
  constructor(private readonly ownVersion: string) {}

  note(row: StoredSetup) {
    if (!this.taken.has(placeKey(row, row.name))) this.newest.set(placeKey(row, row.profile_name), row.name);
    const profiles = this.profiles.get(row.label) ?? new Map<string, StoredSetup>();
    if (!profiles.has(row.profile)) profiles.set(row.profile, row);
    this.profiles.set(row.label, profiles);
    this.taken.add(placeKey(row, row.name));
    if (row.sample !== null) this.twins.set(`${row.sample} ${row.label}`, row);
  }

  /** Names a new or relabelled model configuration. `before` is its row under the earlier label. */
  give(setup: PlannedSetup, label: string, place: Place, before?: StoredSetup) {
    const sibling = this.twins.get(`${place.sample} ${label}`);
    if (sibling) return { profile: sibling.profile, profile_name: sibling.profile_name, name: sibling.name };
    const { model, asking } = setup;
    const assigned = isAssigned(setup);
    if (before) this.taken.delete(placeKey(before, before.name));
    const way = asking === "item" && !assigned ? [] : [asking, assigned];
    const checks = hasChecksInTurns(setup);
    const profile = canonicalJson([modelKey(model), model.settings, ...way, ...(checks ? ["checks"] : [])]);
    const namesakes = this.profiles.get(label);
    const [bare] = namesakes?.values() ?? [];
    const settings = Object.entries(model.settings).map(([name, value]) =>
      value === true ? name : `${name} ${value}`,
    );
    const marks = [
      ...[model.label && model.id, model.deployment, ...settings],
      asking !== bare?.asking && `by ${asking}`,
      bare && assigned !== isAssigned(bare) && (assigned ? "assigned" : "every condition"),
      bare &&
        checks !== hasChecksInTurns({ ...bare, ...storedChecks(bare) }) &&
        (checks ? "with checks" : "without checks"),
    ];
    const profileName =
      namesakes?.get(profile)?.profile_name ??
      (bare ? `${label} (${marks.filter(Boolean).join(", ") || "default settings"})` : label);

    // Languages are compared by name, so a translation of edited prompts must not get the name of the earlier ones.
    const translates = place.version !== this.ownVersion;
    let name =
      (translates && this.newest.get(placeKey({ ...place, version: this.ownVersion }, profileName))) || profileName;
    for (let edit = 2; this.taken.has(placeKey(place, name)); edit++) name = `${profileName} (edit ${edit})`;
    return { profile, profile_name: profileName, name };
  }
}
