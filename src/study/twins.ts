import type { Problem } from "../base/problem.js";
import { ruleOf } from "../instrument/flow.js";
import { type Item, variablesOf } from "../instrument/item.js";
import { itemsBehind } from "../instrument/rule.js";
import type { Instrument } from "./study.js";

/** The questions whose answers a twin is told: demographics, then items. Empty where the study declares no twins. */
export function toldToTwins({ definition, demographics, items }: Instrument): Item[] {
  const { twins } = definition.models;
  if (!twins) return [];
  // Free text is where people give a name, an address or a panel's ID.
  const isUsual = (item: Item) =>
    !item.check && variablesOf(item).every(({ role, measure }) => role !== "answer" || measure !== "text");
  return [
    ...demographics.filter((item) => twins.demographics?.includes(item.id) ?? isUsual(item)),
    ...items.filter(({ id }) => twins.answers.includes(id)),
  ];
}

/** Whether the consent text says this, however its lines are broken. */
export function standsInConsent({ definition }: Pick<Instrument, "definition">, sentence: string): boolean {
  const oneLine = (text: string) => text.replace(/\s+/g, " ").trim();
  return oneLine(definition.consent).includes(oneLine(sentence));
}

export function twinProblems(instrument: Instrument): Problem[] {
  const { definition, demographics, items } = instrument;
  const { twins } = definition.models;
  if (!twins) return [];
  const problems: Problem[] = [];
  const add = (path: PropertyKey[], message: string) => problems.push({ path: ["models", "twins", ...path], message });

  if (!standsInConsent(instrument, twins.disclosure))
    add(["disclosure"], "must stand word for word in the consent text");
  for (const [index, id] of (twins.demographics ?? []).entries())
    if (!demographics.some((item) => item.id === id))
      add(["demographics", index], `there is no demographic item ${id}`);
  const told = new Set(toldToTwins(instrument).map(({ id }) => id));
  for (const [index, id] of twins.answers.entries()) {
    const message = items.some((item) => item.id === id) ? giveaway(instrument, id, told) : `there is no item ${id}`;
    if (message) add(["answers", index], message);
  }
  if (problems.length > 0) return problems;
  if (told.size === 0) add([], "tells a twin nothing about its person. Name demographics or answers");
  if (items.every(({ id, check, unsettled }) => told.has(id) || check || unsettled))
    add(["answers"], "leaves a twin no item to answer");
  return problems;
}

/** How being told this item's answer would give away something that the twin is scored on, or was not to get. */
function giveaway(instrument: Instrument, id: string, told: ReadonlySet<string>): string | undefined {
  const { questionnaires, scores, variables } = instrument;
  const behind = questionnaires.flatMap((asked) => itemsBehind(ruleOf(asked, id))).find((other) => !told.has(other));
  if (behind) return `${id} quotes or depends on the answer to ${behind}, and would give it away. Name both or neither`;
  const itemOf = new Map(variables.map((variable) => [variable.id, variable.item]));
  const split = scores.find((score) => {
    const parts = score.items.map((part) => itemOf.get(part.id) ?? part.id);
    return parts.includes(id) && parts.some((part) => !told.has(part));
  });
  return split && `${id} is part of the score ${split.id}, on which twins are scored. Name all of its items or none`;
}
