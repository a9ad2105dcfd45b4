// Placeholders that are drawn at random or quote an earlier answer, and the values of a conjoint's attributes.
import { sumOf } from "../../base/sum-of.js";
import { UserError } from "../../base/user-error.js";
import { ID_PATTERN } from "../../instrument/schema/fields.js";
import { followLabel } from "../changes/naming.js";
import { labelledEntries } from "../changes/questions.js";
import type { Edit } from "../edit.js";
import { tagOf } from "../layout.js";
import { type Names, valueId, valueKey } from "../references/names.js";
import { isPart, type Part, type Place, textOf } from "../tree.js";
import { numberField, numberOrText, tickList } from "../widgets/fields.js";
import { idField, labelAdder, labelField, linesOrRefuse, sortable } from "../widgets/lists.js";
import { earlierQuestions, shownName } from "../widgets/rule.js";
import { moreSettings, setting } from "../widgets/settings.js";
import { type Box, box, button, input, note, pick, row, type Widget } from "../widgets/widget.js";
import { wordingField } from "../widgets/wording.js";
import { firstWords } from "../words.js";
import { wordsTable } from "./table.js";

export const valueTitle = ({ value, part }: Place) => firstWords(part.text, 40) || valueId(value);

/** A value that is written as its id alone becomes a mapping, so that it can have words, a weight or placeholders. */
function expand(edit: Edit, value: Place): void {
  if (isPart(value.value)) return;
  const [draw, old] = [value.parent.parent, value.text];
  const expanded = ID_PATTERN.test(old)
    ? { id: old }
    : { id: edit.freshId(old, "value", draw.at("id").text), text: old };
  edit.successors.set(`level ${valueKey(draw.part, old)}`, `level ${tagOf(expanded)}`);
  value.set(expanded);
}

export function valueFields(names: Names, draw: Place): Widget {
  const list = draw.at("values");
  const about = `of ${textOf(draw.part.label ?? draw.part.id)}`;
  const lines = sortable(list, (value) => {
    const shown = { label: `Value ${Number(value.key) + 1}`, about, isLabelHidden: true };
    const text = value.at("text");
    const set = (typed: string, edit: Edit) => {
      const old = valueTitle(value);
      expand(edit, value);
      text.set(typed.trim());
      followLabel(edit, value, old, typed);
    };
    const plain = {
      kind: "line",
      name: text.name,
      path: value.path,
      value: text.value === undefined ? valueId(value.value) : text.text,
      takesPlaceholders: true,
      savesWhenDone: true,
      set,
    } as const;
    return {
      about: `${valueTitle(value)} ${about}`,
      widgets: [
        isPart(text.value) ? wordingField(names, text, { ...shown, isRequired: true }) : { ...plain, ...shown },
      ],
    };
  });
  const missing = list.entries.length < 2 ? "It needs at least two values." : undefined;
  return box("stack", [lines, labelAdder(list, about, "text")], { path: list.path, missing });
}

/** The values' weights, ids and further words. */
export function valueSettings(names: Names, draw: Place): Widget[] {
  const list = draw.at("values");
  const about = `of ${textOf(draw.part.label ?? draw.part.id)}`;
  const weightOf = ({ part }: Place) => Number(part.weight ?? 1) || 0;
  const total = sumOf(list.entries, weightOf);
  const rows = list.entries.map((value) => {
    const own = { about: `of ${valueTitle(value)} ${about}`, isLabelHidden: true };
    const weigh = (typed: string, edit: Edit) => {
      expand(edit, value);
      value.at("weight").set(numberOrText(typed));
    };
    return [
      note(valueTitle(value), "plain"),
      numberField(value.at("weight"), {
        ...own,
        example: "1",
        hint: `${Number(((100 * weightOf(value)) / total).toFixed(1))}%`,
        set: weigh,
      }),
      isPart(value.value) ? idField(value, own) : note(value.text, "plain"),
    ];
  });
  const head = ["Value", "Weight, and its share before any combination is ruled out", "Name in the data"].map((text) =>
    note(text, "plain"),
  );
  const words = wordsTable(names, list, "value", about, valueTitle);
  const expandAll = (edit: Edit) => list.entries.map((value) => expand(edit, value));
  return [{ kind: "table", label: `Weights ${about}`, head, rows }, beforeButtons(words, expandAll)];
}

