// What can be done to several ticked questions or pages at once.
import { UserError } from "../../base/user-error.js";
import { insertStep } from "../changes/blocks.js";
import {
  fieldsOfType,
  lastList,
  moveQuestions,
  readFormat,
  regroup,
  retype,
  takeQuestions,
} from "../changes/questions.js";
import { addRowScores, addScore, scorableIds } from "../changes/scores.js";
import type { Edit } from "../edit.js";
import type { Located, Question } from "../layout.js";
import type { Names } from "../references/names.js";
import { listOf, type Part, type Place, put, textOf } from "../tree.js";
import { setCheck } from "../widgets/answers.js";
import { box, button, input, type Widget } from "../widgets/widget.js";
import { pageTitle } from "../words.js";
import { formatOptions } from "./question.js";

export interface BulkAction<Ticked> {
  group: string;
  label: string;
  /** Set if it makes something that needs a name, which the menu then asks for. */
  needsName?: boolean;
  run(ticked: Ticked[], edit: Edit, name: string): void;
}

/** A menu of `actions` for those of `all` whose `select|` box is ticked. */
export function actionBar<Ticked extends { place: Place }>(
  word: string,
  all: Ticked[],
  actions: BulkAction<Ticked>[],
): Widget {
  const options = actions.map(({ group, label, needsName }, index) => ({
    value: `${index}${needsName ? " named" : ""}`,
    label,
    group,
  }));
  const apply = button("bulk", "Apply", (edit, sent) => {
    const ticked = all.filter(({ place }) => sent(`select|${place.name}`) === "on");
    const action = actions[options.findIndex(({ value }) => value === sent("bulk|action"))];
    if (ticked.length === 0) throw new UserError(`Tick the ${word} first.`);
    if (!action) throw new UserError(`Choose what to do with the ticked ${word}.`);
    if (action.needsName && !sent("bulk|name").trim()) throw new UserError("Type a name for it first.");
    action.run(ticked, edit, sent("bulk|name").trim());
  });
  const menu = input("pick", "bulk|action", `With the ticked ${word}`, {
    options: [{ value: "", label: "Choose…" }, ...options],
  });
  return box("bar", [
    input("flag", "select-all", `Tick all ${word}`),
    menu,
    input("line", "bulk|name", "Its name"),
    apply,
  ]);
}

export function bulkBar(names: Names, page: Located | null, own: Question[]): Widget {
  const { layout } = names;
  type Action = BulkAction<Question>;
  const each = (group: string, label: string, change: (question: Question) => void): Action => ({
    group,
    label,
    run: (ticked) => ticked.forEach(change),
  });
  const reverse = (isOn: boolean) => (question: Question) =>
    "reverse" in fieldsOfType(question.type) && put(question.part, "reverse", isOn || undefined);
  const formats = formatOptions(names).map(
    ({ value, label, group = "" }): Action => ({
      ...{ group, label },
      run(ticked, edit) {
        const format = readFormat(edit, value);
        for (const { part } of ticked) retype(edit, part, format);
      },
    }),
  );
  const scores = layout.root
    .at("scores")
    .entries.filter(({ part }) => !part.where)
    .map(
      (score): Action => ({
        ...{ group: "Scores", label: `Add to ${textOf(score.part.label ?? score.part.id)}` },
        run: (ticked) =>
          score.at("items").set([...new Set([...listOf(score.part.items), ...scorableIds(names, ticked)])]),
      }),
    );
  const table = page && layout.repeatedAround(page.place.path).at(-1);
  const scoring = (label: string, run: Action["run"]): Action => ({ group: "Scores", label, needsName: true, run });
  const newScores = [
    scoring(table ? "Make one score of them, over all rows" : "Make a score of them", (ticked, edit, name) =>
      addScore(edit, name, scorableIds(names, ticked)),
    ),
    ...(table?.part.each
      ? [scoring("Make a score of them for each row", (ticked, edit, name) => addRowScores(edit, name, table, ticked))]
      : []),
  ];
  const moveTo = (label: string, list: (edit: Edit) => unknown[]): Action => ({
    group: "Move to",
    label,
    run: (ticked, edit) => moveQuestions(edit, ticked, list(edit)),
  });
  const toNewPage: Action = {
    ...{ group: "Move to", label: "A new page after this one" },
    run(ticked, edit) {
      const next: Part = { id: edit.numberedId("page_") };
      moveQuestions(edit, ticked, lastList(next));
      insertStep(edit, next, page?.part);
      edit.show = next;
    },
  };
  const together = (label: string, settings: Part): Action[] =>
    page ? [{ group: "Together", label, run: (ticked) => regroup(page.part, ticked, settings) }] : [];
  return actionBar("questions", own, [
    ...(page ? [...newScores, ...scores] : []),
    each("Scores", "Reverse-score", reverse(true)),
    each("Scores", "Do not reverse-score", reverse(false)),
    ...together("Show just these as a grid", { grid: true }),
    ...together("Shuffle just these", { shuffle: true }),
    ...together("Give them an instruction or rule of their own", {}),
    each("Settings", "Must be answered", ({ part }) => delete part.required),
    each("Settings", "May be skipped", ({ part }) => put(part, "required", false)),
    each("Settings", "Make attention checks", ({ place }) => setCheck(place.at("check"), "attention")),
    each("Settings", "Make manipulation checks", ({ place }) => setCheck(place.at("check"), "manipulation")),
    each("Settings", "No check", ({ part }) => delete part.check),
    ...formats,
    toNewPage,
    ...layout.pages.flatMap((other, index) =>
      other === page ? [] : moveTo(`Page ${index + 1}: ${pageTitle(other.part)}`, () => lastList(other.part)),
    ),
    ...(page ? [moveTo("About the participant", () => layout.root.at("demographics").list())] : []),
    { group: "Remove", label: "Delete", run: (ticked) => takeQuestions(ticked) },
  ]);
}
