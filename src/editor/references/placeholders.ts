// The names in braces: which exist at a place, and how one is renamed in every text.
import { templateParts } from "../../instrument/resolving/template.js";
import type { Layout } from "../layout.js";
import {
  eachHolder,
  entriesOf,
  type Holder,
  isPart,
  type Key,
  type Part,
  type Place,
  put,
  renameKey,
  startsWith,
} from "../tree.js";
import { placeInWords } from "../words.js";

/** The parts of a study whose texts may have placeholders. */
const FILLED = ["scales", "conditions", "factors", "vars", "draws", "introduction", "sections", "demographics"];
const OF_CONJOINTS = ["task", "tasks", "profile"];

export interface Placeholder {
  name: string;
  /** What fills it, in words. */
  about: string;
  /** The path of the section inside which it has a value. Empty for the whole study. */
  scope: Key[];
}

export function placeholdersIn(layout: Layout): Placeholder[] {
  const keys = (places: Place[], about: string, scope: Key[] = []) =>
    [...new Set(places.flatMap(({ part }) => Object.keys(part)))].map((name) => ({ name, about, scope }));
  const varsOf = (places: Place[]) => places.map((place) => place.at("vars"));
  return [
    ...layout.factors.flatMap(({ place, id, label, levels }) => [
      ...(place ? [{ name: id, about: `the level of ${label}`, scope: [] }] : []),
      ...keys(varsOf(levels.map((level) => level.place)), `words for each level of ${label}`),
    ]),
    ...keys([layout.root.at("vars")], "shared words"),
    ...layout.draws.flatMap(({ id, part, place, sections }) => {
      const scope = sections.at(-1)?.place.path ?? [];
      const about = part.values ? "a random value" : "from an earlier answer";
      return [{ name: id, about, scope }, ...keys(varsOf(place.at("values").entries), `goes with {${id}}`, scope)];
    }),
    ...layout.sections.flatMap((section) => {
      const own = section.part.conjoint
        ? OF_CONJOINTS
        : layout.rowsOf(section).flatMap(({ layer }) => Object.keys(layer.variables));
      const ids = layout.idColumns(section);
      const about = (name: string) =>
        section.part.conjoint
          ? "of the conjoint"
          : ids.includes(name)
            ? "the row's name in the data"
            : "a column of the rows";
      return [...new Set(own)].map((name) => ({ name, about: about(name), scope: section.place.path }));
    }),
  ];
}

function eachText(study: Part, visit: (text: string, holder: Holder, key: Key, path: Key[]) => void) {
  for (const top of FILLED)
    eachHolder(study[top], (holder, path) => {
      for (const [key, text] of entriesOf(holder))
        if (typeof text === "string" && key !== "matches" && text.includes("{"))
          visit(text, holder, key, [top, ...path, key]);
    });
}

/** Whether a piece of `templateParts` is a placeholder. In `{{name}}`, it is printed as it stands. */
const isFilled = (pieces: string[], index: number) =>
  /^\{[A-Za-z]\w*\}$/.test(pieces[index] ?? "") &&
  !(pieces[index - 1]?.endsWith("{") && pieces[index + 1]?.startsWith("}"));

/** The paths of the texts that have each placeholder. */
export function usesOf(study: Part): Map<string, Key[][]> {
  const uses = new Map<string, Key[][]>();
  eachText(study, (text, _holder, _key, path) => {
    templateParts(text).forEach((piece, index, pieces) => {
      const name = piece.slice(1, -1);
      if (isFilled(pieces, index))
        uses
          .set(name, uses.get(name) ?? [])
          .get(name)
          ?.push(path);
    });
  });
  return uses;
}

/**
 * Renames a placeholder that is defined at `at`, in every text and wherever else it is given a value. Two sections
 * may each have one of the same name, and then only this one's changes.
 */
export function renamePlaceholder(layout: Layout, at: Key[], from: string, to: string): void {
  const { study } = layout;
  const scopes = placeholdersIn(layout).filter(({ name, scope }) => name === from && startsWith(at, scope));
  const isShared = usesOf(study)
    .get(from)
    ?.some(([top]) => top !== "sections");
  const scope = isShared ? [] : (scopes.sort((left, right) => left.scope.length - right.scope.length)[0]?.scope ?? []);
  eachText(study, (text, holder, key, path) => {
    const pieces = templateParts(text);
    const renamed = pieces.map((piece, index) =>
      piece === `{${from}}` && isFilled(pieces, index) ? `{${to}}` : piece,
    );
    if (startsWith(path, scope)) put(holder, key, renamed.join(""));
  });
  for (const top of FILLED)
    eachHolder(study[top], (holder, inner) => {
      const path = [top, ...inner];
      if (!startsWith(path, scope)) return;
      if (isPart(holder) && (path.at(-1) === "vars" || path.at(-2) === "each")) renameKey(holder, from, to);
      if (path.at(-1) === "balanceBy")
        for (const [key, name] of entriesOf(holder)) if (name === from) put(holder, key, to);
    });
}

/** A sentence for each text that still has a placeholder whose value an edit took away. */
export function lostPlaceholders(before: Placeholder[], after: Layout): string[] {
  const left = new Set(placeholdersIn(after).map(({ name }) => name));
  const lost = new Set(before.map(({ name }) => name).filter((name) => !left.has(name)));
  const uses = lost.size > 0 ? usesOf(after.study) : new Map<string, Key[][]>();
  return [...lost].flatMap((name) =>
    (uses.get(name) ?? []).map((path) => `${placeInWords(after.study, path)} has {${name}}, and will need new words.`),
  );
}
