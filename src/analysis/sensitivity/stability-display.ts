import { groupBy } from "../../base/group-by.js";
import { variantCategories } from "../../study/protocol-phases.js";
import { consistencyRows } from "../consistency/tables.js";
import type { Display } from "../display.js";
import { grouped } from "../display.js";
import { capitalised } from "../prose/apa.js";
import { coefficient, decimal, percent } from "../prose/numbers.js";
import { paragraph, spoken } from "../prose/prose.js";
import { setupKey } from "../prose/setup-names.js";
import type { Results } from "../results.js";
import { withNumbers } from "../results.js";
import { saeRows } from "../sae/tables.js";
import { toldSetups } from "../sae/told-setups.js";
import type { Row } from "../table.js";
import { withoutVariant } from "./survival.js";
import { sensitivityRows } from "./tables.js";

/** One table of how far the leading setups' answers hold when they are asked again, and asked in other words. */
export function stabilityDisplay(results: Results): Display[] {
  const repeats = withNumbers(consistencyRows(results, "consistency"), "consistency_rate");
  const kinds = withNumbers(sensitivityRows(results, "robustness"), "mean_pss");
  const variants = withNumbers(saeRows(results, "sae_by_variant"), "sae_baseline", "sae_variant");
  // A row of `kinds` is that of a baseline prompt, though its table has no column for the prompt.
  const varied = new Set(kinds.map(withoutVariant));
  const { baseline } = variantCategories(results.dataset.study.definition.models);
  const baselines = results.dataset.setups.filter(
    (setup) => setup.variant === baseline && varied.has(withoutVariant(setup)),
  );
  const candidates = baselines.map(
    ({ model, role, variant, temperature, images, asking, language = null, origin }) => ({
      model,
      role,
      variant,
      temperature,
      images,
      asking,
      language,
      origin,
    }),
  );
  const { told } = toldSetups<Row>(candidates.length > 0 ? candidates : repeats, results);

  const line = <R extends Row>(label: string, rows: R[], print: (row: R) => string | null, keyOf = withoutVariant) => {
    const cells = told.map(({ rows: [setup = {}] }) => {
      const found = rows.find((row) => keyOf(row) === keyOf(setup));
      return (found && print(found)) ?? "—";
    });
    return cells.every((cell) => cell === "—") ? [] : [[label, ...cells]];
  };
  const byKind = [...groupBy(kinds, ({ category }) => capitalised(spoken(category)))];
  const groups = [
    {
      heading: "Asking again",
      rows: [
        ...line("Same answer every time", repeats, (row) => percent(row.consistency_rate), setupKey),
        ...line(
          "Krippendorff's α",
          withNumbers(repeats, "krippendorff_alpha"),
          (row) => coefficient(row.krippendorff_alpha),
          setupKey,
        ),
      ],
    },
    {
      heading: "Prompt sensitivity score (largest shift), by kind of change",
      rows: byKind.flatMap(([label, rows]) =>
        line(
          label,
          rows,
          (row) =>
            `${coefficient(row.mean_pss, 3)}${row.largest_shift === null ? "" : ` (${decimal(row.largest_shift)})`}`,
        ),
      ),
    },
    {
      heading: "Distance from people (SAE), by prompt",
      rows: [
        ...line(capitalised(spoken(baseline)), variants, (row) => decimal(row.sae_baseline, 1)),
        ...[...groupBy(variants, ({ variant }) => capitalised(spoken(variant)))].flatMap(([label, rows]) =>
          line(label, rows, (row) => decimal(row.sae_variant, 1)),
        ),
      ],
    },
  ].filter(({ rows }) => rows.length > 0);
  if (groups.length === 0) return [];

  const { rows, rest } = grouped(groups, "sae_by_variant");
  return [
    {
      id: "stability",
      title: kinds.length > 0 ? "The models' answers over repeats and prompts" : "The models' answers over repeats",
      ...{ head: ["Measure", ...told.map(({ name }) => name)], rows, words: [0] },
      note: paragraph(
        repeats.length > 0 && "Repeats are compared item by item, and α is 1 if they always agree.",
        kinds.length > 0 &&
          "The prompt sensitivity score is a mean over scores, and the largest shift is the furthest that a changed prompt moved any score in any condition.",
        rest,
      ),
    },
  ];
}
