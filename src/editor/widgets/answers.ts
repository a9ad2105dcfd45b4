// The answers of a question as a pick list, and the right one of a check.
import { scalePoints } from "../changes/scales.js";
import { columnOf, slotsOf, type Variation, valueIn, variationOf, varyByRow } from "../changes/variants.js";
import type { Edit } from "../edit.js";
import { type Question, tagOf } from "../layout.js";
import type { Named, Names } from "../references/names.js";
import { listOf, type Place, partOf, textOf } from "../tree.js";
import { tickBoxes } from "./fields.js";
import { box, flag, linesIn, note, type Option, pick, row, type Widget } from "./widget.js";
import { variationPick, type WordingOptions, wordingField } from "./wording.js";

const TICKED = [
  { value: "1", label: "Ticked" },
  { value: "0", label: "Not ticked" },
];

const optionOf = ({ name, label }: Named): Option => ({ value: name, label: label || name });

function answersOf(names: Names, question: Question): Option[] {
  const scale = question.type === "likert" && names.scaleOf(question);
  const points = scale ? scalePoints(partOf(partOf(names.layout.study.scales)[scale.name])) : [];
  return [
    ...points.map(({ point, label }) => ({ value: String(point), label: `${point} ${label}`.trim() })),
    ...names.list(["answer"], tagOf(question.part)).map(optionOf),
  ];
}

/** What a rule can ask of a question, one of its columns, a factor or a draw to be. */
export function categoriesOfQuestion(names: Names, { kind, question, holds }: Named): Option[] {
  if (!question) return names.list(["level"], holds).map(optionOf);
  if (kind === "column") return question.type === "multiple" ? TICKED : [];
  return question.type === "allocation" ? [] : answersOf(names, question);
}

const CHECKS = [
  { value: "", label: "No check" },
  { value: "attention", label: "Attention or comprehension check" },
  { value: "manipulation", label: "Manipulation check" },
];

export function setCheck(check: Place, kind: string): void {
  check.set(kind ? { ...check.part, kind, pass: listOf(check.part.pass) } : undefined);
}

export function checkFields(names: Names, question: Question): Widget {
  const check = question.place.at("check");
  const kind = check.at("kind").text;
  const which = pick(check.name, "Is it a check?", kind, CHECKS, (to) => setCheck(check, to), {
    path: check.at("kind").path,
  });
  if (!kind) return row(which);
  const rule = names.layout.root.at("fielding").at("quality").at(kind);
  const excludes = rule.value !== undefined && rule.part.exclude !== false;
  const exclude = flag(
    `${check.name}|exclude`,
    `Leave out of the analyses whoever fails ${kind} checks`,
    excludes,
    (isOn) => {
      rule.set({ ...rule.part, exclude: isOn ? undefined : false });
    },
  );
  return box("stack", [row(which), rightAnswers(names, question, check.at("pass")), exclude], { path: check.path });
}

function possibleAnswers(names: Names, question: Question): Option[] {
  const nonAnswers = listOf(question.part.nonAnswers).map((one) => partOf(one).id);
  return answersOf(names, question).filter(({ value }) => !nonAnswers.includes(value));
}

/** How the right answer of one row is asked for. */
export function rightAnswerField(names: Names, question: Question): WordingOptions {
  const answers = possibleAnswers(names, question);
  const options = [{ value: "", label: "Choose…" }, ...answers];
  return { isRequired: true, ...(answers.length > 0 && { kind: "pick", options }) };
}

/** `pass` lists the right answers, and each may differ by level. Here they are ticked level by level. */
function rightAnswers(names: Names, question: Question, pass: Place): Widget {
  const entries = listOf(pass.value);
  const answers = possibleAnswers(names, question);
  if (pass.entries.some((entry) => columnOf(names.layout, entry))) {
    const shown = { label: "Right answer", ...rightAnswerField(names, question) };
    return box(
      "stack",
      pass.entries.map((entry) => wordingField(names, entry, shown)),
      { path: pass.path },
    );
  }

  const everyone = { key: "", label: "", conditions: names.layout.conditions };
  const slotsFor = (variation: Variation) => (variation ? slotsOf(names, variation) : [everyone]);
  const read = (variation: Variation) =>
    slotsFor(variation).map((slot) =>
      [...new Set(entries.map((entry) => textOf(valueIn(entry, slot))))].filter(Boolean),
    );
  const write = (variation: Variation, sets: string[][]) => {
    // A level with fewer right answers than another repeats its first.
    const entryAt = (index: number) =>
      Object.fromEntries(slotsFor(variation).map(({ key }, at) => [key, sets[at]?.[index] ?? sets[at]?.[0] ?? ""]));
    pass.set(
      variation
        ? Array.from({ length: Math.max(1, ...sets.map(({ length }) => length)) }, (_, index) => entryAt(index))
        : sets[0],
    );
  };
  const variation = variationOf(names, entries);
  const sets = read(variation);
  const fields = slotsFor(variation).map((slot, at): Widget => {
    const [name, chosen] = [`${pass.name}|${at}`, sets[at] ?? []];
    const set = (values: string[]) => write(variation, sets.with(at, values));
    const look = { slot: slot.key };
    if (answers.length > 0)
      return box("stack", [
        slot.label && note(slot.label, "strong"),
        tickBoxes(name, answers, chosen, set, { about: `is right ${slot.label}`, look }),
      ]);
    return {
      kind: "area",
      name,
      label: `${slot.label || "Accepted answers"}, one a line`,
      value: chosen.join("\n"),
      look,
      set: (typed) => set(linesIn(typed)),
    };
  });
  const revary = (to: Variation, edit: Edit) => {
    const kept = read(to);
    if (sets.flat().some((value) => !kept.flat().includes(value)))
      edit.losses.push("The right answers of the other levels are lost.");
    write(to, kept);
  };
  const table = names.layout.repeatedAround(pass.path).some(({ part }) => part.each);
  const byRows = flag(`${pass.name}|rows`, "Differs by row", false, (_, edit) => {
    pass.set([entries[0] ?? ""]);
    varyByRow(edit, pass.at(0), true, "right_answer");
  });
  const missing = sets.some(({ length }) => length === 0)
    ? `Give the right answer${variation ? " for every level" : ""}.`
    : undefined;
  const tools = box("tools", [
    variationPick(names, pass.name, "Right answer", variation, revary),
    table && { ...byRows, about: "Right answer" },
  ]);
  return box("set", [...fields, tools], { title: "Right answer", path: pass.path, missing });
}
