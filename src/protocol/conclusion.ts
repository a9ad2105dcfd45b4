import type { Setup } from "../analysis/dataset.js";
import type { Option, Ruling } from "../analysis/protocol/decision.js";
import { caveatsOf, readableShare } from "../analysis/samples.js";
import type { Row } from "../analysis/table.js";
import { percent } from "../base/words/percent.js";

/** A setup that has an outcome for every call of its phase, and holds no repeats beyond those. */
export interface Result {
  candidate: Option;
  setup: Setup;
}

/** What a rule makes of some results. */
export type Conclusion = Pick<Ruling, "choice" | "options" | "reason" | "figures" | "remarks">;

export function optionOf(value: string | number): Option {
  return { id: String(value), label: String(value) };
}

export function setupCells(setup: Setup): Row {
  const { id, model, images, role, temperature } = setup;
  const quality = { readable_share: readableShare([setup]), caveat: caveatsOf(setup).length > 0 };
  return { setup: id, model, images, role, temperature, ...quality };
}

/** Says whose answers were too few, and how few. */
export function unreadable(results: Result[]): string {
  const labels = [...new Set(results.map(({ candidate }) => candidate.label))];
  const shareOf = (label: string) =>
    readableShare(results.filter(({ candidate }) => candidate.label === label).map(({ setup }) => setup));
  return labels.map((label) => `${label} (${percent(shareOf(label) ?? 0, 1)} of its replies readable)`).join(", ");
}
