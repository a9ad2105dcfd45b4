import { counted } from "../../base/words/counted.js";
import { lossSentences } from "../../models/calls/losses.js";
import { dollars } from "../../models/spending/cost.js";
import { type SetupStatus, type StudyStatus, unaskedItemSentences } from "../../models/status.js";
import { TWINS_ROLE } from "../../models/twin.js";

export function textTable(headings: string[], rows: (string | number)[][]) {
  const widths = headings.map((heading, column) =>
    rows.reduce((width, row) => Math.max(width, String(row[column]).length), heading.length),
  );
  const padded = (cell: string | number, column: number) =>
    String(cell)[typeof rows[0]?.[column] === "number" ? "padStart" : "padEnd"](widths[column] ?? 0);
  return [headings, ...rows].map((row) => row.map(padded).join("  ").trimEnd()).join("\n");
}

export function setupsText(setups: SetupStatus[]) {
  const states = ["Rated", "Refused", "Blocked", "Cut off", "Unreadable", "Failed", "Pending"];
  const hasLanguages = setups.some(({ language }) => language);
  const table = textTable(
    ["Model", ...(hasLanguages ? ["Language"] : []), "Role", "Variant", "Temp.", "Planned", ...states, "Cost"],
    setups.map(({ model, language = "", images, role, personas, variant, temperature, planned, calls, spent }) => [
      images ? `${model} + images` : model,
      ...(hasLanguages ? [language] : []),
      personas ? `${personas} personas` : role,
      variant,
      temperature,
      planned,
      ...[calls.rated, calls.refused, calls.blocked, calls.cut_off, calls.unreadable, calls.failed, calls.pending],
      dollars(spent.usd),
    ]),
  );
  const notes: string[] = setups
    .filter(({ origin }) => origin === "simulated")
    .map(({ role }) =>
      role === TWINS_ROLE
        ? "Twins count as simulated where their model or their people are."
        : "The answers of simulated: models are invented, and say nothing of any real model.",
    );
  if (setups.some(({ atMost }) => atMost))
    notes.push("While calls are pending, Planned and Pending are the most that could be needed.");
  return [table, ...new Set(notes)].join("\n");
}

export function studyText({ id, participants, setups, languages, spending, batches, runs }: StudyStatus) {
  const lines = [`Study ${id}`];
  for (const version of new Set([...participants, ...setups].map((entry) => entry.version))) {
    lines.push("", `Version ${version}${languages?.[version] ? ` (${languages[version]})` : ""}`);
    const people = participants.filter((entry) => entry.version === version);
    const counts = people.map(
      ({ origin, status, count }) => `${count} ${status}${origin === "real" ? "" : ` (${origin})`}`,
    );
    lines.push(`Participants: ${counts.join(", ") || "none"}.`);
    const shown = setups.filter((setup) => setup.version === version);
    if (shown.length > 0) lines.push(setupsText(shown));
    lines.push(...new Set(shown.flatMap(remarks)), ...lossSentences(shown), ...unaskedItemSentences(shown));
  }
  if (spending.length > 0) lines.push("");
  for (const { model, replies, usd, unknownCosts } of spending) {
    const known =
      replies > unknownCosts ? [`${counted(replies - unknownCosts, "reply", "replies")} cost ${dollars(usd)}`] : [];
    const unknown = unknownCosts > 0 ? [`the cost of ${counted(unknownCosts, "reply", "replies")} is unknown`] : [];
    lines.push(`${model}: ${[...known, ...unknown].join(", and ")}.`);
  }
  for (const { model, folder, requests, mostUsd } of batches)
    lines.push(
      `${model}: ${counted(requests, "request")} in ${folder} ${requests === 1 ? "is" : "are"} still out${mostUsd > 0 ? `, and ${requests === 1 ? "holds" : "hold"} ${dollars(mostUsd)}` : ""}.`,
    );
  for (const { model, state, startedAt, message } of runs) {
    if (state === "running") lines.push(`${model} is being asked now, since ${startedAt}.`);
    if (state === "stopped") lines.push(`${model} stopped in its last run: ${message}`);
  }
  return lines.join("\n");
}

function remarks({ model, caveats, hosts, reportedModels }: SetupStatus) {
  return [
    ...caveats,
    ...(hosts.length > 1 ? [`${model} was served by several hosts: ${hosts.join(", ")}.`] : []),
    ...(reportedModels.length > 1 ? [`${model} answered under several names: ${reportedModels.join(", ")}.`] : []),
  ];
}
