// Gathers a conjoint's attributes and their values from the profiles that an export's respondents were given.
import { groupBy } from "../base/group-by.js";
import { sumOf } from "../base/sum-of.js";
import { fieldsOf, type ProfileTable, withoutEmphasis } from "./conjoint-table.js";
import { fromHtml } from "./markdown.js";
import type { FieldValues } from "./responses.js";

/** An attribute or a value: its words for the study file, and the ways in which the export's cells write it. */
export interface Seen {
  text: string;
  cells: Set<string>;
}

export interface SeenAttribute extends Seen {
  values: Seen[];
  /** Whether it stood in the same row for everyone. */
  fixed: boolean;
}

export interface SeenProfiles {
  attributes: SeenAttribute[];
  /** For each task that someone was given, its profiles: each one's place among the values of each attribute. */
  tasks: number[][][];
  /** How many tasks had both filled and blank cells. */
  incomplete: number;
  /** Whether someone's attributes changed their order from task to task. */
  reshuffled: boolean;
}

/** Of all attributes together, since every pair of values is counted. */
const MAX_VALUES = 1000;
const byText = ({ text: left }: Seen, { text: right }: Seen) => left.localeCompare(right, "en", { numeric: true });

/** Null unless the export has every field, and its tables show the same attributes, whose values recur. */
export function seenProfiles(tables: ProfileTable[], { rows: count, columns }: FieldValues): SeenProfiles | null {
  if (!tables.flatMap(fieldsOf).every((field) => columns.has(field))) return null;
  const texts = new Map<string, string>();
  /** Empty if the cell holds something other than words, such as a picture. */
  const textOf = (cell: string) => {
    if (!texts.has(cell)) {
      const { paragraphs, lost } = fromHtml(cell);
      texts.set(cell, lost.length > 0 ? "" : withoutEmphasis(paragraphs.join(" ")));
    }
    return texts.get(cell) ?? "";
  };
  const found = new Map<string, Seen & { values: Map<string, Seen>; rows: Set<number> }>();
  const given: Map<string, Seen>[][] = [];
  let [incomplete, reshuffled] = [0, false];

  for (let response = 0; response < count; response++) {
    const cellOf = (field: string) => columns.get(field)?.[response] ?? "";
    const orders = new Set<string>();
    for (const table of tables) {
      if (fieldsOf(table).some((field) => cellOf(field) === "")) {
        if (table.rows.some(({ fields }) => fields.some(cellOf))) incomplete++;
        continue;
      }
      const profiles = table.profiles.map(() => new Map<string, Seen>());
      for (const [row, { label, fields, around }] of table.rows.entries()) {
        const text = "text" in label ? label.text : textOf(cellOf(label.field));
        const attribute = found.get(text) ?? { text, cells: new Set(), values: new Map(), rows: new Set() };
        found.set(text, attribute);
        if (text === "" || found.size > table.rows.length || profiles[0]?.has(text)) return null;
        if ("field" in label) attribute.cells.add(cellOf(label.field));
        attribute.rows.add(row);
        for (const [place, cell] of fields.map(cellOf).entries()) {
          const words = around.join(textOf(cell));
          const value = attribute.values.get(words) ?? { text: words, cells: new Set() };
          attribute.values.set(words, value);
          if (textOf(cell) === "" || attribute.values.size > MAX_VALUES) return null;
          value.cells.add(cell);
          profiles[place]?.set(text, value);
        }
      }
      orders.add(JSON.stringify([...(profiles[0]?.keys() ?? [])]));
      given.push(profiles);
    }
    reshuffled ||= orders.size > 1;
  }

  const all = [...found.values()].sort(byText);
  const byRow = groupBy(all, ({ rows }) => (rows.size === 1 ? [...rows][0] : null));
  const attributes = all.flatMap((_, row): SeenAttribute | [] => {
    const here = byRow.get(row)?.[0] ?? byRow.get(null)?.shift();
    if (!here) return [];
    const { text, cells, values, rows } = here;
    return { text, cells, values: [...values.values()].sort(byText), fixed: rows.size === 1 };
  });
  // Values that hardly recur are no levels of a design, and may be about the respondent, such as a name.
  const profileCount = given.flat().length;
  const isDesigned = ({ values }: SeenAttribute) => {
    const cells = values.flatMap(({ cells }) => [...cells]);
    return values.length > 1 && values.length <= profileCount / 2 && new Set(cells).size === cells.length;
  };
  const size = sumOf(attributes, ({ values }) => values.length);
  if (size === 0 || size > MAX_VALUES || !attributes.every(isDesigned)) return null;
  const places = new Map<Seen | undefined, number>(
    attributes.flatMap(({ values }) => values.map((value, place) => [value, place])),
  );
  const placesIn = (profile: Map<string, Seen>) => attributes.map(({ text }) => places.get(profile.get(text)) ?? 0);
  return { attributes, tasks: given.map((profiles) => profiles.map(placesIn)), incomplete, reshuffled };
}
