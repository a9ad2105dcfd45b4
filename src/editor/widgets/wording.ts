// The fields of a text or picture: one, or one for each level and row that it differs by.
import {
  cellsOf,
  columnOf,
  keyIn,
  type Slot,
  setSlot,
  slotsOf,
  tableAround,
  type Variation,
  valueIn,
  variationOf,
  vary,
  varyByRow,
} from "../changes/variants.js";
import type { Edit } from "../edit.js";
import type { Names } from "../references/names.js";
import { isPart, type Place, textOf } from "../tree.js";
import { firstWords, settingLabel } from "../words.js";
import { deleteButton } from "./lists.js";
import { box, button, type Field, flag, isField, note, pick, row, type Widget } from "./widget.js";

/** With more fields than this, they are folded away. */
const MOST_IN_VIEW = 6;

export interface WordingOptions extends Partial<Field> {
  /** If not, emptying the field removes the setting. */
  isRequired?: boolean;
  /** Leaves out the controls that make it differ. */
  isCompact?: boolean;
  /** Called after each change of its words, with those from before. */
  onChange?(edit: Edit, old: unknown): void;
}

export function variationPick(
  names: Names,
  name: string,
  about: string,
  now: Variation,
  change: (to: Variation, edit: Edit) => void,
) {
  const { factors, conditions } = names.layout;
  const ways: [Variation, string][] = [
    [null, "Same for everyone"],
    ...factors.map((factor): [Variation, string] => [factor, `Differs by ${factor.label}`]),
    ...(factors.length > 1 && conditions.length > 0
      ? [["conditions", "Differs in every condition"] as [Variation, string]]
      : []),
  ];
  const options = ways.map(([, label], index) => ({ value: String(index), label }));
  const set = (value: string, edit: Edit) => change(ways[Number(value)]?.[0] ?? null, edit);
  const chosen = String(ways.findIndex(([way]) => way === now));
  return factors.length > 0 && pick(`${name}|by`, "For whom", chosen, options, set, { about, isLabelHidden: true });
}

/** The controls that make the setting at `place` differ by level or by row. */
export function varyControls(names: Names, place: Place, about: string): Widget[] {
  const { layout } = names;
  const cells = cellsOf(layout, place).map((cell) => cell.place);
  const variation = variationOf(
    names,
    cells.map(({ value }) => value),
  );
  const column =
    { file: "picture", text: place.path.at(-3) === "pages" ? "story" : "words" }[place.key] ?? String(place.key);
  const byRow = (isOn: boolean, edit: Edit) => varyByRow(edit, place, isOn, column);
  return [
    variationPick(names, place.name, about, variation, (to, edit) => vary(edit, cells, to)),
    tableAround(layout, place) &&
      flag(`${place.name}|rows`, "Differs by row", columnOf(layout, place) !== undefined, byRow, { about }),
  ].flatMap((control) => control || []);
}

