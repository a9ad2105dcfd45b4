import { modelOf, type Setup } from "../../analysis/dataset.js";
import { count } from "../../analysis/prose/numbers.js";
import { listOf, paragraph, rangeOf, spoken } from "../../analysis/prose/prose.js";
import type { Results } from "../../analysis/results.js";
import { caveatsOf, type ModelSample, samplesOf } from "../../analysis/samples.js";
import { groupBy } from "../../base/group-by.js";
import { counted } from "../../base/words/counted.js";

const WAYS: Record<string, string> = {
  item: "one self-contained prompt to an item",
  conversation: "one conversation to a respondent, in which the model saw its earlier answers",
  questionnaire: "many items to a prompt, answered in one reply",
};

export function modelMethods({ dataset }: Results): string {
  const { models } = samplesOf(dataset);
  const imported = models.filter(({ setup }) => setup.imported);
  const asked = models.filter(({ setup }) => !setup.imported);
  return paragraph(
    askedHere(asked.map(({ setup }) => setup)),
    personas(
      asked.filter(({ kind }) => kind === "personas"),
      dataset.study.conditions.length,
    ),
    twins(asked.filter(({ kind }) => kind === "twins")),
    ...imported.map(collectedElsewhere),
  );
}

const sizeOf = ({ clusters }: ModelSample) => new Set(clusters).size;
const inSetups = (samples: ModelSample[]) => (samples.length === 1 ? "one setup" : `each of ${samples.length} setups`);

function personas(samples: ModelSample[], conditions: number): string | false {
  if (samples.length === 0) return false;
  // A persona whose file names a level of one factor answers only the conditions at that level.
  const designOf = ({ within, all }: ModelSample) => {
    const answered = [...groupBy(all, ({ persona }) => persona?.id).values()].map(
      (rows) => new Set(rows.map((row) => row.condition)).size,
    );
    return !within ? "one condition" : answered.includes(conditions) ? "every condition" : "several conditions";
  };
  const designs = new Set(samples.map(designOf));
  return paragraph(
    `In ${inSetups(samples)} the model answered as ${rangeOf(samples.map(sizeOf), count)} personas, which count as one sample.`,
    conditions > 1 && `Each persona answered ${[...designs].join(" or, in other setups, ")}.`,
    "A persona's repeats were averaged first.",
  );
}

function twins(samples: ModelSample[]): string | false {
  return (
    samples.length > 0 &&
    `In ${inSetups(samples)} the model answered as the twins of ${rangeOf(samples.map(sizeOf), count)} participants: once for each person, in that person's condition, and told about them only what the study file declares.`
  );
}

function collectedElsewhere(sample: ModelSample): string {
  const who =
    sample.kind === "twins"
      ? `${counted(sizeOf(sample), "twin")}, each paired with a participant`
      : counted(sizeOf(sample), "respondent");
  return `The answers of ${sample.setup.model} (${who}) were collected elsewhere and imported, so their prompts and settings are unknown.`;
}

/** Prefixes a warning with the names of the models concerned, unless it starts with them already. */
function withNames(caveat: string, names: string[]): string {
  const opensWith = (name: string) =>
    [`${name}: `, `${name} `, `For ${name}, `, `For ${name} as `].some((opening) => caveat.startsWith(opening));
  return names.every(opensWith) ? caveat : `${listOf(names, 4)}: ${caveat}`;
}

function askedHere(setups: Setup[]): string {
  if (setups.length === 0) return "";
  const distinct = (of: (setup: Setup) => string | string[]) => [...new Set(setups.flatMap(of))];
  const named = [...groupBy(setups, modelOf)].map(([model, group]) => {
    const served = [...new Set(group.flatMap(({ reportedModels }) => reportedModels))].filter(
      (name) => !model.endsWith(name),
    );
    return served.length > 0 ? `${model} (served as ${listOf(served)})` : model;
  });
  const kinds = [...groupBy(setups, ({ origin }) => origin === "simulated")].map(([simulated, group]) =>
    counted(new Set(group.map(modelOf)).size, simulated ? "simulated model" : "language model"),
  );
  const setting = (noun: string, values: string[]) => `${noun}${values.length > 1 ? "s" : ""} ${listOf(values)}`;
  const temperatures = distinct(({ temperature }) => String(temperature)).sort(
    (left, right) => Number(left) - Number(right),
  );
  const repeats = setups.map(({ respondents }) => respondents.reduce((most, { repeat }) => Math.max(most, repeat), 0));
  const calls = (state: keyof Setup["calls"]) => setups.reduce((total, setup) => total + setup.calls[state], 0);
  const missing = (["refused", "blocked", "cut_off", "unreadable", "failed", "pending"] as const)
    .filter(calls)
    .map((state) => `${count(calls(state))} ${spoken(state)}`);
  const redrawn = setups.flatMap(({ ratedByAttempt }) => ratedByAttempt.slice(1)).reduce((total, n) => total + n, 0);
  const ways = distinct(({ asking }) => WAYS[asking] ?? `by ${asking}`);
  const withImages = setups.filter(({ images }) => images).length;
  const otherNames = [...groupBy(setups, modelOf)].flatMap(([model, group]) => {
    const names = [...new Set(group.map((setup) => setup.model))].filter((name) => name !== model);
    return names.length > 0 ? `The tables also list ${model} as ${listOf(names)}.` : [];
  });
  const caveats = distinct(caveatsOf).map((caveat) =>
    withNames(
      caveat,
      distinct((setup) => (caveatsOf(setup).includes(caveat) ? setup.model : [])),
    ),
  );
  return paragraph(
    `The items were put to ${listOf(kinds)}, ${ways.join(", or ")}: ${listOf(named)}.`,
    ...otherNames,
    `The ${setups.length === 1 ? "setup" : `${setups.length} setups`} used ${setting(
      "role",
      distinct(({ role }) => role),
    )}; ${setting(
      "prompt variant",
      distinct(({ variant }) => variant),
    )}; and ${setting("temperature", temperatures)}, with ${rangeOf(repeats, count)} ${repeats.every((n) => n === 1) ? "repeat" : "repeats"}.`,
    withImages > 0 && `The pictures were sent in ${counted(withImages, "setup")}.`,
    `An answer was read from ${counted(calls("rated"), "call")}${redrawn > 0 ? `, ${count(redrawn)} of them only after asking again` : ""}.`,
    missing.length > 0 && `The others (${listOf(missing)}) were treated as missing.`,
    ...caveats,
  );
}
