import type { Dataset, Setup } from "../../analysis/dataset.js";
import { modelOf } from "../../analysis/dataset.js";
import type { Display } from "../../analysis/display.js";
import { capitalised } from "../../analysis/prose/apa.js";
import { count } from "../../analysis/prose/numbers.js";
import { listOf, paragraph, rangeOf, spoken } from "../../analysis/prose/prose.js";
import { groupBy } from "../../base/group-by.js";
import { entryOf } from "../../base/record.js";
import { counted } from "../../base/words/counted.js";
import { fillOpen } from "../../instrument/draws.js";
import { withoutMarks } from "../../study/prose.js";
import { givenToTwins } from "../../study/twins.js";
import { caveatSentences } from "./caveat-words.js";
import { dayRange } from "./date-words.js";
import type { Written } from "./methods-section.js";
import { fillIn } from "./methods-section.js";
import { accessOf, accessSentence, apiSentence, settingsInWords } from "./model-access.js";
import { personaOrigins } from "./persona-methods.js";

const WAYS: Record<string, string> = {
  item: "each item was sent in a request of its own, together with the material that participants had read before it, so the model had no memory of other items or of its own answers",
  conversation:
    "each respondent was one conversation, in which the model got the items one at a time and saw its own earlier answers",
  questionnaire: "many items were sent in one request and answered in one reply",
};

/** Which models answered, with which settings, and as whom. */
export function modelMethods(dataset: Dataset): Written[] {
  const asked = dataset.setups.filter(({ imported }) => !imported);
  return [
    ...(asked.length > 0 ? askedHere(dataset, asked) : []),
    paragraph(
      personas(
        dataset,
        asked.filter(({ kind }) => kind === "personas"),
      ),
      twins(dataset, asked),
    ),
    paragraph(...caveatSentences(asked), ...mixedSources(asked)),
    collectedElsewhere(dataset.setups.filter(({ imported }) => imported)),
  ];
}

const distinct = <T>(setups: Setup[], of: (setup: Setup) => T) => [...new Set(setups.map(of))];
const repeatsOf = ({ respondents }: Setup) => respondents.reduce((most, { repeat }) => Math.max(most, repeat), 0);

function temperaturesOf(setups: Setup[]): string[] {
  const set = distinct(
    setups.filter(({ ownTemperature }) => !ownTemperature),
    ({ temperature }) => temperature,
  );
  const own = setups.some(({ ownTemperature }) => ownTemperature) ? ["the model's own"] : [];
  return [...set.sort((left, right) => left - right).map(String), ...own];
}

function askedHere({ study, participants }: Dataset, setups: Setup[]): Written[] {
  const models = [...groupBy(setups, modelOf)];
  const kinds = [
    ...groupBy(models, ([, [{ requested, origin }]]) => requested?.startsWith("simulated:") ?? origin === "simulated"),
  ].map(([isSimulated, { length }]) => counted(length, isSimulated ? "simulated model" : "large language model"));
  const isReal = setups.some(({ requested }) => !requested?.startsWith("simulated:"));
  const isOne = setups.length === 1;
  const ways = distinct(setups, ({ asking }) => WAYS[asking] ?? `the items were asked by ${asking}`);
  const withImages = setups.filter(({ images }) => images).length;
  const withChecks = setups.filter(({ checks }) => checks).length;
  const where = (some: number) => (some < setups.length ? ` in ${counted(some, "setup")}` : "");
  const repeats = setups.map(repeatsOf);
  const hasOpenWeights = setups.some((setup) => ["local", "ollama", "compatible"].includes(accessOf([setup]).provider));
  return [
    paragraph(
      `The questionnaire was given to ${listOf(kinds)}, ${participants.length > 0 ? "whose answers were compared with the participants'" : "whose answers were the object of study"}.`,
      apiSentence(setups),
      ...(isOne
        ? [
            accessSentence(modelOf(setups[0] as Setup), setups),
            `The temperature was ${listOf(temperaturesOf(setups))}.`,
            otherSettings(setups),
          ]
        : [
            `A model with one choice of prompt and settings is called a setup. The tables list the models and their ${count(setups.length)} setups.`,
          ]),
      isReal &&
        "Other sampling settings were left at their defaults, and each call carried a seed of its own where the provider accepts one. The requests offered no tools, web search or documents.",
      isReal &&
        fillIn(
          `why ${models.length > 1 ? "these models were" : "this model was"} chosen, ${hasOpenWeights ? "the source, size and quantisation of any open model, " : ""}and any fine-tuning`,
        ),
    ),
    !isOne && { table: accessTable(models) },
    !isOne && { table: settingsTable(models) },
    paragraph(
      ways.length === 1 ? `${capitalised(ways[0] ?? "")}.` : `Depending on the setup, ${ways.join("; or ")}.`,
      "Nothing was remembered from one respondent or repeat to the next.",
      repeats.every((times) => times === 1)
        ? `Each question was asked once${setups.some(({ kind }) => kind !== "repeats") ? " for each respondent" : isOne ? "" : " in each setup"}.`
        : `Each question was asked ${rangeOf(repeats, count)} times${study.conditions.length > 1 ? " in each condition" : ""}${setups.some(({ kind }) => kind !== "repeats") ? " (or for each persona or twin)" : ""}${new Set(repeats).size > 1 ? ", depending on the setup" : ""}. Each of these passes is called a repeat.`,
      withImages > 0 && `The study's pictures were sent with the text${where(withImages)}.`,
      withChecks > 0 &&
        `The manipulation checks were asked too${where(withChecks)}, and failing one excluded no model respondent.`,
    ),
  ];
}

