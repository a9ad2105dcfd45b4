import { variantCategories } from "../../study/protocol-phases.js";
import { decimal } from "../prose/numbers.js";
import { listOf, spoken } from "../prose/prose.js";
import type { SetupCells } from "../prose/setup-names.js";
import { setupKey, setupNamer } from "../prose/setup-names.js";
import { sideOf } from "../prose/sides.js";
import type { Results } from "../results.js";
import { asksForCloseness, rankedSetups } from "../sae/ranked-setups.js";
import { saeRows } from "../sae/tables.js";
import { studyKind } from "../study-kind.js";
import { sensitivityRows } from "./tables.js";

const MOST_NAMED = 8;

export const withoutVariant = (row: SetupCells) => setupKey({ ...row, variant: null });

/** The rows, one for each variant of the prompt, of the closest model that has any. */
function variantsOfClosest(results: Results) {
  const all = saeRows(results, "sae_by_variant");
  const varied = new Set(all.map(withoutVariant));
  const { ranked, overall } = rankedSetups(results);
  const closest = [...ranked, ...overall].find((row) => varied.has(withoutVariant(row)));
  return all.filter((row) => closest && withoutVariant(row) === withoutVariant(closest));
}

/** An opening that names the closest model must not hide that its closeness depends on the prompt. */
export function survivalCaution(results: Results): string | false {
  const rows = variantsOfClosest(results);
  const [worse, ...more] = rows.filter((row) => sideOf(row) === "above");
  const which =
    more.length + 1 === rows.length ? "every other prompt" : `${more.length + 1} of the ${rows.length} other prompts`;
  return (
    !!worse &&
    studyKind(results) === "closeness" &&
    `Closeness depends on the prompt: under ${which} tried, the medians of ${baselineNamer(results)(worse)} were clearly further from the people's.`
  );
}

/** Sentences on whether the closest model's distance from people holds up under each variant of the prompt. */
export function survivalSentences(results: Results): (string | false)[] {
  const rows = variantsOfClosest(results);
  const { baseline } = variantCategories(results.dataset.study.definition.models);
  if (!rows[0]) return [];

  type Variant = (typeof rows)[number];
  const quoted = ({ variant }: Variant) => `“${spoken(variant)}”`;
  const withSae = (row: Variant) => `${quoted(row)} (${decimal(Number(row.sae_variant), 1)})`;
  const about = (holds: (row: Variant) => boolean, sentence: (prompts: string) => string, print = withSae) => {
    const own = rows.filter(holds);
    return (
      own.length > 0 && sentence(`the ${own.length > 1 ? "prompts" : "prompt"} ${listOf(own.map(print), MOST_NAMED)}`)
    );
  };
  const isChanged = ({ verdict }: Variant) => verdict === "changed";
  const name = baselineNamer(results)(rows[0]);
  const distance = asksForCloseness(results.dataset)
    ? "SAE"
    : "distance from people (the sum of absolute errors in its medians, or SAE)";
  return [
    `Under the “${spoken(baseline)}” prompt, the ${distance} of ${name} was ${decimal(Number(rows[0].sae_baseline), 1)}.`,
    about(
      (row) => sideOf(row) === "above",
      (prompts) => `It was clearly larger under ${prompts}.`,
    ),
    about(
      (row) => sideOf(row) === "below",
      (prompts) => `It was clearly smaller under ${prompts}.`,
    ),
    about(
      (row) => row.verdict === "held" || (isChanged(row) && sideOf(row) === "unclear"),
      (prompts) => `It did not clearly change under ${prompts}.`,
    ),
    about(
      (row) => row.verdict === "undecided" || (isChanged(row) && sideOf(row) === "unknown"),
      (prompts) => `The data allow no test of its change under ${prompts}.`,
    ),
    about(
      (row) => isChanged(row) && row.rank_variant !== row.rank_baseline,
      (prompts) => `The model's rank changed under ${prompts}.`,
      (row) => `${quoted(row)} (from ${row.rank_baseline} to ${row.rank_variant})`,
    ),
    about(
      (row) => isChanged(row) && Number(row.turned) > 0,
      (prompts) => `Under ${prompts}, it reversed conditions that it had ordered as people did.`,
      quoted,
    ),
    about(
      ({ verdict }) => verdict === "untested",
      (prompts) => `It was not tested by ${prompts}, which changed nothing for the scored items.`,
      quoted,
    ),
    rows.some((row) => sideOf(row) === "above") &&
      sensitivityRows(results, "robustness").some(({ robustness }) => robustness === "highly_robust") &&
      "A low PSS does not rule out such changes: shifts that are small beside the whole scale can add up to a large change in SAE.",
  ];
}

/** Names the setup behind a row of a sensitivity table, which has no column for the prompt. */
export function baselineNamer({ dataset }: Results) {
  const { baseline } = variantCategories(dataset.study.definition.models);
  return (row: SetupCells) => setupNamer(dataset.setups)({ ...row, variant: baseline });
}
