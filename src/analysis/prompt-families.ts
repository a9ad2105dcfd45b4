import { groupBy } from "../base/group-by.js";
import type { Score } from "../instrument/score.js";
import { variantCategories } from "../study/protocol-phases.js";
import { type ModelSample, present, type Samples } from "./samples.js";

/** A model under the baseline prompt, and the same model under each prompt variant of one category. */
export interface PromptFamily {
  category: string;
  baseline: ModelSample;
  variants: ModelSample[];
}

export function promptFamilies({ study, models }: Samples): PromptFamily[] {
  const { baseline: baselineId, categories } = variantCategories(study.definition.models);
  const alike = groupBy(models, ({ setup }) =>
    JSON.stringify([
      setup.model,
      setup.role,
      setup.temperature,
      setup.images,
      setup.asking,
      setup.language,
      setup.origin,
    ]),
  );
  return [...alike.values()].flatMap((group) => {
    const under = (variant: string) => group.find(({ setup }) => setup.variant === variant);
    const baseline = under(baselineId);
    if (!baseline) return [];
    return [...categories]
      .map(([category, members]) => ({ category, baseline, variants: present(members.map(({ id }) => under(id))) }))
      .filter(({ variants }) => variants.length > 0);
  });
}

/** Whether a prompt variant differs from the baseline prompt for any item of the score. */
export function changes({ setup }: ModelSample, score: Score): boolean {
  return score.items.some(({ id }) => !setup.unchangedItems?.includes(id));
}
