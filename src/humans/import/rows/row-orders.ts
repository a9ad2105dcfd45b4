import { groupBy } from "../../../base/group-by.js";
import { optionVariableId } from "../../../instrument/items/options.js";
import type { Presentation } from "../../../instrument/presentation.js";
import { itemsOf, type PageSection, type Questionnaire, type SectionBlock } from "../../../instrument/questionnaire.js";
import type { SheetRow } from "../../../tables/sheet.js";
import type { ImportErrors } from "../errors.js";
import { type FileColumn, holdsValue } from "../layout.js";
import type { ImportPlan } from "../plan.js";
import { unguarded } from "./cell-reader.js";

type Orders = Pick<Presentation, "items" | "options"> & { pages: string[] | null };
export const NO_ORDERS: Orders = { pages: null, items: new Map(), options: new Map() };

type OrderReader = (row: SheetRow, asked: Questionnaire, isAnswered: (item: string) => boolean) => Orders;

export function orderReader(plan: ImportPlan, errors: ImportErrors) {
  return plan.map.orders ? displayOrderReader(plan) : plainOrderReader(plan, errors);
}

/** Reads the page, item and option orders from the columns that Twinpanel's `participants.csv` has. */
function plainOrderReader({ layout, map, metadata }: ImportPlan, errors: ImportErrors): OrderReader {
  // With `ignore: [version]` the file may come from another version of the study, with other pages.
  const applies = layout.platform === "plain" && !map.ignore?.includes("version");
  const [pages, items, options] = ["page_order", "item_order", "option_order"].map((name) =>
    applies ? metadata(`shown_${name}`, name) : undefined,
  );
  return (row, asked) => {
    const wordsIn = (column: FileColumn | undefined) =>
      column && holdsValue(row, column)
        ? unguarded(row.cells[column.index] ?? "", layout)
            .trim()
            .split(/\s+/)
        : [];
    const check = (column: FileColumn | undefined, order: string[], known: string[], whole: boolean) => {
      const rest = new Set(known);
      if (column && (!order.every((id) => rest.delete(id)) || (whole && rest.size > 0)))
        errors.inCell(row, column, `is no order of this study. "ignore: [${column.name}]" in a map passes it over`);
      return order;
    };
    const lists = (column: FileColumn | undefined, partsOf: (id: string) => { id: string }[]) =>
      new Map(
        wordsIn(column).map((word) => {
          const [id = "", order = ""] = word.split(":");
          const known = partsOf(id).map((part) => part.id);
          return [id, check(column, order.split(","), known, true)];
        }),
      );
    const order = wordsIn(pages);
    return {
      pages: order.length > 0 ? check(pages, order, [...asked.pages.keys()], false) : null,
      items: lists(items, (id) => {
        const page = asked.pages.get(id);
        return page
          ? itemsOf(page)
          : ([...asked.pages.values()].find(({ table }) => table?.id === id)?.table?.rows ?? []);
      }),
      options: lists(options, (id) => {
        const item = asked.items.get(id)?.item;
        return item && "options" in item ? item.options : [];
      }),
    };
  };
}

/**
 * Reads the order in which Qualtrics showed pages, questions and options, from one column that lists them or from a
 * position column for each. Incomplete orders are dropped.
 */
