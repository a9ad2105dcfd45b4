// Uses the editor's screens at random: every field and button that they have.
import { cpSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { seededRandom } from "../../src/base/random.js";
import { UserError } from "../../src/base/user-error.js";
import { addressOf, outlineOf } from "../../src/editor/screens/index.js";
import { eachWidget, isField } from "../../src/editor/widgets/widget.js";
import { findStudyFile } from "../../src/study/load.js";
import { Editing, fullLabel } from "./editing.js";
import { linkedStudy } from "./linked-study.js";

const WORDS = ["", "3", "7", "low", "Two words", "constructor", "{nothing}", "a: b # c", "one\ntwo\nthree"];

function addresses({ names: { layout } }: Editing) {
  const inner = [...layout.questions.map(({ place }) => place), ...layout.root.at("scores").entries];
  return [
    ...outlineOf(layout)
      .flat()
      .map(({ at }) => at),
    ...inner.map(({ path }) => addressOf(layout, path)),
  ];
}

const isUsable = (widget) =>
  widget.kind === "button" ? !widget.isDisabled && widget.style !== "command" : isField(widget) && widget.set;

/** The ways to use a field or button. A button gets the fields that it reads filled in by `choose`. */
function usesOf(editing: Editing, widget, all, choose) {
  const valuesOf = ({ kind, options, value }) =>
    ({ flag: [value ? "" : "on"], pick: options?.map((one) => one.value), picture: [editing.picture("new.png")] })[
      kind
    ] ?? WORDS;
  if (widget.kind !== "button")
    return valuesOf(widget).map((value) => () => editing.send({ changed: [[widget.name, value]] }));
  const read = all
    .filter((one) => isField(one) && !one.set)
    .map((one) => [one.name, choose(one, one.kind === "flag" ? ["", "on"] : valuesOf(one))]);
  return [() => editing.send({ button: widget.name }, Object.fromEntries(read))];
}

/** False if the editor refuses it, which must be in words for the researcher. */
function attempt(use) {
  try {
    return use();
  } catch (error) {
    if (error instanceof UserError) return false;
    throw error;
  }
}

/** Whether the error is shown on the screen to which its link leads, and goes away by using a field or button where it stands. */
async function canBeMended(editing: Editing, error) {
  const at = addressOf(editing.names.layout, error.path);
  const holder = editing
    .go(at)
    .widgets([error])
    .filter((widget) => widget.errors && widget.path.every((key, depth) => key === error.path[depth]))
    .at(-1);
  if (!holder) return false;
  const all = editing.widgets();
  const near = eachWidget([holder])
    .map(([widget]) => widget)
    .filter(isUsable);
  const choose = (field, values) =>
    field.kind === "area" ? "one\ntwo" : field.kind === "line" ? "name" : values.at(-1);
  for (const widget of near)
    for (const use of usesOf(editing, widget, all, choose)) {
      if (!attempt(use)) continue;
      const { errors } = await editing.review();
      editing.undo().go(at);
      if (!errors.some(({ path, message }) => `${path}` === `${error.path}` && message === error.message)) return true;
    }
  return false;
}

function bundled(name: string) {
  const editing = new Editing(readFileSync(findStudyFile(name), "utf8"));
  cpSync(dirname(findStudyFile(name)), editing.folder, { recursive: true });
  return editing;
}

async function useAtRandom(editing: Editing, seed: string, steps: number) {
  const random = seededRandom(seed);
  const any = (list) => list[Math.floor(random() * list.length)];
  const done: string[] = [];
  const seen = new Set<string>();
  for (let step = 0; step < steps; step++) {
    if (random() < 0.4) editing.go(any(addresses(editing)));
    const all = editing.widgets();
    const names = all.filter((widget) => isField(widget) || widget.kind === "button").map(({ name }) => name);
    expect(
      names.filter((name, index) => names.indexOf(name) < index),
      `${seed} ${editing.at}`,
    ).toEqual([]);
    // Buttons are fewer than fields, and do more.
    const usable = all.filter(isUsable);
    const widget =
      any(random() < 0.5 ? usable : usable.filter(({ kind }) => kind === "button" || kind === "pick")) ?? any(usable);
    if (!widget) continue;
    done.push(`${editing.at}: ${fullLabel(widget)}`);
    attempt(any(usesOf(editing, widget, all, (_, values) => any(values))));
    const story = `${seed}\n${done.slice(-5).join("\n")}`;

    expect(parse(editing.text, { merge: true }), story).toEqual(editing.study);
    const { errors } = await editing.review();
    const [at, error] = [editing.at, any(errors)];
    const isNew = error && !seen.has(error.message) && seen.add(error.message);
    if (isNew)
      expect(await canBeMended(editing, error), `${story}\n${error.path.join(".")}: ${error.message}`).toBe(true);
    editing.go(at);
    // A draft that is malformed hides its other errors, so most are taken back.
    if (errors.length > 0 && random() < 0.7) editing.undo();
  }
}

test.each(["deposit", "pma", "precios"])("no screen of %s finds fault with it", (name) => {
  const editing = bundled(name);
  const screens = outlineOf(editing.names.layout)
    .flat()
    .map(({ at }) => at);
  expect(
    screens.flatMap((at) =>
      editing
        .go(at)
        .widgets()
        .flatMap(({ errors = [] }) => errors),
    ),
  ).toEqual([]);
});

const SEEDS = Number(process.env.TWINPANEL_EDIT_SEEDS ?? 1);

test("whatever is done, the file holds what the editor shows, and each error has a field that mends it", async () => {
  await useAtRandom(linkedStudy(), "quick", 60);
});

test.each(["linked", "deposit", "pma", "morallens", "precios"])(
  "so it is for long sessions with %s",
  { tags: ["slow"], timeout: 3_000_000 },
  async (name) => {
    for (let seed = 0; seed < SEEDS; seed++)
      await useAtRandom(
        name === "linked" ? linkedStudy() : bundled(name),
        `${name} ${seed}`,
        name === "morallens" ? 25 : 100,
      );
  },
);
