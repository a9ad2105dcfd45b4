import { existsSync } from "node:fs";
import { sumOf } from "../../base/sum-of.js";
import { costSentences } from "../../jobs/cost-sentences.js";
import { estimateJob, type JobEstimate } from "../../jobs/estimate-job.js";
import { type CallingSpec, needsAnswers } from "../../jobs/spec.js";
import type { Prompt } from "../../models/calls/call.js";
import { dollars } from "../../models/spending/cost.js";
import type { Need } from "../../protocol/forecast.js";
import { dialectOf } from "../../store/engines/location.js";
import { withStore } from "../../store/store.js";
import type { Study } from "../../study/study.js";
import { textTable } from "../models/status-text.js";
import { inFlags } from "../remedies.js";

const NEED_HEADINGS = ["Input tokens", "Most output tokens", "Most cost"];

/** Prints the `--dry-run` estimate. Creates no database file. */
export async function showEstimate(study: Study, spec: CallingSpec, database: string, { showTwins = false } = {}) {
  const mustExist = needsAnswers(spec);
  const estimate = await (mustExist || dialectOf(database) === "postgres" || existsSync(database)
    ? withStore(database, (store) => estimateJob(store, study, spec), { mustExist })
    : estimateJob(null, study, spec));
  const { sample, notices, twins = [] } = estimate;
  const shown = showTwins ? twins : twins.slice(0, 1);
  for (const [index, twin] of shown.entries())
    console.log(`What the model is told of person ${index + 1} of ${twins.length}\n${twin}\n`);
  if (shown.length < twins.length) console.log("Add --show-twins to read what it is told of every person.\n");
  if (sample)
    console.log(`Sample prompt${sample.about ? `: ${sample.about}` : ""}\n${promptText(sample.prompt)}\n---\n`);
  for (const notice of notices) console.log(inFlags(notice));
  console.log(spec.command === "protocol" ? phasesText(estimate, spec.budgetUsd) : modelsText(estimate, spec));
}

function promptText({ system, user, images }: Prompt) {
  const pictures = images.length > 0 ? `, with ${images.length} picture${images.length > 1 ? "s" : ""}` : "";
  return [...(system === null ? [] : ["--- system", system]), `--- user${pictures}`, user].join("\n");
}

const needCells = ({ inputTokens, mostOutputTokens, mostUsd }: Need) => [
  inputTokens,
  mostOutputTokens,
  dollars(mostUsd),
];

const callsCell = ({ fewestCalls, calls }: JobEstimate["total"]) =>
  fewestCalls < calls ? `${fewestCalls} to ${calls}` : calls;

const costText = (total: Need) =>
  [
    `They cost up to about ${dollars(total.mostUsd)}, if every reply uses its whole allowance.`,
    ...costSentences(total),
  ].join(" ");

function modelsText({ parts, total, attempts }: JobEstimate, { command }: CallingSpec) {
  const table = textTable(
    ["Model", "Planned", "To send", ...NEED_HEADINGS],
    parts.map((part) => [part.label, part.planned ?? "", callsCell(part), ...needCells(part)]),
  );
  const unpriced = parts.filter(({ mostUsd }) => mostUsd === null).map(({ label }) => label);
  const known = sumOf(parts, ({ mostUsd }) => mostUsd ?? 0);
  const others = unpriced.length < parts.length ? `; the others cost up to about ${dollars(known)}` : "";
  const cost =
    unpriced.length > 0
      ? `The cost is unknown, because the models file gives no price for ${unpriced.join(", ")}${others}.`
      : costText(total);
  const wanted = command === "judge" ? "verdict" : "reply";
  const retries = `\nA call without a readable ${wanted} is tried up to ${attempts} times, which costs more.`;
  return `${table}\n\n${callsCell(total)} ${total.calls === 1 ? "call" : "calls"} would be sent. ${cost} Input tokens are estimated from the prompts' length.${attempts > 1 ? retries : ""}`;
}

function phasesText({ parts, total, attempts }: JobEstimate, budgetUsd: number | undefined) {
  const exact = parts.every((part) => part.exact);
  const table = textTable(
    ["Phase", "To send", "", ...NEED_HEADINGS],
    [...parts, { ...total, label: "total", exact }].map((part) => [
      part.label,
      part.calls,
      part.exact ? "exact" : "at most",
      ...needCells(part),
    ]),
  );
  const overBudget = budgetUsd !== undefined && (total.mostUsd ?? 0) > budgetUsd;
  const sentences = [
    `${exact ? "" : "At most "}${total.calls} ${total.calls === 1 ? "call" : "calls"} would be sent.`,
    total.mostUsd === null
      ? "The cost is unknown, because not every model has a price in the models file."
      : costText(total),
    attempts > 1 && `An unreadable call is tried up to ${attempts} times, which the cost allows for.`,
    !exact && "Phases that follow an open decision are counted for its dearest outcome.",
    overBudget && "That is more than the budget, which may stop the run.",
  ];
  return `\n${table}\n\n${sentences.filter(Boolean).join(" ")}`;
}