export function wordingField(names: Names, place: Place, options: WordingOptions = {}): Widget {
  const { isRequired, isCompact, onChange, hint, label = settingLabel(place.path), ...more } = options;
  const about = [label, more.about].filter(Boolean).join(" ");
  const cells = cellsOf(names.layout, place);
  const variation = variationOf(
    names,
    cells.map((cell) => cell.place.value),
  );
  const fieldOf = (own: Partial<Field> & { name: string }, value: unknown, write: (typed: string) => void): Field => {
    const set = (typed: string, edit: Edit) => {
      const old = structuredClone(place.value);
      write(typed.trim());
      onChange?.(edit, old);
    };
    const field = { kind: "area" as const, label, value: textOf(value).trim(), set };
    return Object.assign(field, { takesPlaceholders: more.kind !== "picture" }, more, own);
  };
  const controls = isCompact ? [] : varyControls(names, place, about);
  const tools = controls.length > 0 && box("tools", controls);
  if (!variation && cells[0]?.row === undefined && !isPart(place.value)) {
    const only = fieldOf({ name: place.name, path: place.path, hint }, place.value, (typed) =>
      place.set(typed || (isRequired ? "" : undefined)),
    );
    return tools ? box("stack", [only, tools]) : only;
  }

  const fields = cells.flatMap(({ place: cell, row: at, label: rowLabel }): Widget[] => {
    const shared = { about: `: ${about}`, isLabelHidden: false };
    const slots = slotsOf(names, variation);
    if (slots.length === 0 && !isPart(cell.value))
      return [
        fieldOf(
          { ...shared, name: cell.name, path: cell.path, label: rowLabel, look: { row: at } },
          cell.value,
          (typed) => cell.set(typed),
        ),
      ];
    const own = slots.flatMap((slot, index): Widget[] => {
      const [name, value] = [`${cell.name}|${index}`, valueIn(cell.value, slot)];
      const write = (typed: string) => setSlot(names, cell, variation, slot, typed);
      const title = [rowLabel, slot.label].filter(Boolean).join(", ");
      const path = [...cell.path, (isPart(cell.value) && keyIn(cell.value, slot)) || slot.key];
      const field = fieldOf({ ...shared, name, path, label: title, look: { slot: slot.key, row: at } }, value, write);
      if (value !== undefined || isRequired || more.kind === "picture") return [field];
      return [
        field,
        button(`${name}|none`, "Leave empty", () => write(""), { style: "link", about: `for ${title}: ${about}` }),
      ];
    });
    return [...own, ...strays(names, cell, slots)];
  });
  const lacking = fields.flatMap((field) => ("value" in field && field.value === "" ? field.label : []));
  const isLacking = cells.some((cell) =>
    slotsOf(names, variation).some((slot) => valueIn(cell.place.value, slot) === undefined),
  );
  const missing =
    (isRequired || isLacking) && lacking.length > 0
      ? `Still needed for: ${lacking.slice(0, 8).join("; ")}.`
      : undefined;
  const style = more.kind === "picture" ? "ticks" : "stack";
  const [first] = fields;
  const count = fields.filter(isField).length;
  const sample = more.kind !== "picture" && first && "value" in first ? `: ${firstWords(first.value)}` : "";
  const inView =
    count > MOST_IN_VIEW
      ? box("fold", [box(style, fields)], {
          name: `${place.name}|all`,
          title: `${count} variants${sample}`,
          isOpen: missing !== undefined,
        })
      : box(style, fields);
  // In a table or a list of options, the slots' own labels say enough.
  const isBare = isCompact && more.isLabelHidden;
  return box(isBare ? "stack" : "set", [hint && note(hint), inView, tools], {
    title: label,
    path: place.path,
    missing,
  });
}

/** Words for a level that the study does not have, which only a file edited by hand can hold. */
function strays(names: Names, cell: Place, slots: Slot[]): Widget[] {
  const isKnown = (key: string) =>
    slots.length > 0 &&
    (key === "default" ||
      names.find(["slot"], key) ||
      names.layout.factors.some(({ levels }) => levels.some(({ id }) => id === key)));
  return cell.entries
    .filter(({ key }) => !isKnown(`${key}`))
    .map((entry) =>
      slots.length > 0
        ? box(
            "row",
            [note(`For “${entry.key}”: ${firstWords(entry.value)}`), deleteButton(entry, `the words for ${entry.key}`)],
            { path: entry.path },
          )
        : row(
            note(`For “${entry.key}”: ${firstWords(entry.value)}`),
            button(`${entry.name}|keep`, "Use for everyone", () => cell.set(entry.value), { style: "link" }),
          ),
    );
}

/** A page's picture and its description. */
export function pictureFields(names: Names, image: Place): Widget {
  const file = image.at("file");
  const describe = () => {
    image.part.alt ??= "";
  };
  const cells = cellsOf(names.layout, file);
  // What is left of placeholders after spelling out is drawn for each respondent, so there is no one file to show.
  const isDrawn = cells.some(({ place }) => /\{[A-Za-z]/.test(JSON.stringify(place.value ?? "")));
  const files = isDrawn
    ? wordingField(names, file, {
        kind: "line",
        label: "Picture file",
        isRequired: true,
        hint: "Its name depends on a random value.",
      })
    : wordingField(names, file, { kind: "picture", label: "Picture", isRequired: true, onChange: describe });
  if (image.value === undefined) return box("fold", [files], { name: `${image.name}|add`, title: "Add a picture" });
  const alt = image.at("alt");
  const missing = alt.text === "" && !isPart(alt.value) ? "Describe the picture in a few words." : undefined;
  const remove = button(`${image.name}|delete`, "Remove the picture", () => image.set(undefined), { style: "link" });
  return box("stack", [files, wordingField(names, alt, { isRequired: true, missing }), row(remove)], {
    path: image.path,
  });
}
