// The questions of a page, or the demographic ones: their cards, their groups, and the form that adds more.
import { groupBy } from "../../base/group-by.js";
import { formatOf, lastList, moveQuestions, newQuestion, readFormat } from "../changes/questions.js";
import { fitIds } from "../changes/rows.js";
import type { Edit } from "../edit.js";
import type { Located, Question } from "../layout.js";
import { taggedItems } from "../references/mentions.js";
import type { Names } from "../references/names.js";
import { isPart, listOf, Place, partsOf, textOf } from "../tree.js";
import { flagField } from "../widgets/fields.js";
import { arrows, dropList, linesOrRefuse, orderButtons } from "../widgets/lists.js";
import { ruleFields } from "../widgets/rule.js";
import { otherSettings, setting } from "../widgets/settings.js";
import { box, button, input, linesIn, note, row, type Widget } from "../widgets/widget.js";
import { bulkBar } from "./bulk.js";
import { formatOptions, questionCard, shortId } from "./question.js";

/** The labels of each question's scores. */
function scoresOf(names: Names) {
  const members = partsOf(names.layout.study.scores).flatMap((score) => {
    const items = isPart(score.where)
      ? taggedItems(names, score.where)
      : listOf(score.items).map((id) => names.find(["item", "column"], textOf(id)));
    return [...new Set(items.map((item) => item?.question))].map((question) => ({
      question,
      label: textOf(score.label ?? score.id),
    }));
  });
  const byQuestion = groupBy(members, ({ question }) => question);
  return (question: Question) => byQuestion.get(question)?.map(({ label }) => label) ?? [];
}

/** Moves a question one place up or down: within its group, into the next one, or on to the next page. */
function step(edit: Edit, question: Question, by: number) {
  const { place, page } = question;
  const [list, index] = [place.parent.list(), Number(place.key)];
  if (list[index + by] !== undefined || !page) return moveQuestions(edit, [question], list, index + by);
  const { pages } = edit.names.layout;
  const group = page.place.at("groups").at(Number(place.parent.parent.key) + by);
  if (group.value) return moveQuestions(edit, [question], group.at("items").list(), by > 0 ? 0 : Infinity);
  const next = pages[pages.indexOf(page) + by];
  if (!next) return;
  moveQuestions(
    edit,
    [question],
    by > 0 ? new Place(next.part, ["groups", 0, "items"]).list() : lastList(next.part),
    by > 0 ? 0 : Infinity,
  );
  edit.show = next.part;
}

/** `page` is null for the demographic questions. */
export function questionList(names: Names, page: Located | null, open: Question | undefined): Widget[] {
  const { layout } = names;
  const own = layout.questions.filter(
    (question) => question.page === page && (page !== null || question.sections.length === 0),
  );
  const [formats, scores, at] = [formatOptions(names), scoresOf(names), page?.place.name ?? "demographics"];
  const byList = groupBy(own, ({ place }) => place.parent.name);
  const cardsIn = (list: Place) => {
    const cards = (byList.get(list.name) ?? []).map((question) => {
      const canMove = [
        question !== own[0] || (page !== null && page !== layout.pages[0]),
        question !== own.at(-1) || (page !== null && page !== layout.pages.at(-1)),
      ];
      const moves = arrows(question.place, shortId(question.id), canMove, (by, edit) => step(edit, question, by));
      return questionCard(names, question, {
        formats,
        page: at,
        scores: scores(question),
        arrows: moves,
        isOpen: question === open,
      });
    });
    return dropList(list.name, "questions", cards, (from, index, edit) => {
      moveQuestions(
        edit,
        own.filter(({ place }) => place.name === from),
        list.list(),
        index,
      );
    });
  };
  const groups = page?.place.at("groups").entries ?? [];
  const lists = page
    ? groups.map((group) => groupBox(names, group, cardsIn(group.at("items")), groups.length))
    : [cardsIn(layout.root.at("demographics"))];
  const add = adder(
    names,
    page,
    own.at(-1) ?? layout.questions.findLast((question) => question.page && question.type === "likert"),
  );
  return [
    box("set", [lists, own.length > 0 && bulkBar(names, page, own), add], {
      title: "Questions",
      path: page?.place.at("groups").path,
    }),
  ];
}

