// Fields made from the study file's schema, for every setting that has no screen of its own. A new one needs no code here.
import type { z } from "zod";
import { entryOf } from "../../base/record.js";
import { UserError } from "../../base/user-error.js";
import { SOURCES } from "../../instrument/item.js";
import { checkedPlaceholder } from "../changes/naming.js";
import { columnOf } from "../changes/variants.js";
import type { Edit } from "../edit.js";
import { choicesAt } from "../references/mentions.js";
import type { Named, Names } from "../references/names.js";
import { renamePlaceholder } from "../references/placeholders.js";
import { type Shape, schemaAt, shapeOf } from "../shape.js";
import { isHolder, isPart, type Key, type Place, renameKey, textOf } from "../tree.js";
import { entryWord, firstWords, keyInWords, settingLabel } from "../words.js";
import { flagField, numberField, numberOrText, textField, tickList } from "./fields.js";
import { deleteButton, idField, labelField } from "./lists.js";
import { ruleFields, shownName } from "./rule.js";
import { box, button, type Field, flag, input, note, type Option, pick, row, type Widget } from "./widget.js";
import { wordingField } from "./wording.js";

const LONG = new Set([
  "consent",
  "debriefing",
  "description",
  "system",
  "template",
  "persona",
  "instruction",
  "disclosure",
  "definition",
]);
/** What a required number starts as, where 1 would be a poor start. */
const FIRST_NUMBERS: Record<string, number> = { minSeconds: 60, underSeconds: 3, maxRun: 10, maxTimes: 3, shift: 0.5 };
const MOST_TICKS_IN_VIEW = 12;

const optionsOf = (choices: Named[]): Option[] =>
  choices.map((named) => ({ value: named.name, label: shownName(named) }));
const wordOption = (value: string): Option => ({ value, label: keyInWords(value) });

/** A new value with only what it needs. */
export function blankAt(edit: Edit, place: Place, schema: z.ZodType): unknown {
  const shape = shapeOf(schema, {});
  if (place.key === "id")
    return edit.numberedId(`${entryWord(place.parent.parent.key).toLowerCase().replace(/\W/g, "_")}_`);
  if (shape.kind === "object") {
    const needed = Object.entries(shape.settings).filter(([, inner]) => !shapeOf(inner).optional);
    return Object.fromEntries(
      needed.flatMap(([key, inner]) =>
        shapeOf(inner).kind === "rule" ? [] : [[key, blankAt(edit, place.at(key), inner)]],
      ),
    );
  }
  if (choicesAt(edit.names, [...place.path, 0]) && shapeOf(schema, []).kind === "list") return [];
  if (shape.kind === "list")
    return Array.from({ length: shape.least }, (_, index) => blankAt(edit, place.at(index), shape.entry));
  if (shape.kind === "select") return shape.options[0];
  if (shape.kind === "number") return entryOf(FIRST_NUMBERS, `${place.key}`) ?? 1;
  return shape.kind === "record" ? {} : shape.kind === "flag" ? false : "";
}

export function setting(names: Names, place: Place, more: Partial<Field> = {}): Widget {
  const schema = schemaAt(place.root, place.path);
  const label = more.label ?? settingLabel(place.path);
  if (!schema) return unusable(place, `“${place.key}” is not a setting.`);
  const { value } = place;
  const listed = shapeOf(schema, []);
  const tickable = listed.kind === "list" && choicesAt(names, [...place.path, 0]);
  const shape = tickable ? listed : shapeOf(schema, value);
  const own = { hint: shape.hint, example: textOf(shape.usual), ...more, label };
  const needsHolder = ["object", "list", "record", "rule"].includes(shape.kind) && !tickable;
  if (value !== undefined && shape.kind !== "wording" && !tickable && isHolder(value) !== needsHolder)
    return unusable(place, `${label}: this is not what belongs here.`);

  const choices = !tickable && choicesAt(names, place.path);
  if (choices && shape.kind !== "record") {
    const options = [...(shape.optional ? [{ value: "", label: "None" }] : []), ...optionsOf(choices)];
    const missing = !shape.optional && place.text === "" ? "Choose one." : undefined;
    return pick(place.name, label, place.text, options, (name) => place.set(name || undefined), {
      path: place.path,
      missing,
      ...own,
    });
  }
  switch (shape.kind) {
    case "flag":
      return flagField(place, shape.usual === true, own);
    case "number":
      return numberField(place, own);
    case "select": {
      const usual = textOf(shape.usual);
      const options = [
        ...(shape.optional && !usual ? [{ value: "", label: "Not set" }] : []),
        ...shape.options.map(wordOption),
      ];
      const set = (chosen: string) => place.set(chosen && chosen !== usual ? chosen : undefined);
      return pick(place.name, label, place.text || usual, options, set, { path: place.path, ...own });
    }
    case "wording":
      if (place.key === "source") return sourceField(names, place);
      return wordingField(names, place, { isRequired: !shape.optional, ...own });
    case "rule":
      return ruleFields(names, place, label);
    case "object":
      return objectFields(names, place, schema, shape, own);
    case "list":
      return listFields(names, place, shape, own, tickable || null);
    case "record":
      return recordFields(names, place, shape, own);
    default:
      return textField(place, {
        kind: LONG.has(`${place.key}`) || place.text.includes("\n") ? "area" : "line",
        isRequired: !shape.optional,
        ...own,
      });
  }
}

