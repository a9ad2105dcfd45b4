import { count } from "../../analysis/prose/numbers.js";
import { listOf } from "../../analysis/prose/prose.js";
import { entryOf } from "../../base/record.js";
import type { ProviderName } from "../../models/providers/model-spec.js";
import { during } from "./date-words.js";
import { fillIn } from "./methods-section.js";

/** Which model was reached, how and when, and with which settings. No address or key is among it. */

const OWN_SERVER = "a server with an OpenAI-compatible API";
const ROUTES: Record<ProviderName, string> = {
  openai: "OpenAI's API",
  anthropic: "Anthropic's API",
  gemini: "Google's Gemini API",
  openrouter: "OpenRouter's API",
  compatible: OWN_SERVER,
  ollama: "an Ollama server",
  local: "llama.cpp on the researchers' computer",
  simulated: "a simulation, with no real model",
};

/** What is stored of one model's replies, whether it answered or coded. */
export interface ModelUse {
  /** `PROVIDER:NAME`, with ` @ DEPLOYMENT` if there is one. */
  requested?: string;
  reportedModels?: string[];
  hosts?: string[];
  days?: string[];
}

/** A server may name a model by the path of its file. */
const withoutFolders = (name: string) =>
  /^([/~.\\]|[a-z]:[/\\])/i.test(name) ? (name.split(/[/\\]/).at(-1) ?? name) : name;

export function accessOf(uses: ModelUse[]) {
  const all = (of: (use: ModelUse) => string[] | undefined) => [...new Set(uses.flatMap((use) => of(use) ?? []))];
  const [, provider = "", name = ""] = /^(\w+):(.*?)(?: @ .*)?$/s.exec(uses[0]?.requested ?? "") ?? [];
  const hosts = listOf(all(({ hosts }) => hosts));
  const route = entryOf(ROUTES, provider);
  return {
    provider,
    name: withoutFolders(name),
    /** Undefined in a replication package that an earlier release made. */
    route: route && hosts ? `${route} (hosted by ${hosts})` : route,
    versions: all(({ reportedModels }) => reportedModels?.map(withoutFolders)),
    days: all(({ days }) => days),
  };
}

/** One sentence on how and when a model was reached, and which versions answered. */
export function accessSentence(label: string, uses: ModelUse[]): string {
  const { provider, name, route, versions, days } = accessOf(uses);
  if (provider === "simulated")
    return `The replies of ${label} were made up by a program${days.length > 0 ? ` ${during(days)}` : ""}.`;
  if (!route || days.length === 0) return fillIn(`how and when ${label} was accessed`);
  const requested = label.endsWith(name) ? "" : `, requested as ${name},`;
  const served =
    versions.length > 0
      ? `The replies named the ${versions.length > 1 ? "versions" : "version"} ${listOf(versions)}.`
      : "The replies named no version.";
  return `The model ${label}${requested} was accessed through ${route} ${during(days)}. ${served}`;
}

/** The settings of one or more setups, in words. A setting that was not sent is not named. */
export function settingsInWords(all: Record<string, unknown>[]): string[] {
  const of = (name: string, words: (values: string) => string) => {
    const values = [...new Set(all.map((settings) => settings[name]))];
    const given = values.flatMap((value) =>
      value === undefined || value === false
        ? []
        : typeof value === "number" && value >= 1000
          ? count(value)
          : String(value),
    );
    return given.length > 0
      ? `${words(given.join(" or "))}${given.length < values.length ? " in some setups" : ""}`
      : [];
  };
  return [
    of("maxTokens", (tokens) => `at most ${tokens} tokens for an answer`),
    of("reasoningTokens", (tokens) =>
      tokens === "0" ? "reasoning turned off" : `${tokens} further tokens for reasoning`,
    ),
    of("reasoningEffort", (effort) => `reasoning effort ${effort}`),
    of("topP", (p) => `top-p ${p}`),
    of("topK", (k) => `top-k ${k}`),
    of("constrained", () => "replies held to a fixed structure"),
    of("logprobs", () => "token probabilities requested"),
  ].flat();
}

/** Introduces the abbreviation that the routes use. */
export function apiSentence(uses: ModelUse[]): string | false {
  return (
    uses.some((use) => accessOf([use]).route?.includes("API")) &&
    "Requests went to an application programming interface (API), and not to a chat application."
  );
}
