import { groupBy } from "../../base/group-by.js";
import { sum } from "../../stats/moments.js";
import { capitalised, withInterval } from "../prose/apa.js";
import { count } from "../prose/numbers.js";
import { listOf, paragraph } from "../prose/prose.js";
import { setupNamer } from "../prose/setup-names.js";
import type { Results } from "../results.js";
import type { Judged, NamedEffect } from "./named-effects.js";
import { byModel, listEffects, wasCompared } from "./named-effects.js";
import type { ComparedRow } from "./rows.js";
import { showsEffect } from "./rows.js";
import { differsFromPeople, isApart } from "./verdict-words.js";

const MOST_NAMED = 4;

/**
 * What a reader is told of a model's effect, in the order in which they should hear it: the verdict or, where that is
 * undecided, who showed the effect. Each is worded with the model as its subject, and with the effect.
 */
const STANDINGS = {
  reversed: {
    did: (effects: string) => `showed ${effects} in the opposite direction to people`,
    was: (models: string) => `was reversed in ${models}`,
  },
  missed: {
    did: (effects: string) => `did not show ${effects}, although people did`,
    was: (models: string) => `was shown by people but not by ${models}`,
  },
  invented: {
    did: (effects: string) => `showed ${effects}, although people did not`,
    was: (models: string) => `was shown by ${models} but not by people`,
  },
  larger: {
    did: (effects: string) => `showed ${effects} more strongly than people`,
    was: (models: string) => `was larger in ${models} than among people`,
  },
  smaller: {
    did: (effects: string) => `showed ${effects} more weakly than people`,
    was: (models: string) => `was smaller in ${models} than among people`,
  },
  apart: {
    did: (effects: string) => `clearly differed from people on ${effects}`,
    was: (models: string) => `clearly differed between people and ${models}`,
  },
  matched: {
    did: (effects: string) => `matched people on ${effects}`,
    was: (models: string) => `was equivalent among people and in ${models}`,
  },
  matchedNone: {
    did: (effects: string) => `matched people on ${effects}, which neither clearly showed`,
    was: (models: string) => `was equivalent among people and in ${models}, and significant in neither`,
  },
  both: {
    did: (effects: string) =>
      `showed ${effects} in the same direction as people, but the data are too imprecise to say whether the sizes are equal`,
    was: (models: string) =>
      `was significant and in the people's direction in ${models}, but the data are too imprecise to say whether the sizes are equal`,
  },
  onlyPeople: {
    did: (effects: string) =>
      `did not clearly show ${effects}, but its estimate did not clearly differ from the people's either`,
    was: (models: string) => `did not clearly differ either from zero or from the people's in ${models}`,
  },
  onlyModel: {
    did: (effects: string) =>
      `showed ${effects} significantly and people did not, but the two estimates did not clearly differ`,
    was: (models: string) =>
      `was significant in ${models} and not among people, but the estimates did not clearly differ`,
  },
  neither: {
    did: (effects: string) => `gave no clear evidence of ${effects}, and nor did people`,
    was: (models: string) => `was significant neither among people nor in ${models}`,
  },
};

type Standing = keyof typeof STANDINGS;
const ORDER = Object.keys(STANDINGS) as Standing[];

function standingIn({ effect: { people }, row }: Judged): Standing | null {
  if (!people || row.verdict === null) return null;
  if (isApart(row)) return "apart";
  if (row.verdict === "matched" && !showsEffect(row) && !showsEffect(people)) return "matchedNone";
  if (row.verdict !== "undecided") return row.verdict as Standing;
  if (showsEffect(people)) return showsEffect(row) ? "both" : "onlyPeople";
  return showsEffect(row) ? "onlyModel" : "neither";
}

function byStanding<One extends Judged>(judged: One[]): [Standing, One[]][] {
  const groups = groupBy(judged, standingIn);
  return ORDER.flatMap((standing): [Standing, One[]][] =>
    groups.has(standing) ? [[standing, groups.get(standing) ?? []]] : [],
  );
}

/** How one model stands to people on some effects, as the rest of a sentence that starts with its name. */
export function modelInBrief(judged: Judged[]): string {
  const parts = byStanding(judged).map(([standing, own]) =>
    STANDINGS[standing].did(listEffects(own.map(({ effect }) => effect))),
  );
  return parts.join("; it ") || "could not be compared with people";
}

const MOST_WITH_NUMBERS = 6;

/**
 * Sentences on one model, the first starting with `subject`. Differences from people come first, with the numbers of
 * both. If there are few effects, all have their numbers.
 */
export function modelInFull(subject: string, judged: Judged[]): string {
  const sorted = byStanding(judged).flatMap(([standing, own]) => own.map((one) => ({ ...one, standing })));
  const told = sorted
    .filter(
      ({ effect, row, standing }) =>
        differsFromPeople(row) ||
        (!effect.isSummary && (judged.length < MOST_NAMED || standing === "onlyModel" || standing === "onlyPeople")),
    )
    .slice(0, MOST_WITH_NUMBERS);
  const claims = [
    ...told.map(({ effect, row, standing }) => {
      const { printed, people, name } = effect;
      return `${STANDINGS[standing].did(`the ${name}`)}: ${withInterval(printed, row)}, against ${withInterval(printed, people)} among people${printed.isShare ? ", in percentage points" : ""}`;
    }),
    ...byStanding(sorted.filter((one) => !told.includes(one))).map(([, own]) => modelInBrief(own)),
  ];
  return paragraph(
    ...(claims.length > 0 ? claims : [modelInBrief([])]).map(
      (claim, place) => `${place === 0 ? subject : "It"} ${claim}.`,
    ),
    told.some(({ row }) => row.se === 0) && "Where its answers did not vary, its effect has no interval.",
  );
}

