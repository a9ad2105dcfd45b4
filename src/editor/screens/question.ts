// One question in its page's list: a short card, or all its settings while it is open.
import { entryOf } from "../../base/record.js";
import { ITEM_TYPES, type ItemTypeName } from "../../instrument/items/index.js";
import { MAX_ONE_LINE } from "../../instrument/items/text.js";
import { followLabel } from "../changes/naming.js";
import {
  copyOf,
  fieldsOfType,
  formatOf,
  markAdapted,
  readFormat,
  retype,
  takeQuestions,
} from "../changes/questions.js";
import { COMMON_SCALES, scalePoints } from "../changes/scales.js";
import type { Edit } from "../edit.js";
import type { Question } from "../layout.js";
import type { Names } from "../references/names.js";
import { schemaAt } from "../shape.js";
import { eachHolder, isPart, type Place, partOf, partsOf, textOf } from "../tree.js";
import { checkFields } from "../widgets/answers.js";
import { flagField } from "../widgets/fields.js";
import { idField, labelAdder, sortable, titleOf } from "../widgets/lists.js";
import { ruleFields } from "../widgets/rule.js";
import { moreSettings, otherSettings, setting, settings } from "../widgets/settings.js";
import { box, button, input, link, note, type Option, pick, row, type Widget } from "../widgets/widget.js";
import { varyControls, wordingField } from "../widgets/wording.js";
import { firstWords, keyInWords, settingLabel } from "../words.js";

const TYPE_NAMES: Partial<Record<ItemTypeName, string>> = {
  choice: "Multiple choice: one answer",
  multiple: "Multiple choice: tick all that apply",
  ranking: "Ranking",
  allocation: "Constant sum",
  slider: "Slider",
  number: "Number",
  text: "Text entry",
};
/** In place of the schema's hints, which speak of the study file. */
const HINTS: Record<string, string | undefined> = {
  minLength: undefined,
  maxLength: `Up to ${MAX_ONE_LINE} gives a box of one line.`,
  labels: "Instead of words at the ends: words that are spread evenly along it. An empty line leaves a gap.",
};
const OPTION_FLAGS = ["specify", "textRequired", "exclusive", "fixed"];

/** The ways in which a question can be answered. */
export function formatOptions({ layout }: Names): Option[] {
  const scales = layout.root.at("scales").entries.map(({ key, part }) => {
    const points = scalePoints(part);
    const ends = [points[0], points.at(-1)].map((end) => `${end?.point ?? ""} ${firstWords(end?.label, 20)}`.trim());
    return { value: `likert:${key}`, label: `${key}: ${ends.join(" to ")}`, group: "Rating, on a scale of this study" };
  });
  const types = Object.keys(ITEM_TYPES).filter((type) => type !== "likert");
  return [
    ...scales,
    ...types.map((type) => ({
      value: type,
      label: entryOf(TYPE_NAMES, type) ?? keyInWords(type),
      group: "Other types",
    })),
    ...Object.keys(COMMON_SCALES).map((name) => ({
      value: `new:${name}`,
      label: name,
      group: "Rating, on a new scale",
    })),
  ];
}

export const shortId = (id: string) => id.replace(/_?\{\w+\}_?/g, "") || id;

export function formatPick(names: Names, question: Question, formats: Option[], about: string): Widget {
  const { place, part, type } = question;
  const set = (format: string, edit: Edit) => retype(edit, part, readFormat(edit, format));
  const { path } = place.at(type === "likert" ? "scale" : "type");
  return pick(`${place.name}|format`, "Answered by", formatOf(names, question), formats, set, {
    about,
    path,
    isLabelHidden: true,
  });
}

function optionFields(names: Names, list: Place, title: string, about: string): Widget {
  const lines = sortable(list, (option) => ({
    about: `${titleOf(option)} ${about}`,
    widgets: [
      wordingField(names, option.at("label"), {
        ...{
          kind: "line",
          label: `Option ${Number(option.key) + 1}`,
          about,
          isLabelHidden: true,
          isRequired: true,
          isCompact: true,
        },
        savesWhenDone: true,
        onChange: (edit, old) => followLabel(edit, option, old, option.part.label),
      }),
    ],
  }));
  const flags = OPTION_FLAGS.filter((key) => schemaAt(list.root, [...list.path, 0, key]));
  const rows = list.entries.map((option) => {
    const own = { about: `of ${titleOf(option)} ${about}`, isLabelHidden: true };
    const varies = box("stack", [
      varyControls(names, option.at("label"), own.about),
      otherSettings(names, option, ["id", "label", ...flags]),
    ]);
    return [
      note(titleOf(option), "plain"),
      ...flags.map((key) => flagField(option.at(key), false, own)),
      idField(option, own),
      varies,
    ];
  });
  const head = ["Option", ...flags.map((key) => settingLabel([key])), "Name in the data", "Differs by"].map((text) =>
    note(text, "plain"),
  );
  const table: Widget = { kind: "table", label: `Settings of the options ${about}`, head, rows };
  const more =
    rows.length > 0 &&
    box("fold", [table], { name: `${list.name}|more`, title: "Text boxes and other settings of single options" });
  const missing = rows.length === 0 && list.key === "options" ? "Add its options." : undefined;
  return box("set", [lines, labelAdder(list, about), more], { title, path: list.path, missing });
}

