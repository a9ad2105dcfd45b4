import { groupBy } from "../../base/group-by.js";
import type { Finding } from "../analysis.js";
import type { Judged } from "../compare/named-effects.js";
import { byModel, listEffects, wasCompared } from "../compare/named-effects.js";
import { showsEffect } from "../compare/rows.js";
import { effectsAcrossModels, modelInBrief, modelInFull, modelsInBrief, NOT_COMPARED } from "../compare/standings.js";
import { differsFromPeople } from "../compare/verdict-words.js";
import { survives } from "../effects/comparisons.js";
import { amount, confidence, unsigned } from "../prose/apa.js";
import { doubtsAbout } from "../prose/doubts.js";
import { count } from "../prose/numbers.js";
import { listOf, paragraph, pEquals } from "../prose/prose.js";
import { setupNamer } from "../prose/setup-names.js";
import type { Results } from "../results.js";
import { amceDisplays } from "./display.js";
import type { AmceRow } from "./tables.js";
import { amceRows } from "./tables.js";
import type { ValueEffect } from "./values.js";
import { attributePhrase, estimated, largestFirst, valuesByOutcome } from "./values.js";

const MOST = { models: 3, inBrief: 2, effects: 4, attributes: 10 };

const size = ({ row }: Judged<ValueEffect>) => Math.abs(row.estimate ?? 0);

function toldOf(values: ValueEffect[], rowOf: (effect: ValueEffect) => AmceRow | undefined): Judged<ValueEffect>[] {
  return values.flatMap((effect) => {
    const row = rowOf(effect);
    return row && row.estimate !== null ? { effect, row } : [];
  });
}

/** The attributes with a clear effect, each with its largest, the largest first. */
function largestEffects(told: Judged<ValueEffect>[]): Judged<ValueEffect>[] {
  const clear = told.filter(({ row }) => showsEffect(row)).sort((first, second) => size(second) - size(first));
  return [...groupBy(clear, ({ effect }) => effect.attribute).values()].map(([first]) => first);
}

const change = ({ effect, row }: Judged<ValueEffect>, object: string) =>
  `“${effect.label}” in place of “${effect.attribute.values[0]?.label}” ${(row.estimate ?? 0) > 0 ? "raised" : "lowered"} ${object} by ${amount(effect.printed, Math.abs(row.estimate ?? 0))}${effect.printed.unit}`;

function inBrief(who: string, told: Judged<ValueEffect>[]): string[] {
  const [top, ...others] = largestEffects(told);
  const isDoubtful = ({ row }: Judged) => row.p !== null && !survives(row);
  if (told.length === 0) return [];
  if (told.every(({ row }) => row.se === null))
    return [`${who}, there are too few respondents to test the attributes.`];
  if (!top) return [`${who}, no attribute clearly changed ${told[0]?.effect.printed.phrase}.`];
  const next = others
    .slice(0, MOST.inBrief)
    .filter((_, place) => !others.slice(0, place + 1).some(isDoubtful))
    .map(({ effect }) => attributePhrase(effect.attribute));
  return [
    `${who}, ${attributePhrase(top.effect.attribute)} had the largest clear effect (${change(top, top.effect.printed.phrase)}${isDoubtful(top) ? ", which may be due to chance" : ""})${next.length > 0 ? `; ${listOf(next)}${next.length < others.length ? ", among others," : ""} also had ${next.length > 1 ? "clear effects" : "a clear effect"}` : ""}.`,
  ];
}

function inFull(who: string, told: Judged<ValueEffect>[]): string {
  const [first] = told;
  if (!first) return "";
  if (told.every(({ row }) => row.se === null)) return paragraph(...inBrief(who, told));
  const { printed } = first.effect;
  const largest = largestEffects(told);
  const attributes = [...new Set(told.map(({ effect }) => effect.attribute))];
  const unclear = attributes.filter((attribute) => largest.every(({ effect }) => effect.attribute !== attribute));
  const lost = told.filter(({ row }) => showsEffect(row) && row.p !== null && !survives(row));
  return paragraph(
    `${who} (n = ${count(first.row.n ?? 0)}${first.row.weighted ? ", weighted" : ""}), ${largest.length > 0 ? "each attribute's largest clear effect on" : "no attribute had a clear effect on"} ${printed.phrase}${largest.length > 0 ? " was as follows" : ""}.`,
    ...largest
      .slice(0, MOST.attributes)
      .map(
        (one) =>
          `For ${attributePhrase(one.effect.attribute)}, ${change(one, "it")}${confidence(printed, unsigned(one.row))}${one.row.p === null ? "" : `, ${pEquals(one.row.p)}`}.`,
      ),
    largest.length > MOST.attributes && "The table has the other attributes.",
    largest.length > 0 && unclear.length > 0 && `${listOf(unclear.map(attributePhrase))} had no clear effect.`,
    lost.length > 0 &&
      `After Holm's correction, ${listEffects(lost.map(({ effect }) => effect))} ${lost.length > 1 ? "were" : "was"} no longer significant, and may be due to chance.`,
  );
}

/**
 * One model's row for each attribute, since values are too many for a sentence: the value on which it differs most from
 * people or, if it differs on none, the one that is least certain to match. The value goes unnamed if all are alike.
 */
