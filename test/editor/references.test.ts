// Random edits must leave every score, rule, picture and map entry with its meaning. That is read from the loaded study,
// by the marks in its texts, and owes nothing to the editor's own idea of what names what.
import { expect, test } from "vitest";
import { seededRandom } from "../../src/base/random.js";
import { UserError } from "../../src/base/user-error.js";
import { addressOf, outlineOf } from "../../src/editor/screens/index.js";
import { answerTestsIn } from "../../src/instrument/rule.js";
import { type Editing, fullLabel } from "./editing.js";
import { linkedStudy } from "./linked-study.js";

const marksIn = (text) => (String(text).match(/\b[A-Z]\d+\b/g) ?? []).filter((mark) => !mark.startsWith("V")).join(" ");

/** Sentences such as `score S1 has Q2`, and the marks of all that exists. */
function meaningOf(study, map) {
  const facts = new Set<string>();
  const variables = new Map([...study.demographicVariables, ...study.variables].map((one) => [one.id, one]));
  const variable = (id) => marksIn(variables.get(id)?.text ?? "Q0");
  const answer = (id, value) =>
    variables
      .get(id)
      ?.options?.find((option) => option.id === value)
      ?.label.match(/O\d+/)?.[0] ?? "";
  const { draws } = study.questionnaires[0];
  const value = (id, wanted) =>
    draws
      .find((draw) => draw.id === id)
      ?.values.find((one) => one.id === wanted)
      ?.words[id].match(/V\d+/)[0];
  const drawTests = (rule) =>
    typeof rule !== "object" ? [] : rule.draw ? [rule] : Object.values(rule).flatMap(drawTests);

  for (const { label, items } of study.scores)
    for (const { id } of items) facts.add(`score ${marksIn(label)} has ${variable(id)}`);
  for (const { item, oneOf = [] } of study.definition.fielding.eligibility)
    for (const id of oneOf) facts.add(`eligible by ${variable(item)} ${answer(item, id)}`);
  for (const [index, { pages, items }] of study.questionnaires.entries()) {
    // A factor that is added only divides the conditions, so its levels are left out.
    const levels = study.factors
      .filter(({ label }) => /^F[12]\b/.test(label))
      .map(({ id, levels }) => marksIn(levels.find((level) => level.id === study.conditions[index].levels[id]).label))
      .sort()
      .join(" ");
    for (const { title, image } of pages.values())
      if (image)
        facts.add(`picture of ${marksIn(title)} is ${image.file}${/ann|bo/.test(image.file) ? "" : ` in ${levels}`}`);
    for (const { item } of items.values()) {
      const own = marksIn(item.text);
      if (own.startsWith("Q8") && item.showIf !== false) facts.add(`rule of ${own} shows it in ${levels}`);
      for (const id of item.check?.pass ?? []) facts.add(`check ${own} wants ${answer(item.id, id)} in ${levels}`);
      for (const tested of answerTestsIn(item.showIf))
        for (const wanted of tested.oneOf ?? [""])
          facts.add(`rule of ${own} tests ${variable(tested.variable)} ${answer(tested.variable, wanted)}`.trim());
      for (const { draw, oneOf } of drawTests(item.showIf))
        for (const id of oneOf) facts.add(`rule of ${own} tests ${value(draw, id)}`);
    }
  }
  // The map's columns and codes are marks, so each entry says what it must mean.
  const entries = [
    ...Object.entries(map.columns ?? {}).map(([id, column]) => [column, variable(id)]),
    ...Object.entries(map.codes ?? {}).flatMap(([id, codes]) =>
      study.definition.scales[id] ? [] : Object.entries(codes).map(([code, to]) => [code, answer(id, to)]),
    ),
    ...Object.entries(map.levels ?? {}).flatMap(([id, { codes = {} }]) =>
      Object.entries(codes).map(([code, to]) => [
        code,
        value(id, to) ??
          marksIn(study.factors.find((one) => one.id === id)?.levels.find((one) => one.id === to)?.label),
      ]),
    ),
  ];
  for (const [mark] of entries) facts.add(`map reads ${mark}`);
  return {
    facts,
    misread: entries.filter(([mark, meant]) => mark !== meant),
    ids: [...variables.keys()].map((id) => [id, variable(id)]),
  };
}

