// A rule, as tests whose subjects and answers are picked from lists.

import { memoized } from "../../base/memoized.js";
import type { Question } from "../layout.js";
import type { Named, Names } from "../references/names.js";
import { isPart, type Key, type Part, type Place, refill, startsWith, textOf } from "../tree.js";
import { settingLabel } from "../words.js";
import { categoriesOfQuestion } from "./answers.js";
import { numberField, textField, tickList } from "./fields.js";
import { patternFields } from "./pattern.js";
import { box, button, type Option, pick, row, type Widget } from "./widget.js";

const JOINS = {
  all: "All of these hold",
  any: "At least one holds",
  "not any": "None of these holds",
  "not all": "Not all of these hold",
};
const TESTS = {
  oneOf: "is one of",
  "not oneOf": "is none of",
  range: "is in the range",
  "not range": "is outside the range",
  answered: "is answered",
  "not answered": "is not answered",
  contains: "contains",
  "not contains": "does not contain",
  matches: "has the form of",
  "not matches": "does not have the form of",
};
const BLANKS: Record<string, string> = { range: "Type at least one of the two numbers.", oneOf: "Tick at least one." };
const SUBJECTS = ["item", "factor", "draw"] as const;
const GROUPS = { item: "An answer", column: "An answer", factor: "A factor", draw: "A random value" };

/** Whether the first place comes before the second in the study. */
function isBefore(first: Key[], second: Key[]): boolean {
  if (first[0] === "demographics" || second[0] !== "sections") return second[0] !== "demographics";
  const depth = first.findIndex((key, at) => key !== second[at]);
  return (
    second[depth] === "screenOutIf" ||
    (typeof second[depth] === "number" && Number(first[depth]) < Number(second[depth]))
  );
}

/** The questions that a rule or a text at `path` can use. In a repeated section, those of the same row. */
export function earlierQuestions(names: Names, path: Key[]): Named[] {
  const isDraw = path.includes("draws");
  /** Whether a question is named by its id as written, or by those of its rows. Null if it comes too late. */
  const isOfSameRow = memoized((question: Question) => {
    const table = question.page && names.layout.repeatedAround(question.place.path).at(-1);
    return isDraw || isBefore(question.place.path, path) ? Boolean(table && startsWith(path, table.place.path)) : null;
  });
  return names.all.filter(
    ({ kind, question, isHidden, isTemplate = false }) =>
      (kind === "item" || kind === "column") && !isHidden && question && isOfSameRow(question) === isTemplate,
  );
}

export function subjectsAt(names: Names, path: Key[]): Named[] {
  const inScope = names.layout.draws.filter(
    ({ sections, place }) => place.parent.key === "draws" && startsWith(path, sections.at(-1)?.place.path ?? []),
  );
  const draws = names.list(["draw"]).filter(({ name, isHidden }) => !isHidden && inScope.some(({ id }) => id === name));
  return [...names.list(["factor"]), ...draws, ...earlierQuestions(names, path)];
}

export const shownName = ({ name, label, question }: Named) =>
  question && label !== name ? `${name.replace(/_?\{\w+\}_?/g, "")}: ${label}` : label;

const subjectOption = (named: Named): Option => ({
  value: `${named.kind === "column" ? "item" : named.kind}:${named.name}`,
  label: shownName(named),
  group: GROUPS[named.kind as keyof typeof GROUPS],
});

function testsFor(names: Names, named: Named | undefined): string[] {
  if (!named?.question) return ["oneOf"];
  const isText = named.question.type === "text";
  const ways = [
    categoriesOfQuestion(names, named).length > 0 && "oneOf",
    isText && "contains",
    (named.isNumeric || isText) && "range",
  ];
  if (named.question.type === "likert") ways.reverse();
  return [...ways, "answered", isText && "matches"].flatMap((way) => way || []);
}

function newTest(subject: string, test: string, old: Part = {}): Part {
  const [kind = "", name] = subject.split(/:(.*)/s);
  const way = test.replace("not ", "");
  if (way === "answered") return { [kind]: name, answered: way === test };
  const kept =
    way === "range" ? { min: old.min, max: old.max } : { [way]: old[way] ?? (way === "oneOf" ? [] : undefined) };
  const rule = { [kind]: name, ...Object.fromEntries(Object.entries(kept).filter(([, value]) => value !== undefined)) };
  return way === test ? rule : { not: rule };
}

export interface RuleOptions {
  subjects: Named[];
  /** Narrows the tests, as for who may take part. */
  allows?(test: string): boolean;
}

export function startTest(names: Names, subject: string, { subjects, allows = () => true }: RuleOptions): Part {
  const named = subjects.find((one) => subjectOption(one).value === subject);
  return newTest(subject, testsFor(names, named).find(allows) ?? "oneOf");
}

export function testAdder(
  name: string,
  label: string,
  about: string,
  { subjects }: RuleOptions,
  add: (subject: string) => void,
): Widget {
  const options = [
    { value: "", label: subjects.length > 0 ? label : "Nothing comes before this that could be tested" },
    ...subjects.map(subjectOption),
  ];
  return pick(`${name}|add`, label, "", options, (subject) => subject && add(subject), { about, isLabelHidden: true });
}

