import { groupBy } from "../../base/group-by.js";
import { ORIGINS, type Origin } from "../../base/origin.js";
import type { Variable } from "../../instrument/variable.js";
import { type Codebook, codesForItem } from "../../study/codebook.js";
import { promptVariants } from "../../study/prompt-variants.js";
import type { CodeDefinition } from "../../study/schema/codebook.js";
import type { Instrument } from "../../study/study.js";
import type { CodedSubsample, CodedTexts, Coder } from "../coded-texts.js";
import { integer, text } from "../columns.js";
import type { Respondent } from "../dataset.js";
import type { Columns } from "../frame/frame.js";
import type { Samples } from "../samples.js";
import type { Entry } from "../tabulate.js";

export const CODEBOOK = [text("codebook", "Codebook"), text("codebook_version", "Version")];
export const CODER = [text("coder", "Coder"), text("labelled_by", "Labelled by")];
export const CODE = [text("code", "Code"), text("code_label", "Meaning")];
export const GROUP = text("group", "Group");
export const TEXTS = integer("texts", "Texts");

export const MODEL_LABELLED = "A judge's codes are model-labelled.";

/** A group of authors of explanations: the analysed participants, or one model configuration. */
export interface Writers {
  cells: Entry;
  respondents: Respondent[];
  /** For each of `respondents`: the independent unit that it belongs to, and its survey weight. */
  frame: Pick<Columns, "clusters" | "weights">;
  /** Whether each text is a call of its own with one prompt for all repeats, so that a repeat's texts are independent. */
  isAskedApart: boolean;
  askedToExplain(item: Variable): boolean;
  /** Those whose pages or prompts are not Twinpanel's own, and so may have asked for no explanation. */
  askedElsewhere: Respondent[];
}

export function writersOf({ dataset, people, models }: Samples): Writers[] {
  const variants = promptVariants(dataset.study.definition.models);
  const ownLayout = new Set(variants.flatMap(({ id, template }) => (template.includes("{layout}") ? [] : id)));
  return [
    {
      cells: { kind: "human", origin: dataset.origin },
      respondents: people.all,
      frame: people,
      isAskedApart: false,
      askedToExplain: ({ explain }) => explain === "required",
      askedElsewhere: people.all.filter(({ source }) => source === "import"),
    },
    ...models.map((model) => ({
      cells: { ...model.alone, kind: "model" },
      respondents: model.all,
      frame: model,
      isAskedApart: model.kind === "repeats" && model.setup.asking === "item",
      askedToExplain: ({ measure }: Variable) => measure !== "text",
      askedElsewhere: model.setup.imported || ownLayout.has(model.setup.variant) ? model.all : [],
    })),
  ];
}

export function leastReal(...origins: Origin[]): Origin {
  return ORIGINS.findLast((origin) => origins.includes(origin)) ?? "real";
}

/** Groups respondents as real, preview or simulated, never to be pooled. A simulated coder makes all simulated. */
export function byOrigin(writers: Writers[], coders: CodedTexts[]): [Origin, Respondent[]][] {
  const origins = coders.map(({ coder }) => coder.origin);
  return [...groupBy(writers, ({ cells }) => leastReal(cells.origin, ...origins))].map(([origin, group]) => [
    origin,
    group.flatMap(({ respondents }) => respondents),
  ]);
}

/** A codebook with the codes that each item may be given. */
export interface Applied {
  codebook: Codebook;
  open: ReadonlyMap<string, CodeDefinition[]>;
}

export function applied(study: Instrument, codebook: Codebook): Applied {
  // An explanation belongs to its item, which may have several variables, as a ranking does.
  const analysed = new Set(study.variables.map(({ item }) => item));
  const items = study.items.filter(({ id }) => analysed.has(id));
  return { codebook, open: new Map(items.map((item) => [item.id, codesForItem(codebook, item)])) };
}

/** All that was coded under one version of a codebook. */
export interface Coded extends Applied {
  cells: { codebook: string; codebook_version: string };
  coders: CodedTexts[];
  /** Absent until people have coded a text. */
  subsample?: CodedSubsample;
}

export function codedOf({ dataset, study }: Samples): Coded[] {
  return (dataset.codebooks ?? []).flatMap((codebook) => {
    const coders = (dataset.codedTexts ?? []).filter((coded) => coded.codebook.version === codebook.version);
    const cells = { codebook: codebook.id, codebook_version: codebook.version };
    const subsample = dataset.subsamples?.find((one) => one.codebook === codebook.version);
    return coders.length > 0 ? { ...applied(study, codebook), cells, coders, subsample } : [];
  });
}

export function ofKind(coders: CodedTexts[], kind: Coder["kind"]): CodedTexts[] {
  return coders.filter(({ coder }) => coder.kind === kind);
}

export function labelledBy({ kind }: Coder): "model" | "people" {
  return kind === "judge" ? "model" : "people";
}

/** Each codebook's note, such as a warning that it is partial. */
export function codebookNotes(all: Coded[]): string[] {
  return [...new Set(all.flatMap(({ codebook: { id, note } }) => (note ? `Codebook ${id}: ${note}` : [])))];
}

export interface Pair {
  item: string;
  first: readonly string[];
  second: readonly string[];
}

export function* codedByBoth(respondents: Respondent[], one: CodedTexts, other: CodedTexts): Generator<Pair> {
  for (const { id } of respondents) {
    const others = other.rankings.get(id);
    if (!others) continue;
    for (const [item, first] of one.rankings.get(id) ?? []) {
      const second = others.get(item);
      if (second) yield { item, first, second };
    }
  }
}
