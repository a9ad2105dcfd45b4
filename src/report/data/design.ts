// Columns for each respondent's factor levels, random placeholder values and shuffled orders.

import type { Respondent } from "../../analysis/dataset.js";
import type { Column, Row } from "../../analysis/table.js";
import type { Draw } from "../../instrument/draws.js";
import { IMPLICIT_FACTOR } from "../../instrument/factors.js";
import { variablesOf } from "../../instrument/item.js";
import type { Study } from "../../study/study.js";
import { column, KEY_COLUMNS } from "./data-file.js";
import { languageColumn } from "./language.js";

type Given = Pick<Respondent, "draws" | "pageOrder" | "itemOrder" | "optionOrder"> & { condition: string | null };

/** Columns that several files share, and the function that fills them for a respondent. */
export interface Part<Of = Given> {
  columns: Column[];
  fill(row: Row, respondent: Of): Row;
}

/** `name`, prefixed as often as needed to differ from the study's variables. */
export function freeName({ items, demographics }: Study, name: string, prefix: string): string {
  const taken = new Set([...items, ...demographics].flatMap(variablesOf).map(({ id }) => id));
  let free = name;
  while (taken.has(free)) free = `${prefix}_${free}`;
  return free;
}

function drawsOf({ questionnaires }: Study): Draw[] {
  return [...new Map(questionnaires.flatMap(({ draws }) => draws.map((draw) => [draw.id, draw]))).values()];
}

/** A column for each factor and random placeholder, prefixed if its name is among `others`. */
export function levelsAndDraws(study: Study, others: Column[] = KEY_COLUMNS): Part {
  const taken = [...others, ...languageColumn(study)];
  const nameOf = (id: string, prefix: string) => (taken.some((other) => other.id === id) ? `${prefix}_${id}` : id);
  const factors = study.factors
    .filter(({ id }) => id !== IMPLICIT_FACTOR)
    .map((one) => ({ ...one, name: nameOf(one.id, "factor") }));
  const draws = drawsOf(study).map((draw) => ({ ...draw, name: nameOf(draw.id, "draw") }));
  const levels = new Map(study.conditions.map(({ id, levels }) => [id, levels]));
  return {
    columns: [
      ...factors.map(({ name, label }) => column(name, `The level of the factor ${label}; see codebook_design.csv`)),
      ...draws.map(({ name, label }) => column(name, `The value drawn for ${label}; see codebook_design.csv`)),
    ],
    fill(row, respondent) {
      for (const { id, name } of factors) row[name] = levels.get(respondent.condition ?? "")?.[id] ?? null;
      for (const { id, name } of draws) row[name] = respondent.draws?.get(id) ?? null;
      return row;
    },
  };
}

/** The orders of items and options, each only in a study that shuffles them. */
export function orders(study: Study): Part {
  const placed = study.questionnaires.flatMap(({ items }) => [...items.values()]);
  const kinds = [
    {
      used: placed.some(({ group, page }) => group.shuffle || page.table?.shuffle),
      key: "itemOrder" as const,
      ...column(
        freeName(study, "item_order", "shown"),
        `The order of items on each shuffled page, ${placed.some(({ page }) => page.table) ? "and of each conjoint's attributes, " : ""}as in page:b,a next:d,c`,
      ),
    },
    {
      used: placed.some(({ item }) => "shuffle" in item && item.shuffle),
      key: "optionOrder" as const,
      ...column(
        freeName(study, "option_order", "shown"),
        "The order of each shuffled item's options, as in item:b,a next:d,c",
      ),
    },
  ].filter(({ used }) => used);
  return {
    columns: kinds.map(({ id, label }) => column(id, label)),
    fill(row, respondent) {
      for (const { id, key } of kinds)
        row[id] = [...(respondent[key] ?? [])].map(([of, order]) => `${of}:${order.join(",")}`).join(" ");
      return row;
    },
  };
}

/** A column for the items that branching rules hid from a respondent, if the study has such rules. */
export function notShown(study: Study): Part<Pick<Respondent, "missing">> {
  const hasRules = study.questionnaires.some(
    ({ pages, items }) =>
      [...pages.values()].some(({ screenOutIf }) => screenOutIf !== undefined) ||
      [...items.values()].some(({ item, group, page }) =>
        [item, group, page].some(({ showIf }) => showIf !== undefined),
      ),
  );
  const name = freeName(study, "not_shown", "items");
  const meaning =
    "The items on their pages that a rule kept from them, parted by spaces; see missing.csv for every reason";
  return {
    columns: hasRules ? [column(name, meaning)] : [],
    fill(row, { missing = new Map() }) {
      if (hasRules) row[name] = [...missing].flatMap(([item, why]) => (why === "not_shown" ? item : [])).join(" ");
      return row;
    },
  };
}
