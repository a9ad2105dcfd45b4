import { entryOf } from "../../base/record.js";
import { counted } from "../../base/words/counted.js";
import { SETUP } from "../columns.js";
import type { Display } from "../display.js";
import { decimal } from "../prose/numbers.js";
import { paragraph } from "../prose/prose.js";
import { setupKey, setupNamer } from "../prose/setup-names.js";
import type { Results } from "../results.js";
import { withNumbers } from "../results.js";
import type { Row, RowWith } from "../table.js";
import { shareUnit, summedUnit } from "../units.js";
import { rankedSetups } from "./ranked-setups.js";
import { saeRows } from "./tables.js";

/** The yardsticks in words that need no note. */
const YARDSTICKS: Record<string, string> = {
  perfect_model: "A perfect model",
  second_sample: "A second sample of people",
  condition_blind: "Ignoring the conditions",
  one_person: "A single participant",
};

export const yardstickName = ({ yardstick, label }: RowWith<"yardstick" | "label">) =>
  entryOf(YARDSTICKS, String(yardstick)) ?? String(label);

/** The ranking that the report tells: the closest setup, the others with its lead over each, and the yardsticks. */
export function rankingOf(results: Results) {
  const league = rankedSetups(results);
  const [best, ...others] = league.ranked;
  if (!best) return null;

  const pairs = withNumbers(
    saeRows(results, league.isFinal ? "sae_final_pairs" : "sae_pairs"),
    "difference",
    "ci_low",
    "ci_high",
  ).filter((row) => setupKey(row) === setupKey(best));
  const leads = new Map(
    pairs.map((row: (typeof pairs)[number] & Row) => [
      setupKey(Object.fromEntries(SETUP.map(({ id }) => [id, row[`other_${id}`] ?? null]))),
      row,
    ]),
  );
  const rivals = others.map((row) => {
    const lead = leads.get(setupKey(row));
    return { row, lead, isBehind: lead?.distinguishable === true };
  });
  // A yardstick over other scores and conditions than the ranking's would not be comparable.
  const yardsticks = withNumbers(saeRows(results, "yardsticks"), "sae").filter(
    ({ cells }) => cells === best.shared_cells,
  );
  return { ...league, best, rivals, yardsticks, name: setupNamer(results.dataset.setups) };
}
export type ToldRanking = NonNullable<ReturnType<typeof rankingOf>>;

export function distanceUnit({ dataset: { study } }: Results): string {
  return shareUnit(study.scores) ? summedUnit(study.scores) : "standard deviations";
}

const range = (low: number, high: number) => `[${decimal(low, 1)},\u00a0${decimal(high, 1)}]`;

/** "[0.7, 21.3]", if the row's bounds cover the same scores and conditions as its rank. */
export function boundsCell({ sae, shared_sae, sae_low, sae_high }: ToldRanking["best"]): string | null {
  return sae === shared_sae && sae_low !== null && sae_high !== null ? range(sae_low, sae_high) : null;
}

const MOST_ROWS = 20;

export function rankingDisplay(results: Results): Display[] {
  const ranking = rankingOf(results);
  if (!ranking) return [];
  const { best, ranked, rivals, yardsticks, name, reference, isFinal } = ranking;
  const hasLeads = rivals.some(({ lead }) => lead);
  const hasBounds = ranked.some(boundsCell);
  const line = (label: string, sae: number, bounds: string | null, behind: string) => [
    label,
    paragraph(decimal(sae, 1), bounds),
    decimal(sae / best.shared_cells),
    ...(hasLeads ? [behind] : []),
  ];
  const rows = [
    line(name(best), best.shared_sae, boundsCell(best), ""),
    ...rivals
      .slice(0, MOST_ROWS - 1)
      .map(({ row, lead }) =>
        line(
          name(row),
          row.shared_sae,
          boundsCell(row),
          lead ? `${decimal(-lead.difference, 1)} ${range(-lead.ci_high, -lead.ci_low)}` : "—",
        ),
      ),
  ];
  return [
    {
      id: "sae",
      title: `Distance of ${ranked.length > 1 ? "each model" : "the model"} from ${reference}${isFinal ? ", in the final comparison" : ""}`,
      head: [
        "Setup",
        hasBounds ? "SAE [95% bounds]" : "SAE",
        "For each median",
        ...(hasLeads ? ["Behind the closest [95% CI]"] : []),
      ],
      rows: [
        ...rows,
        ...(yardsticks.length > 0
          ? [["Yardsticks"], ...yardsticks.map((row) => line(yardstickName(row), row.sae, null, ""))]
          : []),
      ],
      words: [0],
      note: paragraph(
        `SAE is the sum of absolute errors over ${counted(best.shared_cells, "median")}, in ${distanceUnit(results)}; smaller is closer.`,
        yardsticks.some(({ yardstick }) => yardstick === "perfect_model") &&
          "Even a perfect model would miss this sample's medians, by their sampling error. The bounds are on the distance from the population's medians, so they can lie below that yardstick.",
        rows.length < ranked.length && "The other setups are in sae.csv.",
      ),
    },
  ];
}
