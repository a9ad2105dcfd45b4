// The form that a typed answer must have: a common one, or a regular expression.
import type { Place } from "../tree.js";
import { textField } from "./fields.js";
import { flag, pick, type Widget } from "./widget.js";

const COMMON = [
  { label: "Digits only", value: "^\\d+$" },
  { label: "A US ZIP code", value: "^\\d{5}(-\\d{4})?$" },
  { label: "A UK postcode", value: "(?i)^[A-Z]{1,2}\\d[A-Z\\d]? ?\\d[A-Z]{2}$" },
  { label: "An email address", value: "^[^@\\s]+@[^@\\s]+\\.[^@\\s]+$" },
  { label: "A pattern of my own", value: "" },
];

const whole = (pattern: string) => pattern && `^(?:${pattern})$`;

export function patternFields(place: Place, about: string): Widget[] {
  const isOwn = place.text === "" || !COMMON.some(({ value }) => value === place.text);
  const common = pick(
    `${place.name}|common`,
    "Form",
    isOwn ? "" : place.text,
    COMMON,
    (pattern) => place.set(pattern),
    { about },
  );
  if (!isOwn) return [common];
  // The study file's patterns may match any part of an answer. Whoever types one here most likely means all of it.
  const inner = place.text.match(/^\^\(\?:(.*)\)\$$/s)?.[1];
  const [pattern, isWhole] = [inner ?? place.text, inner !== undefined || place.text === ""];
  const set = (typed: string) => place.set(isWhole ? whole(typed.trim()) : typed.trim());
  return [
    common,
    textField(place, {
      label: "Regular expression",
      about,
      value: pattern,
      example: "[0-9]{5}",
      savesWhenDone: true,
      set,
    }),
    flag(
      `${place.name}|whole`,
      "The whole answer must fit it",
      isWhole,
      (isOn) => place.set(isOn ? whole(pattern) : pattern),
      { about },
    ),
  ];
}
