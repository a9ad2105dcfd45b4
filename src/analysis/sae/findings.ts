import { counted } from "../../base/words/counted.js";
import type { Finding } from "../analysis.js";
import { doubtsAbout } from "../prose/doubts.js";
import { decimal, percent } from "../prose/numbers.js";
import { listOf, paragraph } from "../prose/prose.js";
import { setupKey, setupNamer } from "../prose/setup-names.js";
import { type Results, withNumbers } from "../results.js";
import { samplesOf } from "../samples.js";
import { studyKind } from "../study-kind.js";
import type { Row } from "../table.js";
import { summedUnit } from "../units.js";
import { rankedSetups } from "./ranked-setups.js";
import { whyPublished } from "./reference.js";
import { saeRows } from "./tables.js";

export function ranking(results: Results) {
  const league = rankedSetups(results);
  const [best] = league.ranked;
  const ofBest = <R extends Row>(rows: R[]) => rows.filter((row) => best && setupKey(row) === setupKey(best));
  return { ...league, best, ofBest, name: setupNamer(results.dataset.setups) };
}

/** Whether the row's model answers with randomness and was asked only once. */
export function isOneDraw(row: Row, { dataset }: Results): boolean {
  const setups = dataset.setups.filter((setup) => setupKey(setup) === setupKey(row));
  return samplesOf({ ...dataset, participants: [], setups }).models.some(
    ({ kind, sampled, all }) => kind === "repeats" && sampled && all.every(({ repeat }) => repeat === 1),
  );
}

export const closestFinding: Finding = {
  topic: "Closeness to people",
  part: (results) => (studyKind(results) === "closeness" ? "models" : null),
  show: () => [{ figure: "sae" }],
  table: "sae",
  say(results) {
    const { ranked, isFinal, overall, unranked, unfinished, reference, best, ofBest, name } = ranking(results);
    if (!best) return "";
    const { shared_sae: sae, shared_cells: cells } = best;
    const [bounds] = best.sae === sae ? withNumbers([best], "sae_low", "sae_high") : [];
    const tied = ranked.filter((row) => row !== best && row.rank === best.rank);
    const close = ofBest(saeRows(results, isFinal ? "sae_final_pairs" : "sae_pairs")).filter(
      ({ distinguishable }) => distinguishable === false,
    ).length;
    const [first] = withNumbers([best], "first_share");
    const yardstick = (id: string) =>
      withNumbers(saeRows(results, "yardsticks"), "sae").find((row) => row.yardstick === id && row.cells === cells);
    const [second, blind] = [yardstick("second_sample"), yardstick("condition_blind")];
    const all = results.dataset.study.scores.length * results.dataset.study.conditions.length;
    const [lowest] = overall;
    const field = isFinal
      ? `the ${ranked.length} setups in the protocol's final comparison`
      : `${ranked.length} setups`;

    return paragraph(
      `${ranked.length > 1 ? `Of ${field}, the closest was ${name(best)}, which` : name(best)} was on average ${decimal(sae / cells)} ${summedUnit(results.dataset.study.scores)} from ${reference}`,
      `(SAE ${decimal(sae, 1)} over ${counted(cells, "cell")}${bounds ? `, bounds ${decimal(bounds.sae_low, 1)} to ${decimal(bounds.sae_high, 1)}` : ""}).`,
      best.weighted &&
        `The medians are weighted${best.unweighted_estimate !== null && best.sae === sae ? `; without the weights the SAE is ${decimal(best.unweighted_estimate, 1)}` : ""}.`,
      best.reference === "published" && whyPublished(samplesOf({ ...results.dataset, setups: [] })),
      cells < all && `That covers only ${cells} of the study's ${all} cells.`,
      isOneDraw(best, results) &&
        "It samples its answers and was asked once, so asking again could give another distance.",
      tied.length > 0 && `It tied with ${listOf(tied.map(name), 3)}.`,
      ranked.length > 1 &&
        first &&
        `It came first in ${percent(first.first_share)} of resamples${close > 0 ? `, but the 95% interval of its lead over ${counted(close, "other setup")} includes zero` : ""}.`,
      second && `A second sample of people would be expected to have an SAE of ${decimal(second.sae, 1)}.`,
      blind &&
        `Giving every condition the people's overall median has an SAE of ${decimal(blind.sae, 1)}, which ${beaten(ranked, blind.sae)}.`,
      unfinished > 0 && `${counted(unfinished, "setup is", "setups are")} not ranked, being unfinished.`,
      unranked > 0 && `${counted(unranked, "setup")} gave too few readable answers to be ranked.`,
      isFinal &&
        lowest &&
        setupKey(lowest) !== setupKey(best) &&
        `Picked afterwards from all ${overall.length} setups, the lowest SAE would be ${decimal(lowest.shared_sae, 1)}${lowest.shared_cells === cells ? "" : ` over ${counted(lowest.shared_cells, "cell")}`}, for ${name(lowest)}.`,
      !isFinal &&
        ranked.some((row) => row !== best && row.model === best.model) &&
        "This is the best of that model's several setups, which flatters it.",
      doubtsAbout([best], results),
    );
  },
};

function beaten(ranked: { shared_sae: number }[], yardstick: number): string {
  const better = ranked.filter(({ shared_sae }) => shared_sae < yardstick).length;
  if (ranked.length === 1) return better === 1 ? "the model beat" : "the model did not beat";
  return better === 0 ? "no setup beat" : `${better} of ${ranked.length} setups beat`;
}
