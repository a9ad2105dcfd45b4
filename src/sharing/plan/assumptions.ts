import { z } from "zod";
import { UserError } from "../../base/user-error.js";
import type { Study } from "../../study/study.js";

const within = (name: string, min: number, max: number) => {
  const error = `${name} must be from ${min} to ${max}.`;
  return z.number({ error }).min(min, { error }).max(max, { error });
};
const share = within("A share", 0.001, 0.999);

const assumptions = z.object({
  /** The effect size, as Cohen's d. */
  effect: within("The effect", 0.01, 5).optional(),
  shares: z
    .tuple([share, share], { error: "Give two shares, such as 0.5 and 0.6." })
    .refine(([first, second]) => first !== second, "The two shares must differ.")
    .optional(),
  power: within("The power", 0.5, 0.999).default(0.8),
  alpha: within("Alpha", 0.0001, 0.2).default(0.05),
  /** The correlation of one person's answers at two levels of a within-participant factor. */
  correlation: within("The correlation", 0, 0.99).default(0.5),
  /** The share of the outcome's variance within conditions that the covariates explain. */
  explained: within("The share of variance explained", 0, 0.95).optional(),
  /** How much one value of an attribute changes a profile's chance of being chosen. */
  amce: within("The AMCE", 0.001, 0.5).optional(),
  /** The target number of participants, over all conditions. */
  target: within("The target size", 1, 10_000_000).optional(),
});
export type Assumptions = z.input<typeof assumptions>;

/** What the researcher assumes, checked, with the study's own target where they give none. */
export function assumed(study: Study, given: Assumptions) {
  const parsed = assumptions.safeParse(given);
  if (!parsed.success) throw new UserError(parsed.error.issues.map(({ message }) => message).join(" "));
  return { ...parsed.data, target: parsed.data.target ?? study.definition.fielding.target };
}

/** Alpha and, with several tests, alpha / tests: the strictest level that Holm's correction can apply. */
export function alphasFor(tests: number, alpha: number): number[] {
  return tests > 1 ? [alpha, alpha / tests] : [alpha];
}

export const MOST_PEOPLE = 1e8;
export const LARGEST_D = 20;
