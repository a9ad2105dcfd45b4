// Scores, each the mean of the questions that are ticked for it.
import { counted } from "../../base/words/counted.js";
import { addScore } from "../changes/scores.js";
import { choicesAt, taggedItems } from "../references/mentions.js";
import type { Names } from "../references/names.js";
import { isPart, listOf, type Place, textOf } from "../tree.js";
import { tickList } from "../widgets/fields.js";
import { deleteButton, idField, labelField } from "../widgets/lists.js";
import { shownName } from "../widgets/rule.js";
import { moreSettings, setting } from "../widgets/settings.js";
import { box, button, flag, link, note, row, type Widget } from "../widgets/widget.js";
import { pageTitle } from "../words.js";
import type { Screen } from "./screen.js";

function members(names: Names, score: Place): Widget {
  const { where } = score.part;
  if (isPart(where)) {
    const items = taggedItems(names, where);
    const tick = button(
      `${score.name}|tick`,
      "Tick its questions instead",
      () => {
        score.at("items").set(items.map(({ name }) => name));
        score.at("where").set(undefined);
      },
      { style: "link" },
    );
    return box("stack", [
      setting(names, score.at("where")),
      note(`These are: ${items.map(({ name }) => name).join(", ") || "none"}.`),
      row(tick),
    ]);
  }
  const list = score.at("items");
  const numbers = new Map(
    names.layout.pages.map((page, index) => [page, `Page ${index + 1}: ${pageTitle(page.part)}`]),
  );
  const options = (choicesAt(names, [...list.path, 0]) ?? []).map((named) => ({
    value: named.name,
    label: shownName(named) + (named.question?.part.reverse ? " (reverse-scored)" : ""),
    group: named.question?.page ? numbers.get(named.question.page) : "Conjoint",
  }));
  const missing = list.entries.length === 0 ? "Tick its questions." : undefined;
  return box("set", [tickList(list, options, { staysEmpty: true })], {
    title: "Its questions",
    path: list.path,
    missing,
  });
}

function scoreCard(names: Names, score: Place, isOpen: boolean): Widget {
  const { part } = score;
  const [id, about] = [textOf(part.id), textOf(part.label ?? part.id)];
  const count = isPart(part.where) ? taggedItems(names, part.where).length : listOf(part.items).length;
  const primary = names.layout.root.at("analysis").at("primary");
  const chosen = listOf(primary.value);
  const choose = (isOn: boolean) => {
    const ids = isOn ? [...chosen, id] : chosen.filter((other) => other !== id);
    primary.set(ids.length > 0 ? ids : undefined);
  };
  const tools = box("tools", [
    isOpen ? link("scores", "Close", about) : link(score.name, "Choose questions", `of ${about}`),
    deleteButton(score, about),
  ]);
  const head = row(
    labelField(score, "Name of the score", { about: `${Number(score.key) + 1}` }),
    note(counted(count, "question"), "tag"),
    flag(`${score.name}|main`, "Main outcome", chosen.includes(id), choose, { about }),
    tools,
  );
  const body = isOpen && [
    members(names, score),
    moreSettings(names, score, ["id", "label", "items", "where"], [idField(score)]),
  ];
  return box("card", [head, body], { name: score.name, path: score.path, isOpen });
}

export function scoresScreen(names: Names, open: string): Screen {
  const list = names.layout.root.at("scores");
  const add = button("add-score", "Add score", (edit) => {
    edit.show = addScore(edit, "", []);
    edit.focus = [edit.show, ".label"];
  });
  return {
    ...{ title: "Scores", within: "scores" },
    lead: "A score is the mean of its questions, after turning round those that are reverse-scored. If no outcome is marked as a main one, all are.",
    widgets: [
      box("stack", [list.entries.map((score) => scoreCard(names, score, score.name === open)), row(add)], {
        path: list.path,
      }),
    ],
  };
}
