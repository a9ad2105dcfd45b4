// The population that people are weighted to: its percentages, for everyone or for each country or language.
import { sumOf } from "../../base/sum-of.js";
import { UserError } from "../../base/user-error.js";
import { listedName } from "../../base/words/languages.js";
import { parseRange } from "../../study/population.js";
import type { Edit } from "../edit.js";
import { choicesAt } from "../references/mentions.js";
import type { Named, Names } from "../references/names.js";
import { isPart, type Place, renameKey } from "../tree.js";
import { flagField, numberField, numberOrText, textField } from "../widgets/fields.js";
import { deleteButton } from "../widgets/lists.js";
import { otherSettings } from "../widgets/settings.js";
import { box, button, type Field, flag, input, note, type Option, pick, row, type Widget } from "../widgets/widget.js";
import { languagesIn } from "./languages.js";
import type { Screen } from "./screen.js";

const LANGUAGE = "language";
const SHOWN = ["source", "by", "margins", "groups", "maxWeight", "quotas"];

const optionOf = ({ name, label }: Named): Option => ({ value: name, label: label || name });
const optionsAt = (names: Names, { path }: Place) => (choicesAt(names, [...path, "<>"]) ?? []).map(optionOf);

/** The options, and then whatever else the file names, so that it can be taken out. */
function withWritten(options: Option[], { entries }: Place): Option[] {
  const unknown = entries.map(({ key }) => `${key}`).filter((key) => !options.some(({ value }) => value === key));
  return [...options, ...unknown.map((value) => ({ value, label: value }))];
}

const percentIn = (typed: string) => numberOrText(typed.replace(/%\s*$/, ""));

const percentField = (place: Place, more: Partial<Field>) =>
  numberField(place, { set: (typed) => place.set(percentIn(typed)), ...more });

/** A range as the study file writes it. It must be new among those of `margin`. */
function rangeKey(from: string, to: string, margin: Place, old?: string): string {
  const [low, high] = [from.trim(), to.trim()];
  const key = high === "" ? `${low}+` : `${low}-${high}`;
  if (!parseRange(key))
    throw new UserError("A range needs a number to start from. Leave its end empty if it has none.");
  if (key !== old && Object.hasOwn(margin.part, key)) throw new UserError(`There is a range ${key} already.`);
  return key;
}

function rangeFields(margin: Place, about: string): Widget[] {
  const ranges = margin.entries.map((entry, index) => {
    const [key, range] = [`${entry.key}`, parseRange(`${entry.key}`)];
    const [from, to] = range ? [`${range.min}`, range.max === Infinity ? "" : `${range.max}`] : [key, ""];
    const own = `of range ${index + 1} ${about}`;
    const end = (label: string, value: string, keyFor: (typed: string) => string): Field => ({
      ...{
        kind: "line",
        name: `${entry.name}|${label}`,
        label,
        about: own,
        value,
        isNarrow: true,
        savesWhenDone: true,
      },
      set: (typed) => renameKey(margin.part, key, keyFor(typed)),
    });
    // An empty box must not take the range away with its percentage.
    const set = (typed: string) => entry.set(percentIn(typed) ?? "");
    const fields = [
      end("From", from, (typed) => rangeKey(typed, to, margin, key)),
      { ...end("To", to, (typed) => rangeKey(from, typed, margin, key)), example: "no limit" },
      numberField(entry, { label: "Percent", about: own, path: undefined, set }),
    ];
    return box("numbers", [fields, deleteButton(entry, `range ${index + 1} ${about}`)], { path: entry.path });
  });
  const name = `${margin.name}|add`;
  const typed = (label: string, example = "") =>
    input("line", `${name}|${label}`, label, { about: `of a new range ${about}`, isNarrow: true, example });
  const add = button(name, "Add range", (_edit, sent) => {
    const key = rangeKey(sent(`${name}|From`), sent(`${name}|To`), margin);
    margin.at(key).set(percentIn(sent(`${name}|Percent`)) ?? "");
  });
  return [...ranges, box("numbers", [typed("From"), typed("To", "no limit"), typed("Percent"), { ...add, about }])];
}

function marginCard(names: Names, margin: Place, group: string): Widget {
  const question = names.find(["item", "column"], `${margin.key}`);
  const title = question?.label || `${margin.key}`;
  const about = `for “${title}”${group}`;
  const fields = question?.isNumeric
    ? rangeFields(margin, about)
    : row(
        withWritten(optionsAt(names, margin), margin).map(({ value, label }, index) =>
          percentField(margin.at(value, index), { label, about: `in percent, ${about}`, example: "%" }),
        ),
      );
  const total = sumOf(Object.values(margin.part), (amount) => Number(amount) || 0);
  return box(
    "card",
    [
      box("head", [note(title, "strong"), box("tools", [deleteButton(margin, `the percentages ${about}`)])]),
      fields,
      note(`Total: ${Number(total.toPrecision(10))}`),
    ],
    { path: margin.path, missing: margin.entries.length === 0 ? "Fill in the percentages." : undefined },
  );
}

