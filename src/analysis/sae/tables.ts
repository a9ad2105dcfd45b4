import { groupBy } from "../../base/group-by.js";
import { ORIGINS } from "../../base/origin.js";
import { variantCategories } from "../../study/protocol-phases.js";
import { CELLS, integer, number, SETUP, SETUP_QUALITY, share, text, WEIGHTING } from "../columns.js";
import type { Setup } from "../dataset.js";
import { listOf } from "../prose/prose.js";
import { weightNotes } from "../prose/weights.js";
import { rowsFrom } from "../results.js";
import { type Samples, setupLabel, TIE } from "../samples.js";
import { type Layout, NO_MODELS, NO_PEOPLE, tabulate } from "../tabulate.js";
import { shareUnit, summedUnit } from "../units.js";
import { baselineTable } from "./baselines.js";
import { breakdownTables } from "./breakdown.js";
import { imageTable, type League, pairTable } from "./pairs.js";
import { LEAST_PEOPLE, type Reference, referenceOf, usesPublished, whyPublished } from "./reference.js";
import { boundsOf, firstShares, type Resamples, resample, resampledSae } from "./resampling.js";
import { type Candidate, candidateOf, rankCandidates, totalSae, unweightedSae } from "./sae.js";
import { variantTable } from "./variants.js";

const NO_REFERENCE = "No score has a value for people and, where the scores differ in unit, their SD.";

/** Tables of each model's sum of absolute errors (SAE) from people. `final` has any finalists of model selection. */
export function saeTables(samples: Samples, final: Setup[] = []) {
  const reference = referenceOf(samples);
  const resamples = reference && resample(samples, reference);
  const candidates = reference ? samples.models.map((model) => candidateOf(model, reference)) : [];
  // A simulated model must not change the rank of a real one.
  const byOrigin = groupBy(candidates, ({ model }) => model.setup.origin);
  const leagueOf = (members: Candidate[]): League => {
    const { shared, ranked, leftOut } = rankCandidates(members);
    const withDraws = ranked.map((one) => ({
      ...one,
      draws: resamples && resampledSae(resamples, one, shared),
    }));
    return { shared, ranked: withDraws, leftOut };
  };
  const leagues = ORIGINS.flatMap((origin) => (byOrigin.has(origin) ? leagueOf(byOrigin.get(origin) ?? []) : []));
  const unreferenced = samples.people.all.length > 0 || usesPublished(samples) ? NO_REFERENCE : NO_PEOPLE;
  const common = { notes: methodNotes(samples, reference), empty: reference ? NO_MODELS : unreferenced };
  const withoutWeights = unweightedSae(samples, reference);
  const hasVariants = variantCategories(samples.study.definition.models).categories.size > 0;
  // Rank the finalists of model selection separately, since picking the closest of all would be post hoc.
  const finalists = candidates.filter(({ model }) => final.includes(model.setup));
  const field = finalists.length > 0 ? [leagueOf(finalists)] : [];
  const finalTables = [
    {
      ...rankingTable(common, field, reference, resamples, withoutWeights),
      id: "sae_final" as const,
      title: "Distance from people in the protocol's final comparison",
    },
    {
      ...pairTable(common, field, true),
      id: "sae_final_pairs" as const,
      title: "Paired comparisons of the protocol's final setups",
    },
  ];
  return [
    ...(field.length > 0 ? finalTables : []),
    rankingTable(common, leagues, reference, resamples, withoutWeights),
    baselineTable(samples, reference, resamples, unreferenced),
    pairTable(common, leagues),
    imageTable(common, candidates, resamples),
    ...(hasVariants ? [variantTable(common, samples, leagues)] : []),
    ...breakdownTables(common, samples.study, candidates, reference?.cells ?? []),
  ];
}

