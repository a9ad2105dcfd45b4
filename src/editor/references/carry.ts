// After an edit, makes every mention name the same thing as before, or takes it out and says so.
import { groupBy } from "../../base/group-by.js";
import { Layout, tagOf } from "../layout.js";
import { isRequiredAt } from "../shape.js";
import {
  eachHolder,
  type Holder,
  isHolder,
  type Key,
  Place,
  partOf,
  put,
  refill,
  startsWith,
  textOf,
  valueAt,
} from "../tree.js";
import { placeInWords } from "../words.js";
import { type DraftData, type Mention, mentionsIn } from "./mentions.js";
import { CONDITIONS, type Named, Names } from "./names.js";

/** Without one of these, a score, a filter or a draw would mean something else, though its schema allows that. */
const NEEDED = new Set<Key>(["where", "cases"]);

/** Settings, and lists of things, that have a name of their own by which their loss is told. */
const WHOLES = new Set<Key>(["scores", "draws", "check", "screenOutIf", "validIf"]);

function pathsIn(data: DraftData): Map<Holder, Key[]> {
  const paths = new Map<Holder, Key[]>();
  eachHolder(data, (holder, path) => paths.set(holder, path));
  return paths;
}

const inWords = (data: DraftData, [file, ...path]: Key[]) =>
  file === "map" ? "The import map" : placeInWords(data.study, path);
const titleOf = ({ kind, name, label }: Named) => `“${kind === "item" || !label ? name : label}”`;

/**
 * Call this before an edit, and what it returns afterwards. That gives the draft's new names, and a sentence for each
 * setting that lost something. `successors` has the new keys of parts that the edit replaced by others.
 */
export function followReferences(data: DraftData, before: Names) {
  const { mentions, reliances } = mentionsIn(data, before);

  return (successors: ReadonlyMap<string, string> = new Map()): { names: Names; losses: string[] } => {
    // What a rating's numbers mean is found through its scale, so a renamed scale is followed first.
    const scaleIds = new Map(
      Object.entries(partOf(data.study.scales)).map(([id, scale]) => [`scale ${tagOf(scale)}`, id]),
    );
    for (const { holder, key, named, written } of mentions)
      if (key === "scale" && valueAt(holder, [key]) === written) put(holder, key, scaleIds.get(named.key) ?? written);
    const after = new Names(new Layout(data.study));
    const paths = pathsIn(data);
    const heirsOf = heirsAmong(before, after, successors);
    const losses = reliances.flatMap(({ holder, on, stillHolds }) => {
      const path = paths.get(holder);
      if (!path || heirsOf(on).some((heir) => stillHolds?.(heir) ?? true)) return [];
      if (on.kind !== "range") return `${inWords(data, path)} loses ${titleOf(on)}.`;
      const isThere = after.all.some(({ holds }) => holds === on.owner);
      return isThere
        ? `${inWords(data, path)} keeps its numbers, though “${on.label}” is now answered in another way. Check it.`
        : [];
    });

    const orphans: Mention[] = [];
    for (const [holder, own] of groupBy(mentions, (mention) => mention.holder)) {
      const path = paths.get(holder);
      const namesFor = (mention: Mention) => newNames(mention, heirsOf(mention.named), after, path?.slice(1) ?? []);
      if (path) orphans.push(...rewrite(holder, own, namesFor));
    }
    if (orphans.length === 0) return { names: after, losses };

    // What goes with a dropped mention, such as a score, may be named elsewhere in its turn.
    const further = followReferences(data, after);
    const said = orphans.flatMap((mention) => drop(data, mention));
    const { names, losses: more } = further();
    return { names, losses: [...losses, ...said, ...more] };
  };
}

/** Finds what something has become: itself, or those that took its place, such as one question in each row. */
function heirsAmong(before: Names, after: Names, successors: ReadonlyMap<string, string>) {
  const added = groupBy(
    after.all.filter(({ key, family, isTemplate }) => family && !isTemplate && !before.byKey.has(key)),
    ({ kind, family }) => `${kind} ${family}`,
  );
  const within = (some: Named, all: Named) =>
    some.levels?.every(({ part }) => all.levels?.some((level) => level.part === part));
  return (named: Named): Named[] => {
    const same = after.byKey.get(successors.get(named.key) ?? named.key);
    if (same) return [same];
    if (named.family === CONDITIONS)
      return added.get(`slot ${CONDITIONS}`)?.filter((one) => within(one, named) || within(named, one)) ?? [];
    // When rows or tasks are gone, what stood for all of them is the question itself.
    const kind = named.kind === "series" ? "item" : named.kind;
    return added.get(`${kind} ${named.family}`) ?? [];
  };
}