function namedModels(rows: ComparedRow[], { dataset }: Results): string {
  return listOf(rows.map(setupNamer(dataset.setups)), MOST_NAMED - 1);
}

/** How many models stand to people on one effect, as claims that can each follow its name. */
function claimsOn(effect: NamedEffect, results: Results): string[] {
  const groups = byStanding(effect.models.map((row) => ({ effect, row })));
  const hasAll = sum(groups.map(([, { length }]) => length)) === results.dataset.setups.length;
  return groups.map(([standing, own], place) => {
    const isRest =
      own.length > MOST_NAMED &&
      groups.every(([, other], at) => at === place || (at < place && other.length <= MOST_NAMED));
    const every = `${["missed", "onlyPeople", "neither"].includes(standing) ? "any" : "every"} ${place > 0 ? "other " : ""}setup`;
    return STANDINGS[standing].was(
      hasAll && isRest
        ? every
        : namedModels(
            own.map(({ row }) => row),
            results,
          ),
    );
  });
}

/** The numbers of the one or two models that differ from people, since the table may have no column for them. */
function sizesOfFew({ printed, people, models }: NamedEffect, { dataset }: Results): string | false {
  const differing = models.filter(differsFromPeople);
  const sizes = differing.map((row) => `${withInterval(printed, row)} in ${setupNamer(dataset.setups)(row)}`);
  return (
    (sizes.length === 1 || sizes.length === 2) &&
    `Its size${printed.isShare ? ", in percentage points," : ""} was ${listOf(sizes)}, against ${withInterval(printed, people)} among people.`
  );
}

/** A sentence on each of some effects, out of `all`, across many models. */
export function effectsAcrossModels(effects: NamedEffect[], all: number, results: Results): string {
  const told = effects.flatMap((effect) => {
    const claim = claimsOn(effect, results).join(". It ");
    const untested = effect.models.filter(({ verdict }) => verdict === null);
    const sentence = paragraph(`The ${effect.name} ${claim}.`, sizesOfFew(effect, results));
    return claim ? { sentence, untested: namedModels(untested, results) } : [];
  });
  const [first, second] = told;
  if (!first) return "";
  const isShared = !!second && told.every(({ untested }) => untested === first.untested);
  return paragraph(
    ...told.flatMap(({ sentence, untested }) => [
      sentence,
      !isShared && untested && `It could not be tested in ${untested}.`,
    ]),
    isShared && first.untested && `These effects could not be tested in ${first.untested}.`,
    told.length < all && "The other effects are in the table.",
  );
}

const MOST_IN_OPENING = 2;

/**
 * The opening's sentences on the models. Each of a few gets its own, from `ofModel`. Of many, it says which differ from
 * people at all, and on which effect most do. `topic`, such as "On that outcome, ", goes before the claims.
 */
export function modelsInBrief<Effect extends NamedEffect>(
  effects: Effect[],
  results: Results,
  ofModel: (name: string, judged: Judged<Effect>[]) => string,
  topic = "",
): string[] {
  const { setups } = results.dataset;
  const models = byModel(effects).filter((judged) => judged.some(wasCompared));
  if (models.length === 0) return setups.length > 0 ? [NOT_COMPARED] : [];
  if (models.length <= MOST_IN_OPENING)
    return models.map((judged) => topic + ofModel(setupNamer(setups)(judged[0].row), judged));

  const named = (own: typeof models) =>
    namedModels(
      own.map(([{ row }]) => row),
      results,
    );
  const differing = models.filter((judged) => judged.some(({ row }) => differsFromPeople(row)));
  const alike = models.filter((judged) => !differing.includes(judged));
  const matching = alike.filter(
    (judged) => judged.filter(({ row }) => row.verdict === "matched").length === effects.length,
  );
  const all = `the ${count(models.length)} model setups${models.length < setups.length ? " that could be compared" : ""}`;
  const matched = matching.length > 0 ? `; ${named(matching)} matched them throughout` : "";
  if (matching.length === models.length) return [capitalised(`${topic}all of ${all} matched people throughout.`)];
  if (differing.length === 0)
    return [
      capitalised(
        `${topic}none of ${all} clearly differed from people${matched || ", but the data cannot show that any matches them throughout"}.`,
      ),
    ];
  const who =
    alike.length === 0
      ? `all of ${all}`
      : alike.length < differing.length
        ? `of ${all}, all except ${named(alike)}`
        : `of ${all}, only ${named(differing)}`;
  const size = ({ models: rows }: NamedEffect) => rows.filter(differsFromPeople).length;
  const [most] = effects.toSorted((first, second) => size(second) - size(first)) as [Effect];
  const claim = claimsOn({ ...most, models: most.models.filter(differsFromPeople) }, results).join("; it ");
  const isCommonest = differing.length > 1 && effects.every((one) => one === most || size(one) < size(most));
  const isOnly = effects.every((one) => one === most || size(one) === 0);
  return [
    `${capitalised(topic + who)} clearly differed from people${isOnly ? "" : " in at least one effect"}${matched || (alike.length > 0 ? "; the data on the others are too imprecise to tell whether any matches people throughout" : "")}.`,
    isOnly
      ? `The ${most.name} ${claim}.`
      : isCommonest
        ? `They differed most often in the ${most.name}, which ${claim}.`
        : `For example, the ${most.name} ${claim}.`,
  ];
}

export const NOT_COMPARED = "No model could be compared with people.";