function marginFields(names: Names, margins: Place, group = ""): Widget[] {
  const by = names.layout.root.at("population").at("by").text;
  const unused = optionsAt(names, margins).filter(({ value }) => value !== by && !Object.hasOwn(margins.part, value));
  const add = (item: string) => {
    // Another group's ranges are likely to serve here too, but its percentages must not be taken for this group's.
    const groups = names.layout.root.at("population").at("groups").entries;
    const like = groups.map((one) => one.at("margins").at(item)).find(({ entries }) => entries.length > 0);
    const ranges = names.find(["item"], item)?.isNumeric ? Object.keys(like?.part ?? {}) : [];
    if (item) margins.at(item).set(Object.fromEntries(ranges.map((range) => [range, ""])));
  };
  return [
    ...margins.entries.map((margin) => marginCard(names, margin, group)),
    ...(unused.length > 0
      ? [pick(`${margins.name}|add`, "Add percentages for a question", "", unused, add, { about: group.trim() })]
      : []),
  ];
}

function groupOptions(names: Names, by: string): Option[] {
  const { layout } = names;
  if (by === LANGUAGE && !names.find(["item"], by))
    return languagesIn(layout).map((value) => ({ value, label: listedName(value) }));
  return names.list(["answer"], names.find(["item"], by)?.holds ?? "none").map(optionOf);
}

function groupFields(names: Names, population: Place): Widget {
  const groups = population.at("groups");
  const cards = withWritten(groupOptions(names, population.at("by").text), groups).map(({ value, label }, index) => {
    const group = groups.at(value, index);
    const toggle = (isOn: boolean, edit: Edit) => {
      if (group.at("margins").entries.length > 0) edit.losses.push(`The percentages for ${label} are deleted.`);
      group.set(isOn ? { margins: {} } : undefined);
    };
    const share = percentField(group.at("share"), {
      ...{ label: "Its share of the whole population, in percent", about: `: ${label}` },
      hint: "If no group has one, all count equally.",
    });
    const isOn = group.value !== undefined;
    const fields = isOn && [share, ...marginFields(names, group.at("margins"), ` in ${label}`)];
    const included = flag(`${group.name}|on`, "Is part of the population", isOn, toggle, { about: `: ${label}` });
    return box("set", [included, fields], { title: label, path: group.path });
  });
  return box("stack", cards, { path: groups.path });
}

function byField(names: Names, population: Place): Field {
  const [by, groups, margins] = [population.at("by"), population.at("groups"), population.at("margins")];
  const options = [
    { value: "", label: "For everyone together" },
    ...(languagesIn(names.layout).length > 1 ? [{ value: LANGUAGE, label: "For each language" }] : []),
    ...(choicesAt(names, by.path) ?? []).map(({ name, label }) => ({
      value: name,
      label: `For each answer to “${label}”`,
    })),
  ];
  const set = (chosen: string, edit: Edit) => {
    if ([margins, ...groups.entries.map((group) => group.at("margins"))].some(({ entries }) => entries.length > 0))
      edit.losses.push("The percentages that you have given are for other groups, and are deleted.");
    by.set(chosen || undefined);
    margins.set(undefined);
    const blank = groupOptions(names, chosen).map(({ value }) => [value, { margins: {} }]);
    groups.set(chosen ? Object.fromEntries(blank) : undefined);
  };
  return pick(by.name, "The percentages are", by.text, options, set, { path: by.path });
}

export function populationScreen(names: Names): Screen {
  const population = names.layout.root.at("population");
  const toggle = (isOn: boolean, edit: Edit) => {
    if (population.part.margins || population.part.groups)
      edit.losses.push("The population's percentages are deleted.");
    population.set(isOn ? { source: "" } : undefined);
  };
  const hasQuestions = optionsAt(names, population.at("margins")).length > 0;
  const fields = isPart(population.value) && [
    textField(population.at("source"), {
      ...{ label: "Source of the percentages", isRequired: true },
      hint: "As the methods should cite it, such as a census and its year.",
    }),
    byField(names, population),
    ...(population.part.by === undefined
      ? marginFields(names, population.at("margins"))
      : [groupFields(names, population)]),
    numberField(population.at("maxWeight"), {
      label: "Largest weight (optional)",
      hint: "No person counts for more than this many average people.",
    }),
    flagField(population.at("quotas"), false, {
      label: "Use the percentages as quotas",
      hint: "People are turned away once their category has its share of the target under Recruiting.",
    }),
    ...otherSettings(names, population, SHOWN),
  ];
  const isOn = population.value !== undefined;
  const lacksMargins = isPart(population.value) && !population.part.by && population.at("margins").entries.length === 0;
  const widgets = [
    flag("population|on", "The study stands for a population", isOn, toggle),
    !hasQuestions && note("First add a question, such as age or gender, under “About the participant”."),
    fields,
  ];
  return {
    title: "Population",
    lead: "People are weighted to these percentages, and personas can be made to meet them.",
    widgets: [
      box("stack", widgets, {
        path: population.path,
        missing: lacksMargins ? "Add percentages for a question." : undefined,
      }),
    ],
  };
}