export function testFields(
  names: Names,
  place: Place,
  options: RuleOptions,
  about: string,
  remove: () => void,
): Widget {
  const { subjects, allows = () => true } = options;
  const inner = isPart(place.part.not) ? place.at("not") : place;
  const rule = inner.part;
  const kind = SUBJECTS.find((key) => rule[key] !== undefined) ?? "item";
  const subject = `${kind}:${textOf(rule[kind])}`;
  const named = names.find(kind === "item" ? ["item", "column"] : [kind], textOf(rule[kind]));
  const ways = testsFor(names, named);
  // A test whose words or numbers are not typed yet shows nothing in the file.
  const unwritten = ways.find((one) => one === "contains" || one === "range") ?? "oneOf";
  const way =
    ["oneOf", "answered", "contains", "matches"].find((key) => rule[key] !== undefined) ??
    ("min" in rule || "max" in rule ? "range" : unwritten);
  const test = (inner !== place) !== (rule.answered === false) ? `not ${way}` : way;
  const tests = Object.entries(TESTS).filter(
    ([key]) => key === test || (ways.includes(key.replace("not ", "")) && allows(key)),
  );
  const choose = (chosen: string) => {
    const blank = { matches: "", min: way === "range" || named?.isNumeric ? undefined : 0 };
    place.set(newTest(subject, chosen, { ...blank, ...rule }));
  };
  const answers = named ? categoriesOfQuestion(names, named) : [];
  const values: Record<string, () => Widget[]> = {
    oneOf: () => [tickList(inner.at("oneOf"), answers, { about, staysEmpty: true })],
    range: () => [
      numberField(inner.at("min"), { label: "At least", about }),
      numberField(inner.at("max"), { label: "At most", about }),
    ],
    contains: () => [textField(inner.at("contains"), { label: "Words", about })],
    matches: () => patternFields(inner.at("matches"), about),
  };
  const isBlank = way === "range" ? rule.min === undefined && rule.max === undefined : `${rule[way] ?? ""}` === "";
  const hidden = { about, isLabelHidden: true };
  return box(
    "card",
    [
      row(
        pick(
          `${place.name}|subject`,
          "What is tested",
          subject,
          subjects.map(subjectOption),
          (to) => place.set(startTest(names, to, options)),
          hidden,
        ),
        pick(
          `${place.name}|test`,
          "Test",
          test,
          tests.map(([value, label]) => ({ value, label })),
          choose,
          hidden,
        ),
        box("tools", [button(`${place.name}|delete`, "Delete", remove, { style: "link", about })]),
      ),
      row(values[way]?.()),
    ],
    {
      path: place.path,
      missing: isBlank ? (BLANKS[way] ?? "Fill this in.") : undefined,
    },
  );
}

function joinOf(place: Place) {
  const inner = isPart(place.part.not) ? place.at("not") : place;
  const key = ["all", "any"].find((one) => Array.isArray(inner.part[one]));
  return key && { join: inner === place ? key : `not ${key}`, list: inner.at(key) };
}

function ruleBody(
  names: Names,
  place: Place,
  options: RuleOptions,
  about: string,
  remove: () => void,
  isInner = false,
): Widget[] {
  // Two negations cancel out.
  if (isPart(place.at("not").part.not))
    return ruleBody(names, place.at("not").at("not"), options, about, remove, isInner);
  const joined = joinOf(place);
  const start = (subject: string) => startTest(names, subject, options);
  if (!joined) {
    const another = testAdder(place.name, "Add another rule…", about, options, (subject) =>
      place.set({ all: [place.value, start(subject)] }),
    );
    return [testFields(names, place, options, about, remove), ...(isInner ? [] : [another])];
  }
  const { join, list } = joined;
  const rejoin = (chosen: string) => {
    const rule = { [chosen.replace("not ", "")]: list.value };
    refill(place.part, Object.entries(chosen.startsWith("not ") ? { not: rule } : rule));
  };
  const parts = list.entries.flatMap((entry, index) =>
    ruleBody(
      names,
      entry,
      options,
      `${about}, rule ${index + 1}`,
      () => (list.entries.length > 1 ? entry.set(undefined) : remove()),
      true,
    ),
  );
  const joins = Object.entries(JOINS).map(([value, label]) => ({ value, label }));
  const other = join.endsWith("all") ? "any" : "all";
  const widgets = [
    row(pick(`${place.name}|join`, "How the rules are joined", join, joins, rejoin, { about, isLabelHidden: true })),
    ...parts,
    row(
      testAdder(place.name, "Add another rule…", about, options, (subject) => list.list().push(start(subject))),
      testAdder(`${place.name}|inner`, "Add rules in brackets…", about, options, (subject) =>
        list.list().push({ [other]: [start(subject)] }),
      ),
    ),
  ];
  return isInner ? [box("card", widgets, { path: place.path })] : widgets;
}

export function ruleFields(
  names: Names,
  place: Place,
  label = settingLabel(place.path),
  subjects = subjectsAt(names, place.path),
): Widget {
  const options = { subjects };
  const body =
    place.value === undefined
      ? [
          testAdder(place.name, "Add a rule…", label, options, (subject) =>
            place.set(startTest(names, subject, options)),
          ),
        ]
      : ruleBody(names, place, options, label, () => place.set(undefined));
  return box("set", body, { title: label, path: place.path });
}
