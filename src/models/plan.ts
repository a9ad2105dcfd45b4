import { canonicalJson, versionOf } from "../base/digest.js";
import { groupBy } from "../base/group-by.js";
import { UserError } from "../base/user-error.js";
import { editionIn, offeredEditions } from "../study/languages/editions.js";
import { defaultPrompt, promptRoles, promptVariants, type Variant, wordingOf } from "../study/prompt-variants.js";
import type { Study } from "../study/study.js";
import { givenToTwins } from "../study/twins.js";
import { addsChecks } from "./asking/checks.js";
import { itemsAfterDifference } from "./asking/left-out.js";
import { screenRoles } from "./asking/screeners.js";
import { differenceCaveats, leftOutCaveats, usualAsking } from "./asking/usual-way.js";
import { type AskingWay, WAYS } from "./asking/ways.js";
import { modelKey } from "./calls/call.js";
import type { Persona } from "./personas.js";
import { askingProblem, checksProblem, unsettledCaveats } from "./prompts/lost-differences.js";
import { type Caveat, caveatsFor } from "./providers/caveats.js";
import type { ModelSpec } from "./providers/model-spec.js";
import type { Settings } from "./providers/provider.js";
import { byEdition, editionFor, namedLanguage } from "./setups/by-edition.js";
import { withStored } from "./setups/match-stored.js";
import type { PlannedSetup } from "./setups/planned-setup.js";
import { askedItems, setupId, surveyPrompts } from "./setups/setup-id.js";
import { encodeTwin, TWINS_ROLE } from "./twin.js";

/**
 * What to run: every combination of these models, languages, roles, prompt variants and temperatures. Omitted fields
 * take the study's defaults.
 */
export interface PlanChoices {
  models: ModelSpec[];
  /** The study's language tags, or `all`. A persona or twin that has a language is asked in that one alone. */
  languages?: string[];
  /** The ids of the study's roles (system prompts), or `all`. Likewise `variants`, for its prompt variants. */
  roles?: string[];
  variants?: string[];
  /** People for the model to play. With these, the study's default system prompt runs only if `roles` names it. */
  personas?: Persona[];
  /** Personas that each copy one real participant and answer once. They replace `roles` and `personas`. */
  twins?: Persona[];
  /**
   * Assigns each persona to one condition, like a participant. Otherwise each answers every condition that its columns
   * allow.
   */
  assign?: boolean;
  /** By default `item` (separate requests), or `conversation` if the study needs earlier questions in the context. */
  asking?: AskingWay;
  temperatures?: number[];
  repeats?: number;
  images?: boolean;
  /** Asks the manipulation checks too. */
  manipulationChecks?: boolean;
}

export function planSetups(study: Study, choices: PlanChoices): PlannedSetup[] {
  const planned = choices.twins ? twinSetups(study, choices, choices.twins) : setupsInLanguages(study, choices);
  return byEdition(study, planned).flatMap(([edition, setups]) => withStored(edition, setups, []));
}

function chosenEditions(study: Study, languages: string[] = []): Study[] {
  const named = languages.flatMap((tag) => (tag === "all" ? offeredEditions(study) : editionIn(study, tag)));
  return named.length > 0 ? named : [study];
}

function setupsInLanguages(study: Study, choices: PlanChoices): PlannedSetup[] {
  const { personas: everyone = [] } = choices;
  if (choices.assign && everyone.length === 0) throw new UserError("Only personas can be assigned to conditions.");
  const editions = chosenEditions(study, choices.languages);
  const roles = choices.roles ?? (everyone.length > 0 ? [] : undefined);
  return offeredEditions(study).flatMap((edition) => {
    const isChosen = editions.includes(edition);
    const personas = everyone
      .filter((persona) => (persona.language === undefined ? isChosen : editionFor(study, persona) === edition))
      .map((persona) => ({
        ...persona,
        system: persona.translations?.get(edition.definition.language)?.system ?? persona.system,
      }));
    const here = { ...choices, roles: isChosen ? roles : [], personas };
    return here.roles?.length === 0 && personas.length === 0 ? [] : editionSetups(study, edition, here);
  });
}

/** An edition is asked in the way that the study's own language is, or the languages could not be compared. */
function editionSetups(study: Study, edition: Study, choices: PlanChoices): PlannedSetup[] {
  const { models } = study.definition;
  const variants = chosen("variant", promptVariants(models), choices.variants ?? [defaultPrompt(models).variant]);
  const asking = choices.asking ?? usualAsking(study, variants, choices.images ?? false);
  try {
    return roleSetups(edition, choices, asking);
  } catch (error) {
    if (edition === study || !(error instanceof UserError)) throw error;
    throw new UserError(`In ${edition.definition.language}: ${error.message}`);
  }
}

/**
 * Plans each twin (a model that answers as one participant) separately, so that it can be erased alone. Twins are asked
 * in a conversation by default, since only that keeps the participant's order of items.
 */
