import { groupBy } from "../../base/group-by.js";
import { counted } from "../../base/words/counted.js";
import type { Finding } from "../analysis.js";
import { doubtsAbout } from "../prose/doubts.js";
import { decimal } from "../prose/numbers.js";
import { listOf, paragraph } from "../prose/prose.js";
import { scorePhrase } from "../prose/score-names.js";
import { setupKey } from "../prose/setup-names.js";
import type { Results } from "../results.js";
import { hasSampledScore, samplesOf, TIE } from "../samples.js";
import { studyKind } from "../study-kind.js";
import type { Row } from "../table.js";
import { shareUnit } from "../units.js";
import { asksForCloseness } from "./ranked-setups.js";
import type { ToldRanking } from "./ranking.js";
import { boundsCell, distanceUnit, rankingDisplay, rankingOf } from "./ranking.js";
import { whyPublished } from "./reference.js";

const MOST_NAMED = 3;

/** Whether the row's model answers with randomness and was asked only once. */
export function isOneDraw(row: Row, { dataset }: Results): boolean {
  const setups = dataset.setups.filter((setup) => setupKey(setup) === setupKey(row));
  return samplesOf({ ...dataset, participants: [], setups }).models.some(
    (model) =>
      model.kind === "repeats" &&
      hasSampledScore(model, dataset.study) &&
      model.all.every(({ repeat }) => repeat === 1),
  );
}

export function closestHeadline(results: Results): string[] {
  const ranking = rankingOf(results);
  if (!ranking) return [];
  const { best, ranked, rivals, name, reference, isFinal } = ranking;
  const { study } = results.dataset;
  const distance = `${decimal(best.shared_sae / best.shared_cells)} ${distanceUnit(results)} from ${reference} on average`;
  const level = rivals.filter(({ isBehind }) => !isBehind).map(({ row }) => name(row));
  const blind = ranking.yardsticks.find(({ yardstick }) => yardstick === "condition_blind");
  const lead =
    blind && best.shared_sae >= blind.sae
      ? ", which is no closer than ignoring the conditions altogether"
      : level.length > 0
        ? `, though it was not shown to be closer than ${level.length > MOST_NAMED ? "several others" : listOf(level)}`
        : "";
  const part =
    best.shared_cells < study.scores.length * study.conditions.length ? ", on the scores that could be compared" : "";
  return [
    ranked.length === 1
      ? `The answers of ${name(best)} were ${distance}${part}${lead}.`
      : `The closest ${isFinal ? "of the models in the final comparison" : "model"} was ${name(best)}, ${distance}${part}${lead}.`,
  ];
}

function definition({ best, reference }: ToldRanking, { dataset: { study } }: Results): string {
  const all = study.scores.length * study.conditions.length;
  const [only, second] = study.scores;
  const scope =
    only && !second
      ? `the conditions, for ${scorePhrase(study, only.id)} alone`
      : `every score${study.conditions.length > 1 ? " in every condition" : ""}`;
  return paragraph(
    `A model's distance from people is its sum of absolute errors (SAE): how far its medians lie from ${reference}, added up over ${best.shared_cells === all ? scope : `the ${counted(best.shared_cells, "median")} that could be compared, which leaves part of the study out`}.`,
    !shareUnit(study.scores) &&
      "As the scores differ in unit, each distance is counted in the people's standard deviations.",
  );
}

function rankingSentences({ best, ranked, rivals, name, isFinal }: ToldRanking, results: Results) {
  const bounds = boundsCell(best);
  const size = `an SAE of ${decimal(best.shared_sae, 1)}${bounds ? `, 95% bounds ${bounds}` : ""}, or ${decimal(best.shared_sae / best.shared_cells)} ${distanceUnit(results)} for each median`;
  const withSae = ({ row }: (typeof rivals)[number]) => `${name(row)} (${decimal(row.shared_sae, 1)})`;
  const kinds = groupBy(rivals, ({ row, isBehind, lead }) =>
    row.rank === best.rank ? "tied" : isBehind ? "behind" : lead ? "level" : "untested",
  );
  const about = (kind: Parameters<typeof kinds.get>[0], sentence: (names: string) => string) => {
    const own = kinds.get(kind);
    return own && sentence(listOf(own.map(withSae), MOST_NAMED));
  };
  return [
    ranked.length === 1
      ? `The answers of ${name(best)} had ${size}.`
      : `${isFinal ? "In the protocol's final comparison, the" : "The"} closest was ${name(best)}, with ${size}.`,
    about("tied", (names) => `It tied with ${names}.`),
    about("level", (names) => `It was not clearly closer than ${names}.`),
    about("behind", (names) => `It was clearly closer than ${names}.`),
    about("untested", (names) => `The data allow no test of its lead over ${names}.`),
  ];
}

