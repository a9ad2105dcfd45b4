// The settings of an item for each way of answering in Qualtrics.
import { groupBy } from "../base/group-by.js";
import { IdSet } from "../base/words/names.js";
import type { RuleDefinition } from "../instrument/schema/rule.js";
import type { ChoiceList, ListedChoice } from "./choices.js";
import { fromHtml } from "./markdown.js";
import { headingsAbove, type ScalePoints } from "./scales.js";
import type { QsfQuestion } from "./survey-file.js";

export interface ItemFormat {
  settings: Record<string, unknown>;
  /** Maps each Qualtrics choice number to the item's answer. */
  answers: Map<string, string>;
  /** Maps the numeric codes in a Qualtrics export to the item's answers. `labels` does so for choice texts. */
  codes: Record<string, string>;
  labels: Record<string, string>;
  /** The endings of the ids of the item's further variables, with those of their columns in an export. */
  further?: [suffix: string, column: string][];
  /** What a typed answer must look like. */
  test?: Omit<RuleDefinition, "item">;
  /** Whether the answer would identify a person. */
  isContact?: boolean;
}

const MAX_TEXT_LENGTH = 10_000;

const withoutChoices = (settings: ItemFormat["settings"]): ItemFormat => ({
  answers: new Map(),
  codes: {},
  labels: {},
  settings,
});

export const numberOf = (setting: string | undefined) =>
  setting === undefined || !Number.isFinite(Number(setting)) ? undefined : Number(setting);

function meaningsOf(entries: ListedChoice[], answerOf: (entry: ListedChoice) => string) {
  // A code or text that two choices share is left out, so that an import refuses it rather than guess.
  const by = (field: "code" | "exported") => {
    const unique = [...groupBy(entries, (entry) => entry[field])].filter(([text, { length }]) => text && length === 1);
    return Object.fromEntries(unique.map(([text, [entry]]) => [text, answerOf(entry)]));
  };
  return {
    answers: new Map(entries.map((entry) => [entry.key, answerOf(entry)])),
    codes: by("code"),
    labels: by("exported"),
  };
}

/** A rating. A scale's points follow one another, so numbers such as 0, 10 … 100 become a slider with those steps. */
export function rating({ points, step, nonAnswers }: ScalePoints, scaleId: (scale: object) => string): ItemFormat {
  const rising = step > 0 ? points : points.toReversed();
  const range = { min: rising[0]?.value, max: rising.at(-1)?.value };
  const labels = rising.map(({ label }) => label);
  const settings =
    Math.abs(step) === 1
      ? { scale: scaleId({ ...range, labels, ...(step < 0 && { descending: true }) }) }
      : {
          type: "slider",
          ...range,
          step: Math.abs(step),
          labels: rising.map(({ label, value }) => label || String(value)),
        };
  const ways = nonAnswers.map(({ key, label }) => ({ id: `na${key}`, label: label || `(${key})` }));
  const values = new Map(points.map(({ entry, value }) => [entry, String(value)]));
  return {
    settings: { ...settings, ...(ways.length > 0 && { nonAnswers: ways }) },
    ...meaningsOf([...values.keys(), ...nonAnswers], (entry) => values.get(entry) ?? `na${entry.key}`),
  };
}

/** Qualtrics writes the row of a bipolar matrix as its two ends, as in "Cold:Warm", from left to right. */
export function bipolar(format: ItemFormat, { label }: ListedChoice, { step, points }: ScalePoints): ItemFormat {
  const [left = "", right = ""] = label.split(/:(?!\/\/)(.*)/s).map((end) => end.trim());
  if (!left || !right) return format;
  const [low, high] = step > 0 ? [left, right] : [right, left];
  const rising = step > 0 ? points : points.toReversed();
  const named = (end: string, point: { label: string } | undefined) => (point?.label ? `${end}: ${point.label}` : end);
  const ends = [named(low, rising[0]), named(high, rising.at(-1))];
  const words =
    "scale" in format.settings
      ? { ends }
      : { labels: [ends[0], ...rising.slice(1, -1).map(({ label }) => label), ends[1]] };
  return { ...format, settings: { ...format.settings, text: `${left} – ${right}`, ...words } };
}