function twinSetups(study: Study, choices: PlanChoices, twins: Persona[]): PlannedSetup[] {
  const { roles, personas, assign, repeats = 1, asking = "conversation" } = choices;
  if (roles || personas || assign || repeats > 1)
    throw new UserError(
      "A twin answers once, as its person. So twins go with no roles, personas, assignment or repeats.",
    );
  if (choices.languages?.length)
    throw new UserError("A twin is asked in its person's language. So twins go with no choice of languages.");
  const sharedIn = (edition: Study) => {
    const { persona, twinAnswers } = wordingOf(edition.definition.models);
    const system = JSON.stringify([persona, twinAnswers, givenToTwins(edition).map(({ id }) => id)]);
    const anyTwin = { id: `all ${TWINS_ROLE}`, system };
    return editionSetups(study, edition, { ...choices, personas: [anyTwin], repeats, asking });
  };
  // The twins of all languages are one sample, as their people are. It is named after the study's own language.
  const samples = sharedIn(study);
  return byEdition(study, twins).flatMap(([edition, speakers]) =>
    (edition === study ? samples : sharedIn(edition)).flatMap((shared, index) =>
      speakers.flatMap((role) => {
        if (!role.twin) return [];
        const assigned = role.twin.presentation.condition;
        const id = versionOf([shared.id, role.id, role.system, encodeTwin(role.twin), assigned]);
        return { ...shared, id, sample: samples[index]?.id, role, assigned };
      }),
    ),
  );
}

function roleSetups(study: Study, choices: PlanChoices, asking: AskingWay): PlannedSetup[] {
  const { models } = study.definition;
  const usual = defaultPrompt(models);
  const { personas = [], images = false } = choices;
  const named: Persona[] = [
    ...chosen("role", promptRoles(models), choices.roles ?? (personas.length ? [] : [usual.role])),
    ...personas,
  ];
  // Twins copy real participants, who have already passed screening.
  const { staying: roles, caveats: screening } = choices.twins
    ? { staying: named, caveats: [] }
    : screenRoles(study, named);
  if (roles.length === 0 && screening[0]) throw new UserError(`Nobody is left to ask. ${screening[0].sentence}`);
  const variants = chosen("variant", promptVariants(models), choices.variants ?? [usual.variant]);
  if (images && study.pictures.size === 0) throw new UserError(`Study ${study.id} has no pictures to send.`);
  if (askedItems(study).length === 0)
    throw new UserError(`Study ${study.id} has only checks and unsettled items, which models do not get.`);
  const checks = choices.manipulationChecks === true && addsChecks(study, asking);
  refuseDoubles(choices.models);
  for (const variant of variants) {
    const setup = { variant, images, asking };
    // Items may be left out only if the researcher chose the way of asking explicitly.
    const problem = askingProblem(study, setup, choices.asking && itemsAfterDifference(study, setup));
    if (problem) throw new UserError(problem.sentence);
    const blind = checks && checksProblem(study, setup);
    if (blind) throw new UserError(blind);
    // A twin follows its participant's branches even when items are asked separately, so check the branches too.
    const onBranches =
      choices.twins && !WAYS[asking].inTurns && askingProblem(study, { ...setup, asking: "conversation" });
    if (onBranches) throw new UserError(onBranches.sentence);
  }

  const usualFormat = promptVariants(models).find(({ id }) => id === usual.variant)?.format;
  // Forcing JSON makes prompts that differ only in reply format identical, which would look like perfect robustness.
  const forcedFormat = (model: ModelSpec, variant: Variant, { constrained }: Settings): Caveat[] => {
    if (!constrained || variant.format === usualFormat) return [];
    const sentence = `${model.id} is constrained to JSON in every variant, so ${variant.id} does not differ from ${usual.variant} in format.`;
    return [{ kind: "format_forced", sentence, blocking: false }];
  };

  const assignable = new Set(personas);
  const leftOut = [...leftOutCaveats(study, asking), ...unsettledCaveats(study), ...screening];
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
          const prompts =
            promptDigests.get(key) ?? surveyPrompts(study, { role, variant, images, settings, asking, checks });
          promptDigests.set(key, prompts);
          // The empty string is a placeholder until `withStored` assigns a condition.
          const assigned = choices.assign && assignable.has(role) ? "" : null;
          const setup = { model, role, variant, images, settings, asking, assigned, checks };
          setups.push({
            ...setup,
            id: setupId(study, setup, prompts.digest),
            language: namedLanguage(study),
            salt: null,
            repeats: choices.repeats ?? models.defaults.repeats,
            callsPerRepeat: 0,
            checkCalls: 0,
            maxAttempts: temperature === 0 ? 1 : models.retry.attempts,
            caveats: [
              ...caveatsFor(model, settings, { system: prompts.system, images }),
              ...forcedFormat(model, variant, settings),
              ...leftOut,
              ...differenceCaveats(study, setup),
            ],
          });
        }
      }
    }
  }
  // Two entries for one model can have the same settings, so drop the duplicates.
  return [...groupBy(setups, ({ id }) => id).values()].map(([first]) => first);
}

/** Drops the settings that are off, so that `false` and an absent setting give the same call ids. */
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

/** Refuses two entries that differ only in their server, since they would share one set of replies under two names. */
function refuseDoubles(models: ModelSpec[]) {
  for (const [first, double] of groupBy(models, (model) => canonicalJson([modelKey(model), model.settings])).values()) {
    if (!double) continue;
    const names = `${first.label ?? first.id} and ${double.label ?? double.id}`;
    throw new UserError(`${names} would share their calls. Give each its own deployment in the models file.`);
  }
}