function yardstickSentences({ ranked, yardsticks, name, isFinal }: ToldRanking) {
  const [second, person, blind] = ["second_sample", "one_person", "condition_blind"].map((id) =>
    yardsticks.find(({ yardstick }) => yardstick === id),
  );
  const sizes = [
    ...(second ? [`a second sample of people would be expected to have an SAE of ${decimal(second.sae, 1)}`] : []),
    ...(person ? [`a single participant would have ${second ? "" : "an SAE of "}${decimal(person.sae, 1)}`] : []),
  ];
  const worse = ranked.filter(({ shared_sae }) => blind && shared_sae >= blind.sae).map(name);
  const narrowly = ranked
    .filter(
      ({ sae, shared_sae, sae_high }) =>
        blind && sae === shared_sae && shared_sae < blind.sae && (sae_high ?? 0) >= blind.sae,
    )
    .map(name);
  const setup = isFinal ? "setup in the final comparison" : "ranked setup";
  const outcome =
    worse.length === 0
      ? `${ranked.length > 1 ? `every ${setup}` : "the model"} had a lower SAE`
      : worse.length === ranked.length
        ? `${ranked.length > 1 ? `no ${setup} had a` : "the model had no"} lower SAE`
        : `every ${setup} had a lower SAE, except ${listOf(worse, MOST_NAMED)}`;
  return [
    sizes.length > 0 && `As a yardstick, ${sizes.join(", and ")}.`,
    blind &&
      `Ignoring the conditions, by giving all of them the people's overall median, would give ${decimal(blind.sae, 1)}; ${outcome}.`,
    narrowly.length > 0 && `However, the bounds of ${listOf(narrowly, MOST_NAMED)} include that value.`,
  ];
}

/** What a reader must know before relying on the ranking. */
function qualifications({ best, ranked, overall, isFinal, unfinished, unranked, name }: ToldRanking, results: Results) {
  const [lowest] = overall;
  return [
    best.weighted &&
      `The medians are weighted${best.unweighted_estimate !== null && best.sae === best.shared_sae ? `; without the weights the SAE is ${decimal(best.unweighted_estimate, 1)}` : ""}.`,
    best.reference === "published" && whyPublished(samplesOf({ ...results.dataset, setups: [] })),
    isOneDraw(best, results) &&
      `As ${name(best)} samples its answers and was asked once, asking again could give another distance.`,
    unfinished > 0 && `${counted(unfinished, "setup is", "setups are")} not ranked, being unfinished.`,
    unranked > 0 && `${counted(unranked, "setup")} gave too few readable answers to be ranked.`,
    isFinal &&
      lowest &&
      (lowest.shared_cells !== best.shared_cells || lowest.shared_sae < best.shared_sae - TIE) &&
      setupKey(lowest) !== setupKey(best) &&
      `Picked afterwards from all setups, the smallest SAE would be ${decimal(lowest.shared_sae, 1)}${lowest.shared_cells === best.shared_cells ? "" : ` over ${counted(lowest.shared_cells, "median")}`}, for ${name(lowest)}.`,
    !isFinal &&
      ranked.some((row) => row !== best && row.model === best.model) &&
      "The closest setup is the best of several of one model, which flatters that model.",
    doubtsAbout([best], results),
  ];
}

/** A study that ran the protocol but has another main question gets one paragraph, and no table. */
const isAside = (results: Results) => studyKind(results) !== "closeness" && asksForCloseness(results.dataset);

export const closestFinding: Finding = {
  topic: "Which model came closest to people",
  table: "sae",
  part: (results) => (asksForCloseness(results.dataset) ? "models" : null),
  say(results) {
    const ranking = rankingOf(results);
    if (!ranking) return "";
    const first = paragraph(definition(ranking, results), ...rankingSentences(ranking, results));
    const [people, blind] = yardstickSentences(ranking);
    const doubts = qualifications(ranking, results);
    return isAside(results) ? paragraph(first, people, ...doubts) : [first, paragraph(people, blind, ...doubts)];
  },
  show: (results) => (isAside(results) ? [] : [...rankingDisplay(results), { figure: "sae" }]),
};