/** Lets every button in a box do something first. */
function beforeButtons(outer: Box, first: (edit: Edit) => void): Box {
  const children = outer.children.map((child): Widget => {
    if (child.kind === "box") return beforeButtons(child, first);
    if (child.kind !== "button") return child;
    return { ...child, run: (edit, sent) => [first(edit), child.run(edit, sent)] };
  });
  return { ...outer, children };
}

const MOST_VALUES = 1000;

/** Typed values, one a line, or every whole number of a range such as `10 to 90`. */
function valuesIn(typed: string): string[] {
  const [from = 0, to = 0] =
    typed
      .trim()
      .match(/^(-?\d+) *(?:to|-|–) *(-?\d+)$/)
      ?.slice(1)
      .map(Number) ?? [];
  if (to - from >= MOST_VALUES) throw new UserError(`A range may have up to ${MOST_VALUES} numbers.`);
  return to > from
    ? Array.from({ length: to - from + 1 }, (_, index) => String(from + index))
    : linesOrRefuse(typed, "values", 2);
}

/** A form for a new draw or attribute: its name, and its values. */
export function drawAdder(list: Place, word: string): Widget {
  const name = `${list.name}|add`;
  const add = button(name, `Add ${word}`, (edit, sent) => {
    const label = sent(`${name}|name`).trim();
    if (!label) throw new UserError(`Type a name for the ${word} first.`);
    const id = edit.freshId(label, word.replace(" ", "_"));
    list.list().push({
      id,
      label,
      values: labelledEntries(edit, valuesIn(sent(`${name}|values`)), id, "value", "text"),
    });
  });
  return box("card", [
    row(
      input("line", `${name}|name`, `Name of a new ${word}`),
      input("area", `${name}|values`, "Its values, one a line", {
        about: `: the new ${word}`,
        example: "Or a range: 10 to 90",
      }),
      add,
    ),
  ]);
}

function drawCard(names: Names, draw: Place): Widget {
  const { part, parent } = draw;
  const id = textOf(part.id);
  const remove = button(
    `${draw.name}|delete`,
    "Delete",
    () => (parent.entries.length === 1 ? parent : draw).set(undefined),
    { style: "link", about: id },
  );
  const head = row(
    labelField(draw, "Name", { about: `of {${id}}` }),
    note(`In a text: {${id}}`, "tag"),
    box("tools", [remove]),
  );
  const [kinds, otherwise] = [
    ["id", "label", "values", "answer", "cases"],
    ["otherwise", "texts", "unlike"].filter((key) => part[key] === undefined),
  ];
  if (part.values !== undefined) {
    const earlier = parent.entries
      .slice(0, Number(draw.key))
      .filter((other) => other.part.values)
      .map((other) => ({ value: textOf(other.part.id), label: textOf(other.part.label ?? other.part.id) }));
    const unlike =
      (earlier.length > 0 || part.unlike !== undefined) &&
      box("set", [tickList(draw.at("unlike"), earlier, { about: `for ${id}` })], {
        title: "Never the same value as",
        path: draw.at("unlike").path,
      });
    return box(
      "card",
      [
        head,
        valueFields(names, draw),
        unlike,
        moreSettings(
          names,
          draw,
          [...kinds, ...otherwise, "unlike"],
          [idField(draw), ...valueSettings(names, draw)],
          "Weights and more settings",
        ),
      ],
      { path: draw.path },
    );
  }
  const answer = draw.at("answer");
  const questions = earlierQuestions(names, draw.path)
    .filter(({ kind }) => kind === "item")
    .map((named) => ({ value: named.name, label: shownName(named) }));
  const quoted = part.cases
    ? setting(names, draw.at("cases"))
    : pick(answer.name, "Quotes the answer to", answer.text, questions, (name) => answer.set(name), {
        path: answer.path,
        about: `: {${id}}`,
      });
  const unused = otherwise.filter((key) => key !== "texts" || part.cases);
  return box(
    "card",
    [
      head,
      quoted,
      setting(names, draw.at("otherwise"), { about: `: {${id}}`, hint: undefined }),
      moreSettings(names, draw, [...kinds, ...unused, "otherwise"], [idField(draw)]),
    ],
    { path: draw.path },
  );
}

export function drawFields(names: Names, list: Place): Widget {
  const add = button(
    `${list.name}|cases`,
    "Add words that depend on rules",
    (edit) => list.list().push({ id: edit.freshId("words", "words"), cases: [{ text: "" }] } satisfies Part),
    { style: "link" },
  );
  return box("stack", [list.entries.map((draw) => drawCard(names, draw)), drawAdder(list, "random value"), row(add)], {
    path: list.path,
  });
}
