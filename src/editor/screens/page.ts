// A page with its text, picture and questions. The introduction and the demographic questions are pages too.
import { addPage, findStep, insertStep, repeat, restructure, stepsIn, stepTitle, takeStep } from "../changes/blocks.js";
import { copyOf, markAdapted } from "../changes/questions.js";
import type { Edit } from "../edit.js";
import type { Located, Question } from "../layout.js";
import type { Names } from "../references/names.js";
import type { Place } from "../tree.js";
import { idField } from "../widgets/lists.js";
import { ruleFields } from "../widgets/rule.js";
import { moreSettings, settings } from "../widgets/settings.js";
import { box, button, link, note, row, type Widget } from "../widgets/widget.js";
import { pictureFields, wordingField } from "../widgets/wording.js";
import { questionList } from "./question-list.js";
import { eligibilityFields } from "./recruiting.js";
import type { Screen } from "./screen.js";

const STIMULUS = ["title", "text", "image"];

function stimulusFields(names: Names, page: Place): Widget[] {
  const onChange = (edit: Edit) => markAdapted(edit, page.value);
  return [
    wordingField(names, page.at("title"), { kind: "line", label: "Heading" }),
    wordingField(names, page.at("text"), { label: "Text", onChange }),
    pictureFields(names, page.at("image")),
  ];
}

export function pageScreen(names: Names, page: Located, open: Question | undefined): Screen {
  const { layout } = names;
  const { place, part } = page;
  const block = findStep(stepsIn(layout.study), part).parent;
  const blockAt = layout.sections.find((section) => section.part === block?.part)?.place.name;
  const isSet = ["showIf", "screenOutIf", "minSeconds", "maxSeconds"].some((key) => part[key] !== undefined);
  const flow = box(
    "fold",
    [
      ruleFields(names, place.at("showIf"), "Show this page only if"),
      ruleFields(names, place.at("screenOutIf")),
      part.screenOutIf !== undefined &&
        note("They are told that the study is not for them, and get the last page. Other settings has those words."),
      row(settings(names, place, ["minSeconds", "maxSeconds"])),
    ],
    { name: `${place.name}|flow`, title: "Who gets this page, screening out, and timing", isOpen: isSet },
  );
  const copy = button("copy-page", "Copy the page", (edit) => {
    const made = copyOf(edit, part, true);
    insertStep(edit, made, part);
    edit.show = made;
  });
  const remove = button("delete-page", "Delete the page", (edit) => {
    restructure(edit, (steps) => takeStep(steps, part));
    edit.show = "pages";
  });
  const repeated = layout.repeatedAround(place.path).length > 0;
  const again =
    !repeated && button("repeat-page", "Repeat it for several stories or stimuli", (edit) => repeat(edit, [part]));
  const shown = [...STIMULUS, "id", "groups", "showIf", "screenOutIf", "minSeconds", "maxSeconds"];
  return {
    ...{
      title: `Page ${layout.pages.indexOf(page) + 1}`,
      within: place.name,
      path: open?.place.path ?? [...place.path, "screenOutIf"],
    },
    shown: { kind: "page", page, question: open },
    widgets: [
      box(
        "stack",
        [
          block &&
            blockAt &&
            row(
              note(repeated ? "This page is repeated for each row of:" : "This page is in:"),
              link(blockAt, stepTitle(layout, block)),
            ),
          stimulusFields(names, place),
          questionList(names, page, open),
          flow,
          moreSettings(names, place, shown, [idField(place)]),
          row(
            button("add-next-page", "Add a page after this one", (edit) => addPage(edit, part)),
            again,
            copy,
            remove,
          ),
        ],
        { path: place.path },
      ),
    ],
  };
}

export function introductionScreen(names: Names): Screen {
  const place = names.layout.root.at("introduction");
  const remove = button("delete-page", "Delete the introduction", (edit) => {
    place.set(undefined);
    edit.show = "pages";
  });
  return {
    ...{ title: "Introduction", path: place.path, shown: { kind: "introduction" } },
    lead: "The first page after a participant has got a condition. It also opens every prompt.",
    widgets: [
      box("stack", [stimulusFields(names, place), moreSettings(names, place, STIMULUS), row(remove)], {
        path: place.path,
      }),
    ],
  };
}

const USUAL_QUESTIONS = {
  age: { type: "number", text: "How old are you, in years?", integer: true, min: 10, max: 110 },
  gender: {
    ...{ type: "choice", text: "What is your gender?" },
    options: [
      { id: "woman", label: "Woman" },
      { id: "man", label: "Man" },
      { id: "other", label: "Another gender" },
    ],
    nonAnswers: [{ id: "undisclosed", label: "Prefer not to say" }],
  },
};

function usualQuestions(names: Names): Widget[] {
  return Object.entries(USUAL_QUESTIONS).flatMap(([id, question]) => {
    const add = (edit: Edit) =>
      names.layout.root
        .at("demographics")
        .list()
        .push({ id: edit.freshId(id, id), ...structuredClone(question) });
    return names.find(["item"], id) ? [] : button(`add-${id}`, `Ask for their ${id}`, add);
  });
}

export function demographicsScreen(names: Names, open: Question | undefined): Screen {
  return {
    ...{ title: "About the participant", within: "demographics", shown: { kind: "demographics" } },
    lead: "Demographic questions come right after the consent, before a condition is given. Models are not asked them.",
    widgets: [
      box("stack", [questionList(names, null, open), row(usualQuestions(names))], { path: ["demographics"] }),
      eligibilityFields(names),
    ],
  };
}
