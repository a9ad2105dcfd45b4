import { groupBy } from "../../base/group-by.js";
import type { Finding } from "../analysis.js";
import { closestFirst } from "../distributions/findings.js";
import { featuredSetups } from "../drawing/featured-setups.js";
import { capitalised } from "../prose/apa.js";
import { paragraph } from "../prose/prose.js";
import { setupKey, setupNamer } from "../prose/setup-names.js";
import { reliabilityHeadline } from "../reliability/findings.js";
import type { Results } from "../results.js";
import { studyKind } from "../study-kind.js";
import type { MeanComparison } from "./cells.js";
import { meansByOutcome } from "./cells.js";
import { meansDisplay } from "./display.js";
import { answerClauses, besidePeople, byCondition } from "./sentences.js";
import type { MeanRow } from "./tables.js";
import { meanRows } from "./tables.js";

const MOST = { models: 3, sentences: 8, brief: 2 };

const isDescriptive = (results: Results) => ["survey", "inventory"].includes(studyKind(results));
function byModels(all: MeanComparison[]) {
  return [
    ...groupBy(
      all.flatMap((one) => one.models.map((row) => ({ one, row }))),
      ({ row }) => setupKey(row),
    ).values(),
  ];
}

const weightedWords = (all: MeanComparison[]) =>
  all.some(({ people }) => people?.weighted) ? ", with their survey weights" : "";

const rowIn = (model: MeanRow) => (one: MeanComparison) => one.models.find((row) => setupKey(row) === setupKey(model));

export function meansHeadline(results: Results): string[] {
  const all = meansByOutcome(results).flat();
  const nameOf = setupNamer(results.dataset.setups);
  const models = byModels(all);
  const inBrief = (who: string, rowOf: Parameters<typeof answerClauses>[1]) =>
    `${who}, ${answerClauses(all, rowOf, true).slice(0, MOST.brief).join("; ")}.`;
  if (!hasPeople(results))
    return models.slice(0, MOST.brief).map(([{ row }]) => inBrief(`For ${nameOf(row)}`, rowIn(row)));
  // An inventory opens with its reliability, and several models are summed up by their distances or their structure.
  const isInventory = studyKind(results) === "inventory";
  const isSummedUp = models.length > 1 && (isInventory || closestFirst(results).length > 0);
  return [
    ...(isInventory && reliabilityHeadline(results).length > 0
      ? []
      : [inBrief(`Among people${weightedWords(all)}`, ({ people }) => people)]),
    ...(isSummedUp ? [] : models.slice(0, MOST.brief)).map((means) => besidePeople(nameOf(means[0].row), means, true)),
  ];
}

const hasModels = (results: Results) => meanRows(results, "means").some(({ kind }) => kind === "model");
const hasPeople = (results: Results) => meanRows(results, "means").some(({ kind }) => kind === "people");

function featuredModels(results: Results) {
  const models = byModels(meansByOutcome(results).flat());
  const { featured, others } = featuredSetups(
    models.map(([{ row }]) => row),
    results,
    MOST.models,
  );
  const named = featured.flatMap(({ key, name }) =>
    models.filter(([{ row }]) => setupKey(row) === key).map((means) => ({ name, means })),
  );
  return { featured: named, others };
}

export const answersFinding: Finding = {
  topic: "Answers",
  table: "means",
  part: (results) =>
    ["closeness", "conjoint"].includes(studyKind(results)) ? null : hasPeople(results) ? "people" : "models",
  say(results) {
    if (!isDescriptive(results)) return "";
    const all = meansByOutcome(results).flat();
    const told = (who: string, rowOf: Parameters<typeof answerClauses>[1]) => {
      const parts = answerClauses(all, rowOf, false);
      return paragraph(
        ...parts.slice(0, MOST.sentences).map((part, place) => `${place > 0 ? capitalised(part) : `${who}, ${part}`}.`),
        parts.length > MOST.sentences && "The other answers are in the table.",
      );
    };
    if (hasPeople(results)) return told(`Among people${weightedWords(all)}`, ({ people }) => people);
    const { featured } = featuredModels(results);
    return featured.map(({ name, means }) => told(`For ${name}`, rowIn(means[0].row)));
  },
  show: meansDisplay,
};

export const levelsFinding: Finding = {
  topic: "Level of the answers",
  table: "means",
  part: (results) => (isDescriptive(results) || studyKind(results) === "experiment" ? "models" : null),
  say(results) {
    if (!hasPeople(results) || !hasModels(results) || ["closeness", "conjoint"].includes(studyKind(results))) return "";
    const { featured, others } = featuredModels(results);
    if (isDescriptive(results))
      return [
        ...featured.map(({ name, means }) => besidePeople(name, means, false)),
        others > 0 ? "The supplement has the other setups." : "",
      ];
    return others > 0
      ? ""
      : paragraph(...featured.map(({ name, means }) => byCondition(name, means, meansByOutcome(results))));
  },
};
