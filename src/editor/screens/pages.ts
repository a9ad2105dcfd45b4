// All pages in their order, where they are moved, shuffled and put into blocks.
import { UserError } from "../../base/user-error.js";
import {
  addPage,
  eachStep,
  enclose,
  findStep,
  insertStep,
  repeat,
  restructure,
  type Step,
  stepsIn,
  stepTitle,
  takeStep,
} from "../changes/blocks.js";
import { counterbalance } from "../changes/design.js";
import type { Edit } from "../edit.js";
import type { Names } from "../references/names.js";
import { listOf, type Part, type Place, partsOf } from "../tree.js";
import { arrows, dropList } from "../widgets/lists.js";
import { box, button, input, link, note, row, type Widget } from "../widgets/widget.js";
import { actionBar, type BulkAction } from "./bulk.js";
import { backField } from "./recruiting.js";

import type { Screen } from "./screen.js";

/** Moves pages or blocks into `block`, or with null to the top level. */
function moveSteps(edit: Edit, parts: Part[], block: Part | null, index = Infinity) {
  restructure(edit, (steps) => {
    const list = block ? findStep(steps, block).step.inner : steps;
    const moved = parts.map((part) => findStep(steps, part).step);
    if ([...eachStep(moved)].some(({ step }) => step.inner === list))
      throw new UserError("A block cannot be moved into itself.");
    list.splice(index, 0, ...parts.map((part) => takeStep(steps, part)));
  });
}

/** The pages and blocks inside `block`, or with null all of them, and what can be done to those that are ticked. */
export function stepList(names: Names, block: Part | null): Widget[] {
  const { layout } = names;
  const all = stepsIn(layout.study);
  const places = new Map([...layout.pages, ...layout.sections].map(({ part, place }) => [part, place]));
  const placed = (steps: Step[]) =>
    steps.flatMap((step) => (places.has(step.part) ? { step, place: places.get(step.part) ?? layout.root } : []));
  const top = block ? findStep(all, block).step.inner : all;
  const shown = placed([...eachStep(top)].map(({ step }) => step));
  const titleOf = (step: Step) => stepTitle(layout, step);

  const listOfSteps = (steps: Step[], holder: Part | null): Widget => {
    const entries = placed(steps).map(({ step, place }, index) => {
      const title = titleOf(step);
      const count = partsOf(step.part.groups).flatMap(({ items }) => listOf(items)).length;
      const moves = arrows(place, title, [index > 0, index < steps.length - 1], (by, edit) =>
        moveSteps(edit, [step.part], holder, index + by),
      );
      const head = box("head", [
        { kind: "handle" },
        input("flag", `select|${place.name}`, `Select ${title}`, { isLabelHidden: true }),
        link(place.name, title),
        count > 0 && note(count === 1 ? "1 question" : `${count} questions`, "tag"),
        step.isPage && step.part.showIf !== undefined && note("Not for everyone", "tag"),
        box("tools", moves),
      ]);
      return box("entry", [head, step.inner.length > 0 && listOfSteps(step.inner, step.part)], { name: place.name });
    });
    return dropList(`${holder ? places.get(holder)?.name : ""}|steps`, "steps", entries, (from, index, edit) => {
      moveSteps(
        edit,
        shown.filter(({ place }) => place.name === from).map(({ step }) => step.part),
        holder,
        index,
      );
    });
  };

  type Action = BulkAction<{ step: Step; place: Place }>;
  const action = (group: string, label: string, run: (parts: Part[], edit: Edit) => unknown): Action => ({
    ...{ group, label },
    run(ticked, edit) {
      // What is inside a ticked block goes with it.
      const inner = new Set(ticked.flatMap(({ step }) => [...eachStep(step.inner)].map((found) => found.step)));
      run(
        ticked.filter(({ step }) => !inner.has(step)).map(({ step }) => step.part),
        edit,
      );
    },
  });
  const blocked = (settings: Part) => (parts: Part[], edit: Edit) => {
    edit.show = enclose(edit, parts, structuredClone(settings));
  };
  const blocks = [...eachStep(all)].map(({ step }) => step).filter(({ inner }) => inner.length > 0);
  const leave = (parts: Part[], edit: Edit) => {
    const { parent } = findStep(all, parts[0] ?? {});
    const outer = parent && findStep(all, parent.part);
    if (outer) moveSteps(edit, parts, outer.parent?.part ?? null, outer.index + 1);
  };
  const bar = actionBar("pages", shown, [
    action("Make a block", "Shuffle their order", (parts, edit) => enclose(edit, parts, { shuffle: true })),
    action("Make a block", "Counterbalance their order", (parts, edit) => counterbalance(edit, parts)),
    action("Make a block", "Show each person only some of them", blocked({ shuffle: true, sample: { size: 1 } })),
    action("Make a block", "Repeat them for several stories or stimuli", (parts, edit) => repeat(edit, parts)),
    action("Make a block", "Keep them together", blocked({})),
    action("Branch", "Show them only if… (you then choose the rule)", blocked({})),
    ...layout.factors.flatMap(({ id, label, levels }) =>
      levels.map((level) =>
        action("Branch", `Show them only where ${label} is ${level.label}`, (parts, edit) =>
          enclose(edit, parts, { showIf: { factor: id, oneOf: [level.id] } }),
        ),
      ),
    ),
    ...(blocks.length > 0 ? [action("Move", "Out of their block", leave)] : []),
    ...blocks.map((step) =>
      action("Move", `Into ${stepTitle(layout, step)}`, (parts, edit) => moveSteps(edit, parts, step.part)),
    ),
    action("Remove", "Delete", (parts, edit) =>
      restructure(edit, (steps) => parts.map((part) => takeStep(steps, part))),
    ),
  ]);
  return [listOfSteps(top, block), bar];
}

export function pagesScreen(names: Names): Screen {
  const { root } = names.layout;
  const conjoint = button("add-conjoint", "Add a conjoint", (edit) => {
    const choice = { id: edit.freshId("choice", "choice"), text: "Which would you choose?" };
    const section = {
      id: edit.freshId("conjoint", "conjoint"),
      conjoint: { tasks: 5, profiles: 2, title: "Task {task} of {tasks}", attributes: [], choice },
    };
    insertStep(edit, section);
    edit.show = section;
  });
  const introduction = button("add-introduction", "Add an introduction", (edit) => {
    root.at("introduction").set({});
    edit.show = "introduction";
  });
  return {
    title: "Order of the pages",
    needsSpellingOut: true,
    lead: "Drag the pages into order. Tick some to shuffle, counterbalance or repeat them, or to make them a branch.",
    widgets: [
      box(
        "stack",
        [
          stepList(names, null),
          backField(names),
          row(
            button("add-last-page", "Add a page at the end", (edit) => addPage(edit)),
            conjoint,
            !root.part.introduction && introduction,
          ),
        ],
        { path: ["sections"] },
      ),
    ],
  };
}
