import { createHash } from "node:crypto";
import { canonicalJson, versionOf } from "../base/digest.js";
import { groupBy } from "../base/group-by.js";
import { UserError } from "../base/user-error.js";
import type { Item } from "../instrument/item.js";
import type { StoredSetup } from "../store/calls/setups.js";
import { defaultPrompt, promptRoles, promptVariants, type Variant } from "../study/prompt-variants.js";
import type { Study } from "../study/study.js";
import type { AskingWay } from "./asking/ways.js";
import { type Call, callIds, modelKey, type Prompt } from "./calls/call.js";
import type { AnswerForm } from "./forms/answer-form.js";
import type { Persona } from "./personas.js";
import { askingProblem } from "./prompts/lost-differences.js";
import { promptFor } from "./prompts/prompt.js";
import { type Caveat, caveatsFor } from "./providers/caveats.js";
import type { ModelSpec } from "./providers/model-spec.js";
import type { Settings } from "./providers/provider.js";
import { ownDraws } from "./setups/own-draws.js";

/** Every combination of these is a setup. What is left out comes from the study. */
export interface PlanChoices {
  models: ModelSpec[];
  /** Ids, or `all`. */
  roles?: string[];
  variants?: string[];
  /** Further roles. With these, the study's default role runs only if `roles` names it. */
  personas?: Persona[];
  /** Gives each persona one condition, as people get. Otherwise each answers all. */
  assign?: boolean;
  /** By default `item`, or `conversation` where asking by item cannot serve the study. */
  asking?: AskingWay;
  temperatures?: number[];
  repeats?: number;
  images?: boolean;
}

export interface PlannedSetup {
  /** The `Setup.id` that a Dataset will give it. Any edit to its prompts or settings makes another. */
  id: string;
  model: ModelSpec;
  role: Persona;
  asking: AskingWay;
  /** The one condition that its persona answers. Null where it answers all. */
  assigned: string | null;
  /** Makes its calls its own, where another persona has the same text. */
  drawnAs: string | null;
  variant: Variant;
  images: boolean;
  settings: Settings;
  repeats: number;
  callsPerRepeat: number;
  maxAttempts: number;
  caveats: Caveat[];
}

export interface CellCall extends Call {
  prompt: Prompt<AnswerForm>;
  setup: PlannedSetup;
  condition: string;
  item: Item;
}

export function planSetups(study: Study, choices: PlanChoices): PlannedSetup[] {
  const { models } = study.definition;
  const usual = defaultPrompt(models);
  const { personas = [], images = false } = choices;
  const roles = [
    ...chosen("role", promptRoles(models), choices.roles ?? (personas.length ? [] : [usual.role])),
    ...personas,
  ];
  const variants = chosen("variant", promptVariants(models), choices.variants ?? [usual.variant]);
  if (images && study.pictures.size === 0) throw new UserError(`Study ${study.id} has no pictures to send.`);
  if (askedItems(study).length === 0)
    throw new UserError(`Study ${study.id} has only checks, which models do not get.`);
  refuseTwins(choices.models);
  for (const variant of variants) {
    const problem = askingProblem(study, { variant, images });
    if (problem) throw new UserError(problem.sentence);
  }

  const usualFormat = promptVariants(models).find(({ id }) => id === usual.variant)?.format;
  // Such a variant gets the very calls of the usual one, which would pass for perfect robustness to the format.
  const forcedFormat = (model: ModelSpec, variant: Variant, { constrained }: Settings): Caveat[] => {
    if (!constrained || variant.format === usualFormat) return [];
    const sentence = `${model.id} is constrained to JSON in every variant, so ${variant.id} does not differ from ${usual.variant} in format.`;
    return [{ kind: "format_forced", sentence, blocking: false }];
  };

  const promptDigests = new Map<string, ReturnType<typeof surveyPrompts>>();
  const setups: PlannedSetup[] = [];
  for (const model of choices.models) {
    for (const role of roles) {
      for (const variant of variants) {
        for (const temperature of new Set(
          choices.temperatures ?? [variant.settings.temperature ?? models.defaults.temperature],
        )) {
          const settings = settingsOf({
            maxTokens: models.defaults.maxTokens,
            ...variant.settings,
            ...model.settings,
            temperature,
          });
          const key = JSON.stringify([role.id, variant.id, settings.constrained]);
          const prompts = promptDigests.get(key) ?? surveyPrompts(study, { role, variant, images, settings });
          promptDigests.set(key, prompts);
          setups.push({
            id: setupId(study, { model, role, variant, images, settings }, prompts.digest),
            model,
            role,
            asking: "item",
            assigned: null,
            drawnAs: null,
            variant,
            images,
            settings,
            repeats: choices.repeats ?? models.defaults.repeats,
            callsPerRepeat: study.conditions.length * askedItems(study).length,
            maxAttempts: temperature === 0 ? 1 : models.retry.attempts,
            caveats: [
              ...caveatsFor(model, settings, { system: prompts.system, images }),
              ...forcedFormat(model, variant, settings),
            ],
          });
        }
      }
    }
  }
  // Two labels of one model can come to the same settings.
  return withStored(
    study,
    [...groupBy(setups, ({ id }) => id).values()].map(([first]) => first),
    [],
  );
}

