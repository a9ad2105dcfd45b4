import type { Option } from "../analysis/protocol/decision.js";
import { versionOf } from "../base/digest.js";
import { groupBy } from "../base/group-by.js";
import { remedy } from "../base/remedy.js";
import { UserError } from "../base/user-error.js";
import { needsPictures } from "../models/asking/usual-way.js";
import { modelKey } from "../models/calls/call.js";
import { planSetups } from "../models/plan.js";
import type { ModelSpec } from "../models/providers/model-spec.js";
import { storedRows } from "../models/setups/match-stored.js";
import { isSendable, type PlannedSetup } from "../models/setups/planned-setup.js";
import type { StoredSetup } from "../store/calls/setups.js";
import { type Phase, phasesOf } from "../study/protocol-phases.js";
import type { Study } from "../study/study.js";

export interface ProtocolRequest {
  models: ModelSpec[];
  /** Runs only this phase, using the stored decisions of earlier phases. */
  phase?: Phase;
  /** False skips trying the models with pictures in the selection phase. */
  images?: boolean;
}

/** A competitor in model selection: a model with or without pictures. The two kinds are ranked separately. */
export interface ModelCandidate extends Option {
  name: string;
  model: ModelSpec;
  images: boolean;
}

/** A model configuration to run in one phase of model selection, with the competing model that it belongs to. */
export interface PhaseSetup {
  candidate: ModelCandidate;
  planned: PlannedSetup;
}

/** Whether the models are real or simulated. Refuses a mix, since decisions on the two are stored separately. */
export function originOfModels(models: ModelSpec[]): "real" | "simulated" {
  const simulated = models.filter(({ provider }) => provider === "simulated");
  if (simulated.length === 0) return "real";
  if (simulated.length === models.length) return "simulated";
  throw new UserError(`${simulated[0]?.id} is simulated and cannot compete with real models. Run them apart.`);
}

/**
 * What the selection phase runs: every model without pictures (unless the stimuli differ only in their pictures), and
 * with pictures every model not known to lack vision.
 */
export function selectionSetups(
  study: Study,
  { models, phase, images = true }: ProtocolRequest,
  stored: StoredSetup[],
): PhaseSetup[] {
  // A later phase run alone must find every candidate that the stored selection may have chosen.
  const pictures = images || (phase !== undefined && phase !== "selection");
  const { role, baseline, temperature, repeats, keep } = phasesOf(study.definition).selection;
  const choices = { models, roles: [role], variants: [baseline], temperatures: [temperature], repeats };
  const withPictures = pictures && keep.images > 0 && study.pictures.size > 0;
  const sighted = models.filter(({ images }) => images !== false);
  const rowOf = storedRows(study, stored);
  const setups = [
    ...(withPictures && needsPictures(study) && sighted.length > 0 ? [] : planSetups(study, choices)),
    ...(withPictures ? planSetups(study, { ...choices, models: sighted, images: true }).filter(isSendable) : []),
  ];
  return setups.map((planned) => {
    const { model, images } = planned;
    const name = model.label ?? rowOf(planned)?.profile_name ?? model.id;
    const mark = images ? "+images" : "";
    const id = versionOf([modelKey(model), model.settings]) + mark;
    return { candidate: { id, label: name + mark, name, model, images }, planned };
  });
}

/** Finds a stored choice's models among `candidates`, since the choice holds no connection details. */
export function chosenCandidates(candidates: ModelCandidate[], choice: Option[]): ModelCandidate[] {
  return choice.map(({ id, label }) => {
    const candidate = candidates.find((candidate) => candidate.id === id);
    if (candidate) return candidate;
    throw new UserError(
      `${label} was chosen to go on, but is not among the models named, or has other settings now. Name it as before, or choose others with ${remedy("override", "models")}.`,
    );
  });
}

function setupsOf(
  study: Study,
  candidates: ModelCandidate[],
  choices: Omit<Parameters<typeof planSetups>[1], "models">,
): PhaseSetup[] {
  return [...groupBy(candidates, ({ images }) => images)].flatMap(([images, group]) =>
    planSetups(study, { ...choices, images, models: group.map(({ model }) => model) }).flatMap((planned) =>
      group.filter(({ model }) => model === planned.model).map((candidate) => ({ candidate, planned })),
    ),
  );
}

export function consistencySetups(study: Study, candidates: ModelCandidate[]): PhaseSetup[] {
  const { roles, temperatures, repeats, baseline } = phasesOf(study.definition).consistency;
  return setupsOf(study, candidates, { roles, temperatures, repeats, variants: [baseline] });
}

export function sensitivitySetups(
  study: Study,
  candidates: ModelCandidate[],
  role: string,
  temperature: number,
): PhaseSetup[] {
  const { baseline, variants, repeats } = phasesOf(study.definition).sensitivity;
  return setupsOf(study, candidates, {
    roles: [role],
    temperatures: [temperature],
    repeats,
    variants: [baseline, ...variants],
  });
}
