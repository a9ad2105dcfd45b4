import { count } from "../../../analysis/prose/numbers.js";
import { listedName } from "../../../base/words/languages.js";
import { isManipulationCheck } from "../../../instrument/answer.js";
import { costSentences } from "../../../jobs/cost-sentences.js";
import type { JobEstimate } from "../../../jobs/estimate-job.js";
import { nameOf } from "../../../models/providers/model-spec.js";
import { dollars } from "../../../models/spending/cost.js";
import type { JobCommand } from "../../../store/dashboard/tables.js";
import { codebooksOf } from "../../../study/codebook.js";
import { offeredEditions } from "../../../study/languages/editions.js";
import { defaultPrompt, promptRoles, promptVariants } from "../../../study/prompt-variants.js";
import { PHASES } from "../../../study/protocol-phases.js";
import type { Study } from "../../../study/study.js";
import { field, fields } from "../forms.js";
import { ASKING_LABELS, FIELD_LABELS, withRemedies } from "../remedies.js";
import { wordFor } from "../wording.js";
import { type modelsOffered, typedRows } from "./model-choice.js";
import type { PersonasOffered } from "./persona-choice.js";

export type FormChoices = Awaited<ReturnType<typeof modelsOffered>> & {
  writers: string[];
  usualWriters: string[];
  personas: PersonasOffered;
};

type Options = [id: string, label: string][];

/** Builders for a form's controls, holding the submitted values, or the defaults if nothing was submitted. */
function controlsOf(form: object) {
  const blank = Object.keys(form).length === 0;
  const ticks = (type: string) => (name: string, legend: string, options: Options, usual: string[]) => {
    const given = fields(form, name);
    return { type, name, legend, options, ticked: blank || (type === "radio" && given.length === 0) ? usual : given };
  };
  return {
    ticks: ticks("checkbox"),
    radios: ticks("radio"),
    input: (name: string, label: string, hint: string, min: number | null, usual = "") => ({
      name,
      label,
      hint,
      min,
      value: blank ? usual : field(form, name),
    }),
    box: (name: string, label: string, usual = false) => ({
      name,
      label,
      checked: blank ? usual : field(form, name) === "yes",
    }),
  };
}

type Controls = ReturnType<typeof controlsOf>;
const byId = (named: { id: string }[]): Options => named.map(({ id }) => [id, id]);

const TWINS_LABEL =
  "Ask once for each participant (twins), in place of roles and repeats. Their data goes to the provider";

function runFields({ ticks, radios, input, box }: Controls, study: Study, choices: FormChoices) {
  const { models } = study.definition;
  const usual = defaultPrompt(models);
  // A new form has personas chosen only if their page led to it. Each then answers once, in place of the usual role.
  const { options: personas, value: chosen } = choices.personas;
  const languages = offeredEditions(study).map(({ definition: { language } }): Options[number] => [
    language,
    `${listedName(language)} (${language})`,
  ]);
  const legend = `Languages${models.twins || personas.length > 0 ? " (twins, and personas that name a language, keep their own)" : ""}`;
  return {
    ticks: [
      ...(personas.length > 0 ? [radios("personas", "Personas", [["", "None"], ...personas], [chosen])] : []),
      ...(languages.length > 1 ? [ticks("language", legend, languages, [study.definition.language])] : []),
      ticks("role", "Roles", byId(promptRoles(models)), chosen ? [] : [usual.role]),
      ticks("variant", "Prompt variants", byId(promptVariants(models)), [usual.variant]),
      radios("asking", FIELD_LABELS.asking, [["", "As the study needs"], ...Object.entries(ASKING_LABELS)], [""]),
    ],
    inputs: [
      input("temperatures", "Temperatures", "With spaces between, such as 0 0.7. Empty for the study's own.", null),
      input("repeats", "Repeats", "How often each item is asked.", 1, String(chosen ? 1 : models.defaults.repeats)),
    ],
    boxes: [
      ...(study.pictures.size > 0 ? [box("images", FIELD_LABELS.images)] : []),
      ...(study.items.some(isManipulationCheck) ? [box("manipulationChecks", "Ask the manipulation checks too")] : []),
      ...(personas.length > 0 && study.conditions.length > 1
        ? [box("assign", "Give each persona one condition, as a person gets")]
        : []),
      ...(models.twins ? [box("twins", TWINS_LABEL), box("confirmConsent", FIELD_LABELS.confirmConsent)] : []),
    ],
  };
}

