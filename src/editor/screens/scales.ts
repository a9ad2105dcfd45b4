// The rating scales that questions share.
import { entryOf } from "../../base/record.js";
import { counted } from "../../base/words/counted.js";
import { addScale, COMMON_SCALES, scalePoints } from "../changes/scales.js";
import type { Edit } from "../edit.js";
import type { Names } from "../references/names.js";
import { type Place, put, renameKey } from "../tree.js";
import { flagField, numberField, numberOrText } from "../widgets/fields.js";
import { deleteButton } from "../widgets/lists.js";
import { otherSettings } from "../widgets/settings.js";
import { box, type Field, note, pick, row, type Widget } from "../widgets/widget.js";
import type { Screen } from "./screen.js";

const MOST_LABEL_FIELDS = 21;

/** A scale with words at its ends only is written as such, so that its length can change. */
function writeLabels({ part }: Place, labels: string[]) {
  const isBare = labels.slice(1, -1).every((label) => label === "");
  put(part, "labels", isBare ? undefined : labels);
  put(part, "ends", isBare ? [labels[0] ?? "", labels.at(-1) ?? ""] : undefined);
}

function scaleCard(names: Names, scale: Place): Widget {
  const id = `${scale.key}`;
  const about = `of ${id}`;
  const points = scalePoints(scale.part);
  const labels = points.map(({ label }) => label);
  const bound = (key: string, label: string) =>
    numberField(scale.at(key), {
      ...{ label, about, value: scale.at(key).text || (key === "min" ? "1" : "") },
      set(typed, edit) {
        scale.at(key).set(numberOrText(typed));
        const { length } = scalePoints(scale.part);
        const old =
          labels.length > 0 ? labels : scale.at(scale.part.labels ? "labels" : "ends").entries.map(({ text }) => text);
        if (length === 0 || length === old.length) return;
        // Only the ends keep their meaning on a scale of another length.
        if (old.slice(1, -1).some(Boolean))
          edit.losses.push(`With ${length} points, only the words at the two ends of “${id}” are kept.`);
        writeLabels(scale, [old[0] ?? "", old.at(-1) ?? ""]);
      },
    });
  const fields = points.flatMap(({ point, label }, index): Field[] => {
    const isHidden = points.length > MOST_LABEL_FIELDS && label === "" && index > 0 && index < points.length - 1;
    const set = (typed: string) => writeLabels(scale, labels.with(index, typed.trim()));
    return isHidden
      ? []
      : [{ kind: "line", name: `${scale.name}|${index}`, label: `Point ${point}`, about, value: label, set }];
  });
  const name: Field = {
    ...{
      kind: "line",
      name: `${scale.name}|name`,
      label: "Name of the scale",
      about: `${id}`,
      value: id,
      savesWhenDone: true,
    },
    set: (typed, edit) => renameKey(scale.parent.part, id, edit.chosenId(typed, id)),
  };
  const users = names.layout.questions.filter(
    (question) => question.type === "likert" && names.scaleOf(question)?.name === id,
  );
  const others = scale.parent.entries
    .filter(({ key }) => key !== id)
    .map(({ key }) => ({ value: `${key}`, label: `Delete it, and give them ${key}` }));
  const replace = (other: string, edit: Edit) => {
    if (!other) return;
    edit.losses.push(`${counted(users.length, "question")} will be answered on “${other}”.`);
    for (const { part } of users) part.scale = other;
    scale.set(undefined);
  };
  const remove =
    users.length === 0
      ? box("tools", [deleteButton(scale, id)])
      : others.length > 0 &&
        pick(`${scale.name}|replace`, "Delete", "", [{ value: "", label: "Keep it" }, ...others], replace, {
          about: id,
          isLabelHidden: true,
        });
  return box(
    "card",
    [
      row(name, bound("min", "From"), bound("max", "To")),
      box("row", fields, { path: scale.at("labels").path }),
      flagField(scale.at("descending"), false, { label: "Show the highest point first", about }),
      otherSettings(names, scale, ["min", "max", "labels", "ends", "descending"]),
      row(note(users.length > 0 ? `Used by ${counted(users.length, "question")}.` : "No question uses it."), remove),
    ],
    { path: scale.path },
  );
}

export function scalesScreen(names: Names): Screen {
  const scales = names.layout.root.at("scales");
  const offered = Object.keys(COMMON_SCALES).map((label) => ({ value: label, label }));
  const add = (label: string, edit: Edit) => {
    const common = entryOf(COMMON_SCALES, label);
    if (common) addScale(edit, common);
  };
  const adder = pick("add-scale", "Add a scale, starting from", "", offered, add, {
    hint: "You can then change its length and all its words.",
  });
  return {
    title: "Rating scales",
    lead: "A change here applies to every question that uses the scale. A point may have no words.",
    widgets: [
      box("stack", [scales.entries.map((scale) => scaleCard(names, scale)), row(adder)], { path: scales.path }),
    ],
  };
}
