// Plain fields for the setting at one place.
import type { Place } from "../tree.js";
import { textOf } from "../tree.js";
import { settingLabel } from "../words.js";
import { type Box, box, type Field, flag, note, type Option } from "./widget.js";

const at = ({ name, path, text }: Place) => ({ name, path, label: settingLabel(path), value: text.trim() });

/** What is no number is kept as typed, for the study's checks to report at its field. */
export const numberOrText = (typed: string) =>
  /^[+-]?(\d+\.?\d*|\.\d+)$/.test(typed.trim()) ? Number(typed) : typed.trim() || undefined;

export function textField(
  place: Place,
  { isRequired, ...more }: Partial<Field> & { isRequired?: boolean } = {},
): Field {
  const missing = isRequired && place.text === "" ? "Fill this in." : undefined;
  return {
    kind: "line",
    ...at(place),
    missing,
    set: (typed) => place.set(typed.trim() || (isRequired ? "" : undefined)),
    ...more,
  };
}

export function numberField(place: Place, more: Partial<Field> = {}): Field {
  return {
    kind: "line",
    ...at(place),
    isNarrow: true,
    savesWhenDone: true,
    set: (typed) => place.set(numberOrText(typed)),
    ...more,
  };
}

/** `usual` is what holds without the setting, and is not written down. */
export function flagField(place: Place, usual = false, more: Partial<Field> = {}): Field {
  const set = (isOn: boolean) => place.set(isOn === usual ? undefined : isOn);
  return flag(place.name, settingLabel(place.path), (place.value ?? usual) === true, set, {
    path: place.path,
    ...more,
  });
}

/** A box to tick for each option. What is chosen but no option is shown too, so that it can be unticked. */
export function tickBoxes(
  name: string,
  options: Option[],
  chosen: string[],
  set: (values: string[]) => void,
  more: Partial<Field> = {},
): Box {
  const known = new Set(options.map(({ value }) => value));
  const all = [
    ...options,
    ...chosen.filter((value) => !known.has(value)).map((value): Option => ({ value, label: value })),
  ];
  const isChosen = new Set(chosen);
  const boxes = all.flatMap(({ value, label, group }, index) => [
    group !== all[index - 1]?.group && group !== undefined && note(group, "strong"),
    flag(
      `${name}|${index}`,
      label,
      isChosen.has(value),
      (isOn) => set(isOn ? [...chosen, value] : chosen.filter((one) => one !== value)),
      more,
    ),
  ]);
  return box(
    all.some(({ label }) => label.length > 30) ? "stack" : "ticks",
    boxes.length > 0 ? boxes : [note("There is nothing to choose from yet.")],
  );
}

/** The same for a setting that is a list of names. */
export function tickList(
  place: Place,
  options: Option[],
  { staysEmpty, ...more }: Partial<Field> & { staysEmpty?: boolean } = {},
): Box {
  const chosen = [place.value ?? []].flat().map(textOf);
  return tickBoxes(
    place.name,
    options,
    chosen,
    (values) => place.set(values.length > 0 || staysEmpty ? values : undefined),
    more,
  );
}
