// A block: how its pages are repeated, shuffled, sampled or ordered.
import { dissolve, findStep, orderId, repeat, restructure, stepsIn, stepTitle } from "../changes/blocks.js";
import { columnsOf } from "../changes/rows.js";
import { slotsOf, type Variation, valueIn, variationOf } from "../changes/variants.js";
import type { Edit } from "../edit.js";
import type { Located } from "../layout.js";
import type { Names } from "../references/names.js";
import { listOf, type Part, put, startsWith, textOf } from "../tree.js";
import { numberField, tickList } from "../widgets/fields.js";
import { idField, sortable } from "../widgets/lists.js";
import { ruleFields } from "../widgets/rule.js";
import { moreSettings, setting } from "../widgets/settings.js";
import { box, button, flag, note, row, type Widget } from "../widgets/widget.js";
import { variationPick } from "../widgets/wording.js";
import { drawFields } from "./draws.js";
import { stepList } from "./pages.js";
import type { Screen } from "./screen.js";
import { rowsTable } from "./table.js";

/** These settings decide what counts as one unit of the block, so its inner sections are written anew. */
const arrange = (edit: Edit, block: Part, settings: Part) =>
  restructure(edit, () => {
    for (const [key, value] of Object.entries(settings)) put(block, key, value);
  });

function sampleFields(names: Names, section: Located, units: string): Widget {
  const sample = section.place.at("sample");
  const isOn = sample.value !== undefined;
  const toggle = flag(`${sample.name}|on`, `Show each person only some of the ${units}`, isOn, (on, edit) =>
    arrange(edit, section.part, { sample: on ? { size: 1 } : undefined }),
  );
  const columns = section.part.pairs
    ? Object.keys(names.layout.rowsOf(section)[0]?.layer.variables ?? {})
    : columnsOf(section);
  const balance = sample.at("balanceBy");
  const balanced = box(
    "set",
    [
      tickList(
        balance,
        columns.map((name) => ({ value: name, label: name })),
      ),
    ],
    { title: "Spread evenly over", path: balance.path },
  );
  return box(
    "stack",
    [
      toggle,
      isOn &&
        box("card", [numberField(sample.at("size")), (columns.length > 0 || balance.value !== undefined) && balanced]),
    ],
    { path: sample.path },
  );
}

/** Counterbalancing: each level of a factor gets the block's parts in an order of its own. */
function orderFields(names: Names, section: Located): Widget | false {
  const order = section.place.at("order");
  const { inner } = findStep(stepsIn(names.layout.study), section.part).step;
  const variation = variationOf(names, [order.value]);
  const change = (to: Variation, edit: Edit) => {
    const old = order.value;
    arrange(edit, section.part, {
      order: to ? {} : undefined,
      shuffle: to && !section.part.each ? false : (section.part.shuffle ?? false),
    });
    const ids = findStep(stepsIn(edit.study), section.part).step.inner.map(orderId);
    for (const slot of slotsOf(names, to)) order.at(slot.key).set([...listOf(valueIn(old, slot) ?? ids)]);
  };
  const which = variationPick(names, order.name, "Order of the block's parts", variation, change);
  const lists = order.entries.map((list) => {
    const label = names.find(["slot"], `${list.key}`)?.label ?? `${list.key}`;
    const titleOf = (id: unknown) =>
      inner.flatMap((step) => (orderId(step) === id ? stepTitle(names.layout, step) : []))[0] ?? textOf(id);
    const entries = sortable(list, ({ value }) => ({
      about: `${titleOf(value)} for ${label}`,
      widgets: [note(titleOf(value), "plain")],
      canDelete: false,
    }));
    return box("stack", [note(label, "strong"), entries]);
  });
  const canOrder =
    !inner.some((step) => orderId(step).includes("{")) && (inner.length > 1 || order.value !== undefined);
  return (
    which &&
    canOrder &&
    box("set", [row(which), lists], { title: "Order by level (counterbalancing)", path: order.path })
  );
}

export function blockScreen(names: Names, section: Located): Screen {
  const { layout } = names;
  const { place, part } = section;
  const { step } = findStep(stepsIn(layout.study), part);
  const isRepeated = part.each !== undefined || part.pairs !== undefined;
  const units = isRepeated ? "rows" : "pages and blocks in it";
  const shuffle = flag(
    `${place.name}.shuffle`,
    `Shuffle the ${units}`,
    part.shuffle === true,
    (isOn, edit) => arrange(edit, part, { shuffle: isOn }),
    { path: place.at("shuffle").path },
  );
  const undo = button("dissolve-block", "Remove the block, and keep its pages", (edit) => {
    dissolve(edit, part);
    edit.show = "pages";
  });
  const again =
    !isRepeated && button("repeat-block", "Repeat it for several stories or stimuli", (edit) => repeat(edit, [part]));
  const page = layout.pages.find((one) => startsWith(one.place.path, place.path));
  const draws = box("fold", [note("These are drawn afresh for every row."), drawFields(names, place.at("draws"))], {
    name: `${place.name}|draws`,
    title: "Random values of this block",
    isOpen: part.draws !== undefined,
  });
  const shown = [
    "id",
    "each",
    "pairs",
    "shuffle",
    "sample",
    "order",
    "draws",
    "showIf",
    "pages",
    "sections",
    "conjoint",
  ];
  return {
    ...{ title: stepTitle(names.layout, step), path: [...place.path, "each"], needsSpellingOut: true },
    ...(page && { shown: { kind: "page", page } }),
    widgets: [
      box(
        "stack",
        [
          part.each !== undefined && rowsTable(names, section),
          part.pairs !== undefined && setting(names, place.at("pairs")),
          shuffle,
          sampleFields(names, section, units),
          box("set", stepList(names, part), { title: "In this block" }),
          orderFields(names, section),
          ruleFields(names, place.at("showIf"), "Show this block only if"),
          (isRepeated || part.draws !== undefined) && draws,
          moreSettings(names, place, shown, [idField(place)]),
          row(again, undo),
        ],
        { path: place.path },
      ),
    ],
  };
}
