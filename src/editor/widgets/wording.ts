// The fields of a text or picture: one, or one for each level and row that it differs by.
import {
  cellsOf,
  columnOf,
  keyIn,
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
import { box, button, type Children, type Field, flag, note, pick, row, type Widget } from "./widget.js";

/** With more fields than this, they are folded away. */
const MOST_IN_VIEW = 6;
const MOST_IN_A_CELL = 1;

export interface WordingOptions extends Partial<Field> {
  /** If not, emptying the field removes the setting. */
  isRequired?: boolean;
  /** Set for a cell of a table, which may be empty but has to be there. */
  isCell?: boolean;
  /** Leaves out the controls that make it differ. */
  isCompact?: boolean;
  /** Called after each change of its words, with those from before. */
  onChange?(edit: Edit, old: unknown): void;
}

export function variationPick(
  names: Names,
  name: string,
  about: string,
  /** Undefined for a list that sets it for all rows. */
  now: Variation | undefined,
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
  if (now === undefined) options.unshift({ value: "-1", label: "In all rows…" });
  const set = (value: string, edit: Edit) => change(ways[Number(value)]?.[0] ?? null, edit);
  const chosen = String(ways.findIndex(([way]) => way === now));
  return factors.length > 0 && pick(`${name}|by`, "For whom", chosen, options, set, { about, isLabelHidden: true });
}

function cellPick(names: Names, cell: Place, about: string) {
  return variationPick(names, cell.name, about, variationOf(names, [cell.value]), (to, edit) => vary(edit, [cell], to));
}

/** The controls that make the setting at `place` differ by level or by row. */
export function varyControls(names: Names, place: Place, about: string): Widget[] {
  const { layout } = names;
  const isByRow = columnOf(layout, place) !== undefined;
  const isOfPage = place.path.at(-3) === "pages";
  const column = place.key === "file" ? "picture" : place.key === "text" && !isOfPage ? "words" : `${place.key}`;
  const byRow = (isOn: boolean, edit: Edit) => varyByRow(edit, place, isOn, column);
  const cells = cellsOf(layout, place).map((cell) => cell.place);
  const forAll = isByRow && variationPick(names, place.name, about, undefined, (to, edit) => vary(edit, cells, to));
  return [
    isByRow ? forAll : cellPick(names, place, about),
    tableAround(layout, place) && flag(`${place.name}|rows`, "Differs by row", isByRow, byRow, { about }),
  ].flatMap((control) => control || []);
}

/** One box to fill in: for everyone, for a level, for a row, or for a level in a row. */
interface Variant {
  own: Partial<Field> & { name: string; label: string };
  /** Undefined while nobody has written it, or chosen to leave it empty. */
  value: unknown;
  write(typed: string): void;
}

function variantsOf(names: Names, cell: Place, rowLabel: string, row: number | undefined): Variant[] {
  const variation = variationOf(names, [cell.value]);
  if (!isPart(cell.value)) {
    const own = { name: cell.name, path: cell.path, label: rowLabel, look: { row } };
    return [{ own, value: cell.value, write: (typed) => cell.set(typed) }];
  }
  return slotsOf(names, variation).map((slot, index) => ({
    own: {
      ...{ name: `${cell.name}|${index}`, path: [...cell.path, keyIn(cell.part, slot) ?? slot.key] },
      ...{ label: [rowLabel, slot.label].filter(Boolean).join(", "), look: { slot: slot.key, row } },
    },
    value: valueIn(cell.value, slot),
    write: (typed) => setSlot(cell, variation, slot, typed),
  }));
}

export function wordingField(names: Names, place: Place, options: WordingOptions = {}): Widget {
  const { isRequired, isCell, isCompact, onChange, hint, label = settingLabel(place.path), ...more } = options;
  const about = [label, more.about].filter(Boolean).join(" ");
  const fieldOf = ({ own, value, write }: Variant): Field => {
    const set = (typed: string, edit: Edit) => {
      const old = structuredClone(place.value);
      write(typed.trim());
      onChange?.(edit, old);
    };
    const field = { kind: "area" as const, value: textOf(value).trim(), set };
    return Object.assign(field, { takesPlaceholders: more.kind !== "picture" }, more, own);
  };
  const toolsOf = (controls: Children) => !isCompact && controls.some(Boolean) && box("tools", controls);
  const tools = !isCompact && toolsOf(varyControls(names, place, about));
  const cells = cellsOf(names.layout, place);
  const isByRow = cells[0]?.row !== undefined;
  if (!isByRow && !isPart(place.value) && !(isCell && place.value === undefined)) {
    const write = (typed: string) => place.set(typed || (isRequired || isCell ? "" : undefined));
    const only = fieldOf({ own: { name: place.name, path: place.path, label, hint }, value: place.value, write });
    return tools ? box("stack", [only, tools]) : only;
  }

  const parts = cells.map((cell) => ({ ...cell, variants: variantsOf(names, cell.place, cell.label, cell.row) }));
  const all = parts.flatMap(({ variants }) => variants);
  const isWritten = ({ value }: Variant) => textOf(value).trim() !== "";
  const widgetsOf = (variant: Variant): Widget[] => {
    const { own, value, write } = variant;
    const shown = own.label ? { about: `: ${about}`, isLabelHidden: false } : { label };
    const isGap = value !== undefined && !isWritten(variant) && !isRequired && all.some(isWritten);
    const field = fieldOf({
      value,
      write,
      own: { ...own, ...shown, ...(isGap && { hint: "Empty: these people get none." }) },
    });
    if (value !== undefined || isRequired) return [field];
    return [
      field,
      button(`${own.name}|none`, "Leave empty", () => write(""), {
        style: "link",
        about: `for ${own.label}: ${about}`,
      }),
    ];
  };
  const style = more.kind === "picture" ? "ticks" : "stack";
  const fields = parts.map(({ place: cell, label: rowLabel, variants }) =>
    box("stack", [
      box(style, variants.map(widgetsOf)),
      strays(names, cell, variants.length > 0),
      isByRow && toolsOf([cellPick(names, cell, `in ${rowLabel}: ${about}`)]),
    ]),
  );
  const lacking = all.filter((variant) => (isRequired ? !isWritten(variant) : variant.value === undefined));
  const whom = lacking
    .slice(0, 8)
    .map(({ own }) => own.label)
    .join("; ");
  const missing = lacking.length === 0 ? undefined : whom ? `Still needed for: ${whom}.` : "Still needed.";
  const sample = more.kind === "picture" ? "" : `: ${firstWords(all[0]?.value)}`;
  const isFolded = all.length > (isCell ? MOST_IN_A_CELL : MOST_IN_VIEW);
  const fold = {
    name: `${place.name}|all`,
    title: `${all.length} variants${sample}`,
    isOpen: !isCell && !all.every(isWritten),
  };
  // In a table or a list of options, the slots' own labels say enough.
  const isBare = isCompact && more.isLabelHidden;
  const children = [hint && note(hint), isFolded ? box("fold", fields, fold) : fields, tools];
  return box(isBare ? "stack" : "set", children, { title: label, path: place.path, missing });
}

/** Words for a level that the study does not have, which only a file edited by hand can hold. */
function strays(names: Names, cell: Place, hasLevels: boolean): Widget[] {
  const isKnown = (key: string) =>
    hasLevels &&
    (key === "default" ||
      names.find(["slot"], key) ||
      names.layout.factors.some(({ levels }) => levels.some(({ id }) => id === key)));
  return cell.entries
    .filter(({ key }) => !isKnown(`${key}`))
    .map((entry) =>
      hasLevels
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
