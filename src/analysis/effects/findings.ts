import { groupBy } from "../../base/group-by.js";
import type { Finding } from "../analysis.js";
import type { Judged } from "../compare/named-effects.js";
import { byModel, wasCompared } from "../compare/named-effects.js";
import type { ComparedRow } from "../compare/rows.js";
import { effectsAcrossModels, modelInFull, NOT_COMPARED } from "../compare/standings.js";
import { unevenDraws } from "../compare/uneven-draws.js";
import { differsFromPeople } from "../compare/verdict-words.js";
import { capitalised, withInterval } from "../prose/apa.js";
import { doubtsAbout } from "../prose/doubts.js";
import { listOf, paragraph } from "../prose/prose.js";
import { setupNamer } from "../prose/setup-names.js";
import type { Results } from "../results.js";
import { tellsEffects } from "../study-kind.js";
import type { Comparison } from "./comparisons.js";
import {
  byOutcome,
  direction,
  isInteraction,
  leadingFirst,
  primaryComparisons,
  restsOnRepeats,
  survives,
  withOutcomes,
} from "./comparisons.js";
import { effectsDisplay } from "./display.js";
import { peopleParagraphs } from "./people-sentences.js";

const MOST = { models: 3, effects: 6, outcomes: 4 };

const hasModels = (results: Results) => primaryComparisons(results).some(({ models }) => models.length > 0);

export const peopleFinding: Finding = {
  topic: "Effects",
  table: "effects",
  part: (results) => (tellsEffects(results) ? "people" : null),
  say: peopleParagraphs,
  show: (results) => (hasModels(results) ? [] : effectsDisplay(results)),
};

/** Where a model's estimate is of another kind than the people's beside it. */
function unlikePeople(judged: ReturnType<typeof byModel>[number]): string | false {
  const lacks = (key: "weighted" | "adjusted_for") =>
    judged.some(({ effect, row }) => effect.people?.[key] && !row[key]);
  const kinds = [
    ...(lacks("weighted") ? ["weighted"] : []),
    ...(lacks("adjusted_for") ? ["adjusted for the covariates"] : []),
  ];
  return kinds.length > 0 && `Unlike the people's, its effects are not ${kinds.join(" or ")}.`;
}

/** One model beside people, outcome by outcome. With many outcomes, those on which it differs come first. */
function besidePeople(name: string, judged: Judged<Comparison>[], outcomes: number): string {
  if (outcomes === 1) return modelInFull(name, judged);
  const groups = [...groupBy(judged.filter(wasCompared), ({ effect }) => effect.printed)];
  if (groups.length === 0) return modelInFull(name, []);
  const differs = ([, own]: (typeof groups)[number]) => own.some(({ row }) => differsFromPeople(row));
  const told = groups.length <= MOST.outcomes ? groups : groups.filter(differs).slice(0, MOST.outcomes);
  const [differing, alike] = [true, false].map((wanted) =>
    groups.filter((one) => !told.includes(one) && differs(one) === wanted).map(([{ phrase }]) => phrase),
  );
  return paragraph(
    ...told.map(([{ phrase }, own]) => modelInFull(`On ${phrase}, ${name}`, own)),
    !!differing?.length &&
      `It also differed from people in at least one effect on ${listOf(differing, MOST.outcomes)}.`,
    !!alike?.length &&
      `${told.length > 0 ? "It" : name} did not clearly differ from people in any effect on ${listOf(alike, MOST.outcomes)}.`,
  );
}

/** A model's own effects, where there are no people to set them against. */
function alone(name: string, judged: { effect: Comparison; row: ComparedRow }[]): string {
  const main = judged.filter(({ effect }) => !isInteraction(effect));
  const sentences = main.slice(0, MOST.effects).map(({ effect: { planned, printed }, row }, place) => {
    const claim = `${printed.phrase} ${direction(planned, row)}, with a difference of ${withInterval(printed, row)}${printed.unit}.`;
    return place === 0 ? `For ${name}, ${claim}` : capitalised(claim);
  });
  return paragraph(...sentences, sentences.length < judged.length && "Its other effects are in the table.");
}

/** Why the effects of a model that was only asked repeatedly can be imprecise, or can seem to come from nowhere. */
function aboutRepeats(all: Comparison[], results: Results): string | false {
  const compared = all.flatMap(({ models }) => models.filter(({ verdict }) => verdict));
  const uneven = unevenDraws(results);
  return (
    restsOnRepeats(compared, results) &&
    paragraph(
      "A setup that was asked only a few times has wide intervals even where its answers agreed, because a minimum variance is assumed for them.",
      uneven,
      uneven &&
        "In such a setup, an effect of the conditions can look like an effect of those values, and the other way round.",
    )
  );
}

export const modelsFinding: Finding = {
  topic: "Effects in the models",
  table: "effects",
  part: (results) => (tellsEffects(results) ? "models" : null),
  say(results) {
    const nameOf = setupNamer(results.dataset.setups);
    const outcomes = byOutcome(results);
    const all = outcomes.flat();
    const models = byModel(all);
    const hasPeople = all.some(({ people }) => people);
    const rows = models.map(([{ row }]) => row);
    const doubts = paragraph(aboutRepeats(all, results), doubtsAbout(rows, results));
    if (models.length > MOST.models && hasPeople) {
      const compared = leadingFirst(withOutcomes(all), results).filter((one) =>
        one.models.some(({ verdict }) => verdict),
      );
      const leading = compared.filter(
        (one, place) => place === 0 || survives(one.people) || one.models.some(differsFromPeople),
      );
      return paragraph(
        effectsAcrossModels(leading.slice(0, MOST.effects), all.length, results) || NOT_COMPARED,
        doubts,
      );
    }
    const paragraphs = models.slice(0, MOST.models).map((judged) => {
      const name = nameOf(judged[0].row);
      return hasPeople
        ? paragraph(besidePeople(name, judged, outcomes.length), unlikePeople(judged))
        : alone(name, judged);
    });
    return [...paragraphs, paragraph(models.length > MOST.models && "The supplement has the other setups.", doubts)];
  },
  show: (results) => (hasModels(results) ? [...effectsDisplay(results), { figure: "effects" }] : []),
};
