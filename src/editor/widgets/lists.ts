// Lists whose entries are added, deleted and put in order.
import { UserError } from "../../base/user-error.js";
import { followLabel, ownerOf, rename } from "../changes/naming.js";
import { labelledEntries } from "../changes/questions.js";
import type { Edit } from "../edit.js";
import { isPart, type Place } from "../tree.js";
import { entryWord, firstWords } from "../words.js";
import {
  type Box,
  type Button,
  box,
  button,
  type Children,
  type Field,
  input,
  linesIn,
  row,
  type Widget,
} from "./widget.js";

export function deleteButton(entry: Place, about: string, isDisabled = false): Button {
  return button(`${entry.name}|delete`, "Delete", () => entry.set(undefined), { about, style: "link", isDisabled });
}

/** Two buttons that do by keyboard what dragging does. `move` gets -1 or 1. */
export function arrows(
  entry: Place,
  about: string,
  [canRise, canSink]: boolean[],
  move: (by: number, edit: Edit) => void,
): Widget[] {
  return (["up", "down"] as const).map((way, index) =>
    button(
      `${entry.name}|${way}`,
      `Move ${way}`,
      (edit) => {
        if (isPart(entry.value)) edit.focus = [entry.value, `|${way}`];
        move(index * 2 - 1, edit);
      },
      { about, style: "icon", isDisabled: !(index === 0 ? canRise : canSink) },
    ),
  );
}

function shift(list: Place, from: number, to: number) {
  const entries = list.list();
  entries.splice(to, 0, ...entries.splice(from, 1));
}

export function orderButtons(entry: Place, about: string): Widget[] {
  const [list, index] = [entry.parent, Number(entry.key)];
  return arrows(entry, about, [index > 0, index < list.entries.length - 1], (by) => shift(list, index, index + by));
}

/** A list that takes the entries that are dragged into it. `drop` gets the entry's name and its new position. */
export function dropList(
  name: string,
  family: string,
  entries: Widget[],
  drop: (from: string, index: number, edit: Edit) => void,
): Box {
  const command = button(
    `${name}|drop`,
    "Move",
    (edit, sent) => drop(sent("from"), Math.max(0, Number(sent("index")) || 0), edit),
    { style: "command" },
  );
  return box("list", [entries, command], { name, family });
}

/** The entries of one list, each in a line with a handle, `content` and its buttons. */
export function sortable(
  list: Place,
  content: (entry: Place) => { about: string; widgets: Children; canDelete?: boolean },
): Box {
  const entries = list.entries.map((entry) => {
    const { about, widgets, canDelete = true } = content(entry);
    const tools = box("tools", [orderButtons(entry, about), canDelete && deleteButton(entry, about)]);
    return box("entry", [row({ kind: "handle" }, ...widgets, tools)], { name: entry.name, path: entry.path });
  });
  return dropList(list.name, list.name, entries, (from, index) => {
    const entry = list.entries.find(({ name }) => name === from);
    if (entry) shift(list, Number(entry.key), index);
  });
}

export function linesOrRefuse(text: string, what: string, least = 1): string[] {
  const lines = linesIn(text).map((line) => line.trim());
  if (lines.length < least)
    throw new UserError(
      least > 1 ? `Type at least ${least} ${what}, one a line.` : `Type the ${what} first, one a line.`,
    );
  return lines;
}

/** A box for new options, levels or values. Their ids are made from their words. */
export function labelAdder(list: Place, about: string, textKey = "label"): Widget {
  const [name, word] = [`${list.name}|add`, list.key === "conditions" ? "level" : entryWord(list.key)];
  const words = `${word}s`;
  const add = button(name, "Add", (edit, sent) => {
    const labels = linesOrRefuse(sent(`${name}|lines`), words);
    list.list().push(...labelledEntries(edit, labels, ownerOf(list) ?? "", word.replace(" ", "_"), textKey));
  });
  return row(input("area", `${name}|lines`, `New ${words}, one a line`, { about }), {
    ...add,
    about: `${words} ${about}`,
  });
}

export function idField(entry: Place, more: Partial<Field> = {}): Field {
  const { name, path, text } = entry.at("id");
  const set = (typed: string, edit: Edit) => rename(edit, entry, typed);
  return { kind: "line", name, path, label: "Name in the data", value: text, savesWhenDone: true, set, ...more };
}

/** The words by which a factor, level or score is known. Until the study is published, its id follows them. */
export function labelField(entry: Place, label: string, more: Partial<Field> = {}): Field {
  const place = entry.at("label");
  const set = (typed: string, edit: Edit) => {
    const old = place.value;
    place.set(typed.trim() || undefined);
    followLabel(edit, entry, old, place.value);
  };
  return {
    kind: "line",
    name: place.name,
    path: place.path,
    label,
    value: place.text || entry.at("id").text,
    savesWhenDone: true,
    set,
    ...more,
  };
}

export const titleOf = ({ part }: Place) => firstWords(part.label ?? part.text ?? part.id, 40);
