import { createHash } from "node:crypto";
import { versionOf } from "../../base/digest.js";
import { isForModels } from "../../instrument/flow.js";
import type { Item } from "../../instrument/item.js";
import { type Questionnaire, questionnaire } from "../../instrument/questionnaire.js";
import type { Study } from "../../study/study.js";
import type { AskingSetup } from "../asking/requests.js";
import { decisiveDemographics, givenBy } from "../asking/respondent.js";
import { type RequestForm, turnFormOf } from "../asking/turn-forms.js";
import { WAYS } from "../asking/ways.js";
import { makePrompt, modelKey, type Prompt } from "../calls/call.js";
import { withoutHints } from "../forms/questionnaire-form.js";
import { conditionsFor } from "../persona-columns.js";
import { type PromptSetup, type PromptStep, promptIn } from "../prompts/prompt.js";
import type { PlannedSetup } from "./planned-setup.js";

/** A hash of everything that shapes a model configuration's calls. `prompts` is a digest of its prompts. */
export function setupId(
  study: Study,
  setup: Pick<PlannedSetup, "model" | "role" | "variant" | "images" | "settings" | "asking" | "assigned">,
  prompts: string,
) {
  const { model, role, variant, images, settings, asking, assigned } = setup;
  const names = [study.id, study.version, modelKey(model), role.id, variant.id];
  const way = [...(asking === "item" ? [] : [asking]), ...(assigned === null ? [] : ["assigned"])];
  const conditions = conditionsFor(study, role.columns);
  const kept = conditions.length < study.conditions.length ? [conditions] : [];
  return versionOf([...names, images, settings, variant.scale, prompts, ...way, ...kept]);
}

/** One digest of the prompts for all items and conditions, and whether any of them has a system message. */
export function surveyPrompts(study: Study, setup: PromptSetup & AskingSetup) {
  const hash = createHash("sha256");
  let system = false;
  for (const condition of study.conditions.map(({ id }) => id).sort()) {
    const asked = questionnaire(study, condition);
    for (const prompt of promptsAsWritten(study, setup, asked)) {
      hash.update(makePrompt({ ...prompt, form: withoutHints(prompt.form) }).digest);
      system ||= prompt.system !== null;
    }
    if (WAYS[setup.asking].inTurns) hash.update(JSON.stringify([...givenBy(study, setup.role, asked)]));
  }
  return { digest: hash.digest("hex"), system };
}

/**
 * One prompt per item, for hashing, with random placeholders unfilled. Conversations get dummy stimuli, since the
 * study's version, which is hashed too, covers the real ones.
 */
function promptsAsWritten(study: Study, setup: PromptSetup & AskingSetup, asked: Questionnaire): Prompt<RequestForm>[] {
  const { asking } = setup;
  if (!WAYS[asking].inTurns) return askedItems(study).map(({ id }) => promptIn(study, setup, asked, id));
  const items = [...asked.items.values()].flatMap(({ item }) => (isForModels(asked, item, setup.checks) ? item : []));
  const passage = { title: "title", text: "text", image: null };
  const lead: PromptStep[] = [{ passage, introduction: true }, { passage }, { passage, leadIn: true }];
  return [...decisiveDemographics(study, asked), ...items].map((item) =>
    turnFormOf(asking).prompt(study, setup, [...lead, { item, instruction: "instruction" }]),
  );
}

export function askedItems(study: Study): Item[] {
  return study.items.filter((item) => !item.check && !item.unsettled);
}
