import { isDeepStrictEqual } from "node:util";
import { UserError } from "../../base/user-error.js";
import { aliasCaveat, samplingRefused } from "./caveats.js";
import type { Environment } from "./endpoint.js";
import { unsendable } from "./fitted-request.js";
import { descriptorOf, type ModelSpec } from "./model-spec.js";
import type { Adapter, Provider, Reply, Tell } from "./provider.js";
import { quirksOf } from "./quirks.js";

type Open = (spec: ModelSpec, env: Environment, tell: Tell) => Adapter | Promise<Adapter>;

/** One for each protocol. Each client takes a while to load, so only the one in use is loaded. */
const adapters = {
  chatCompletions: async (): Promise<Open> => (await import("./adapters/chat-completions.js")).openChatCompletions,
  anthropic: async (): Promise<Open> => (await import("./adapters/anthropic.js")).openAnthropic,
  gemini: async (): Promise<Open> => (await import("./adapters/gemini.js")).openGemini,
  ollama: async (): Promise<Open> => (await import("./adapters/ollama.js")).openOllama,
  llamaCpp: async (): Promise<Open> => (await import("./local/local-adapter.js")).openLocal,
};
export type AdapterName = keyof typeof adapters;

/** The model with what a refusal showed of it. The models file still wins. */
function withQuirks(given: ModelSpec, known: ModelSpec, shown: ModelSpec["quirks"]): ModelSpec {
  const omit = [...new Set([...quirksOf(known).omit, ...(shown.omit ?? [])])];
  return { ...known, quirks: { ...known.quirks, ...shown, ...given.quirks, omit } };
}

/** What a reply shows that could not be said before the run. */
function noticesOf(given: ModelSpec, known: ModelSpec, { reportedModel }: Reply): string[] {
  const omitted = quirksOf(known).omit.filter((field) => !quirksOf(given).omit.includes(field));
  return [
    omitted.length > 0 && `${given.id} does not take ${omitted.join(", ")}, so the server's own defaults apply.`,
    quirksOf(known).temperature !== quirksOf(given).temperature && samplingRefused(given.id),
    reportedModel !== null && aliasCaveat(given, reportedModel),
  ].filter((notice) => typeof notice === "string");
}

/**
 * Sends nothing to the model, but downloads and loads a `local` one. A missing key, address or model file is a
 * `UserError`. A request that is refused for a field, which costs nothing, is sent again as the refusal asks.
 */
export async function openProvider(spec: ModelSpec, env: Environment, tell: Tell = console.error): Promise<Provider> {
  const name = descriptorOf(spec).adapter;
  if (!name) throw new UserError(`${spec.id} has no server: a simulated model answers only within a study's run.`);
  const open = await adapters[name]();
  const adapter = await open(spec, env, tell);
  const told = new Set<string>();
  let known = spec;
  return {
    ...adapter,
    async send(request, signal) {
      for (;;) {
        const tried = known;
        const outcome = unsendable(tried, request) ?? (await adapter.send(tried, request, signal));
        for (const notice of outcome.kind === "reply" ? noticesOf(spec, known, outcome) : []) {
          if (!told.has(notice)) tell(notice);
          told.add(notice);
        }
        if (outcome.kind !== "stop" || !outcome.shows) return outcome;
        // Calls in flight together learn the same thing, so each compares with what it tried itself.
        known = withQuirks(spec, known, outcome.shows);
        if (isDeepStrictEqual(quirksOf(known), quirksOf(tried))) return outcome;
      }
    },
  };
}
