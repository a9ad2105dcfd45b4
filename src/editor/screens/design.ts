// The factors and their levels, and the placeholders of the whole study.
import { UserError } from "../../base/user-error.js";
import { addFactor } from "../changes/design.js";
import type { Factor } from "../layout.js";
import type { Names } from "../references/names.js";
import { idField, labelAdder, labelField, linesOrRefuse, orderButtons, sortable, titleOf } from "../widgets/lists.js";
import { otherSettings, setting } from "../widgets/settings.js";
import { box, button, input, note, row, type Widget } from "../widgets/widget.js";
import { drawFields } from "./draws.js";
import type { Screen } from "./screen.js";
import { wordsTable } from "./table.js";

function factorCard(names: Names, { place, list, label, id }: Factor): Widget {
  const about = `of ${label}`;
  const levels = sortable(list, (level) => ({
    about: `${titleOf(level)} ${about}`,
    widgets: [labelField(level, `Level ${Number(level.key) + 1}`, { about, isLabelHidden: true })],
    canDelete: list.entries.length > 2,
  }));
  const whole = place && place.parent.entries.length > 1 ? place : (place?.parent ?? list);
  const remove = button(`${list.name}|delete`, "Delete the factor", () => whole.set(undefined), {
    style: "link",
    about: label,
  });
  const ids = list.entries.flatMap((level) => [
    idField(level, { label: titleOf(level), about: `: name in the data` }),
    ...otherSettings(names, level, ["id", "label", "vars"]),
  ]);
  const own = place
    ? [
        idField(place, { label: "The factor", about: `${label}: name in the data` }),
        ...otherSettings(names, place, ["id", "label", "levels"]),
      ]
    : [];
  return box(
    "card",
    [
      row(
        place
          ? [labelField(place, "Factor", { about: `${Number(place.key) + 1}` }), note(`In a text: {${id}}`, "tag")]
          : note("Conditions", "strong"),
        box("tools", [place && place.parent.entries.length > 1 && orderButtons(place, label), remove]),
      ),
      box("set", [levels, labelAdder(list, about)], { title: "Levels", path: list.path }),
      wordsTable(names, list, "level", about, titleOf),
      box("fold", [row(own, ids)], { name: `${list.name}|ids`, title: "Names in the data" }),
    ],
    { path: (place ?? list).path },
  );
}

export function designScreen(names: Names): Screen {
  const { root, factors, conditions } = names.layout;
  const name = "add-factor";
  const add = button(name, "Add factor", (edit, sent) => {
    const label = sent(`${name}|name`).trim();
    if (!label) throw new UserError("Type a name for the factor first.");
    addFactor(edit, label, linesOrRefuse(sent(`${name}|levels`), "levels", 2));
  });
  const adder = box("card", [
    row(
      input("line", `${name}|name`, "Name of a new factor", { example: "Agent" }),
      input("area", `${name}|levels`, "Its levels, one a line", { example: "Nurse\nRobot" }),
      { ...add, style: "primary" },
    ),
  ]);
  const count =
    conditions.length > 1 &&
    note(
      `${conditions.length} conditions. Each participant gets one, and they are kept balanced. By default, each level is compared with the first. On a page, choose “Differs by” under a text, picture or right answer.`,
    );
  const isStray = root.part.conditions !== undefined && !factors.some(({ place }) => !place);
  return {
    ...{ title: "Conditions", path: ["draws"], needsSpellingOut: true },
    lead: "A factor is something that you vary between participants. Every combination of levels is one condition.",
    widgets: [
      box("stack", [factors.map((factor) => factorCard(names, factor)), count, adder], { path: ["factors"] }),
      ...(isStray ? [setting(names, root.at("conditions"))] : []),
      box(
        "fold",
        [
          note(
            "A random value fills a placeholder for each participant, and is not kept balanced. To quote an earlier answer, choose it under Insert while you write a text.",
          ),
          drawFields(names, root.at("draws")),
        ],
        {
          ...{ name: "draws", title: "Random values and quoted answers" },
          isOpen: root.part.draws !== undefined,
        },
      ),
      box(
        "fold",
        [
          setting(names, root.at("vars"), {
            hint: "Each is a placeholder, so that you change it in one place.",
          }),
        ],
        { name: "vars", title: "Words that several texts share", isOpen: root.part.vars !== undefined },
      ),
    ],
  };
}