const EDITS = {
  rename: /name in the data|^Name of (the scale|column)|^who in row/i,
  relabel: /^(Level|Option|Value|Factor) \d|^Name of the score|^Name of \{price/,
  move: /^Move (up|down) /,
  remove: /^Delete (?!column|.*Show|.*requirement|.*only if|.*contrast|.*Accept)/,
  add: /^Add (questions|factor|levels|options|values|rows)/,
  copy: /^Copy /,
};

async function editAtRandom(editing: Editing, seed: string, steps: number) {
  const random = seededRandom(seed);
  const any = (list) => list[Math.floor(random() * list.length)];
  let marks = 100;
  const meaning = async () => {
    const { study, errors } = await editing.review();
    return errors.length === 0 ? meaningOf(study, editing.map) : null;
  };
  const everGiven = new Map();
  const counts = { kept: 0, asked: 0 };
  expect(await editing.errors()).toEqual([]);
  let before = await meaning();
  for (let step = 0; step < steps; step++) {
    const { layout } = editing.names;
    const screens = [
      ...outlineOf(layout)
        .flat()
        .map(({ at }) => at)
        .filter((at) => /^(sections|pages|design|scores|scales)/.test(at)),
      "design",
    ];
    editing.go(any([...screens, ...layout.questions.map(({ place }) => addressOf(layout, place.path))]));
    const kind = any([...Object.keys(EDITS), "rename", "add", "undo"]);
    const widget = any(
      editing
        .widgets()
        .filter(
          (one) =>
            one.name && one.label && !one.isDisabled && (one.run ?? one.set) && EDITS[kind]?.test(fullLabel(one)),
        ),
    );
    if (kind === "undo") {
      editing.undo();
      before = await meaning();
    }
    if (!widget) continue;
    const typed =
      kind === "rename"
        ? any(["low", "high", "o4", "trust_1", `n${marks++}`, `n${marks++}`])
        : `${widget.value} w${marks++}x`;
    const letter = { questions: "Q", levels: "L", options: "O", values: "V", rows: "R" }[
      fullLabel(widget).split(" ")[1]
    ];
    const line = letter === "R" ? `r${marks}\tR${marks++}` : `${letter}${marks++}`;
    const sent = { lines: line, format: "", name: `F${marks++}`, levels: `L${marks++}\nL${marks++}` };
    const fields = Object.fromEntries(Object.entries(sent).map(([key, value]) => [`${widget.name}|${key}`, value]));
    try {
      editing.send(widget.run ? { button: widget.name } : { changed: [[widget.name, typed]] }, fields);
    } catch (error) {
      if (error instanceof UserError) continue;
      throw error;
    }
    const story = `${seed}, step ${step}: ${fullLabel(widget)} (${typed}) on ${editing.at}; asked ${editing.losses}`;
    const after = await meaning();
    if (kind === "rename" || kind === "relabel")
      expect([await editing.errors(), editing.losses], story).toEqual([[], []]);
    // A copy has its original's marks, and a draft with errors cannot be published.
    if (!after || kind === "copy") {
      editing.undo();
      continue;
    }

    const exists = (fact) =>
      marksIn(fact)
        .split(" ")
        .every((mark) => new RegExp(`\\b${mark}\\b`).test(editing.text));
    const ownerExists = (fact) => exists(fact.split(/ (has|tests|wants|is|shows) /)[0]);
    const isNew = (fact) =>
      marksIn(fact)
        .split(" ")
        .some((mark) => Number(mark.slice(1)) >= 100);
    // A question that moves into or out of the repeated block gains or loses its row, and a deleted factor its level.
    const rough = (fact) =>
      fact
        .replace(kind === "move" ? / R\d+/g : /^$/, "")
        .replace(/Delete the factor/.test(fullLabel(widget)) ? / in .*/ : /^$/, "");
    const [had, has] = [before, after].map(({ facts }) => new Set([...facts].map(rough)));
    const gained = [...has].filter(
      (fact) => !had.has(fact) && !isNew(fact) && !(fact.includes("shows it") && editing.losses.length > 0),
    );
    const lost = [...had].filter(
      (fact) =>
        !has.has(fact) &&
        ownerExists(fact) &&
        !(/^(picture|rule|check)/.test(fact) && /^Delete row/.test(fullLabel(widget))),
    );
    expect({ gained, misread: after.misread }, story).toEqual({ gained: [], misread: [] });
    if (editing.losses.length === 0) expect(lost, story).toEqual([]);
    counts[editing.losses.length > 0 ? "asked" : "kept"]++;

    for (const [id, mark] of after.ids) {
      if (kind === "add" && !before.ids.some(([old]) => old === id))
        expect(everGiven.get(id), `${story}: ${id}`).toBeUndefined();
      if (!id.includes("_")) everGiven.set(id, mark);
    }
    // Taking back an addition frees an id, which the next one must not get.
    if (kind === "add" && random() < 0.5) editing.undo();
    else before = after;
  }
  return counts;
}

test("no score, rule, picture or map entry comes to mean something else unasked, and no id is given twice", async () => {
  const { kept, asked } = await editAtRandom(linkedStudy(), "quick", 100);
  expect(Math.min(kept, asked * 5)).toBeGreaterThan(10);
});

test("so it is in many sessions", { tags: ["slow"], timeout: 3_000_000 }, async () => {
  for (let seed = 0; seed < Number(process.env.TWINPANEL_EDIT_SEEDS ?? 12); seed++)
    await editAtRandom(linkedStudy(), `session ${seed}`, 60);
});
