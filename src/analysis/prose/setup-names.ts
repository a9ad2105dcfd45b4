import { groupBy } from "../../base/group-by.js";
import { memoized } from "../../base/memoized.js";
import { entryOf } from "../../base/record.js";
import { languageName } from "../../base/words/language-name.js";
import { countValues } from "../../stats/moments.js";
import type { Setup } from "../dataset.js";
import type { RowWith } from "../table.js";
import { spoken } from "./prose.js";

const SETTINGS = ["images", "role", "variant", "asking", "temperature", "language"] as const;
const SETUP_COLUMNS = ["model", "role", "variant", "temperature", "images", "asking", "language"] as const;

type Setting = (typeof SETTINGS)[number];

/** The fields that identify a model configuration, in a `Setup` or a table row. */
export type SetupCells = RowWith<(typeof SETUP_COLUMNS)[number]>;

/** A setting's value, or null for imported answers, whose settings are only placeholders. */
function known(setup: SetupCells, id: (typeof SETUP_COLUMNS)[number]) {
  return setup.asking === "unknown" && id !== "model" && id !== "role" && id !== "language" ? null : setup[id];
}

export function setupKey(setup: SetupCells): string {
  return SETUP_COLUMNS.map((id) => known(setup, id)).join("\n");
}

const ASKING: Record<string, string> = {
  item: "item by item",
  conversation: "in a conversation",
  questionnaire: "as a whole questionnaire",
};
const ROLES: Record<string, string> = {
  none: "without a role",
  personas: "as personas",
  twins: "as twins",
  imported: "as imported",
};

const WORDS: Record<Setting, (value: string) => string> = {
  role: (role) => entryOf(ROLES, role) ?? `in the ${spoken(role)} role`,
  variant: (variant) => `under the “${spoken(variant)}” prompt`,
  images: (images) => (images === "true" ? "with pictures" : "without pictures"),
  asking: (asking) => entryOf(ASKING, asking) ?? `by ${asking}`,
  temperature: (temperature) => `at temperature\u00a0${temperature}`,
  language: (language) => `in ${languageName(language)}`,
};

/** A setting as it follows a model's label: "at temperature 0.3". */
export const settingWords = (setting: Setting, value: string) => WORDS[setting](value);

type Named = SetupCells & Pick<Setup, "sameModelAs" | "finalist">;

/**
 * Each setting that differs among the setups, with its values in words. The usual value comes first: the commonest in
 * the protocol's final comparison, or else among all.
 */
export function variedSettings(setups: Named[]) {
  return SETTINGS.flatMap((id) => {
    const wordsFor = (setup: SetupCells) => {
      const value = known(setup, id) ?? null;
      return value === null ? null : WORDS[id](String(value));
    };
    // Of two equally common values, the one that adds nothing to a prompt goes unsaid.
    const isPlain = (setup: SetupCells) => ["none", "item", false].some((plain) => plain === setup[id]);
    const ordered = setups.toSorted((first, second) => Number(isPlain(second)) - Number(isPlain(first)));
    const commonestFirst = (some: Named[]) =>
      [...countValues(some.flatMap((setup) => wordsFor(setup) ?? []))]
        .sort(([, first], [, second]) => second - first)
        .map(([words]) => words);
    const values = [...new Set([ordered.filter(({ finalist }) => finalist), ordered].flatMap(commonestFirst))];
    // A setup in one language also differs from one whose respondents each have their own.
    const isPartly = id === "language" && values.length > 0 && setups.some(({ language }) => !language);
    return values.length > 1 || isPartly ? { id, values, wordsFor } : [];
  });
}

/**
 * Gives a function that names a setup by its model's label. If any model has several setups, a name also has, in
 * words, the settings that are unusual among `setups`: "GPT-4o with pictures".
 */
export const setupNamer = memoized((setups: Named[]) => {
  const varied = variedSettings(setups);
  const distinct = [...groupBy(setups, setupKey).values()].map(([setup]) => setup);
  const labelOf = (setup: (typeof setups)[number]) => setup.sameModelAs ?? String(setup.model);
  const isLabelEnough = new Set(distinct.map(labelOf)).size === distinct.length;
  const nameOf = (setup: SetupCells, label: string) => {
    const unusual = varied.flatMap(({ id, values: [usual], wordsFor }) => {
      const words = wordsFor(setup);
      const isSample = id === "role" && (setup.role === "twins" || setup.role === "personas");
      // No language is the usual one, and it is named even if every model has a single setup.
      if (id === "language") return words ?? [];
      return !isLabelEnough && words !== null && (words !== usual || isSample) ? words : [];
    });
    return [label, ...unusual].join(" ");
  };
  // Setups that differ in something else, such as an edited prompt, keep the suffix that their stored name has for it.
  const alike = groupBy(distinct, (setup) => nameOf(setup, labelOf(setup)));
  const names = new Map(
    [...alike].flatMap(([name, same]) =>
      same.map((setup) => [
        setupKey(setup),
        same.length > 1 ? name.replace(labelOf(setup), () => String(setup.model)) : name,
      ]),
    ),
  );
  return (setup: SetupCells): string => names.get(setupKey(setup)) ?? nameOf(setup, String(setup.model));
});

/** The settings that `setupNamer` leaves unsaid, in words. Empty if all setups have the same. */
export function usualSettings(setups: Named[]): string[] {
  return variedSettings(setups).flatMap(({ id, values: [usual = ""] }) =>
    id === "language" || [ROLES.twins, ROLES.personas, ROLES.imported].includes(usual) ? [] : usual,
  );
}
