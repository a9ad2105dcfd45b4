// Embedded data that the flow does not set comes from the link, a script or a web service. Where its values are known,
// from the survey's logic or from its export, a randomiser at the start of the flow stands in for that source.
import type { Decisions } from "./decisions.js";
import type { FieldUse } from "./field-uses.js";
import { textTest } from "./logic.js";
import type { ConversionNotes } from "./notes.js";
import type { FieldValues } from "./responses.js";
import type { FlowStep } from "./survey-file.js";
import { newStep, settingStep } from "./survey-schema.js";

const MOST = { arms: 50, values: 1000 };
const IDENTIFYING =
  /(^|[^a-z])(p?id|rid|uid|mid|token|code|e-?mail|name|zip|phone)$|(prolific|worker|assignment|hit|session|study|response|respondent|participant|user|first|last)_?(p?id|name)$/i;
const FOR_TESTING = /debug|test|preview|pilot|dev|admin|skip/i;
/** Qualtrics's own fields, as they are for an ordinary respondent. */
const ORDINARY = new Map([
  ["Q_RecaptchaScore", "1"],
  ["Q_RelevantIDFraudScore", "0"],
  ["Q_RelevantIDDuplicateScore", "0"],
  ["Q_RelevantIDDuplicate", ""],
  ["Q_DuplicateRespondent", ""],
  ["Q_BallotBoxStuffing", ""],
  ["Q_CHL", "anonymous"],
]);
/** The value that stands for all those that the logic does not name. */
const REST = "other";
/** A share of blank cells above this is an arm of its own, and not just people who left early. */
const BLANK_ARM = 0.1;

export interface OutsideFields {
  steps: FlowStep[];
  /** The values that tests of these fields go by. They are never shown. */
  assumed: Map<string, string>;
  /** The fields of which nothing is known. */
  unknown: Set<string>;
}

interface Context {
  values: FieldValues | null;
  language: string | undefined;
  decisions: Decisions;
  notes: ConversionNotes;
}

export const isOutside = (use: FieldUse | undefined) => use !== undefined && use.source !== "flow";

export function outsideFields(
  uses: Map<string, FieldUse>,
  { values, language, decisions, notes }: Context,
): OutsideFields {
  const outside: OutsideFields = { steps: [], assumed: new Map(), unknown: new Set() };
  const exported = new Map<string, string[]>();

  function addArms(field: string, { tests, source }: FieldUse) {
    const cells = values?.columns.get(field) ?? [];
    const seen = new Set(cells.filter(Boolean));
    const named = tests.flatMap(
      ({ Operator = "", RightOperand }) =>
        (/Equal|Contain/.test(Operator) && !/Than/.test(Operator) && RightOperand) || [],
    );
    const isSeen = seen.size > 0 && seen.size <= MOST.arms;
    const isNew = (value: string) =>
      !isSeen || ![...seen].some((cell) => cell.toLowerCase() === value.trim().toLowerCase());
    const levels = [...new Set([...named.filter(isNew), ...(isSeen ? seen : [])])].sort(byValue);
    const isCompared = tests.some(({ Operator = "" }) => /Than|Regex/.test(Operator));
    if (levels.length === 0 || levels.length > MOST.arms || (isCompared && !isSeen)) return false;
    const hasRest =
      levels.length === 1 ||
      (isSeen
        ? cells.filter((cell) => !cell).length > BLANK_ARM * cells.length
        : tests.some((test) => !/Empty/.test(test.Operator ?? "") && textTest(test)?.(REST)));
    const listed = [...levels.map((level) => `“${level.slice(0, 30)}”`), ...(hasRest ? ["any other value"] : [])].join(
      ", ",
    );
    const isArms =
      source === "chance" ||
      decisions.ask({
        id: `field-${field.replace(/\s+/g, "_")}`,
        question: `The field ${field} comes from outside the survey, and decides what people see. Are its values (${listed}) conditions?`,
        options: { conditions: "Yes, assign people and models to them", empty: "No, treat the field as empty" },
        proposal: FOR_TESTING.test(field) && levels.length === 1 ? "empty" : "conditions",
      }) === "conditions";
    if (!isArms) return outside.assumed.set(field, "");
    const rest = hasRest ? [settingStep([[field, isSeen ? "" : REST]], { isRest: true })] : [];
    const Flow = [...levels.map((level) => settingStep([[field, level]], { cells: [level] })), ...rest];
    const randomiser = newStep("BlockRandomizer", { SubSet: "1", Flow, standsFor: { column: field } });
    notes.changed(
      { about: `The embedded data “${field}”`, randomiser },
      `It came from outside the survey, such as from the link. Here people are assigned at random to its values: ${listed}. Check them under Conditions.`,
    );
    return outside.steps.push(randomiser);
  }

  /** Takes a field's values from the export, unless they are so many that they may be people's own. */
  function addExported(field: string) {
    const cells = values?.columns.get(field) ?? [];
    const { size } = new Set(cells.filter(Boolean));
    const isShared = size > 0 && size <= Math.min(MOST.values, Math.max(2, cells.filter(Boolean).length / 3));
    return isShared && !IDENTIFYING.test(field) && exported.set(field, cells);
  }

  for (const [field, use] of uses) {
    if (!isOutside(use)) continue;
    const ordinary = field === "Q_Language" ? language : ORDINARY.get(field);
    const isOnlyRequired =
      IDENTIFYING.test(field) && use.tests.every(({ Operator = "" }) => !use.steers || /Empty/.test(Operator));
    if (ordinary !== undefined || isOnlyRequired) outside.assumed.set(field, ordinary ?? "given");
    const isKnown = !outside.assumed.has(field) && use.source !== "script" && !field.startsWith("Q_");
    const isStoodIn = isKnown && ((use.steers && addArms(field, use)) || (use.isPiped && addExported(field)));
    if (!isStoodIn || outside.assumed.has(field)) outside.unknown.add(field);
  }
  for (const group of goingTogether(exported)) {
    const [[column, cells]] = group;
    const rows = [...new Map(cells.map((cell, row) => [cell, row]))]
      .filter(([cell]) => cell)
      .sort(([first], [second]) => byValue(first, second));
    const Flow = rows.map(([, row]) => settingStep(group.map(([field, own]) => [field, own[row]])));
    const randomiser = newStep("BlockRandomizer", { SubSet: "1", Flow, standsFor: { column, isDrawn: true } });
    outside.steps.push(randomiser);
    notes.changed(
      { about: `The embedded data ${group.map(([field]) => `“${field}”`).join(", ")}`, randomiser },
      `It came from outside the survey, such as from the link or a script. Here each person gets one of the ${rows.length} values found in your responses, all equally likely. Check them under Conditions.`,
    );
  }
  return outside;
}

const { compare: byValue } = new Intl.Collator("en", { numeric: true });

type Column = [field: string, cells: string[]];

/** Puts a field with another whose value always tells its own, such as a story with its title. */
function goingTogether(columns: Map<string, string[]>): [Column, ...Column[]][] {
  const sizeOf = (cells: string[]) => new Set(cells).size;
  const groups: [Column, ...Column[]][] = [];
  for (const column of [...columns].sort(([, first], [, second]) => sizeOf(second) - sizeOf(first))) {
    const [, cells] = column;
    const group = groups.find(([[, leading]]) => {
      const told = new Map(leading.map((cell, row) => [cell, cells[row]]));
      // In a few rows, two fields can agree by chance.
      return cells.length >= 5 * told.size && leading.every((cell, row) => told.get(cell) === cells[row]);
    });
    if (group) group.push(column);
    else groups.push([column]);
  }
  return groups;
}
