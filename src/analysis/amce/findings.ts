import { groupBy } from "../../base/group-by.js";
import { memoized } from "../../base/memoized.js";
import type { Attribute, AttributeDesign, AttributeOutcome } from "../../study/attribute-designs.js";
import { attributeDesigns } from "../../study/attribute-designs.js";
import type { Study } from "../../study/study.js";
import type { Finding } from "../analysis.js";
import type { ComparedRow } from "../compare/rows.js";
import { showsEffect } from "../compare/rows.js";
import type { Judged, NamedEffect } from "../compare/verdict-words.js";
import {
  byModel,
  differsFromPeople,
  effectColumns,
  effectInBrief,
  listEffects,
  manyModelsInBrief,
  modelInBrief,
  modelInFull,
} from "../compare/verdict-words.js";
import type { Display } from "../display.js";
import { grouped } from "../display.js";
import { survives } from "../effects/comparisons.js";
import { amount, brackets, capitalised, unsigned } from "../prose/apa.js";
import { doubtsAbout } from "../prose/doubts.js";
import { count } from "../prose/numbers.js";
import type { OutcomeName } from "../prose/outcome-names.js";
import { questionName } from "../prose/outcome-names.js";
import { listOf, paragraph, pEquals, spoken } from "../prose/prose.js";
import { setupNamer } from "../prose/setup-names.js";
import type { Results } from "../results.js";
import { mostReal, withNumbers } from "../results.js";
import { present } from "../samples.js";
import type { AmceRow } from "./tables.js";
import { amceRows } from "./tables.js";

const MOST = { outcomes: 3, models: 3, inBrief: 2, effects: 4, attributes: 10 };

/** One value of an attribute against its first, in every sample. */
export interface ValueEffect extends NamedEffect {
  attribute: Attribute;
  label: string;
  isReference: boolean;
  printed: OutcomeName;
  people: AmceRow | undefined;
  models: AmceRow[];
}

export function attributeOutcomeName(study: Study, design: AttributeDesign, outcome: AttributeOutcome): OutcomeName {
  const sources = design.profiles.flatMap(({ answers }) => answers.get(outcome.id) ?? []);
  const variables = study.variables.filter(({ id }) => sources.some(({ variable }) => variable === id));
  const isPick = design.kind === "conjoint" && outcome.kind === "choice";
  const name = questionName(study, outcome.id, variables, isPick ? null : (sources[0]?.option ?? null));
  return isPick
    ? { ...name, isShare: true, range: null, unit: " percentage points", phrase: "a profile's chance of being chosen" }
    : name;
}

/** The values of each primary outcome that has an estimate. */
export const valuesByOutcome = memoized((results: Results) => {
  const { study } = results.dataset;
  const rows = groupBy(amceRows(results, "amce"), (row) =>
    [row.section, row.outcome, row.attribute, row.level].join("\n"),
  );
  const all = attributeDesigns(study).flatMap((design) =>
    design.outcomes.flatMap((outcome) => {
      const printed = attributeOutcomeName(study, design, outcome);
      const values = design.attributes.flatMap((attribute) =>
        attribute.values.map(({ id, label }, place): ValueEffect => {
          const own = rows.get([design.section, outcome.id, attribute.id, id].join("\n")) ?? [];
          const item = `${attributeLabel(attribute)} (“${label}”)`;
          return {
            ...{ attribute, label, printed, isReference: place === 0 },
            name: `effect of ${item}`,
            inList: { before: "effects of ", item, after: "" },
            people: own.find(({ kind }) => kind === "people"),
            models: mostReal(own.filter(({ kind }) => kind === "model")),
          };
        }),
      );
      const hasEstimate = values.some(({ people, models }) =>
        [people, ...models].some((row) => typeof row?.estimate === "number"),
      );
      return outcome.primary && hasEstimate ? { id: `${design.section}-${outcome.id}`, design, printed, values } : [];
    }),
  );
  return all.slice(0, MOST.outcomes);
});

export const attributeLabel = ({ label }: Attribute) => capitalised(spoken(label));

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
  const [top, ...others] = largestEffects(told.filter(({ row }) => survives(row)));
  if (told.length === 0) return [];
  if (!top) return [`${who}, no attribute clearly changed ${told[0]?.effect.printed.phrase}.`];
  const next = others.slice(0, MOST.inBrief).map(({ effect }) => attributeLabel(effect.attribute));
  return [
    `${who}, ${attributeLabel(top.effect.attribute)} had the largest effect (${change(top, top.effect.printed.phrase)})${next.length > 0 ? `, followed by ${listOf(next)}` : ""}.`,
  ];
}

function inFull(who: string, told: Judged<ValueEffect>[]): string {
  const [first] = told;
  if (!first) return "";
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
          `For ${attributeLabel(one.effect.attribute)}, ${change(one, "it")}, 95% CI ${brackets(printed, unsigned(one.row))}, ${pEquals(one.row.p ?? 1)}.`,
      ),
    largest.length > 0 && unclear.length > 0 && `${listOf(unclear.map(attributeLabel))} had no clear effect.`,
    lost.length > 0 &&
      `After Holm's correction, ${listEffects(lost.map(({ effect }) => effect))} ${lost.length > 1 ? "were" : "was"} no longer significant, and may be chance.`,
  );
}

