import { existsSync } from "node:fs";
import { groupBy } from "../../../base/group-by.js";
import { messageOf, UserError } from "../../../base/user-error.js";
import type { Environment } from "../../../humans/panels.js";
import { keyVariables, readEnvironment } from "../../../models/providers/endpoint.js";
import { type ModelSpec, modelSpec, nameOf, priceOf } from "../../../models/providers/model-spec.js";
import { readModelsFile } from "../../../models/providers/models-file.js";
import { field, fields, typedNumber } from "../forms.js";

/**
 * The providers that the web form offers. Their URLs are fixed, so that a form cannot send an API key or a request
 * elsewhere. Custom URLs, key variables and local models must come from the models file.
 */
const PROVIDERS = {
  openai: "OpenAI",
  anthropic: "Anthropic",
  gemini: "Google Gemini",
  openrouter: "OpenRouter",
  simulated: "Simulated",
  ollama: "Ollama",
};

const MODEL_NAME = /^(?!.*\.\.)\w[\w.:/@+-]{0,199}$/;
const MAX_MODELS = 50;

/** The providers and models for the job form, read on each request so that a new key or model needs no restart. */
export async function modelsOffered(environment: Environment) {
  const variables = readEnvironment(".env", environment);
  const providers = Object.entries(PROVIDERS).map(([id, label]) => {
    const spec = modelSpec(`${id}:any`);
    const keys = priceOf(spec) ? [] : keyVariables(spec);
    return { id, label, missingKey: keys.some((name) => variables[name]?.trim()) ? undefined : keys[0] };
  });
  const file = variables.TWINPANEL_MODELS || "models.yaml";
  try {
    const listed = variables.TWINPANEL_MODELS || existsSync(file) ? await readModelsFile(file) : [];
    return { providers, file, listed, fileError: null };
  } catch (error) {
    return { providers, file, listed: [], fileError: messageOf(error) };
  }
}

export function typedRows(form: unknown) {
  const [names, inputs, outputs] = ["name", "input", "output"].map((name) => fields(form, name));
  return fields(form, "provider")
    .map((provider, row) => ({
      provider,
      name: names?.[row]?.trim() ?? "",
      input: inputs?.[row] ?? "",
      output: outputs?.[row] ?? "",
    }))
    .filter(({ name }) => name !== "");
}

export function chosenModels(form: unknown, offered: Awaited<ReturnType<typeof modelsOffered>>): ModelSpec[] {
  const ticked = fields(form, "listed").map((name) => {
    const spec = offered.listed.find((listed) => nameOf(listed) === name);
    if (!spec) throw new UserError(`${offered.file} does not list ${name}.`);
    return spec;
  });
  const typed = typedRows(form).map(({ name, ...row }) => {
    const provider = offered.providers.find(({ id }) => id === row.provider);
    if (!provider) throw new UserError(`Choose a provider for ${name}.`);
    if (provider.missingKey)
      throw new UserError(
        `${provider.label} needs a key. Put ${provider.missingKey}=your-key in the server's .env file.`,
      );
    if (!MODEL_NAME.test(name))
      throw new UserError(`"${name}" is not a model's name. Write it as ${provider.label} does, without spaces.`);
    const [input, output] = [row.input, row.output].map((text) => typedNumber(text, `The price of ${name}`));
    const price = input === undefined || output === undefined ? undefined : { input, output };
    const spec = modelSpec(`${provider.id}:${name}`, { price });
    if (priceOf(spec)) return spec;
    throw new UserError(
      `Give both prices of ${name}, from ${provider.label}'s price list. The budget depends on them.`,
    );
  });
  const models = [...ticked, ...typed];
  if (models.length === 0) throw new UserError("Choose at least one model.");
  if (models.length > MAX_MODELS) throw new UserError(`Choose at most ${MAX_MODELS} models at a time.`);
  for (const [name, { length }] of groupBy(models, nameOf))
    if (length > 1) throw new UserError(`${name} is chosen twice.`);

  const maxTokens = typedNumber(field(form, "maxTokens"), "The longest reply", { min: 1, max: 1e6, whole: true });
  const reasoningTokens = typedNumber(field(form, "reasoningTokens"), "Tokens to think with", {
    max: 1e6,
    whole: true,
  });
  const settings = {
    ...(maxTokens && { maxTokens }),
    ...(reasoningTokens !== undefined && { reasoningTokens }),
    ...(field(form, "constrained") === "yes" && { constrained: true }),
  };
  const deployment = field(form, "deployment").trim();
  return models.map((model) => ({
    ...model,
    ...(deployment && { deployment }),
    settings: { ...model.settings, ...settings },
  }));
}