/** In a file written by hand, the source may come from a placeholder, which then stays among the options. */
function sourceField(names: Names, place: Place): Widget {
  const written = columnOf(names.layout, place) ? [] : [place.text, ...place.entries.map(({ text }) => text)];
  const options = [...new Set(["", ...SOURCES, ...written])].map((value) =>
    value ? wordOption(value) : { value, label: "Not given (original)" },
  );
  const hint = "Whether its words come from a published work. The codebook shows it.";
  return wordingField(names, place, { kind: "pick", options, hint, isCompact: true, takesPlaceholders: false });
}

function unusable(place: Place, text: string): Widget {
  return box("row", [note(text, "plain"), deleteButton(place, settingLabel(place.path))], { path: place.path });
}

export const settings = (names: Names, holder: Place, keys: string[], more: Partial<Field> = {}) =>
  keys.filter((key) => schemaAt(holder.root, [...holder.path, key])).map((key) => setting(names, holder.at(key), more));

/** The settings at `holder` that its screen has not `shown`, and any keys that are no settings. */
export function otherSettings(names: Names, holder: Place, shown: Key[]): Widget[] {
  const schema = schemaAt(holder.root, holder.path);
  const shape = schema && shapeOf(schema, holder.value ?? {});
  const keys = new Set([...Object.keys(shape?.kind === "object" ? shape.settings : {}), ...Object.keys(holder.part)]);
  return [...keys]
    .filter((key) => !shown.includes(key))
    .map((key) => (key === "id" ? idField(holder) : setting(names, holder.at(key))));
}

export function moreSettings(
  names: Names,
  holder: Place,
  shown: Key[],
  first: Widget[] = [],
  title = "More settings",
): Widget {
  return box("fold", [row(first, otherSettings(names, holder, shown))], { name: `${holder.name}|more`, title });
}

function objectFields(
  names: Names,
  place: Place,
  schema: z.ZodType,
  shape: Shape & { kind: "object" },
  own: Partial<Field> & { label: string },
): Widget {
  const { label, hint } = own;
  const fields = () =>
    shape.settings.id && shape.settings.label
      ? [labelField(place, "Name"), ...otherSettings(names, place, ["id", "label"]), idField(place)]
      : otherSettings(names, place, []);
  if (typeof place.key === "number" || isPartOfRecord(place)) return box("row", fields(), { path: place.path });
  // Settings that only make sense together, such as a quality rule, are switched on as one.
  if (shape.optional && schema.safeParse(undefined).data === undefined && place.key !== "effects") {
    const toggle = (isOn: boolean, edit: Edit) => place.set(isOn ? blankAt(edit, place, schema) : undefined);
    const isOn = place.value !== undefined;
    return box(
      "stack",
      [flag(`${place.name}|on`, label, isOn, toggle, { hint }), isOn && box("card", [row(fields())])],
      { path: place.path },
    );
  }
  return box("fold", [hint && note(hint), row(fields())], {
    name: place.name,
    title: label,
    path: place.path,
    isOpen: !shape.optional,
  });
}

function isPartOfRecord({ root, path, parent }: Place) {
  const schema = schemaAt(root, path.slice(0, -1));
  return schema !== undefined && shapeOf(schema, parent.value).kind === "record";
}

function listFields(
  names: Names,
  list: Place,
  shape: Shape & { kind: "list" },
  own: Partial<Field> & { label: string },
  choices: Named[] | null,
): Widget {
  const { label, hint } = own;
  const frame = { title: label, path: list.path };
  const entry = shapeOf(shape.entry, list.entries[0]?.value ?? {});
  const options = choices
    ? optionsOf(choices)
    : entry.kind === "select" && !shape.isFixed && entry.options.map(wordOption);
  if (options) {
    const ticks = tickList(list, options, { about: `: ${label}`, staysEmpty: !shape.optional });
    const title = `${label} (${list.entries.length || (list.text ? 1 : 0)} chosen)`;
    const missing = !shape.optional && list.entries.length === 0 ? "Tick at least one." : undefined;
    return options.length > MOST_TICKS_IN_VIEW
      ? box("fold", [hint && note(hint), ticks], { ...frame, title, name: list.name, missing })
      : box("set", [hint && note(hint), ticks], { ...frame, missing });
  }
  if (shape.isFixed) return box("set", [hint && note(hint), row(...pairFields(names, list, shape))], frame);
  if (!["object", "list", "record"].includes(entry.kind) && !list.entries.some(({ value }) => isHolder(value))) {
    const read = (line: string) => (entry.kind === "number" ? (numberOrText(line) ?? "") : line.trim());
    const set = (typed: string) => list.set(typed.trim() ? typed.trim().split("\n").map(read) : undefined);
    const value = list.entries.map(({ text }) => text).join("\n");
    return {
      kind: "area",
      name: list.name,
      path: list.path,
      value,
      ...own,
      label: `${label}, one a line`,
      savesWhenDone: true,
      set,
    };
  }
  const word = entryWord(list.key);
  const cards = list.entries.map((place, index) => {
    const about = `${word} ${index + 1}`;
    const remove = button(
      `${place.name}|delete`,
      "Delete",
      () => (list.entries.length === 1 && shape.optional ? list : place).set(undefined),
      { style: "link", about },
    );
    return box("card", [setting(names, place, { label: keyInWords(about), hint: undefined }), box("tools", [remove])], {
      path: place.path,
    });
  });
  const add = button(`${list.name}|add`, `Add ${word}`, (edit) => {
    const blank = blankAt(edit, list.at(cards.length), shape.entry);
    list.list().push(blank);
  });
  return box("set", [hint && note(hint), cards, row({ ...add, about: `to ${label}` })], frame);
}

