import type { Path } from "../base/problem.js";
import type { Random } from "../base/random.js";
import type { Layer, Resolver } from "./resolving/wording.js";
import type { Rule } from "./rule.js";
import type { DrawDefinition } from "./schema/design.js";
import type { DrawTie } from "./ties.js";

/**
 * A placeholder whose value is drawn at random for each respondent. It stays unfilled, as `{price}`, until a page is
 * shown. In a section with rows, each row gets a separate draw: `{price_1}`, `{price_2}`.
 */
export interface Draw {
  id: string;
  label: string;
  /** `words`: by placeholder name, the text that is filled in when this value is picked. */
  values: { id: string; weight: number; words: Record<string, string> }[];
  unlike: string[];
  /** Its id and label in the study file, which the draws of all rows share. */
  written: { id: string; label: string };
  /** Set if it is drawn together with others. */
  tie?: DrawTie;
}

/** A placeholder that earlier answers fill. */
export interface Quote {
  id: string;
  /** The id of the item whose answer fills the placeholder. Null if only `texts` can fill it. */
  item: string | null;
  /** The first text whose rule holds is shown instead of the answer. */
  texts: { when: Rule; text: string }[];
  otherwise: string;
}

const OPEN = /\{([A-Za-z]\w*)\}/g;

/** The names in braces in a text. Not all of them need be placeholders. */
export function namesIn(text: string): string[] {
  return [...text.matchAll(OPEN)].map(([, name = ""]) => name);
}

/** Fills placeholders when a page is shown. One pass, so braces that a respondent typed stay as typed. */
export function fillOpen(text: string, lookUp: (name: string) => string | undefined): string {
  return text.replace(OPEN, (whole, name: string) => lookUp(name) ?? whole);
}

export function valuesOf({ values = [] }: DrawDefinition) {
  return values.map((value) => (typeof value === "string" ? { id: value } : value));
}

export function placeholdersFilledBy(draw: DrawDefinition): string[] {
  return [...new Set([draw.id, ...valuesOf(draw).flatMap((value) => Object.keys(value.vars ?? {}))])];
}

/** Keeps random placeholders unfilled until a page is shown, and adds `suffix`: `{price}` becomes `{price_2}`. */
export function openLayer(written: DrawDefinition[], suffix: string, path: Path): Layer {
  const names = written.flatMap(placeholdersFilledBy);
  return { variables: Object.fromEntries(names.map((name) => [name, `{{${name}${suffix}}}`])), path };
}

export function resolveDraw(
  written: DrawDefinition,
  suffix: string,
  earlier: (name: string) => Draw | undefined,
  resolver: Resolver,
  path: Path,
): Draw {
  const names = placeholdersFilledBy(written);
  const seen = new Set<string>();
  const values = valuesOf(written).map((value, index) => {
    const at = [...path, "values", index];
    if (seen.has(value.id)) resolver.error(at, `${value.id} is used twice; give it a weight instead`);
    seen.add(value.id);
    const wordings = new Map(Object.entries({ [written.id]: value.text ?? value.id, ...value.vars }));
    const words = names.map((name) => {
      const wording = wordings.get(name);
      const text =
        wording === undefined ? resolver.error(at, `has no ${name}, as other values do`) : resolver.words(wording, at);
      return [name + suffix, text];
    });
    return { id: value.id, weight: value.weight ?? 1, words: Object.fromEntries(words) };
  });
  const unlike = (written.unlike ?? []).map(
    (name) => earlier(name)?.id ?? resolver.error([...path, "unlike"], `there is no earlier draw ${name}`),
  );
  if (unlike.length >= values.length) resolver.error([...path, "unlike"], "may leave no value to draw");
  return {
    id: written.id + suffix,
    label: (written.label ?? written.id) + suffix.replaceAll("_", " "),
    values,
    unlike,
    written: { id: written.id, label: written.label ?? written.id },
  };
}

/** A tie's allowed combinations, each weighted by the product of its values' weights. */
export function weightedCombinations(tie: DrawTie, draws: Draw[]): { values: string[]; weight: number }[] {
  const weights = tie.draws.map((id) => {
    const values = draws.find((draw) => draw.id === id)?.values ?? [];
    return new Map(values.map((value) => [value.id, value.weight]));
  });
  const weightOf = (values: string[]) =>
    values.reduce((product, id, place) => product * (weights[place]?.get(id) ?? 0), 1);
  return tie.allowed.map((values) => ({ values, weight: weightOf(values) })).filter(({ weight }) => weight > 0);
}

function pickByWeight<T extends { weight: number }>(among: T[], random: Random): T | undefined {
  let rest = random() * among.reduce((total, { weight }) => total + weight, 0);
  const picked = among.find(({ weight }) => {
    rest -= weight;
    return rest < 0;
  });
  return picked ?? among.at(-1);
}

/** Picks a value for each random placeholder, by weight. Maps placeholder id to value id. */
export function drawValues(draws: Draw[], random: Random): Map<string, string> {
  const drawn = new Map<string, string>();
  for (const { id, values, unlike, tie } of draws) {
    if (!tie) {
      const left = values.filter((value) => unlike.every((other) => drawn.get(other) !== value.id));
      drawn.set(id, pickByWeight(left, random)?.id ?? "");
    } else if (!drawn.has(id)) {
      const picked = pickByWeight(weightedCombinations(tie, draws), random);
      for (const [place, member] of tie.draws.entries()) drawn.set(member, picked?.values[place] ?? "");
    }
  }
  return drawn;
}
