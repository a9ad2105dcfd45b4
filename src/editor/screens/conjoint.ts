// A conjoint or factorial survey: its attributes as a table, and what is asked about each task.
import { profileNames } from "../../instrument/schema/conjoint.js";
import { restructure, takeStep } from "../changes/blocks.js";
import { newQuestion } from "../changes/questions.js";
import type { Edit } from "../edit.js";
import type { Located } from "../layout.js";
import type { Names } from "../references/names.js";
import { valueId } from "../references/names.js";
import { listOf, type Place, textOf } from "../tree.js";
import { flagField, numberField, tickBoxes } from "../widgets/fields.js";
import { deleteButton, idField, labelField, orderButtons, titleOf } from "../widgets/lists.js";
import { ruleFields } from "../widgets/rule.js";
import { moreSettings, otherSettings, setting, settings } from "../widgets/settings.js";
import { box, button, flag, linesIn, note, row, type Widget } from "../widgets/widget.js";
import { wordingField } from "../widgets/wording.js";
import { drawAdder, valueFields, valueSettings, valueTitle } from "./draws.js";
import { formatOptions, formatPick, questionSettings } from "./question.js";
import type { Screen } from "./screen.js";

function attributeTable(names: Names, list: Place): Widget {
  const rows = list.entries.map((attribute) => {
    const about = titleOf(attribute);
    const more = [
      flagField(attribute.at("fixed"), false, { about }),
      idField(attribute, { about }),
      ...valueSettings(names, attribute),
    ];
    return [
      box("stack", [
        labelField(attribute, `Attribute ${Number(attribute.key) + 1}`, { isLabelHidden: true }),
        row(orderButtons(attribute, about), { ...deleteButton(attribute, about), label: "Delete attribute" }),
      ]),
      box(
        "stack",
        [
          valueFields(names, attribute),
          moreSettings(names, attribute, ["id", "label", "values", "fixed"], more, "Weights and more settings"),
        ],
        { path: attribute.path },
      ),
    ];
  });
  const head = ["Attribute", "Its values. Effects are measured against the first"].map((text) => note(text, "plain"));
  const missing = rows.length === 0 ? "Add the attributes that describe a profile." : undefined;
  return box(
    "set",
    [rows.length > 0 && { kind: "table", label: "Attributes", head, rows }, drawAdder(list, "attribute")],
    { title: "Attributes", path: list.path, missing },
  );
}

function neverFields(conjoint: Place): Widget {
  const list = conjoint.at("never");
  const cards = list.entries.map((rule, index) => {
    const about = `in combination ${index + 1}`;
    const ticks = conjoint.at("attributes").entries.map((attribute, at) => {
      const chosen = rule.at(textOf(attribute.part.id), at);
      const values = attribute
        .at("values")
        .entries.map((value) => ({ value: valueId(value.value), label: valueTitle(value) }));
      const set = (ids: string[]) => chosen.set(ids.length > 0 ? ids : undefined);
      return box("stack", [
        note(titleOf(attribute), "strong"),
        tickBoxes(chosen.name, values, [chosen.value ?? []].flat().map(textOf), set, { about }),
      ]);
    });
    const missing = Object.keys(rule.part).length < 2 ? "Tick values of at least two attributes." : undefined;
    return box("card", [ticks, box("tools", [deleteButton(rule, about)])], { path: rule.path, missing });
  });
  const add = button(`${list.name}|add`, "Add a combination", () => list.list().push({}));
  return box("fold", [cards, row(add)], {
    name: list.name,
    title: "Combinations that no profile has",
    path: list.path,
    isOpen: cards.length > 0,
  });
}

function profileFields(profiles: Place): Widget[] {
  const named = Array.isArray(profiles.value) ? profiles.value.map(textOf) : null;
  const count = (typed: string) => {
    const length = Number(typed);
    if (!named || !Number.isInteger(length) || length < 1 || length > 6) return profiles.set(length || typed);
    profiles.set(profileNames({ profiles: length }).map((usual, index) => named[index] ?? usual));
  };
  const name = (typed: string) =>
    profiles.set(linesIn(typed).length > 0 ? linesIn(typed) : (named?.length ?? profiles.value));
  return [
    numberField(profiles, {
      label: "Profiles in each task",
      value: String(named?.length ?? profiles.text),
      set: count,
      hint: "One makes a factorial survey.",
    }),
    {
      kind: "area",
      name: `${profiles.name}|names`,
      label: "Their names, one a line",
      value: named?.join("\n") ?? "",
      example: "Profile A\nProfile B",
      savesWhenDone: true,
      set: name,
    },
  ];
}