function protocolFields({ radios, box }: Controls, study: Study) {
  const phases: Options = [["", "All three"], ...PHASES.map((phase): Options[number] => [phase, wordFor(phase)])];
  return {
    ticks: [radios("phase", "Phases", phases, [""])],
    inputs: [],
    boxes: study.pictures.size > 0 ? [box("images", "Also try each model with the pictures", true)] : [],
  };
}

function judgeFields({ ticks, input, box }: Controls, study: Study, { writers, usualWriters }: FormChoices) {
  const codebooks: Options = codebooksOf(study).map(({ id, title }) => [id, title]);
  const people = "Participants (their words go to the judge's provider)";
  const named: Options = writers.map((name) => [name, name === "people" ? people : name]);
  return {
    ticks: [
      ticks("codebook", "Codebooks", codebooks, codebooks[0]?.slice(0, 1) ?? []),
      ticks("writer", FIELD_LABELS.writers, named, usualWriters),
    ],
    inputs: [input("repeats", "Only the first repeats", "How many. Empty for all.", 1)],
    boxes: [
      box("final", "Only the setups of the protocol's final comparison"),
      box("subsample", "Only the texts drawn for people to code, to check a judge cheaply"),
    ],
  };
}

function furtherFields({ input, box }: Controls) {
  const inputs = [
    input("limit", "Stop after this many calls", "For a small trial.", 1),
    input("maxTokens", FIELD_LABELS.maxTokens, "Raise it if replies are cut off.", 1),
    input(
      "reasoningTokens",
      FIELD_LABELS.reasoningTokens,
      "For models that reason before they answer (reasoningTokens).",
      0,
    ),
    input("patience", FIELD_LABELS.patience, "While a server fails or limits its rate. Empty for 300.", 0),
    input("deployment", FIELD_LABELS.deployment, "Keeps these replies apart from the model's earlier ones.", null),
  ];
  const names = ["constrained", "noPilot", "retryFailed", "acceptModelChange"] as const;
  const boxes = names.map((name) => box(name, FIELD_LABELS[name]));
  return { ticks: [], inputs, boxes, open: inputs.some(({ value }) => value) || boxes.some(({ checked }) => checked) };
}

export function formView(command: JobCommand, study: Study, form: object, choices: FormChoices) {
  const controls = controlsOf(form);
  const { providers, listed, file, fileError } = choices;
  const rows = typedRows(form);
  const listedOptions: Options = listed.map((spec) => [nameOf(spec), nameOf(spec)]);
  return {
    main: { run: runFields, protocol: protocolFields, judge: judgeFields }[command](controls, study, choices),
    further: furtherFields(controls),
    models: {
      ...{ file, fileError },
      listed: controls.ticks("listed", "From the models file", listedOptions, []),
      rows: rows.length > 0 ? rows : [{ provider: providers.find(({ missingKey }) => !missingKey)?.id }],
      providers: providers.map(({ id, label, missingKey }) => [id, missingKey ? `${label} (no key)` : label]),
      keyLines: providers.flatMap(({ missingKey }) => (missingKey ? `${missingKey}=your-key` : [])).join("\n"),
    },
  };
}

/**
 * The view data of a job's cost estimate. The suggested budget is the amount spent, plus the estimate, plus a margin:
 * 10%, or the most that one call could exceed its estimate by, if that is more.
 */
export function estimateView(command: JobCommand, estimate: JobEstimate, spent: number, budget: string) {
  const { parts, total, notices, attempts, twins = [] } = estimate;
  const cells = ({ calls, fewestCalls, inputTokens, mostOutputTokens, mostUsd }: JobEstimate["total"]) => [
    fewestCalls < calls ? `${count(fewestCalls)} to ${count(calls)}` : count(calls),
    dollars(mostUsd),
    count(inputTokens),
    count(mostOutputTokens),
  ];
  const mostUsd = total.mostUsd ?? 0;
  const phases = command === "protocol";
  const retries = `An unreadable reply is asked for up to ${attempts} times in all, which costs more.`;
  return {
    subject: phases ? "Phase" : "Model",
    headings: ["Calls", "Cost, up to about", "Input tokens", "Most output tokens"],
    rows: parts.map((part) => ({
      label: (phases ? wordFor(part.label) : part.label) + (part.exact ? "" : " (at most)"),
      cells: cells(part),
    })),
    total: cells(total),
    twins,
    notices: [...costSentences(total), ...notices.map(withRemedies), ...(attempts > 1 && !phases ? [retries] : [])],
    usualBudget:
      Math.max(1, Math.ceil(spent * 100 + Math.max(mostUsd * 110, (mostUsd + total.headroomUsd) * 100))) / 100,
    mayFallShort: budget !== "" && Number(budget) < spent + mostUsd,
  };
}
