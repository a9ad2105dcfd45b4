import { describeMargins } from "../../analysis/closeness/equivalence.js";
import { whyPublished } from "../../analysis/closeness/reference.js";
import { samplesOf } from "../../analysis/samples.js";
import type { Row } from "../../analysis/table.js";
import { shareUnit, summedUnit, unitOf } from "../../analysis/units.js";
import { counted } from "../../base/counted.js";
import { groupBy } from "../../base/group-by.js";
import { coefficient, count, decimal, percent } from "../print/numbers.js";
import { rankedSetups } from "../ranked-setups.js";
import { labelOf, mostReal, type Results, rowsOf, withNumbers } from "../results.js";
import { doubtsAbout, MOSTLY_READABLE } from "./doubts.js";
import type { Finder } from "./finding.js";
import { listOf, paragraph, rangeOf } from "./prose.js";
import { setupKey, setupNamer } from "./setup-names.js";
import { survivalSentences } from "./variant-findings.js";

function ranking(results: Results) {
  const league = rankedSetups(results);
  const [best] = league.ranked;
  const ofBest = (table: string) => rowsOf(results, table).filter((row) => best && setupKey(row) === setupKey(best));
  return { ...league, best, ofBest, name: setupNamer(results.dataset.setups) };
}

/** Whether a row's setup samples its answers and has a single repeat. */
function isOneDraw(row: Row, { dataset }: Results): boolean {
  const setups = dataset.setups.filter((setup) => setupKey(setup) === setupKey(row));
  return samplesOf({ ...dataset, participants: [], setups }).models.some(
    ({ sampled, all }) => sampled && all.every(({ repeat }) => repeat === 1),
  );
}