function byAttribute(judged: Judged<ValueEffect>[], namesValue: boolean): Judged[] {
  const rank = ({ row }: Judged) => (differsFromPeople(row) ? 2 : row.verdict === "matched" ? 0 : 1);
  return [...groupBy(judged.filter(wasCompared), ({ effect }) => effect.attribute)].map(([attribute, own]) => {
    const [{ effect, row }] = own.sort(
      (first, second) => rank(second) - rank(first) || Math.abs(second.row.gap ?? 0) - Math.abs(first.row.gap ?? 0),
    );
    const isAlike = own.filter((one) => one.row.verdict === row.verdict).length === attribute.values.length - 1;
    const isNowhere =
      own.length === attribute.values.length - 1 &&
      own.every((one) => !showsEffect(one.row) && !showsEffect(one.effect.people ?? one.row));
    const isSummary =
      own.length > 1 &&
      ((isNowhere && !differsFromPeople(row)) ||
        (isAlike && row.verdict !== "undecided" && (row.verdict === "matched" || !namesValue)));
    const isOneOfSeveral = own.filter((one) => one.row.verdict === row.verdict).length > 1;
    const item = `${attributePhrase(attribute)}${isSummary || attribute.values.length === 2 ? "" : ` (${isOneOfSeveral ? "for example " : ""}“${effect.label}”)`}`;
    return {
      row,
      effect: { ...effect, isSummary, name: `effect of ${item}`, inList: { before: "effects of ", item, after: "" } },
    };
  });
}

function modelByAttribute(name: string, judged: Judged<ValueEffect>[], values: number): string {
  const all = byAttribute(judged, false);
  const differing = all.filter(({ row }) => differsFromPeople(row));
  if (differing.length > 0) return `${name} ${modelInBrief(differing)}.`;

  if (judged.filter(({ row }) => row.verdict === "matched").length === values)
    return `${name} matched people on every attribute.`;
  return `${name} did not clearly differ from people on any attribute, though the data cannot show that it matches them on all.`;
}

export function amceHeadline(results: Results): string[] {
  const [lead, second] = valuesByOutcome(results);
  if (!lead) {
    const reasons = amceRows(results, "amce").flatMap(({ primary, reason }) => (primary && reason) || []);
    return reasons.length > 0 ? [`No effect can be estimated yet, because ${reasons.at(-1)}.`] : [];
  }
  const nameOf = setupNamer(results.dataset.setups);
  const values = estimated(lead.values);
  const ofPeople = inBrief(
    `Among people${values.some(({ people }) => people?.weighted) ? ", with their survey weights" : ""}`,
    toldOf(values, ({ people }) => people),
  );
  const models = byModel(values);
  if (ofPeople.length === 0)
    return models.slice(0, MOST.inBrief).flatMap((judged) => inBrief(`For ${nameOf(judged[0].row)}`, judged));
  const ofModel = (name: string, judged: Judged<ValueEffect>[]) => modelByAttribute(name, judged, values.length);
  return [...ofPeople, ...modelsInBrief(largestFirst(values), results, ofModel, second && "On that outcome, ")];
}

const hasModels = (results: Results) =>
  valuesByOutcome(results).some(({ values }) => values.some(({ models }) => models.length > 0));

export const attributesFinding: Finding = {
  topic: "Effects of the attributes",
  table: "amce",
  part: "people",
  say: (results) =>
    valuesByOutcome(results).map(({ values }) =>
      inFull(
        "Among people",
        toldOf(values, ({ people }) => people),
      ),
    ),
  show: (results) => (hasModels(results) ? [] : [...amceDisplays(results), { figure: "amce" }]),
};

export const modelAttributesFinding: Finding = {
  topic: "Effects of the attributes in the models",
  table: "amce",
  part: "models",
  say(results) {
    const nameOf = setupNamer(results.dataset.setups);
    const outcomes = valuesByOutcome(results);
    return outcomes.flatMap(({ values, printed }) => {
      const effects = largestFirst(estimated(values));
      const models = byModel(effects);
      const doubts =
        doubtsAbout(
          models.map(([{ row }]) => row),
          results,
        ) || "";
      if (toldOf(effects, ({ people }) => people).length === 0)
        return [
          ...models.slice(0, MOST.models).map((judged) => inFull(`For ${nameOf(judged[0].row)}`, judged)),
          paragraph(models.length > MOST.models && "The supplement has the other setups.", doubts),
        ];
      const about = outcomes.length > 1 && `These are the effects on ${printed.phrase}.`;
      if (models.length > MOST.models)
        return [
          paragraph(
            about,
            effectsAcrossModels(effects.slice(0, MOST.effects), effects.length, results) || NOT_COMPARED,
            doubts,
          ),
        ];
      return [
        ...models.map((judged) =>
          modelInFull(`${about ? `On ${printed.phrase}, ` : ""}${nameOf(judged[0].row)}`, byAttribute(judged, true)),
        ),
        doubts,
      ];
    });
  },
  show: (results) => (hasModels(results) ? [...amceDisplays(results), { figure: "amce" }] : []),
};
