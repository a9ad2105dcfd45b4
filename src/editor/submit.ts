// Carries out what was sent from a screen: its changed fields, and then a button.
import { UserError } from "../base/user-error.js";
import { placeholdersOf } from "../instrument/resolving/template.js";
import type { SheetEntry } from "../study/languages/sheet-rows.js";
import { spellingsOut } from "./changes/variants.js";
import { applyEdit, type Edit, type IdHistory } from "./edit.js";
import { Layout } from "./layout.js";
import type { DraftData } from "./references/mentions.js";
import { Names } from "./references/names.js";
import { placeholdersIn } from "./references/placeholders.js";
import type { Review } from "./review.js";
import { addressOf, screenAt } from "./screens/index.js";
import { shortId } from "./screens/question.js";
import type { Screen } from "./screens/screen.js";
import { isPart, type Key, type Part, pathTo, startsWith, valueAt } from "./tree.js";
import { earlierQuestions, shownName } from "./widgets/rule.js";
import { eachWidget, isField, type Option, type Widget } from "./widgets/widget.js";

export interface Submission {
  /** The fields that were changed, by name. */
  changed: [name: string, value: string][];
  /** The names of stored pictures, by the field into which each was uploaded. */
  pictures?: [name: string, file: string][];
  /** The rows of a sheet of translations, by the field into which it was uploaded. */
  sheets?: [name: string, entries: SheetEntry[]][];
  button?: string;
  /** Reads what was sent along with the button. */
  sent(name: string): string;
}

export interface Outcome {
  names: Names;
  /** The screen to show now, and the name of the field or button that gets the focus. */
  at: string;
  focus?: string;
  /** What was done, for the Undo button. */
  change: string;
  /** Whether only a field's words changed. */
  isTyping: boolean;
  losses: string[];
  remarks: string[];
  spent: string[];
}

const GONE = "That is no longer on this page of the editor. Reload it.";
const quoteName = (id: string) => `answer_to_${shortId(id).replaceAll("-", "_")}`;

/** The screen as it is shown: with a slot for each picture, also where the file derives their names from ids. */
export function shownScreen(names: Names, at: string, review?: Review): Screen | undefined {
  const screen = screenAt(names, at, review);
  if (!screen?.shown || spellingsOut(names).length === 0) return screen;
  const study = structuredClone(names.layout.study);
  const none = new Set<string>();
  const copy = new Names(new Layout(study));
  return screenAt(applyEdit({ study, setAside: {} }, copy, { published: none, spent: none }, spellOut).names, at);
}

function spellOut(edit: Edit) {
  for (const spell of spellingsOut(edit.names)) spell(edit);
}

/** What can be inserted into the texts of a screen. */
export function insertions(names: Names, { path }: Screen): Option[] {
  if (!path) return [];
  const own = placeholdersIn(names.layout).filter(({ scope }) => startsWith(path, scope));
  const answers = earlierQuestions(names, path).filter(
    ({ kind, question }) => kind === "item" && question && path[0] === "sections",
  );
  return [
    ...own.map(({ name, about }) => ({ value: `{${name}}`, label: `{${name}}: ${about}`, group: "Placeholders" })),
    ...answers.map((named) => ({
      value: `{${quoteName(named.name)}}`,
      label: shownName(named),
      group: "An earlier answer",
    })),
  ];
}

/** Gives a text what it needs in order to work: a draw for each answer that it quotes, and Markdown for a picture. */
function provideFor(edit: Edit, text: string, path: Key[]) {
  const { layout } = edit.names;
  const known = placeholdersIn(layout).filter(({ scope }) => startsWith(path, scope));
  for (const id of new Set(placeholdersOf(text))) {
    if (!id.startsWith("answer_to_") || known.some(({ name }) => name === id)) continue;
    const quoted = earlierQuestions(edit.names, path).find(
      ({ kind, name }) => kind === "item" && quoteName(name) === id,
    );
    const table = quoted?.isTemplate && quoted.question && layout.repeatedAround(quoted.question.place.path).at(-1);
    if (quoted)
      (table ? table.place : layout.root).at("draws").list().push({ id, answer: quoted.name, otherwise: "…" });
  }
  if (edit.study.markdown || !/!\[[^\]]*\]\([^)]+\)/.test(text)) return;
  edit.study.markdown = true;
  edit.remarks.push("A picture in a text needs formatting, so **bold**, *italics* and lists now work in all texts.");
}