/** A pair, such as a scale's ends. It is removed once both are empty. */
function pairFields(names: Names, pair: Place, shape: Shape & { kind: "list" }): Widget[] {
  const labels = pair.key === "ends" ? ["Low end", "High end"] : ["First", "Second"];
  const complete = () => {
    const values = labels.map((_, index) => pair.at(index).value ?? "");
    pair.set(shape.optional && values.every((value) => value === "") ? undefined : values);
  };
  return labels.map((label, index) => {
    const place = pair.at(index);
    if (shapeOf(shape.entry).kind === "wording")
      return wordingField(names, place, { label, kind: "line", isRequired: true, isCompact: true, onChange: complete });
    const set = (typed: string) => {
      place.set(numberOrText(typed) ?? "");
      complete();
    };
    return textField(place, { label, set });
  });
}

function recordFields(
  names: Names,
  record: Place,
  shape: Shape & { kind: "record" },
  own: Partial<Field> & { label: string },
): Widget {
  const { label, hint } = own;
  const choices = choicesAt(names, [...record.path, "<>"]);
  const word = entryWord(record.key);
  const isPlaceholder = record.key === "vars" && record.path[0] !== "models";
  const checked = (edit: Edit, typed: string, old: string) => {
    if (isPlaceholder) return checkedPlaceholder(edit, typed, old);
    const key = edit.chosenId(typed, old, (other) => Object.hasOwn(record.part, other));
    if (!shape.key.safeParse(key).success)
      throw new UserError(`“${key}” must start with a letter, and have only letters, digits and _.`);
    return key;
  };
  const entries = record.entries.map((entry) => {
    const key = `${entry.key}`;
    const title = choices ? (optionsOf(choices).find(({ value }) => value === key)?.label ?? key) : key;
    const rekey = (typed: string, edit: Edit) => {
      const name = checked(edit, typed, key);
      if (isPlaceholder) renamePlaceholder(names.layout, record.path, key, name);
      else renameKey(record.part, key, name);
    };
    const keyField: Field = {
      kind: "line",
      name: `${entry.name}|key`,
      label: `Name of the ${word}`,
      value: key,
      savesWhenDone: true,
      isNarrow: true,
      set: rekey,
    };
    const value = setting(names, entry, {
      label: choices ? firstWords(title) : "Value",
      about: choices ? `: ${label}` : `of ${key}`,
      hint: undefined,
    });
    const isTitled = choices && isPart(entry.value) && value.kind === "box" && !value.title;
    const remove = button(
      `${entry.name}|delete`,
      "Delete",
      () => (record.entries.length === 1 && shape.optional ? record : entry).set(undefined),
      { style: "link", about: `${title}: ${label}` },
    );
    return box("card", [isTitled && note(title, "strong"), row(!choices && keyField, value, box("tools", [remove]))], {
      path: entry.path,
    });
  });
  const add = (key: string, edit: Edit) => record.at(key).set(blankAt(edit, record.at(key), shape.entry));
  const name = `${record.name}|add`;
  const unused = optionsOf(choices ?? []).filter(({ value }) => !Object.hasOwn(record.part, value));
  const adder = choices
    ? pick(name, "Add", "", [{ value: "", label: "Add…" }, ...unused], (key, edit) => key && add(key, edit), {
        about: `to ${label}`,
        isLabelHidden: true,
      })
    : row(
        input("line", `${name}|key`, `Name of a new ${word}`, { about: `: ${label}` }),
        button(name, `Add ${word}`, (edit, sent) => {
          if (!sent(`${name}|key`).trim()) throw new UserError(`Type a name for the ${word} first.`);
          add(checked(edit, sent(`${name}|key`), ""), edit);
        }),
      );
  return box("set", [hint && note(hint), entries, adder], { title: label, path: record.path });
}