/** The settings of a question besides its text and type. A conjoint's rating has them too. */
export function questionSettings(names: Names, question: Question): Widget[] {
  const { place, part, type, page, sections } = question;
  const about = `of ${shortId(question.id)}`;
  const isRating = !page && sections.length > 0;
  const ofType = Object.keys(fieldsOfType(type)).filter(
    (key) => !["options", "scale", "reverse", "shuffle"].includes(key),
  );
  const hasOptions = "options" in fieldsOfType(type);
  const canShuffle = hasOptions && (page !== null || part.shuffle !== undefined);
  const ownEnds =
    type === "likert" ? { label: "Its own words at the two ends (optional)", hint: undefined } : { hint: undefined };
  const nonAnswers = box("fold", [optionFields(names, place.at("nonAnswers"), "Non-answers", about)], {
    name: `${place.name}|non-answers`,
    title: "“Don't know” and other non-answers",
    isOpen: part.nonAnswers !== undefined,
  });
  const validation = box(
    "fold",
    [
      ruleFields(names, place.at("validIf"), undefined, ownColumns(names, question)),
      setting(names, place.at("invalidText"), { hint: undefined }),
    ],
    { name: `${place.name}|validation`, title: "Validation", isOpen: part.validIf !== undefined },
  );
  const unused = page
    ? []
    : ["showIf", "fixed", ...(isRating ? ["check"] : [])].filter((key) => part[key] === undefined);
  const shown = [
    "id",
    "text",
    "type",
    "options",
    "scale",
    "reverse",
    "shuffle",
    "required",
    "explain",
    "nonAnswers",
    "validIf",
    "invalidText",
    "unsettled",
  ];
  return [
    hasOptions && optionFields(names, place.at("options"), "Options", about),
    row(
      ...ofType.map((key) =>
        setting(names, place.at(key), key === "ends" ? ownEnds : Object.hasOwn(HINTS, key) ? { hint: HINTS[key] } : {}),
      ),
      canShuffle && flagField(place.at("shuffle"), false, { label: "Shuffle the options" }),
    ),
    row(settings(names, place, ["required", "explain"], { hint: undefined }), idField(place)),
    !isRating && checkFields(names, question),
    page && ruleFields(names, place.at("showIf")),
    nonAnswers,
    validation,
    moreSettings(names, place, [
      ...shown,
      ...ofType,
      ...unused,
      ...(isRating ? [] : ["check"]),
      ...(page ? ["showIf"] : []),
    ]),
  ].flatMap((widget) => widget || []);
}

const ownColumns = ({ all }: Names, question: Question) => {
  const own = all.filter(
    (named) => named.question === question && !named.isHidden && ["item", "column"].includes(named.kind),
  );
  return own.some(({ isTemplate }) => isTemplate) ? own.filter(({ isTemplate }) => isTemplate) : own;
};

/** Whether its rule tests an answer on its own page. Pages need no script, so people get it on a further page. */
function followsUp(names: Names, { part, page }: Question): boolean {
  let found = false;
  eachHolder(part.showIf, (rule) => {
    found ||= isPart(rule) && names.find(["item", "column"], textOf(rule.item))?.question?.page === page;
  });
  return found;
}

export interface CardContext {
  formats: Option[];
  /** The address of the question's page, to which closing it leads. */
  page: string;
  /** The labels of the scores that it is in. */
  scores: string[];
  arrows: Widget[];
  isOpen: boolean;
}

export function questionCard(
  names: Names,
  question: Question,
  { formats, page, scores, arrows, isOpen }: CardContext,
): Widget {
  const { place, part, type } = question;
  const id = shortId(question.id);
  const tags = [
    part.check !== undefined && `${keyInWords(textOf(partOf(part.check).kind))} check`,
    part.showIf !== undefined && "Not for everyone",
    followsUp(names, question) && "Starts a new page, as it uses an answer above",
    part.required === false && "Optional",
    ...scores.map((score) => `In ${score}`),
  ].flatMap((text) => (text ? note(text, "tag") : []));
  const copy = button(`${place.name}|copy`, "Copy", (edit) =>
    place.parent.list().splice(Number(place.key) + 1, 0, copyOf(edit, part, false)),
  );
  const remove = button(`${place.name}|delete`, "Delete", () => takeQuestions([question]));
  const tools = [copy, remove].map((one): Widget => Object.assign(one, { style: "link" as const, about: id }));
  const select = input("flag", `select|${place.name}`, id, { about: ": select" });
  const text = wordingField(names, place.at("text"), {
    ...{ label: "Question", about: id, isLabelHidden: true, isRequired: true, isCompact: !isOpen },
    onChange: (edit) => markAdapted(edit, part),
  });
  const settle = button(`${place.name}|settle`, "Mark as settled", () => delete part.unsettled, { about: id });
  const options = partsOf(part.options)
    .slice(0, 12)
    .map(({ label }) => firstWords(label, 25));
  const toggle = isOpen
    ? link(page, "Close", id)
    : link(place.name, options.length > 0 ? "Options and settings" : "Settings", `of ${id}`);
  return box(
    "entry",
    [
      box("head", [{ kind: "handle" }, select, tags, box("tools", [arrows, tools])]),
      part.unsettled !== undefined && row(note(`To settle: ${textOf(part.unsettled)}`, "warning"), settle),
      text,
      row(
        formatPick(names, question, formats, id),
        "reverse" in fieldsOfType(type) && flagField(place.at("reverse"), false, { about: id }),
        box("tools", [toggle]),
      ),
      isOpen ? questionSettings(names, question) : options.length > 0 && note(options.join(" · ")),
    ],
    { name: place.name, path: place.path, isOpen },
  );
}
