import { groupBy } from "../../base/group-by.js";
import { CELLS, DIFFERENCE, integer, interval, number, SETUP, SETUP_QUALITY, text } from "../columns.js";
import { ordersOf, separatedPairs } from "../direction/tables.js";
import { changes, promptFamilies } from "../prompt-families.js";
import { hasSampledScore, type Samples, TIE } from "../samples.js";
import { type Layout, tabulate } from "../tabulate.js";
import { type League, PAIRED } from "./pairs.js";
import { differenceInterval } from "./resampling.js";

const rankOf = (sae: number, field: number[]) => 1 + field.filter((other) => other < sae - TIE).length;

/** Whether a model's distance from people, and its rank, hold up when the prompt is varied. */
export function variantTable({ notes, empty }: Pick<Layout, "notes" | "empty">, samples: Samples, leagues: League[]) {
  const layout = {
    id: "sae_by_variant" as const,
    title: "Distance from people under each variant of the prompt",
    columns: [
      ...SETUP,
      CELLS,
      number("sae_baseline", "SAE (baseline)"),
      number("sae_variant", "SAE (variant)"),
      DIFFERENCE,
      ...interval(),
      integer("rank_baseline", "Rank (baseline)"),
      integer("rank_variant", "Rank (variant)"),
      integer("compared", "Of"),
      integer("turned", "Turned"),
      text("verdict", "Verdict"),
      ...SETUP_QUALITY,
    ],
    notes: [
      ...notes,
      "Difference = variant minus baseline; turned = pairs of conditions that the variant orders unlike both the baseline and people.",
      "Changed = the rank differs, a pair turned, or the interval excludes zero; held = none of these.",
      PAIRED,
    ],
    empty: leagues.length === 0 ? empty : "No model can be ranked under both the baseline prompt and a variant.",
  };
  return tabulate(layout, () => {
    const families = promptFamilies(samples);
    const separated = families.length > 0 && samples.conditions.length > 1 ? separatedPairs(samples) : [];
    return leagues.flatMap(({ shared, ranked }) => {
      const standings = new Map(ranked.map((one) => [one.model, one]));
      const pairs = families.flatMap(({ baseline, variants }) =>
        variants.flatMap((variant) => {
          const [before, after] = [standings.get(baseline), standings.get(variant)];
          return before && after ? { before, after } : [];
        }),
      );
      return [...groupBy(pairs, ({ after }) => after.model.setup.variant).values()].flatMap((field) => {
        const [saesBefore, saesAfter] = [
          field.map(({ before }) => before.sharedSae),
          field.map(({ after }) => after.sharedSae),
        ];
        return field.map(({ before, after }) => {
          const known = { ...after.model.compared, cells: shared.length, sae_baseline: before.sharedSae };
          if (!shared.some(({ score }) => changes(after.model, score))) return { ...known, verdict: "untested" };
          const difference = after.sharedSae - before.sharedSae;
          const range = differenceInterval(after.draws, before.draws);
          const ranks = {
            rank_baseline: rankOf(before.sharedSae, saesBefore),
            rank_variant: rankOf(after.sharedSae, saesAfter),
          };
          const orders = ordersOf(after.model, separated);
          const turned = ordersOf(before.model, separated).filter(
            ({ verdict }, pair) => verdict === "agree" && orders[pair]?.verdict === "opposite",
          ).length;
          const changed = ranks.rank_baseline !== ranks.rank_variant || turned > 0 || range?.distinguishable;
          const otherwise = range || Math.abs(difference) < TIE ? "held" : "undecided";
          const mayBeChance = !range && [before, after].some(({ model }) => hasSampledScore(model, samples.study));
          const verdict = mayBeChance ? "undecided" : changed ? "changed" : otherwise;
          return {
            ...known,
            sae_variant: after.sharedSae,
            difference,
            ci_low: range?.ci_low ?? null,
            ci_high: range?.ci_high ?? null,
            ...ranks,
            compared: field.length,
            turned,
            verdict,
          };
        });
      });
    });
  });
}