function methodNotes(samples: Samples, reference: Reference | null): string[] {
  const { study } = samples;
  const notes = [
    reference?.kind === "published"
      ? `${whyPublished(samples)} SAE = sum of absolute errors between a model's medians over repeats and the means published in ${study.definition.analysis.published?.source}${reference.complete ? "" : `, a partial reference of ${reference.cells.length} cells`}. A cell is a score in a condition.`
      : "SAE = sum of absolute errors between a model's medians and the participants', over cells (scores in conditions).",
  ];
  notes.push(...weightNotes("Medians", [...(reference?.kind === "people" ? [samples.people] : []), ...samples.models]));
  if (!shareUnit(study.scores)) {
    notes.push(
      `The scores differ in unit, so in a sum over scores each error is in ${summedUnit(study.scores)}: divided by their SD on that score within conditions. A score without such an SD is left out.`,
    );
  }
  return notes;
}

function rankingTable(
  { notes, empty }: Pick<Layout, "notes" | "empty">,
  leagues: League[],
  reference: Reference | null,
  resamples: Resamples | null,
  withoutWeights: ReturnType<typeof unweightedSae>,
) {
  const total = [number("sae", "SAE"), number("sae_low", "Lower bound"), number("sae_high", "Upper bound"), CELLS];
  const shared = [
    integer("shared_cells", "Shared cells"),
    number("shared_sae", "SAE (shared cells)"),
    share("first_share", "Ranked first"),
  ];
  return tabulate(
    {
      id: "sae",
      title: "Distance of each model from people",
      columns: [
        ...SETUP,
        integer("rank", "Rank"),
        ...total,
        ...shared,
        text("reference", "Reference"),
        ...SETUP_QUALITY,
        ...WEIGHTING,
      ],
      notes,
      empty,
    },
    (note) => {
      if (!reference || leagues.length === 0) return [];
      if (resamples) {
        note(`Bounds (at least 95%) and the share ranked first come from ${resamples.count} resamples.`);
      } else if (reference.kind === "people") note(`Bounds need at least ${LEAST_PEOPLE} participants in every cell.`);
      if (leagues.length > 1) note("Real and simulated models are ranked separately.");

      return leagues.flatMap(({ shared, ranked, leftOut }) => {
        const unsettled = resamples ? ranked.filter(({ draws }) => !draws) : [];
        const series = ranked.flatMap(({ draws }) => (draws ? [draws.sae] : []));
        const firsts = resamples && unsettled.length === 0 ? firstShares(series, resamples.count) : [];
        if (unsettled.length > 0) {
          note(
            `A model that samples its answers needs three repeats (five if there is one cell), two of them readable in every cell, for its bounds, and for anyone's share of first places. Too few: ${listOf(
              unsettled.map(({ model }) => setupLabel(model.setup)),
              8,
            )}.`,
          );
        }
        const whyLeftOut = ({ model }: (typeof leftOut)[number]) =>
          model.setup.calls.pending > 0 ? "Not ranked, being unfinished" : "Too few readable cells to be ranked";
        for (const [why, setups] of groupBy(leftOut, whyLeftOut)) {
          const labels = setups.map(({ model }) => setupLabel(model.setup));
          note(`${why}: ${listOf(labels, 8)}.`);
        }
        const places = ranked.map(({ rank, sharedSae }, index) => ({
          rank,
          shared_cells: shared.length,
          shared_sae: sharedSae,
          first_share: firsts[index] ?? null,
        }));
        return [...ranked, ...leftOut].map((candidate, index) => {
          const sae = totalSae(candidate, reference);
          if (sae === null)
            note("There is no total where a cell is missing. Ranks rest on the cells that all ranked setups share.");
          const known = shared.length === reference.cells.length ? ranked[index]?.draws : null;
          const draws =
            sae === null || !resamples ? null : (known ?? resampledSae(resamples, candidate, reference.cells));
          if (draws && draws.margin <= TIE) note("There are no bounds where resampling hardly ever moves a median.");
          const bounds = draws && draws.margin > TIE ? boundsOf(draws) : null;
          return {
            ...candidate.model.compared,
            ...places[index],
            sae,
            ...bounds,
            cells: candidate.medians.size,
            reference: reference.kind,
            ...withoutWeights(candidate.model),
          };
        });
      });
    },
  );
}

export const saeRows = rowsFrom<typeof saeTables>();