/** The names that take a mention's place. Null if it stays as it is written. */
function newNames(mention: Mention, heirs: Named[], after: Names, path: Key[]): string[] | null {
  const { named, written, ending, holder, isKey } = mention;
  const [heir] = heirs;
  if (!heir) return [];
  if (written === "")
    return after.list(["scale"]).some((scale) => scale !== heir && !scale.isHidden) ? [heir.name] : null;
  // Inside its own repeated section, a rule means the question of the same row.
  const isInside = ({ question }: Named) => {
    const innermost = question && after.layout.repeatedAround(question.place.path).at(-1);
    return innermost !== undefined && startsWith(path, innermost.place.path);
  };
  const template =
    heir.key !== named.key &&
    isInside(heir) &&
    after.list([heir.kind]).find((one) => one.isTemplate && one.family === heir.family);
  if (template) return [template.name + ending];
  if (heirs.length > 1 && !isKey && !Array.isArray(holder)) return [];
  // One column of an imported file cannot fill a question in several rows.
  if (heirs.length > 1 && mention.naming.steps[0] === "columns") return [];
  return heirs.length === 1 && heir.name === named.name ? null : heirs.map(({ name }) => name + ending);
}

/** Renames all that one list or mapping mentions at once, so that two names can change places. Returns the orphans. */
function rewrite(holder: Holder, mentions: Mention[], namesFor: (mention: Mention) => string[] | null): Mention[] {
  const orphans: Mention[] = [];
  const renamed = new Map<string, string[]>();
  for (const mention of mentions) {
    const { key, isKey, written } = mention;
    const isListed = Array.isArray(holder) || isKey;
    const names = namesFor(mention);
    const isAsItWas = Array.isArray(holder)
      ? () => holder.some((entry) => textOf(entry) === written)
      : () => (isKey ? Object.hasOwn(holder, key) : textOf(valueAt(holder, [key])) === written);
    if (!names || !isAsItWas()) continue;
    if (names.length === 0) orphans.push(...(mention.naming.isKept ? [] : [mention]));
    else if (isListed) renamed.set(written, names);
    else put(holder, key, names[0]);
  }
  if (renamed.size === 0) return orphans;
  if (Array.isArray(holder)) {
    holder.splice(0, holder.length, ...new Set(holder.flatMap((entry) => renamed.get(textOf(entry)) ?? [entry])));
    return orphans;
  }
  // Where two keys become one, as when a factor is deleted, the first wins and the other is an orphan.
  const entries = new Map<string, unknown>();
  for (const [key, value] of Object.entries(holder)) {
    const free = (renamed.get(key) ?? [key]).filter((name) => !entries.has(name));
    for (const [index, name] of free.entries()) entries.set(name, index === 0 ? value : structuredClone(value));
    if (free.length > 0) continue;
    entries.set(key, value);
    orphans.push(...mentions.filter((mention) => mention.isKey && mention.written === key));
  }
  refill(holder, [...entries]);
  return orphans;
}

/** Takes a mention out, with whatever is left meaningless, and says what happened. */
function drop(data: DraftData, { holder, key, written, named, naming }: Mention): string[] {
  const path = pathsIn(data).get(holder);
  if (!path || written === "") return [];
  const index = Array.isArray(holder) ? holder.findIndex((entry) => textOf(entry) === written) : key;
  if (index === -1) return [];
  let place = new Place(data, [...path, index]);
  const where = inWords(data, place.path);
  if (naming.steps.join() === "<>" && named.kind === "slot" && Object.keys(holder).length === 1) {
    place.parent.set(place.value);
    return [`${where} will be the same for everyone, as it is for ${titleOf(named)}.`];
  }
  // A map's `otherwise` would take in the rows of a level that has lost its code.
  if (path[1] === "levels" && path[3] === "codes") place.parent.parent.at("otherwise").set(undefined);

  for (let isNeeded = naming.isNeeded; ; place = place.parent) {
    const [file, ...inFile] = place.path;
    const isSetting = typeof place.key === "string";
    const isRequired = file === "study" && isRequiredAt(data.study, inFile);
    const takesParent = isSetting && (isNeeded || NEEDED.has(place.key) || isRequired);
    isNeeded &&= !isSetting;
    const size = isHolder(place.parent.value) ? Object.keys(place.parent.value).length : 0;
    if (place.path.length === 2 || !(takesParent || (size === 1 && !naming.staysEmpty))) break;
  }
  const gone = inWords(data, place.path);
  place.set(undefined);
  const title = titleOf(named);
  if (naming.isQuiet) return [];
  if (place.key === "showIf") return [`${gone} tests ${title}. The rule is deleted, so everyone will be shown this.`];
  if (named.kind === "slot") return [`${where} loses its wording for ${title}.`];
  const isWhole = path[1] !== "analysis" && WHOLES.has(typeof place.key === "number" ? place.parent.key : place.key);
  if (isWhole) return [`${gone} rests on ${title}, and is deleted too.`];
  const isEntry = path[0] === "study" && place.path.length < path.length + Number(!Array.isArray(holder));
  return [`${where} loses ${isEntry ? "an entry that rests on " : ""}${title}.`];
}
