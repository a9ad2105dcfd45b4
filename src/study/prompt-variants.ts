import { type Item, variablesOf } from "../instrument/item.js";
import { placeholdersOf } from "../instrument/resolving/template.js";
import { categoriesOf } from "../instrument/variable.js";
import type { ReportError } from "./checks/report.js";
import { ENGLISH_PROMPT, type PromptWords } from "./prompt-words.js";
import type { ModelsDefinition, PromptFields } from "./schema/models.js";

/** The placeholders that a prompt template may use for parts of the question. */
const PROMPT_PARTS = [
  "introduction",
  "title",
  "story",
  "leadIn",
  "groupInstruction",
  "statement",
  "options",
  "layout",
] as const;

function builtInTemplate(words: PromptWords) {
  return [
    [words.introductionTag, "{introduction}"],
    [words.scenarioTag, "{title}\n{story}\n{leadIn}"],
    [words.instructionTag, "{groupInstruction}\n{instruction}\n{options}\n{layout}"],
    [words.statementTag, "{statement}"],
  ]
    .map(([tag, parts]) => `<${tag}>\n${parts}\n</${tag}>`)
    .join("\n\n");
}

const BUILT_IN = {
  format: "lines",
  headings: { decision: "Decision", reasoning: "Reasoning" },
  explanation: "after",
  scale: "numbered",
} satisfies PromptFields;

export interface Role {
  id: string;
  system: string | null;
}

export interface Variant extends Required<Omit<PromptFields, "system" | "instruction" | "shares">> {
  id: string;
  /** The id of the prompt variant that this one paraphrases, or else its own id. */
  base: string;
  paraphrase: string | null;
  category: string | null;
  system?: string;
  instruction?: string;
  shares?: string;
  wording: PromptWords;
}

export function wordingOf({ wording }: Pick<ModelsDefinition, "wording">): PromptWords {
  return { ...ENGLISH_PROMPT, ...wording };
}

export function promptRoles({ roles }: ModelsDefinition): Role[] {
  const listed = roles.map(({ id, system }) => ({ id, system: system ?? null }));
  return listed.some(({ id }) => id === "none") ? listed : [...listed, { id: "none", system: null }];
}

/** The study's variants of the prompt, with defaults filled in, each followed by its paraphrases. */
export function promptVariants(models: ModelsDefinition): Variant[] {
  const { prompt, variants, paraphrases } = models;
  const wording = wordingOf(models);
  return variants.flatMap((written) => {
    const variant: Variant = {
      ...BUILT_IN,
      template: builtInTemplate(wording),
      wording,
      ...prompt,
      ...written,
      base: written.id,
      paraphrase: null,
      category: written.category ?? null,
      vars: { ...prompt.vars, ...written.vars },
      settings: { ...prompt.settings, ...written.settings },
    };
    const reworded = paraphrases.map(({ id, vars }) => ({
      ...variant,
      id: `${variant.id}-${id}`,
      paraphrase: id,
      vars: { ...variant.vars, ...vars },
    }));
    return [variant, ...reworded];
  });
}

/** The ids of the default system message (`role`) and prompt wording (`variant`). */
export function defaultPrompt({ defaults, roles, variants }: ModelsDefinition): { role: string; variant: string } {
  return { role: defaults.role ?? roles[0]?.id ?? "none", variant: defaults.variant ?? variants[0]?.id ?? "baseline" };
}

export function checkPrompts(models: ModelsDefinition, items: Item[], error: ReportError): void {
  const variants = promptVariants(models);
  for (const [kind, list] of [
    ["role", promptRoles(models)],
    ["variant", variants],
  ] as const) {
    const ids = list.map(({ id }) => id);
    for (const id of ids.filter((id, index) => ids.indexOf(id) < index)) error([`${kind}s`], `${id} is used twice`);
    if (ids.includes("all")) error([`${kind}s`], `all cannot be an id, because --${kind} all means every one`);
    const usual = defaultPrompt(models)[kind];
    if (!ids.includes(usual)) error(["defaults", kind], `there is no ${kind} ${usual}`);
  }
  const asked = items.filter((item) => !item.check);
  for (const variant of variants) {
    const index = models.variants.findIndex(({ id }) => id === variant.base);
    for (const [field, message] of variantErrors(variant, asked)) {
      const shared = Object.hasOwn(models.prompt, field) && !Object.hasOwn(models.variants[index] ?? {}, field);
      error([...(shared ? ["prompt"] : ["variants", index]), field], message);
    }
  }
  models.paraphrases.forEach(({ vars }, index) => {
    const known = variants.filter(({ paraphrase }) => paraphrase === null).flatMap(({ vars }) => Object.keys(vars));
    for (const name of Object.keys(vars).filter((name) => !known.includes(name)))
      error(["paraphrases", index, "vars", name], "is not among the prompt's vars");
  });
}

function* variantErrors(variant: Variant, items: Item[]): Generator<[field: string, message: string]> {
  const parts: string[] = [...PROMPT_PARTS];
  const names = [...parts, ...Object.keys(variant.vars)];
  const texts: [string, string | undefined, string[]][] = [
    ["template", variant.template, [...names, "instruction"]],
    ["system", variant.system, [...names, "instruction"]],
    ["instruction", variant.instruction, names],
    ...Object.values(variant.vars).map((text): [string, string, string[]] => ["vars", text, parts]),
  ];
  for (const [field, text, known] of texts) {
    for (const name of placeholdersOf(text ?? "").filter((name) => !known.includes(name)))
      yield [field, `{${name}} has no value here. These do: ${known.join(", ")}`];
  }
  for (const name of Object.keys(variant.vars).filter((name) => name === "instruction" || parts.includes(name)))
    yield ["vars", `{${name}} is filled by the questionnaire and cannot be set`];

  const used = new Set(texts.flatMap(([, text]) => placeholdersOf(text ?? "")));
  const variables = items.flatMap(variablesOf);
  const answers = variables.filter(({ role }) => role === "answer");
  // A single-choice item needs no {statement} in the prompt: its options can be the whole question.
  if (!used.has("statement") && answers.some(({ measure, option }) => measure !== "category" || option))
    yield ["template", "needs {statement}, or models would not see the question"];
  const listed = variables.some((variable) => categoriesOf(variable).length > 0 || variable.option);
  if (
    !used.has("options") &&
    (listed || items.some((item) => item.type === "slider" && (item.labels || item.start !== undefined)))
  )
    yield ["template", "needs {options}, or models would not see what they can answer"];
  if (variant.shares && !(used.has("instruction") && used.has("layout")))
    yield ["shares", "needs {instruction} and {layout} in the template, or models would not be asked for shares"];
  const unnamed = answers.find((variable) => variable.measure === "rating" && variable.scale.labels.includes(""));
  if (variant.scale === "words" && unnamed)
    yield ["scale", `words needs a label for every point, and the scale of ${unnamed.id} lacks one`];
}