export function submit(
  data: DraftData,
  before: Names,
  history: IdHistory,
  at: string,
  submission: Submission,
  review?: Review,
): Outcome {
  const { changed, pictures = [], sheets = [], button, sent } = submission;
  const outcome: Outcome = {
    names: before,
    at,
    change: "",
    isTyping: button === undefined,
    losses: [],
    remarks: [],
    spent: [],
  };
  let shown: Part | string =
    ([valueAt(data.study, at.split("."))].find((part) => at.includes(".") && isPart(part)) as Part) ?? at;
  const run = (change: (edit: Edit) => void) => {
    const spent = new Set([...history.spent, ...outcome.spent]);
    const { edit, names } = applyEdit(data, outcome.names, { ...history, spent }, change);
    for (const list of ["losses", "remarks", "spent"] as const)
      outcome[list] = [...new Set([...outcome[list], ...edit[list]])];
    shown = edit.show ?? shown;
    const [path, focus] = [shown, edit.focus?.[0]].map((part) => (isPart(part) ? pathTo(data.study, part) : undefined));
    const fallback = typeof shown === "string" ? shown : addressOf(names.layout, outcome.at.split(".").slice(0, -1));
    Object.assign(outcome, {
      names,
      at: path ? addressOf(names.layout, path) : fallback,
      focus: focus && focus.join(".") + edit.focus?.[1],
    });
  };
  const find = (name: string): { widget: Widget; screen: Screen } => {
    let screen = screenAt(outcome.names, outcome.at, review);
    if ((screen?.needsSpellingOut || /(^|\.)(image|check)\b/.test(name)) && spellingsOut(outcome.names).length > 0) {
      run(spellOut);
      screen = screenAt(outcome.names, outcome.at);
    }
    for (const [widget] of eachWidget(screen?.widgets ?? []))
      if (screen && (isField(widget) || widget.kind === "button") && widget.name === name) return { widget, screen };
    throw new UserError(GONE);
  };
  const describe = (verb: string, widget: Widget) => {
    if ("label" in widget)
      outcome.change = [verb, widget.label, "about" in widget && widget.about]
        .filter(Boolean)
        .join(" ")
        .replace(" :", ":");
  };

  for (const [index, [name, value]] of [...changed, ...pictures].entries()) {
    const { widget, screen } = find(name);
    if (!isField(widget) || !widget.set) throw new UserError(GONE);
    const isInline = index >= changed.length && widget.kind !== "picture";
    const typed = isInline ? `${widget.value}\n\n![Describe the picture here](${value})` : value;
    if (typed.trim() === widget.value) continue;
    run((edit) => {
      widget.set?.(typed, edit);
      if (widget.takesPlaceholders) provideFor(edit, typed, screen.path ?? []);
    });
    describe("Change", widget);
    outcome.isTyping &&= widget.kind === "line" || widget.kind === "area";
  }
  for (const [name, entries] of sheets) {
    const { widget } = find(name);
    if (!isField(widget) || !widget.take) throw new UserError(GONE);
    run((edit) => widget.take?.(entries, edit));
    describe("", widget);
    outcome.isTyping = false;
  }
  if (button !== undefined) {
    const { widget, screen } = find(button);
    if (widget.kind !== "button" || widget.isDisabled) throw new UserError(GONE);
    run((edit) => {
      widget.run(edit, sent);
      provideFor(edit, sent(`${button}|lines`), screen.path ?? []);
    });
    describe("", widget);
  }
  return outcome;
}
