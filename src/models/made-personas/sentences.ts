import { counted } from "../../base/words/counted.js";
import type { Making } from "./making.js";
import type { Fit } from "./margin-fit.js";

/** How a set of personas was made, for the terminal and the dashboard. */
export function makingSentence(making: Making): string {
  const personas = counted(making.size, "persona");
  return making.from === "margins"
    ? `Made ${personas} to meet the margins, with the traits independent of each other (seed ${making.seed}).`
    : `Drew ${personas} from ${counted(making.records, "record")} of ${making.file}, ${making.weight === null ? "each with the same chance" : `by the weights in ${making.weight}`} (seed ${making.seed}).`;
}

export const FIT_HEADINGS = ["Trait", "Category", "Personas", "Share", "Population"];

export function fitCells({ within, trait, category, count, share, populationShare }: Fit): string[] {
  const shares = [share, populationShare].map((one) => `${(100 * one).toFixed(1)}%`);
  return [within ? `${trait} (${within})` : trait, category ?? "(none of these)", String(count), ...shares];
}