/** The setups whose replies did not all come from one host and one version. */
function mixedSources(setups: Setup[]): string[] {
  const sentences = setups.flatMap((setup) => {
    const mixed = (kind: string, names: string[]) =>
      names.length > 1
        ? `Within one setup, the replies of ${modelOf(setup)} came from ${names.length} ${kind} (${names.join(", ")}).`
        : [];
    return [mixed("hosts", setup.hosts), mixed("versions", accessOf([setup]).versions)].flat();
  });
  return [...new Set(sentences)];
}

function otherSettings(setups: Setup[]): string | false {
  const words = settingsInWords(setups.map(({ settings }) => settings));
  return words.length > 0 && `The model ran with ${listOf(words)}.`;
}

type Models = [label: string, setups: Setup[]][];

function accessTable(models: Models): Display {
  const rows = models.map(([label, setups]) => {
    const { name, route, versions, days } = accessOf(setups);
    const known = (text?: string) => text || "not recorded";
    return [
      label.endsWith(name) ? label : `${label}\n(${name})`,
      capitalised(known(route)),
      known(versions.join("\n")),
      known(dayRange(days)),
    ];
  });
  return {
    ...{ id: "models", title: "The models, and how and when they were accessed", rows, words: [0, 1, 2, 3] },
    head: ["Model", "Accessed through", "Version that answered", "Dates of the calls"],
    note: "Versions are the names that came with the replies. Dates are in Coordinated Universal Time.",
  };
}

const ASKED: Record<string, string> = {
  item: "item by item",
  conversation: "conversation",
  questionnaire: "whole questionnaire",
};

function settingsTable(models: Models): Display {
  const rows = models.map(([label, setups]) => {
    const values = (of: (setup: Setup) => string) => distinct(setups, of).join(", ");
    return [
      label,
      count(setups.length),
      values(({ role }) => spoken(role)),
      values(({ variant }) => spoken(variant)),
      values(({ asking, images }) => `${entryOf(ASKED, asking) ?? asking}${images ? " with pictures" : ""}`),
      temperaturesOf(setups).join(", "),
      rangeOf(setups.map(repeatsOf), count),
    ];
  });
  const bySettings = [
    ...groupBy(models, ([, setups]) => listOf(settingsInWords(setups.map(({ settings }) => settings)))),
  ];
  const others = bySettings.flatMap(([words, group]) =>
    words ? `${bySettings.length === 1 ? "All" : listOf(group.map(([label]) => label))} ran with ${words}.` : [],
  );
  return {
    ...{ id: "model-settings", title: "The setups of each model", rows, words: [0, 2, 3, 4, 5] },
    head: ["Model", "Setups", "Roles", "Prompts", "Asked", "Temperatures", "Repeats"],
    note: paragraph(
      "A role is what the system message told the model to be. Not every combination in a row need have been run.",
      ...others,
    ),
  };
}

function personas(dataset: Dataset, setups: Setup[]): string | false {
  const { study } = dataset;
  if (setups.length === 0) return false;
  const conditions = study.conditions.length;
  const sizes = new Set<number>();
  // A persona whose file names a level of one factor answers only the conditions at that level.
  const designs = distinct(setups, ({ respondents }) => {
    const each = [...groupBy(respondents, ({ persona }) => persona?.id).values()];
    const answered = each.map((rows) => new Set(rows.map(({ condition }) => condition)).size);
    sizes.add(each.length);
    return answered.every((size) => size === 1)
      ? "one condition"
      : answered.includes(conditions)
        ? "every condition"
        : "several conditions";
  });
  return paragraph(
    `In ${setups.length === 1 ? "one setup" : `each of ${setups.length} setups`} the model answered as ${rangeOf([...sizes], count)} ${Math.max(...sizes) > 1 ? "personas, which counted as one sample" : "persona"}. A persona is a description of a person in the system message.`,
    conditions > 1 && `Each persona answered ${designs.join(" or, in other setups, ")}.`,
    setups.some((setup) => repeatsOf(setup) > 1) && "A persona's repeats were averaged first.",
    personaOrigins(dataset, setups),
  );
}

function twins({ study }: Dataset, setups: Setup[]): string | false {
  const { length } = setups.filter(({ kind }) => kind === "twins");
  const given = givenToTwins(study).map(({ text }) => `“${fillOpen(withoutMarks(study, text), () => "…")}”`);
  return (
    length > 0 &&
    `In ${length === 1 ? "one setup" : `each of ${length} setups`} the model answered as the participants' twins: once for each person, in that person's condition${given.length > 0 ? `, after being told their answers to ${listOf(given, 12)}` : ""}.`
  );
}

function collectedElsewhere(setups: Setup[]): string | false {
  const paired = setups.filter(({ kind }) => kind === "twins").map(({ model }) => model);
  return (
    setups.length > 0 &&
    paragraph(
      `The answers of ${listOf(setups.map(({ model }) => model))} were collected with other software and imported.`,
      paired.length > 0 &&
        `A respondent of ${listOf(paired)} that answered in the place of one particular participant is called that person's twin, and was paired with them.`,
      fillIn(
        `for ${setups.length > 1 ? "each imported model" : "the imported model"}, the provider and exact version, the dates and way of access, the settings, the system message and prompts, whether it saw its earlier answers, how replies were read, retried or excluded, and the cost`,
      ),
    )
  );
}
