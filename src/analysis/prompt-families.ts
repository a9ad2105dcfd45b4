import { groupBy } from "../study/group-by.js";
import { variantCategories } from "../study/protocol-phases.js";
import type { Score } from "../study/score.js";
import { type ModelPanel, type Panels, present } from "./panels.js";

/** A baseline setup, and the setups that differ from it only by a variant of one category. */
export interface PromptFamily {
  category: string;
  baseline: ModelPanel;
  variants: ModelPanel[];
}

export function promptFamilies({ study, models }: Panels): PromptFamily[] {
  const { baseline: baselineId, categories } = variantCategories(study.definition.models);
  const alike = groupBy(models, ({ setup }) =>
    JSON.stringify([setup.model, setup.role, setup.temperature, setup.images, setup.origin]),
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

/** Whether a variant's prompt differs from the baseline's for any item of the score. Otherwise it tests nothing. */
export function changes({ setup }: ModelPanel, score: Score): boolean {
  return score.items.some(({ id }) => !setup.unchangedItems?.includes(id));
}
