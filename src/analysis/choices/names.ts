import { entryOf } from "../../base/record.js";
import { codebooksOf } from "../../study/codebook.js";
import { withoutMarks } from "../../study/prose.js";
import type { Weighting } from "../../study/schema/choice-analysis.js";
import type { Study } from "../../study/study.js";
import { spoken } from "../prose/prose.js";
import type { SetupCells } from "../prose/setup-names.js";
import { setupKey, setupNamer } from "../prose/setup-names.js";
import type { Results } from "../results.js";
import { labelOf } from "../results.js";
import type { RowWith } from "../table.js";
import type { ChoiceMeasure } from "./choice-samples.js";

/** A key shared by all models that were asked with the same prompt and settings. */
export function cohortKey({ role, variant, temperature, images, asking, language }: SetupCells): string {
  return setupKey({
    model: "",
    role: role ?? null,
    variant: variant ?? null,
    temperature: temperature ?? null,
    images: images ?? null,
    asking: asking ?? null,
    language: language ?? null,
  });
}

export const promptName = (variant: unknown) => `“${spoken(variant)}” prompt`;

/** Labels a group of models by its prompt, adding any settings that differ within that prompt. */
export function cohortNamer(rows: SetupCells[]): (row: SetupCells) => string {
  const asModel = (row: SetupCells) => ({ ...row, model: promptName(row.variant) });
  return (row) => setupNamer(rows.filter(({ variant }) => variant === row.variant).map(asModel))(asModel(row));
}

export function judgeSentence(rows: RowWith<"judge" | "origin">[]): string | false {
  const judge = rows.find((row) => row.judge)?.judge;
  return judge !== undefined && `Reasons are model-labelled by ${judge}, and uncorrected for its errors.`;
}

/** The two kinds of reason that CDgap sets against each other, by the codebook's labels, each with one of its codes. */
export function reasonKinds({ dataset: { study } }: Pick<Results, "dataset">) {
  const plan = study.definition.analysis.choices.rationales;
  const codebook = codebooksOf(study).find(({ id }) => id === plan?.codebook);
  const kind = (id: string | undefined) => ({
    label: labelOf(codebook?.groups ?? [], id).replace(/^\p{Lu}(?=\p{Ll})/u, (letter) => letter.toLowerCase()),
    example: codebook?.codes.find(({ group }) => group === id)?.label,
  });
  return { plus: kind(plan?.groups[0]), minus: kind(plan?.groups[1]) };
}

/** How a text's several reasons count under each weighting, to follow "where a text gave several reasons,". */
export const WEIGHTING_WORDS: Record<Weighting, string> = {
  equal: "each counted in full",
  uniform: "they shared its weight equally",
  inverse_rank: "they shared its weight in inverse proportion to the rank that the judge gave them",
  first_bias: "the one that the judge ranked first got half of its weight, and the others shared the rest",
  first_only: "only the one that the judge ranked first counted",
};

/** The question of the paired choices, if it is the same for all. */
export function questionOf(study: Study): string | undefined {
  const texts = new Set(study.items.flatMap((item) => (entryOf(item.facets, "pair") === undefined ? [] : item.text)));
  const [text] = texts;
  return text && texts.size === 1 ? withoutMarks(study, text) : undefined;
}

/** The measures for a reader who has not met their short names. */
export const MEASURE_TITLES: Record<ChoiceMeasure, string> = {
  cdgap: "CDgap",
  utility: "Chose the larger party",
  consistency: "Same choice in both orders",
  first_option: "Chose the first option",
};

/** The two parties of a contrast, whose id is theirs joined by a colon. */
export function partiesOf({ definition }: Study, contrast: string | null): string[] {
  return String(contrast)
    .split(":")
    .map(
      (id) => definition.sections.map(({ pairs }) => entryOf(pairs?.parties, id)).find(Boolean)?.singular ?? spoken(id),
    );
}

/** Without the rows of reworded prompts, which only test robustness, unless there are no others. */
export function withoutParaphrases<R extends RowWith<"variant">>(rows: R[], { dataset }: Results): R[] {
  const reworded = dataset.study.definition.analysis.choices.paraphrases.flatMap((variants) => variants.slice(1));
  const original = rows.filter(({ variant }) => !reworded.includes(String(variant)));
  return original.length > 0 ? original : rows;
}