function displayOrderReader({ layout, map }: ImportPlan): OrderReader {
  const orders = Object.entries(map.orders ?? {}).map(([name, parts]) => {
    const keys = new Map(Object.entries(parts).flatMap(([key, ids]) => ids.map((id) => [id, key])));
    const split = new Map(Object.keys(parts).map((key) => [key, layout.find(`${name}_${key}`)[0]]));
    const isOfQuestion = /QID/.test(name);
    // If choices were renumbered in Qualtrics, skip the column that lists them: old and new numbers are ambiguous.
    const isRecoded = isOfQuestion && [...keys].some(([id, key]) => !id.endsWith(`_${key}`));
    const [joined] = isRecoded ? [] : layout.find(name);
    const placeOf = (row: SheetRow, key: string) =>
      Number(row.cells[split.get(key)?.index ?? -1]) ||
      (row.cells[joined?.index ?? -1] ?? "").split("|").indexOf(key) + 1;
    return { keys, placeOf, isOfQuestion };
  });
  const naming = groupBy(
    orders.flatMap((order) => [...order.keys.keys()].map((id) => ({ id, order }))),
    ({ id }) => id,
  );
  const fitting = new WeakMap<object, { placeOf: (row: SheetRow, key: string) => number; keys: string[] }[]>();

  /** Splits `parts` into those shown, in display order, and the others. Null if no column gives their order. */
  function arrange<T>(row: SheetRow, parts: T[], idsOf: (part: T) => string[]) {
    const find = () => {
      const ids = parts.map(idsOf);
      const candidates = new Set(ids[0]?.flatMap((id) => naming.get(id)?.map(({ order }) => order) ?? []));
      return [...candidates].flatMap(({ keys: byId, placeOf, isOfQuestion }) => {
        const keys = ids.flatMap((partIds) => partIds.flatMap((id) => byId.get(id) ?? []).slice(0, 1));
        // A matrix's row may be several items, such as a rating and the box beside it, which share its place.
        const placed = isOfQuestion ? keys.length : new Set(keys).size;
        return placed === parts.length ? { placeOf, keys } : [];
      });
    };
    const candidates = fitting.get(parts) ?? find();
    fitting.set(parts, candidates);
    for (const { keys, placeOf } of candidates) {
      const placed = parts.map((part, index) => ({ part, place: placeOf(row, keys[index] ?? "") }));
      const shown = placed.filter(({ place }) => place > 0).sort((left, right) => left.place - right.place);
      const others = placed.filter(({ place }) => !(place > 0));
      if (shown.length > 0) return { shown: shown.map(({ part }) => part), others: others.map(({ part }) => part) };
    }
    return null;
  }

  return (row, asked, isAnswered) => {
    const itemsIn = (block: SectionBlock) => block.pages.flatMap(itemsOf).map(({ id }) => id);
    const idsIn = (block: SectionBlock): string[] => [
      ...itemsIn(block),
      ...(block.sections ?? []).flatMap(({ id, blocks }) => [id, ...blocks.flatMap(idsIn)]),
    ];
    let found = false;
    let whole = true;
    const pagesOf = ({ blocks, shuffle, sample }: PageSection): string[] => {
      const drawn = (shuffle || sample) && blocks.length > 1;
      const order = drawn ? arrange(row, blocks, idsIn) : null;
      found ||= order !== null;
      if (drawn && !order && blocks.flatMap(itemsIn).some(isAnswered)) whole = false;
      return (order ? [...order.shown, ...(sample ? [] : order.others)] : blocks).flatMap(
        (block) => block.sections?.flatMap(pagesOf) ?? block.pages.map(({ id }) => id),
      );
    };
    const pages = [...(asked.introduction ? [asked.introduction.id] : []), ...asked.sections.flatMap(pagesOf)];

    const inOrder = <T extends { id: string }>(parts: T[], idOf: (part: T) => string) => {
      const order = arrange(row, parts, (part) => [idOf(part)]);
      return order && [...order.shown, ...order.others].map(({ id }) => id);
    };
    const items = new Map<string, string[]>();
    for (const { id, groups } of asked.pages.values()) {
      if (!groups.some(({ shuffle }) => shuffle)) continue;
      const each = groups.map((group) =>
        group.shuffle ? inOrder(group.items, (item) => item.id) : group.items.map((item) => item.id),
      );
      if (each.every((order) => order !== null)) items.set(id, each.flat());
    }
    const options = new Map<string, string[]>();
    for (const { item } of asked.items.values()) {
      const order = "shuffle" in item && item.shuffle && inOrder(item.options, (each) => optionVariableId(item, each));
      if (order) options.set(item.id, order);
    }
    return { pages: found && whole ? pages : null, items, options };
  };
}
