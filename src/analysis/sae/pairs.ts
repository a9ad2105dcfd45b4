import { groupBy } from "../../base/group-by.js";
import { CELLS, DIFFERENCE, interval, number, SETUP, setupWithout, yesNo } from "../columns.js";
import { minus } from "../samples.js";
import { type Layout, tabulate } from "../tabulate.js";
import type { ReferenceCell } from "./reference.js";
import { differenceInterval, type ResampledSae, type Resamples, resampledSae } from "./resampling.js";
import { type Candidate, type Standing, saeOver } from "./sae.js";

/** Models that are ranked together. `draws` holds a model's distance from each resample of the people. */
export interface League {
  shared: ReferenceCell[];
  ranked: (Standing & { draws: ResampledSae | null })[];
  leftOut: Candidate[];
}

/** Limits the models compared pairwise, since the pairs grow quadratically. */
const PAIRED_MODELS = 20;

const SOME_PAIRS = `The closest setup is compared with all others, and the closest setups of the first ${PAIRED_MODELS} models with each other.`;

export const PAIRED = "Intervals (at least 95%) come from resamples, and are not corrected for multiple comparisons.";

export function pairTable({ notes, empty }: Pick<Layout, "notes" | "empty">, leagues: League[], everyPair = false) {
  const other = SETUP.map((column) => ({
    ...column,
    id: `other_${column.id}` as const,
    label: `Other ${column.label.toLowerCase()}`,
  }));
  return tabulate(
    {
      id: "sae_pairs",
      title: "Paired comparisons of models' distances from people",
      detail: true,
      columns: [...SETUP, ...other, CELLS, DIFFERENCE, ...interval(), yesNo("distinguishable", "CI excludes 0")],
      notes: [
        ...notes,
        "Difference = SAE of the closer setup minus that of the other.",
        ...(everyPair ? [] : [SOME_PAIRS]),
        PAIRED,
      ],
      empty: leagues.length === 0 ? empty : "Fewer than two setups can be ranked together.",
    },
    () =>
      leagues.flatMap(({ shared, ranked }) => {
        const byModel = [...groupBy(ranked, ({ model }) => model.setup.model).values()];
        const leaders = everyPair ? ranked : byModel.slice(0, PAIRED_MODELS).map(([first]) => first);
        return leaders.flatMap((first, index) =>
          (index === 0 ? ranked : leaders).slice(index + 1).map((second) => ({
            ...first.model.compared,
            ...Object.fromEntries(SETUP.map(({ id }) => [`other_${id}`, second.model.alone[id] ?? null])),
            cells: shared.length,
            difference: first.sharedSae - second.sharedSae,
            ...differenceInterval(first.draws, second.draws),
          })),
        );
      }),
  );
}

export function imageTable(
  { notes, empty }: Pick<Layout, "notes" | "empty">,
  candidates: Candidate[],
  resamples: Resamples | null,
) {
  const alike = groupBy(candidates, ({ model: { setup } }) =>
    JSON.stringify([
      setup.model,
      setup.role,
      setup.variant,
      setup.temperature,
      setup.asking,
      setup.language,
      setup.origin,
    ]),
  );
  return tabulate(
    {
      id: "sae_images",
      title: "Distance from people with and without images",
      columns: [
        ...setupWithout("images"),
        CELLS,
        number("sae_text", "SAE (text)"),
        number("sae_images", "SAE (images)"),
        DIFFERENCE,
        ...interval(),
      ],
      notes: [
        ...notes,
        "Difference = images minus text, on the cells that both have; below zero, images brought the model closer.",
        PAIRED,
      ],
      empty: candidates.length === 0 ? empty : "No model has answered both with and without images.",
    },
    () =>
      [...alike.values()].flatMap((group) => {
        const [text, images] = [false, true].map((wanted) => group.find(({ model }) => model.setup.images === wanted));
        if (!text || !images) return [];
        const cells = [...text.medians.keys()].filter((cell) => images.medians.has(cell));
        const [without, shown] = [saeOver(text, cells), saeOver(images, cells)];
        const range =
          resamples && cells.length > 0
            ? differenceInterval(resampledSae(resamples, images, cells), resampledSae(resamples, text, cells))
            : null;
        return [
          {
            ...text.model.compared,
            cells: cells.length,
            sae_text: without,
            sae_images: shown,
            difference: minus(shown, without),
            ci_low: range?.ci_low ?? null,
            ci_high: range?.ci_high ?? null,
          },
        ];
      }),
  );
}
