// A screen of the editor is a tree of these. Each field and button carries its own change, so the page only sends names.
import { UserError } from "../../base/user-error.js";
import type { SheetEntry } from "../../study/languages/sheet-rows.js";
import type { Edit } from "../edit.js";
import type { Key } from "../tree.js";

const MAX_LINES = 500;

export interface Option {
  value: string;
  label: string;
  group?: string;
}

/** What a text is written in, for browsers and screen readers. */
interface Language {
  tag: string;
  direction: string;
}

type NoteStyle = "hint" | "tag" | "flagged" | "warning" | "strong" | "plain" | "source";

/** Reads another field of the form that was sent with a button. */
export type Sent = (name: string) => string;

interface Placed {
  /** The setting whose errors it shows. */
  path?: Key[];
  errors?: string[];
  /** Said in place of its errors, where those only mean that it has yet to be filled in. */
  missing?: string;
}

export interface Field extends Placed {
  kind: "line" | "area" | "pick" | "flag" | "picture" | "sheet";
  name: string;
  label: string;
  /** Tells it from others with the same label. Only screen readers get it. */
  about?: string;
  isLabelHidden?: boolean;
  /** A flag's is "on" or empty, and a picture's its file. */
  value: string;
  options?: Option[];
  hint?: string;
  example?: string;
  isNarrow?: boolean;
  language?: Language;
  /** Saves when the field is left, since half-typed words would do harm. */
  savesWhenDone?: boolean;
  takesPlaceholders?: boolean;
  /** The level or condition, and the row, that the live view shows while this is edited. */
  look?: { slot?: string; row?: number };
  /** A field without it stores nothing, and is read by the button whose name its own starts with. */
  set?(value: string, edit: Edit): void;
  /** What a `sheet` does with the rows that are uploaded. */
  take?(entries: SheetEntry[], edit: Edit): void;
}

export interface Button {
  kind: "button";
  name: string;
  label: string;
  about?: string;
  /** A `command` has no button: dragging or a menu sends it. */
  style?: "link" | "icon" | "primary" | "command";
  isDisabled?: boolean;
  run(edit: Edit, sent: Sent): void;
}

export interface Box extends Placed {
  kind: "box";
  /** `list` holds `entry` boxes, which can be dragged to any list of the same `family`. */
  style:
    | "row"
    | "stack"
    | "set"
    | "card"
    | "fold"
    | "ticks"
    | "list"
    | "entry"
    | "head"
    | "tools"
    | "bar"
    | "pair"
    | "numbers";
  name?: string;
  title?: string;
  family?: string;
  isOpen?: boolean;
  children: Widget[];
}

export interface Table extends Placed {
  kind: "table";
  label: string;
  head: Widget[];
  rows: Widget[][];
}

export type Widget =
  | Field
  | Button
  | Box
  | Table
  | { kind: "link"; at: string; label: string; about?: string; name?: string }
  | { kind: "note"; text: string; style?: NoteStyle; language?: Language }
  | { kind: "download"; file: string; label: string }
  | { kind: "handle" };

export type Children = (Widget | Widget[] | false | null | undefined | "")[];

export function box(style: Box["style"], children: Children, more: Partial<Box> = {}): Box {
  // A page may have thousands of boxes, for which `flatMap` is too slow.
  const widgets = ([] as Widget[]).concat(...children.filter((child): child is Widget | Widget[] => Boolean(child)));
  return { kind: "box", style, children: widgets, ...more };
}

export const row = (...children: Children) => box("row", children);

export const note = (text: string, style: NoteStyle = "hint"): Widget => ({
  kind: "note",
  text,
  style,
});

export const link = (at: string, label: string, about?: string): Widget => ({ kind: "link", at, label, about });

export function button(name: string, label: string, run: Button["run"], more: Partial<Button> = {}): Button {
  return { kind: "button", name, label, run, ...more };
}

export function flag(
  name: string,
  label: string,
  isOn: boolean,
  set: (isOn: boolean, edit: Edit) => void,
  more: Partial<Field> = {},
): Field {
  return {
    kind: "flag",
    name,
    label,
    value: isOn ? "on" : "",
    set: (value, edit) => set(value === "on", edit),
    ...more,
  };
}

/** A pick list. A value that is not among the options is shown as it is written, so that nothing changes unasked. */
export function pick(
  name: string,
  label: string,
  value: string,
  options: Option[],
  set: Field["set"],
  more: Partial<Field> = {},
): Field {
  const all = options.some((option) => option.value === value)
    ? options
    : [{ value, label: value || "Choose…" }, ...options];
  return { kind: "pick", name, label, value, options: all, set, ...more };
}

/** A field that only its button reads. */
export function input(kind: Field["kind"], name: string, label: string, more: Partial<Field> = {}): Field {
  return { kind, name, label, value: "", ...more };
}

/** The lines of a pasted list, without its numbers or bullets. */
export function linesIn(text: string): string[] {
  const lines = text.split("\n").filter((line) => line.trim() !== "");
  if (lines.length > MAX_LINES) throw new UserError(`Paste up to ${MAX_LINES} lines at a time.`);
  const mark = /^\s*(\d+[.)]|[-•*])\s+/;
  const isMarked = lines.length > 1 && lines.every((line) => mark.test(line));
  return lines.map((line) => (isMarked ? line.replace(mark, "") : line).replace(/^ +|\s+$/g, ""));
}

/** Every widget in a tree, each with those around it. */
export function eachWidget(widgets: Widget[], around: Widget[] = [], found: [Widget, Widget[]][] = []) {
  for (const widget of widgets) {
    found.push([widget, around]);
    if (widget.kind === "box") eachWidget(widget.children, [...around, widget], found);
    if (widget.kind === "table") eachWidget([...widget.head, ...widget.rows.flat()], [...around, widget], found);
  }
  return found;
}

export const isField = (widget: Widget): widget is Field => "value" in widget;