export function setupId(
  study: Study,
  { model, role, variant, images, settings }: Pick<PlannedSetup, "model" | "role" | "variant" | "images" | "settings">,
  prompts: string,
): string {
  const names = [study.id, study.version, modelKey(model), role.id, variant.id];
  return versionOf([...names, images, settings, variant.scale, prompts]);
}

/** Finds a planned setup's row. One whose wrong calls were set aside keeps the id that it had before. */
export function storedRows(stored: StoredSetup[]): (planned: Pick<PlannedSetup, "id">) => StoredSetup | undefined {
  const byId = new Map(stored.map((row) => [row.id, row]));
  const byPlannedId = new Map(stored.map((row) => [row.planned_id, row]));
  return ({ id }) => byId.get(id) ?? byPlannedId.get(id);
}

/** The plan as it continues the study's stored setups: under their ids, and with their calls. */
export function withStored(study: Study, planned: PlannedSetup[], stored: StoredSetup[]): PlannedSetup[] {
  const rowOf = storedRows(stored);
  const drawnAs = ownDraws(stored);
  return planned.map((setup) => {
    const row = rowOf(setup);
    if (row?.planned_id) return { ...setup, id: row.id, drawnAs: row.drawn_as };
    const { model, role, variant, settings, images } = setup;
    const described = { model: modelKey(model), role: role.id, role_text: role.system, variant: variant.id };
    return {
      ...setup,
      drawnAs: drawnAs(study, { ...described, temperature: settings.temperature, images: Number(images) }),
    };
  });
}

/** A setting that is off is the same request as one that is left out. */
function settingsOf({ logprobs, constrained, ...others }: Settings): Settings {
  return { ...others, ...(logprobs && { logprobs }), ...(constrained && { constrained }) };
}

function chosen<T extends { id: string }>(kind: string, known: T[], ids: string[]): T[] {
  if (ids.includes("all")) return known;
  return [...new Set(ids)].map((id) => {
    const found = known.find((candidate) => candidate.id === id);
    if (found) return found;
    throw new UserError(`The study has no ${kind} "${id}". It has ${known.map((each) => each.id).join(", ")}.`);
  });
}

/** Two entries that differ only in their server would share one set of replies under two names. */
function refuseTwins(models: ModelSpec[]): void {
  for (const [first, twin] of groupBy(models, (model) => canonicalJson([modelKey(model), model.settings])).values()) {
    if (!twin) continue;
    const names = `${first.label ?? first.id} and ${twin.label ?? twin.id}`;
    throw new UserError(`${names} would share their calls. Give each its own deployment in the models file.`);
  }
}

function askedItems(study: Study): Item[] {
  return study.items.filter((item) => !item.check);
}

/** One digest of all a setup's prompts, whatever the order of the conditions, and whether any has a system message. */
export function surveyPrompts(study: Study, setup: Parameters<typeof promptFor>[1]) {
  const hash = createHash("sha256");
  let system = false;
  for (const condition of study.conditions.map(({ id }) => id).sort()) {
    for (const item of askedItems(study)) {
      const prompt = promptFor(study, setup, condition, item.id);
      hash.update(prompt.digest);
      system ||= prompt.system !== null;
    }
  }
  return { digest: hash.digest("hex"), system };
}

export function isSendable(setup: PlannedSetup): boolean {
  return !setup.caveats.some(({ blocking }) => blocking);
}

export function describeSetup({ role, variant, settings, images }: PlannedSetup): string {
  return `role ${role.id}, variant ${variant.id}, temperature ${settings.temperature}${images ? ", with images" : ""}`;
}

/**
 * A setup's calls in the questionnaire's order, so that neighbours start alike and a server can reuse that start.
 * The first repeat is a pass of its own, which gives a pilot or a short run different items. The others follow
 * item by item, where the whole prompt is reused.
 */
export function* callsOf(study: Study, setup: PlannedSetup): Generator<CellCall> {
  const { settings, maxAttempts } = setup;
  const group = describeSetup(setup);
  for (const [first, last] of [
    [1, 1],
    [2, setup.repeats],
  ] as const) {
    if (first > last) return;
    for (const { id: condition } of study.conditions) {
      for (const item of askedItems(study)) {
        const prompt = promptFor(study, setup, condition, item.id);
        const idOf = callIds(setup.model, prompt, settings, setup.drawnAs);
        for (let repeat = first; repeat <= last; repeat++) {
          yield { id: idOf(repeat), prompt, settings, repeat, maxAttempts, group, setup, condition, item };
        }
      }
    }
  }
}
