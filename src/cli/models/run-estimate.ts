import { existsSync } from "node:fs";
import type { Prompt } from "../../models/calls/call.js";
import type { ModelSpec } from "../../models/providers/model-spec.js";
import { dollars } from "../../models/spending/cost.js";
import type { Estimate } from "../../models/spending/estimate.js";
import { dialectOf } from "../../store/engines/location.js";
import type { Store } from "../../store/store.js";
import { withStore } from "../options.js";
import { textTable } from "./status-text.js";

/** For a dry run, which makes no database file where there is none. */
export function withStoreIfAny<T>(location: string, work: (store: Store | null) => Promise<T>): Promise<T> {
  return dialectOf(location) === "postgres" || existsSync(location) ? withStore(location, work) : work(null);
}

export function estimateText(estimates: (Estimate & { model: ModelSpec })[]): string {
  const sum = (field: "planned" | "calls" | "inputTokens" | "mostOutputTokens" | "mostUsd") =>
    estimates.reduce((total, estimate) => total + (estimate[field] ?? 0), 0);
  const unpriced = estimates.filter(({ mostUsd }) => mostUsd === null).map(({ model }) => model.label ?? model.id);
  const table = textTable(
    ["Model", "Planned", "To send", "Input tokens", "Most output tokens", "Most cost"],
    estimates.map(({ model, planned, calls, inputTokens, mostOutputTokens, mostUsd }) => [
      model.label ?? model.id,
      planned,
      calls,
      inputTokens,
      mostOutputTokens,
      mostUsd === null ? "unknown" : dollars(mostUsd),
    ]),
  );
  const others = unpriced.length < estimates.length ? `; the others cost up to about ${dollars(sum("mostUsd"))}` : "";
  const cost =
    unpriced.length > 0
      ? `The cost is unknown, because the models file gives no price for ${unpriced.join(", ")}${others}.`
      : `They cost up to about ${dollars(sum("mostUsd"))}, if every reply uses its whole allowance.`;
  return `${table}\n\n${sum("calls")} calls would be sent. ${cost} Input tokens are estimated from the prompts' length.`;
}

export function promptText({ system, user, images }: Prompt): string {
  const pictures = images.length > 0 ? `, with ${images.length} picture${images.length > 1 ? "s" : ""}` : "";
  return [...(system === null ? [] : ["--- system", system]), `--- user${pictures}`, user].join("\n");
}
