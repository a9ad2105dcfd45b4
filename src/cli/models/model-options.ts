import { type Command, Option } from "commander";
import type { SpecOf } from "../../jobs/spec.js";
import { ASKING_WAYS, type AskingWay } from "../../models/asking/ways.js";
import type { ModelSpec } from "../../models/providers/model-spec.js";
import { numberFrom } from "../options.js";

export interface ModelFlags {
  model?: string[];
  models?: string;
  baseUrl?: string;
  deployment?: string;
  maxTokens?: number;
  reasoningTokens?: number;
  constrained?: boolean;
  logprobs?: boolean;
}

export function addModelOptions(command: Command): Command {
  return command
    .option("--model <provider:name...>", "a model, or a label from the models file")
    .option("--models <file>", "a YAML file of models with their addresses, settings and prices")
    .option("--base-url <url>", "the server's address, as in http://localhost:8000/v1")
    .option("--deployment <label>", "keep these replies apart from earlier ones under the same model name")
    .option("--max-tokens <n>", "the allowance for each answer", numberFrom(1))
    .option("--reasoning-tokens <n>", "a further allowance for thinking; 0 turns thinking off", numberFrom(0))
    .option("--constrained", "make the server answer in JSON with a valid value")
    .option("--logprobs", "record the probability of each point of the scale");
}

/** The models that the flags name. Flags override the settings in the models file. */
export async function modelsOf(flags: ModelFlags): Promise<ModelSpec[]> {
  const { chooseModels } = await import("../../models/providers/models-file.js");
  const { modelSpec } = await import("../../models/providers/model-spec.js");
  const { maxTokens, reasoningTokens, constrained, logprobs } = flags;
  const given = Object.entries({ maxTokens, reasoningTokens, constrained, logprobs }).filter(
    ([, value]) => value !== undefined,
  );
  const chosen = await chooseModels({ ids: flags.model, file: flags.models, baseUrl: flags.baseUrl });
  return chosen.map(({ id, provider, name, ...entry }) =>
    modelSpec(id, {
      ...entry,
      deployment: flags.deployment ?? entry.deployment,
      settings: { ...entry.settings, ...Object.fromEntries(given) },
    }),
  );
}

export interface PlanFlags extends ModelFlags {
  temperature?: number[];
  repeats?: number;
  language?: string[];
  role?: string[];
  variant?: string[];
  personas?: string;
  asking?: AskingWay;
  assign?: boolean;
  images?: boolean;
  manipulationChecks?: boolean;
}

const MAX_REPEATS = 10_000;

export function addPlanOptions(command: Command): Command {
  const temperature = numberFrom(0, { max: 100, whole: false });
  return addModelOptions(command)
    .addOption(
      new Option("--temperature <t...>", "sampling temperatures (default: the study's)").argParser(
        (text, earlier: number[] = []) => [...earlier, temperature(text)],
      ),
    )
    .option("--repeats <n>", "how often each item is asked (default: the study's)", numberFrom(1, { max: MAX_REPEATS }))
    .option("--language <code...>", "languages from the study, or all (default: its own)")
    .option("--role <id...>", "roles from the study, none, or all")
    .option("--variant <id...>", "prompt variants from the study, or all")
    .option("--personas <file>", "a CSV file whose rows become roles")
    .option("--assign", "give each persona one condition, as a person gets")
    .addOption(
      new Option("--asking <way>", "each item by itself (default), in a conversation, or all at once").choices(
        ASKING_WAYS,
      ),
    )
    .option("--images", "send the study's pictures with the text")
    .option("--manipulation-checks", "ask the manipulation checks too");
}

export async function runSpecOf(flags: PlanFlags, models?: ModelSpec[]): Promise<SpecOf<"run">> {
  const { language: languages, role: roles, variant: variants, temperature: temperatures } = flags;
  const { personas, repeats, images, asking, assign, manipulationChecks } = flags;
  const choices = { roles, variants, temperatures, personas, repeats, images, asking, assign, manipulationChecks };
  return { command: "run", models: models ?? (await modelsOf(flags)), languages, ...choices };
}

export interface TwinFlags {
  twins?: boolean;
  confirmConsent?: boolean;
}

export function addTwinOptions(command: Command): Command {
  return command
    .option("--twins", "ask once for each participant, from the data that the study's models.twins names")
    .option("--confirm-consent", "with --twins: record that imported participants agreed to that");
}

export const twinChoicesOf = ({ twins, confirmConsent }: TwinFlags): TwinFlags => ({ twins, confirmConsent });
