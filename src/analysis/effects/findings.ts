import { groupBy } from "../../base/group-by.js";
import type { Finding } from "../analysis.js";
import type { ComparedRow } from "../compare/rows.js";
import type { Judged } from "../compare/verdict-words.js";
import { byModel, differsFromPeople, effectColumns, effectInBrief, modelInFull } from "../compare/verdict-words.js";
import type { Display } from "../display.js";
import { grouped } from "../display.js";
import { groupingLabel, groupLabel } from "../groups.js";
import { capitalised, clauses, unsigned, withInterval } from "../prose/apa.js";
import { doubtsAbout } from "../prose/doubts.js";
import { outcomeTitle } from "../prose/outcome-names.js";
import { listOf, paragraph } from "../prose/prose.js";
import { setupKey, setupNamer } from "../prose/setup-names.js";
import type { Results } from "../results.js";
import { mostReal } from "../results.js";
import { present } from "../samples.js";
import { studyKind } from "../study-kind.js";
import type { Comparison } from "./comparisons.js";
import {
  byOutcome,
  direction,
  isInteraction,
  leadingFirst,
  primaryComparisons,
  survives,
  withOutcome,
  withOutcomes,
} from "./comparisons.js";
import { peopleParagraphs } from "./people-sentences.js";
import { effectRows } from "./tables.js";

const MOST = { models: 3, effects: 6, groups: 3, outcomes: 4 };

const isExperiment = (results: Results) => studyKind(results) === "experiment";

/** The effects with their intervals, people beside models. */
function effectsDisplay(results: Results): Display[] {
  const outcomes = byOutcome(results);
  const columns = effectColumns(outcomes.flat(), results);
  const { rows, rest } = grouped(
    outcomes.map((own) => ({
      heading: outcomeTitle(own[0].printed, "percentage points"),
      rows: own.map((one) => [one.planned.label, ...columns.cellsOf(one)]),
    })),
    "effects",
  );
  const [only, second] = outcomes;
  if (!only) return [];
  const head = ["Effect", ...columns.head];
  const isMarked = (key: "weighted" | "adjusted_for") =>
    only.some(({ people, models }) => (people ?? models[0])?.[key]);
  const how = listOf([
    ...(isMarked("weighted") ? ["weighted"] : []),
    ...(isMarked("adjusted_for") ? ["adjusted for the covariates"] : []),
  ]);
  return [
    {
      id: "effects",
      title: second ? "Effects on the primary outcomes" : `Effects on ${only[0].printed.phrase}`,
      ...{ head, rows, words: columns.isApart ? [0, head.length - 1] : [0] },
      note: paragraph(
        `Differences between means${second ? "" : only[0].printed.unit && `, in${only[0].printed.unit}`}, with 95% CIs${how && `, ${how}`}.`,
        columns.note,
        rest,
      ),
    },
  ];
}

const hasModels = (results: Results) => primaryComparisons(results).some(({ models }) => models.length > 0);

export const peopleFinding: Finding = {
  topic: "Effects",
  table: "effects",
  part: (results) => (isExperiment(results) ? "people" : null),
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
  const groups = [...groupBy(judged, ({ effect }) => effect.printed)];
  const differs = ([, own]: (typeof groups)[number]) => own.some(({ row }) => differsFromPeople(row));
  const told = groups.length <= MOST.outcomes ? groups : groups.filter(differs).slice(0, MOST.outcomes);
  const [differing, alike] = [true, false].map((wanted) =>
    groups.filter((one) => !told.includes(one) && differs(one) === wanted).map(([{ phrase }]) => phrase),
  );
  return paragraph(
    ...told.map(([{ phrase }, own]) => modelInFull(`On ${phrase}, ${name}`, own)),
    !!differing?.length && `It also differed from people in some effects on ${listOf(differing, MOST.outcomes)}.`,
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

export const modelsFinding: Finding = {
  topic: "Effects in the models",
  table: "effects",
  part: (results) => (isExperiment(results) ? "models" : null),
  say(results) {
    const nameOf = setupNamer(results.dataset.setups);
    const outcomes = byOutcome(results);
    const all = outcomes.flat();
    const models = byModel(all);
    const hasPeople = all.some(({ people }) => people);
    const doubts = doubtsAbout(
      models.map(([{ row }]) => row),
      results,
    );
    if (models.length > MOST.models && hasPeople) {
      const leading = leadingFirst(all, results).filter(
        (one, place) => place === 0 || survives(one.people) || one.models.some(differsFromPeople),
      );
      const claims = present(
        leading
          .slice(0, MOST.effects)
          .map((one) => effectInBrief(outcomes.length > 1 ? withOutcome(one) : one, nameOf)),
      );
      return [
        paragraph(
          ...claims.map((claim) => `${capitalised(claim)}.`),
          claims.length < all.length && "The other effects are in the table.",
          doubts,
        ),
      ];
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

export const groupsFinding: Finding = {
  topic: "Effects by group",
  table: "effects_by_group",
  part: (results) => (primaryComparisons(results).some(({ people }) => people) ? "people" : "models"),
  say(results) {
    const { study, setups } = results.dataset;
    const differences = effectRows(results, "effects_by_group").filter(({ minus, ci_low }) => minus && ci_low !== null);
    const people = differences.filter(({ kind }) => kind === "people");
    const models = [...groupBy(mostReal(differences.filter(({ kind }) => kind === "model")), setupKey).values()];
    const effects = withOutcomes(primaryComparisons(results));
    const sentences = [people, ...models.slice(0, MOST.models)].map((rows) => {
      const [first] = rows;
      if (!first) return false;
      const clear = rows.filter(survives).flatMap((row) => {
        const effect = effects.find(
          ({ outcome, planned }) => outcome.id === row.outcome && planned.id === row.contrast,
        );
        const [group, other] = [row.group, row.minus].map((id) => groupLabel(study, row.by, id));
        return effect
          ? `the ${effect.name} was ${(row.estimate ?? 0) > 0 ? "more positive" : "more negative"} for ${group} than for ${other}, by ${withInterval(effect.printed, unsigned(row))}`
          : [];
      });
      const who = first.kind === "people" ? "Among people" : `For ${setupNamer(setups)(first)}`;
      const by = listOf(new Set(rows.map((row) => groupingLabel(study, row.by))));
      if (clear.length === 0) return `${who}, no effect clearly differed by ${by}, after Holm's correction.`;
      return `${who}, ${clauses(clear.slice(0, MOST.groups))}${clear.length > MOST.groups ? "; the supplement has further differences between groups" : ""}.`;
    });
    return paragraph(...sentences);
  },
  show: () => [{ figure: "effects_by_group" }],
};