/** A group shows as such only where a page has several. Otherwise its settings are simply the page's. */
function groupBox(names: Names, group: Place, cards: Widget, count: number): Widget {
  const about = count > 1 ? `of part ${Number(group.key) + 1}` : undefined;
  const isPassage = listOf(group.part.items).length === 0;
  const texts = ["leadIn", "instruction"];
  const written = texts.filter((key) => group.part[key] !== undefined || (key === "leadIn" && isPassage));
  const textFields = (keys: string[]) =>
    keys.map((key) =>
      setting(names, group.at(key), { about, ...(isPassage && key === "leadIn" && { label: "Passage" }) }),
    );
  const flags = [
    flagField(group.at("shuffle"), false, { label: "Shuffle these questions", about }),
    flagField(group.at("grid"), false, {
      about,
      hint: group.part.grid ? "A phone still shows them one by one." : undefined,
    }),
  ];
  const rule =
    count > 1 || group.part.showIf !== undefined
      ? [ruleFields(names, group.at("showIf"), `Show part ${Number(group.key) + 1} only if`)]
      : [];
  const known = [...texts, "shuffle", "grid", "showIf", "items"];
  const more = box("fold", [textFields(texts), rule, otherSettings(names, group, known)], {
    name: `${group.name}|more`,
    title: count > 1 ? "Passage, instruction and rule" : "A passage or instruction above the questions",
    isOpen: written.length > 0 || group.part.showIf !== undefined,
  });
  const remove = button(`${group.name}|delete`, "Delete", () => group.set(undefined), {
    style: "link",
    about: `part ${Number(group.key) + 1} with its questions`,
  });
  const head =
    (count > 1 || isPassage) &&
    box("head", [
      note(`Part ${Number(group.key) + 1} of the page`, "strong"),
      box("tools", [orderButtons(group, `part ${Number(group.key) + 1}`), remove]),
    ]);
  const missing =
    isPassage && !group.part.leadIn ? "Write its passage, move a question here, or delete it." : undefined;
  return box(head ? "card" : "stack", [head, more, !isPassage && row(flags), cards], { path: group.path, missing });
}

/** New questions are answered like the one before them, unless another way is chosen. */
function adder(names: Names, page: Located | null, before: Question | undefined): Widget {
  const name = "add-questions";
  const formats = formatOptions(names);
  const usual =
    before && (page || before.sections.length === 0)
      ? formatOf(names, before)
      : page
        ? (formats[0]?.value ?? "")
        : "choice";
  const add = button(name, "Add questions", (edit, sent) => {
    const texts = linesOrRefuse(sent(`${name}|lines`), "questions");
    const format = readFormat(edit, sent(`${name}|format`) || usual);
    const added = texts.map((text) =>
      newQuestion(
        edit,
        text,
        format,
        linesIn(sent(`${name}|options`)).map((line) => line.trim()),
      ),
    );
    (page ? lastList(page.part) : names.layout.root.at("demographics").list()).push(...added);
    fitIds(edit);
    const [first, second] = added;
    if (first && !format.scale && (!second || listOf(first.options).length === 0)) edit.show = first;
  });
  const passage =
    page &&
    button(
      "add-passage",
      "Add a passage below the questions",
      () => page.place.at("groups").list().push({ leadIn: "" }),
      { style: "link" },
    );
  return box(
    "card",
    [
      input("area", `${name}|lines`, "New questions, one a line", { takesPlaceholders: true }),
      input("pick", `${name}|format`, "Answered by", { value: usual, options: formats, about: ": the new questions" }),
      input("area", `${name}|options`, "Their options, one a line"),
      row({ ...add, style: "primary" }, listOf(page?.part.groups).length > 0 && passage),
    ],
    { name },
  );
}