export function conjointScreen(names: Names, section: Located): Screen {
  const conjoint = section.place.at("conjoint");
  const [choice, rating] = [conjoint.at("choice"), conjoint.at("rating")];
  const askChoice = flag(
    `${choice.name}|on`,
    "Ask for a choice between the profiles",
    choice.value !== undefined,
    (isOn, edit) =>
      choice.set(isOn ? { id: edit.freshId("choice", "choice"), text: "Which would you choose?" } : undefined),
  );
  const formats = formatOptions(names).filter(({ value }) => /^(likert:|new:|slider$|number$)/.test(value));
  const newRating = (edit: Edit) => {
    const [scale] = names.list(["scale"]);
    return {
      ...newQuestion(
        edit,
        "How do you rate {profile}?",
        scale ? { type: "likert", scale: scale.name } : { type: "slider" },
      ),
      id: edit.freshId("rating", "rating"),
    };
  };
  const askRating = flag(
    `${rating.name}|on`,
    "Ask for a rating of each profile",
    rating.value !== undefined,
    (isOn, edit) => rating.set(isOn ? newRating(edit) : undefined),
  );
  const rated = names.layout.questions.find(({ part }) => part === rating.value);
  const choiceCard =
    choice.value !== undefined &&
    box("card", [
      wordingField(names, choice.at("text"), { label: "Question", about: "of the choice", isRequired: true }),
      moreSettings(names, choice, ["text"]),
    ]);
  const ratingCard =
    rated &&
    box(
      "card",
      [
        wordingField(names, rating.at("text"), {
          label: "Question",
          about: "of the rating",
          isRequired: true,
          hint: "{profile} stands for the profile's name.",
        }),
        row(formatPick(names, rated, formats, "the rating")),
        box("fold", questionSettings(names, rated), {
          name: `${rating.name}|settings`,
          title: "Settings of the rating",
        }),
      ],
      { path: rating.path },
    );
  const vignette = box(
    "fold",
    [setting(names, conjoint.at("vignette"), { hint: "Insert each attribute's placeholder into it." })],
    {
      ...{ name: `${conjoint.name}|vignette`, title: "Describe the profiles in a text, not a table" },
      isOpen: conjoint.part.vignette !== undefined,
    },
  );
  const remove = button("delete-conjoint", "Delete the conjoint", (edit) => {
    restructure(edit, (steps) => takeStep(steps, section.part));
    edit.show = "pages";
  });
  const shown = [
    "tasks",
    "profiles",
    "title",
    "text",
    "attributes",
    "shuffleAttributes",
    "never",
    "vignette",
    "choice",
    "rating",
  ];
  const ofSection = [
    "id",
    "conjoint",
    "showIf",
    ...["each", "pairs", "shuffle", "sample", "order", "pages", "sections", "draws"].filter(
      (key) => section.part[key] === undefined,
    ),
  ];
  return {
    ...{ title: "Conjoint", path: conjoint.path, shown: { kind: "conjoint", section } },
    lead: "Each task shows profiles whose attributes are drawn at random.",
    widgets: [
      box(
        "stack",
        [
          row(numberField(conjoint.at("tasks"), { label: "Number of tasks" }), profileFields(conjoint.at("profiles"))),
          wordingField(names, conjoint.at("title"), {
            kind: "line",
            label: "Heading",
          }),
          wordingField(names, conjoint.at("text"), { label: "Text above the profiles" }),
          attributeTable(names, conjoint.at("attributes")),
          settings(names, conjoint, ["shuffleAttributes"]),
          listOf(conjoint.part.attributes).length > 1 && neverFields(conjoint),
          vignette,
          box("set", [box("stack", [askChoice, choiceCard], { path: choice.path }), askRating, ratingCard], {
            title: "Questions",
            path: conjoint.path,
          }),
          ruleFields(names, section.place.at("showIf"), "Show the conjoint only if"),
          moreSettings(names, conjoint, shown, [
            idField(section.place),
            ...otherSettings(names, section.place, ofSection),
          ]),
          row(remove),
        ],
        { path: section.place.path },
      ),
    ],
  };
}