export function options({ Validation }: QsfQuestion, { entries, shuffle }: ChoiceList, several: boolean): ItemFormat {
  const ids = new IdSet(["nonanswer"]);
  const idOf = new Map(entries.map((entry) => [entry, ids.claim(entry.code.replace(/^-/, "minus"), entry.key, 20)]));
  const written = entries.map((entry) => ({
    id: idOf.get(entry),
    label: labelOf(entry),
    ...(entry.TextEntry && { specify: true }),
    ...(entry.TextEntry && entry.TextEntryForceResponse && { textRequired: true }),
    ...(several && entry.ExclusiveAnswer && { exclusive: true }),
    ...(shuffle && entry.fixed && { fixed: true }),
  }));
  const { Type = "", MinChoices, MaxChoices } = Validation.Settings;
  const max = (Type === "ChoiceRange" && numberOf(MaxChoices)) || undefined;
  const most = Math.min(max ?? Infinity, Math.max(1, entries.filter((entry) => !entry.ExclusiveAnswer).length));
  const limits = several && /Choice/.test(Type) && { min: Math.min(numberOf(MinChoices) ?? 0, most) || undefined, max };
  const further = entries.flatMap((entry): [string, string][] => [
    ...(several ? [[`_${idOf.get(entry)}`, `_${entry.key}`] as [string, string]] : []),
    ...(entry.TextEntry ? [[`_${idOf.get(entry)}_text`, `_${entry.key}_TEXT`] as [string, string]] : []),
  ]);
  const settings = { type: several ? "multiple" : "choice", ...(shuffle && { shuffle }), ...limits, options: written };
  return { settings, further, ...meaningsOf(entries, (entry) => idOf.get(entry) ?? "") };
}

const labelOf = ({ label, key }: ListedChoice) => label || `(${key})`;

/** What Qualtrics's kinds of content roughly demand. They are lenient, so that nobody is stuck on a proper answer. */
const CONTENT_PATTERNS = new Map([
  ["ValidEmail", "^\\s*[^@\\s]+@[^@\\s]+\\.[^@\\s]+\\s*$"],
  ["ValidPhone", "^[\\d\\s().+-]{7,}$"],
  ["ValidZip", "^[A-Za-z\\d\\s-]{3,10}$"],
  ["ValidTextOnly", "^\\D*$"],
]);
export const isCarriedContent = (kind: string) => kind === "ValidNumber" || CONTENT_PATTERNS.has(kind);

/** A box to type in. `row` is the form field, which may have a validation of its own. */
export function typed({ Validation: { Settings } }: QsfQuestion, row?: ListedChoice): ItemFormat {
  const { Type = "", ContentType, ValidNumber, MinChars, TotalChars } = Settings;
  const content = row?.TextEntryValidation ?? (Type === "ContentType" ? ContentType : Type) ?? "";
  if (content === "ValidNumber") {
    const { Min, Max, NumDecimals } = row?.TextEntryValidation ? ({} as typeof ValidNumber) : ValidNumber;
    const integer = numberOf(NumDecimals) === 0 || undefined;
    return withoutChoices({ type: "number", min: numberOf(Min), max: numberOf(Max), integer });
  }
  const maxLength = Math.min(
    (/^(TotalChar|CharRange)$/.test(Type) && numberOf(TotalChars)) || Infinity,
    MAX_TEXT_LENGTH,
  );
  const minLength = (/^(MinChar|CharRange)$/.test(Type) && Math.min(numberOf(MinChars) ?? 0, maxLength)) || undefined;
  const matches = CONTENT_PATTERNS.get(content);
  return {
    ...withoutChoices({ type: "text", minLength, maxLength }),
    ...(matches && { test: { matches } }),
    isContact: /Email|Phone/.test(content),
  };
}