export const closestFinder: Finder = {
  topic: "Closeness to people",
  table: "sae",
  say(results) {
    const { ranked, isFinal, overall, unranked, reference, best, ofBest, name } = ranking(results);
    if (!best) return "";
    const { shared_sae: sae, shared_cells: cells } = best;
    const [bounds] = best.sae === sae ? withNumbers([best], "sae_low", "sae_high") : [];
    const tied = ranked.filter((row) => row !== best && row.rank === best.rank);
    const close = ofBest(isFinal ? "sae_final_pairs" : "sae_pairs").filter(
      ({ distinguishable }) => distinguishable === false,
    ).length;
    const [first] = withNumbers([best], "first_share");
    const yardstick = (id: string) =>
      withNumbers(rowsOf(results, "yardsticks"), "sae").find((row) => row.yardstick === id && row.cells === cells);
    const [second, blind] = [yardstick("second_sample"), yardstick("condition_blind")];
    const all = results.dataset.study.scores.length * results.dataset.study.conditions.length;
    const [lowest] = overall;
    const field = isFinal
      ? `the ${ranked.length} setups in the protocol's final comparison`
      : `${ranked.length} setups`;

    return paragraph(
      `${ranked.length > 1 ? `Of ${field}, the closest was ${name(best)}, which` : name(best)} was on average ${decimal(sae / cells)} ${summedUnit(results.dataset.study.scores)} from ${reference}`,
      `(SAE ${decimal(sae, 1)} over ${counted(cells, "cell")}${bounds ? `, bounds ${decimal(bounds.sae_low, 1)} to ${decimal(bounds.sae_high, 1)}` : ""}).`,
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

export const equivalenceFinder: Finder = {
  topic: "Equivalence",
  table: "equivalence",
  say(results) {
    const { best, ofBest, name } = ranking(results);
    const [row] = withNumbers(ofBest("equivalence"), "cells", "equivalent", "different", "inconclusive");
    if (!best || !row) return "";
    if (isOneDraw(best, results))
      return `One draw from ${name(best)} gives no verdict on equivalence; run more repeats.`;
    if (row.cells === 0) return "";
    const [direction] = withNumbers(ofBest("direction"), "contrasts", "agree", "opposite");
    return paragraph(
      `Within a margin of ${describeMargins(results.dataset.study)}, ${name(best)} was equivalent to people in ${row.equivalent} of ${counted(row.cells, "cell")}, different in ${row.different}, and undecided in ${row.inconclusive}.`,
      direction &&
        direction.contrasts > 0 &&
        `Of ${counted(direction.contrasts, "significant difference")} that people made between conditions, it made ${direction.agree} in the same direction and ${direction.opposite} in the opposite one.`,
    );
  },
};

export const gapFinder: Finder = {
  topic: "Gaps",
  table: "amplification",
  say(results) {
    const rows = withNumbers(
      rowsOf(results, "amplification"),
      "amplification",
      "model_gap",
      "human_gap",
      "ci_low",
      "ci_high",
    );
    const { ranked, overall, isFinal } = rankedSetups(results);
    const field = new Set((isFinal ? ranked : overall).map(setupKey));
    const counting = rows.filter((row) => field.size === 0 || field.has(setupKey(row)));
    // The study's first gap is its main one.
    const [main = []] = groupBy(counting, ({ gap }) => gap).values();
    const [largest] = main.toSorted((left, right) => Math.abs(right.amplification) - Math.abs(left.amplification));
    if (!largest) return "";
    const above = main.filter(({ ci_low }) => ci_low > 0).length;
    const below = main.filter(({ ci_high }) => ci_high < 0).length;
    const { study, setups } = results.dataset;
    return paragraph(
      `For “${largest.label}”, the model's gap was larger than the people's, by a 95% interval, in ${above} of ${counted(main.length, "pairing")} of ${isFinal ? "final " : ""}setup and condition, and smaller in ${below}.`,
      `The widest departure was that of ${setupNamer(setups)(largest)} for ${labelOf(study.conditions, largest.condition)}: ${decimal(largest.model_gap)}, against ${decimal(largest.human_gap)} for people.`,
    );
  },
};

export const consistencyFinder: Finder = {
  topic: "Repeats",
  table: "consistency",
  say(results) {
    const rows = mostReal(withNumbers(rowsOf(results, "consistency"), "consistency_rate"));
    if (rows.length === 0) return "";
    const rates = rangeOf(
      rows.map((row) => row.consistency_rate),
      percent,
    );
    const alphas = withNumbers(rows, "krippendorff_alpha").map((row) => row.krippendorff_alpha);
    const who =
      rows.length === 1 && rows[0] ? setupNamer(results.dataset.setups)(rows[0]) : `the ${rows.length} repeated setups`;
    return `Asked again, ${who} gave the same answer every time to ${rates} of the items${alphas.length > 0 ? ` (Krippendorff's alpha ${rangeOf(alphas, coefficient)})` : ""}.`;
  },
};

export const sensitivityFinder: Finder = {
  topic: "Prompt sensitivity",
  table: "pss",
  say(results) {
    const shifts = mostReal(withNumbers(rowsOf(results, "pss"), "largest_shift"));
    const { scores } = results.dataset.study;
    // Shifts in unlike units have no largest, but PSS is a share of the range.
    const size = (row: Row) => Number(shareUnit(scores) ? row.largest_shift : row.pss);
    const [worst] = shifts.toSorted((left, right) => size(right) - size(left));
    const score = scores.find(({ id }) => id === worst?.score);
    const untested = rowsOf(results, "pss").some(({ prompts }) => prompts === 1);
    return paragraph(
      ...survivalSentences(results),
      worst &&
        score &&
        (shifts.some(({ largest_shift }) => largest_shift > 0)
          ? `${shareUnit(scores) ? "The largest" : "One"} shift was ${decimal(worst.largest_shift)} ${unitOf(score)}, in ${score.label} for ${setupNamer(shifts)(worst)} under a change of ${worst.category}.`
          : "No change moved any score."),
      untested && "Where a variant left a score's prompts as they were, it says nothing about robustness.",
    );
  },
};

export const replyFinder: Finder = {
  topic: "Replies",
  table: "calls",
  say(results) {
    const setups = mostReal(results.dataset.setups);
    const apart = results.dataset.setups.length - setups.length;
    const name = setupNamer(setups);
    const rows = mostReal(withNumbers(rowsOf(results, "calls"), "planned", "pending", "rated", "readable_share"));
    const finished = rows.reduce((total, { planned, pending }) => total + planned - pending, 0);
    if (finished === 0) return "";
    const rated = rows.reduce((total, row) => total + row.rated, 0);
    const poor = rows.filter(({ readable_share }) => readable_share < MOSTLY_READABLE);
    const altered = setups.filter(({ caveats }) => caveats.length > 0).length;
    const mixed = setups.filter(({ hosts, reportedModels }) => hosts.length > 1 || reportedModels.length > 1);
    return paragraph(
      `An answer could be read from ${count(rated)} of ${counted(finished, "finished call")}.`,
      poor.length > 0 &&
        `Treat with care the results of ${listOf(
          poor.map((row) => `${name(row)} with ${percent(row.readable_share)} readable`),
          3,
        )}.`,
      altered > 0 && `${counted(altered, "setup")} did not run exactly as asked; the methods say how.`,
      mixed.length > 0 && `Several hosts or model versions answered for ${listOf(mixed.map(name), 3)}.`,
      apart > 0 && `The findings leave out ${counted(apart, "simulated setup")}.`,
    );
  },
};