const estimated = (values: ValueEffect[]) =>
  values
    .filter(({ isReference }) => !isReference)
    .map((one) => ({ ...one, models: withNumbers(one.models, "estimate") }));
const largestFirst = (values: ValueEffect[]) =>
  values.toSorted((first, second) => Math.abs(second.people?.estimate ?? 0) - Math.abs(first.people?.estimate ?? 0));

/**
 * One model's row for each attribute, since values are too many for a sentence: the value on which it differs most from
 * people or, if it differs on none, the one that is least certain to match.
 */
function byAttribute(judged: Judged<ValueEffect>[], namesValue: boolean): Judged[] {
  const rank = ({ row }: Judged) => (differsFromPeople(row) ? 2 : row.verdict === "matched" ? 0 : 1);
  return [...groupBy(judged, ({ effect }) => effect.attribute)].flatMap(([attribute, own]) => {
    const [chosen] = own.toSorted(
      (first, second) => rank(second) - rank(first) || Math.abs(second.row.gap ?? 0) - Math.abs(first.row.gap ?? 0),
    );
    if (!chosen) return [];
    const isWhole = chosen.row.verdict === "matched" || own.length === 1;
    const item = `${attributeLabel(attribute)}${isWhole || (!namesValue && ["larger", "smaller"].includes(chosen.row.verdict ?? "")) ? "" : ` (“${chosen.effect.label}”)`}`;
    return {
      ...chosen,
      effect: { ...chosen.effect, name: `effect of ${item}`, inList: { before: "effects of ", item, after: "" } },
    };
  });
}

function modelByAttribute(name: string, judged: Judged<ValueEffect>[]): string {
  const all = byAttribute(judged, false);
  const differing = all.filter(({ row }) => differsFromPeople(row));
  if (differing.length > 0) return `${name} ${modelInBrief(differing)}.`;
  if (all.every(({ row }) => row.verdict === null)) return `${name} ${modelInBrief([])}.`;
  if (all.every(({ row }) => row.verdict === "matched")) return `${name} matched people on every attribute.`;
  return `${name} did not clearly differ from people on any attribute, though the data cannot show that it matches them on all.`;
}

const acrossModels = (effects: ValueEffect[], nameOf: (row: ComparedRow) => string) =>
  present(effects.map((one) => effectInBrief(one, nameOf))).map((claim) => `${capitalised(claim)}.`);

export function amceHeadline(results: Results): string[] {
  const [lead] = valuesByOutcome(results);
  if (!lead) return [];
  const nameOf = setupNamer(results.dataset.setups);
  const values = estimated(lead.values);
  const ofPeople = inBrief(
    "Among people",
    toldOf(values, ({ people }) => people),
  );
  const models = byModel(values);
  if (ofPeople.length === 0)
    return models.slice(0, MOST.inBrief).flatMap((judged) => inBrief(`For ${nameOf(judged[0].row)}`, judged));
  if (models.length <= MOST.inBrief)
    return [...ofPeople, ...models.map((judged) => modelByAttribute(nameOf(judged[0].row), judged))];
  return [...ofPeople, ...manyModelsInBrief(largestFirst(values), nameOf)];
}

function displays(results: Results): Display[] {
  return valuesByOutcome(results).map(({ id, printed, values }) => {
    const columns = effectColumns(values, results);
    const hasPeople = values.some(({ people }) => people);
    const head = ["Value", ...(hasPeople ? ["People's mean"] : []), ...columns.head];
    const { rows, rest } = grouped(
      [...groupBy(values, ({ attribute }) => attribute)].map(([attribute, own]) => ({
        heading: attributeLabel(attribute),
        rows: own.map((one) => [
          one.label,
          ...(hasPeople ? [amount(printed, one.people?.marginal_mean)] : []),
          ...(one.isReference
            ? columns.head.map((_, place) => (place === 0 ? "reference" : ""))
            : columns.cellsOf(one)),
        ]),
      })),
      "amce",
    );
    return {
      ...{ id: `amce-${id}`, title: `Effects of the attributes on ${printed.phrase}`, head, rows },
      words: columns.isApart ? [0, head.length - 1] : [0],
      note: paragraph(
        `Each value's effect against its attribute's first (AMCE)${printed.unit && `, in${printed.unit}`}, with its 95% CI${hasPeople ? `; the mean is over the profiles that show the value${printed.isShare ? ", in percent" : ""}` : ""}.`,
        columns.note,
        rest,
      ),
    };
  });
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
  show: (results) => (hasModels(results) ? [] : [...displays(results), { figure: "amce" }]),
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
      if (effects.every(({ people }) => !people))
        return [
          ...models.slice(0, MOST.models).map((judged) => inFull(`For ${nameOf(judged[0].row)}`, judged)),
          doubts,
        ];
      const about = outcomes.length > 1 && models.length > 0 && `These are the effects on ${printed.phrase}.`;
      if (models.length > MOST.models)
        return [paragraph(about, ...acrossModels(effects.slice(0, MOST.effects), nameOf), doubts)];
      return [
        ...models.map((judged, place) =>
          paragraph(place === 0 && about, modelInFull(nameOf(judged[0].row), byAttribute(judged, true))),
        ),
        doubts,
      ];
    });
  },
  show: (results) => (hasModels(results) ? [...displays(results), { figure: "amce" }] : []),
};