export function slider(question: QsfQuestion, { key }: Pick<ListedChoice, "key">): ItemFormat {
  const { Configuration: set, Labels, Selector, DefaultChoices } = question;
  const isStars = Selector === "STAR";
  const min = isStars ? 0 : (numberOf(set.CSSliderMin) ?? 0);
  const max = (isStars ? numberOf(set.StarCount) : undefined) ?? numberOf(set.CSSliderMax) ?? 100;
  const lines = set.SnapToGrid && !isStars ? numberOf(set.GridLines) : undefined;
  const decimals = isStars && set.StarType !== "discrete" ? 1 : Math.min(numberOf(set.NumDecimals) ?? 0, 6);
  const isWhole = (step: number) => Math.abs((max - min) / step - Math.round((max - min) / step)) < 1e-9;
  const fine = [decimals, 1, 2, 6].map((places) => Number(`1e-${places}`)).find(isWhole) ?? 1;
  const snapped = isStars && set.StarType === "half" ? 0.5 : lines && Number(((max - min) / lines).toFixed(decimals));
  const step = snapped && isWhole(snapped) && (isStars || Math.round((max - min) / snapped) === lines) ? snapped : fine;

  const share = set.CustomStart ? numberOf(set.SliderStartPositions.get(key)) : undefined;
  const given =
    numberOf(Object(DefaultChoices.get(key)).Value || undefined) ?? (share ? min + share * (max - min) : undefined);
  const start = given === undefined ? undefined : Number((min + Math.round((given - min) / step) * step).toFixed(6));
  const words = headingsAbove(question);
  const [low, high, further] = words;
  const label = fromHtml(Labels.get("NA")?.Display ?? set.NotApplicableText).paragraphs.join(" ") || "Not applicable";
  return withoutChoices({
    ...{ type: "slider", min, max, step },
    ...(low && high && further === undefined ? { ends: words } : words.length > 1 && { labels: words }),
    ...(start !== undefined && start > min && start <= max && { start }),
    ...(set.NotApplicable && { nonAnswers: [{ id: "na", label }] }),
  });
}

function listed({ entries, shuffle }: ChoiceList, settings: object): ItemFormat {
  const written = entries.map((entry) => ({
    id: entry.key,
    label: labelOf(entry),
    ...(shuffle && entry.fixed && { fixed: true }),
  }));
  const further = entries.map(({ key }): [string, string] => [`_${key}`, `_${key}`]);
  return { ...withoutChoices({ ...settings, ...(shuffle && { shuffle }), options: written }), further };
}

export const ranking = (choices: ChoiceList) => listed(choices, { type: "ranking" });

const unitOf = ({ ClarifyingSymbolType, ClarifyingSymbol }: QsfQuestion) =>
  (ClarifyingSymbolType !== "None" && fromHtml(ClarifyingSymbol).paragraphs.join(" ")) || undefined;

/** A constant sum whose total Qualtrics checks. Null if it does not. */
export function allocation(question: QsfQuestion, choices: ChoiceList): ItemFormat | null {
  const { Type, ChoiceTotal } = question.Validation.Settings;
  const total = Type === "ChoicesTotal" ? numberOf(ChoiceTotal) : undefined;
  if (!total || choices.entries.length < 2) return null;
  const isSlid = /^H(SLIDER|BAR)$/.test(question.Selector ?? "");
  const integer =
    (isSlid && Number.isInteger(total) && numberOf(question.Configuration.NumDecimals) === 0) || undefined;
  return listed(choices, { type: "allocation", total, integer, unit: unitOf(question) });
}

/** One amount of a constant sum that need not reach a total. */
export function amount(question: QsfQuestion, { label }: ListedChoice): ItemFormat {
  const unit = unitOf(question);
  return withoutChoices({ type: "number", ...(unit && { text: `${label} (${unit})` }) });
}
