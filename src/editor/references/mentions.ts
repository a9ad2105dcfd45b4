// Finds each place where a draft names one of its own parts, and ties it to that part.
import { placeholdersOf } from "../../instrument/resolving/template.js";
import { hasFacets } from "../../instrument/variable.js";
import { tagOf } from "../layout.js";
import { rulesAndWordings } from "../shape.js";
import {
  eachHolder,
  entriesOf,
  type Holder,
  isHolder,
  isPart,
  type Key,
  type Part,
  partOf,
  partsOf,
  startsWith,
  textOf,
  valueAt,
} from "../tree.js";
import { CONDITIONS, type Named, type Names } from "./names.js";
import {
  fitsStep,
  IN_DRAW,
  IN_MAP,
  IN_QUESTION,
  IN_RULE,
  IN_SECTION,
  IN_SET_ASIDE,
  IN_STUDY,
  IN_WORDING,
  type Naming,
} from "./namings.js";

/** All that an edit may change. */
export interface DraftData extends Part {
  study: Part;
  /** The import map beside the study file, if there is one. */
  map?: Part;
  /** By question id: settings that its present type lacks, kept in case the type is changed back. */
  setAside: Part;
}

export interface Mention {
  holder: Holder;
  key: Key;
  /** Whether the name is the key, and not its value. */
  isKey: boolean;
  /** Empty for the scale of a rating that names none. */
  written: string;
  /** What follows the name, as ` in Q4_2` does in an import map. */
  ending: string;
  named: Named;
  naming: Naming;
}

/** A setting that relies on something without naming it, so that an edit can only say that it is affected. */
export interface Reliance {
  holder: Holder;
  on: Named;
  /** Whether it goes on relying on what that has become. Unless given, it does. */
  stillHolds?(heir: Named): boolean;
}

/** Which namings hold under each path of the study. */
function hostsIn({ layout }: Names): [Key[], Naming[]][] {
  return [
    [[], IN_STUDY],
    ...layout.sections.map(({ place }): [Key[], Naming[]] => [place.path, IN_SECTION]),
    ...layout.questions.map(({ place }): [Key[], Naming[]] => [place.path, IN_QUESTION]),
    ...layout.draws.map(({ place }): [Key[], Naming[]] => [place.path, IN_DRAW]),
  ];
}

function* matches(holder: unknown, steps: string[], keys: Key[] = []): Generator<{ holder: Holder; keys: Key[] }> {
  const [step = "", ...rest] = steps;
  if (!isHolder(holder)) return;
  const entries = /^\w/.test(step) ? [[step, valueAt(holder, [step])] as const] : entriesOf(holder);
  for (const [key, value] of entries) {
    if (value === undefined || !fitsStep(step, key)) continue;
    // A setting that takes a list may take a single name too.
    if (step === "<>" || (!isHolder(value) && rest.every((next) => next === "*")))
      yield { holder, keys: [...keys, key] };
    else if (rest.length > 0) yield* matches(value, rest, [...keys, key]);
  }
}

const LISTED = / in .*/s;

/** Whose answers or levels a setting names. Null if that is unknown. */
function ownerOf({ of }: Naming, host: unknown, keys: Key[], names: Names): string | null {
  if (typeof of !== "object") return of ?? "";
  const path = of.steps.map((step, depth) => (/^\w/.test(step) ? step : (keys[depth] ?? "")));
  if (path.join() === "id") return tagOf(host);
  const name = of.steps.at(-1) === "<>" ? String(path.at(-1)).replace(LISTED, "") : valueAt(host, path);
  // A contrast that names no factor is one of conditions.
  if (name === undefined && keys.includes("weights")) return CONDITIONS;
  return (name !== undefined && names.find(of.kinds, textOf(name))?.holds) || null;
}

export function mentionsIn(data: DraftData, names: Names): { mentions: Mention[]; reliances: Reliance[] } {
  const { study } = data;
  const [mentions, reliances]: [Mention[], Reliance[]] = [[], []];
  const relies = (holder: unknown, named: Named | undefined) => {
    const [range] = named?.holds ? names.list(["range"], named.holds) : [];
    if (range && isHolder(holder)) reliances.push({ holder, on: range });
  };
  const collect = (host: unknown, namings: Naming[]) => {
    for (const naming of namings)
      for (const { holder, keys } of matches(host, naming.steps)) {
        const [key, isKey] = [keys.at(-1) ?? "", naming.steps.at(-1) === "<>"];
        const written = textOf(isKey ? key : valueAt(holder, [key]));
        const ending = (namings === IN_MAP && isKey && written.match(LISTED)?.[0]) || "";
        const owner = ownerOf(naming, host, keys, names);
        const name = written.slice(0, written.length - ending.length);
        const named = owner === null ? undefined : names.find(naming.kinds, name, owner);
        if (named) mentions.push({ holder, key, isKey, written, ending, named, naming });
        const isByNumber =
          namings === IN_RULE ? partOf(holder).answered === undefined : naming.steps.includes("eligibility");
        if (isByNumber || (namings === IN_MAP && naming.steps[0] === "columns")) relies(holder, named);
      }
  };

  for (const [path, namings] of hostsIn(names)) collect(valueAt(study, path), namings);
  const { rule, wording } = rulesAndWordings(study);
  for (const path of rule) eachHolder(valueAt(study, path), (test) => isPart(test) && collect(test, IN_RULE));
  for (const path of wording) collect(valueAt(study, path), IN_WORDING);
  collect(data.map, IN_MAP);
  collect(data.setAside, IN_SET_ASIDE);
  collect(valueAt(study, ["fielding", "quality"]), [{ steps: ["<>"], kinds: ["check"] }]);

  for (const question of names.layout.questions) {
    const { part, type, sections } = question;
    const scale = type === "likert" && part.scale === undefined && names.scaleOf(question);
    const naming = { steps: [], kinds: [] };
    if (scale)
      mentions.push({ holder: part, key: "scale", isKey: false, written: "", ending: "", named: scale, naming });
    if (!part.check) continue;
    relies(part.check, { holds: tagOf(part) } as Named);
    // A right answer may stand in a column of the rows. It stays there even if its option goes, to be chosen anew.
    const known = mentions.length;
    for (const column of placeholdersOf(JSON.stringify(part.check)))
      for (const [, row] of sections.flatMap((section) => entriesOf(section.part.each)))
        collect(row, [{ steps: [column, "*"], kinds: ["answer"], of: tagOf(part), isKept: true }]);
    for (const { named } of mentions.slice(known)) reliances.push({ holder: partOf(part.check), on: named });
  }
  for (const score of partsOf(study.scores)) {
    const stillHolds = (item: Named) => !isPart(score.where) || isTagged(item, score.where);
    for (const on of isPart(score.where) ? taggedItems(names, score.where) : [])
      reliances.push({ holder: score, on, stillHolds });
  }
  return { mentions, reliances };
}

function isTagged({ facets, question }: Named, where: Part): boolean {
  const wanted = Object.fromEntries(Object.entries(where).map(([name, value]) => [name, textOf(value)]));
  return facets !== undefined && !question?.part.check && hasFacets({ facets }, wanted);
}

/** The questions that a score takes by their tags. */
export const taggedItems = (names: Names, where: Part) => names.list(["item"]).filter((item) => isTagged(item, where));

/** What the setting at `path` can name, or with `"<>"` as its last step, what its keys can. Null if it names nothing. */
export function choicesAt(names: Names, path: Key[]): Named[] | null {
  for (const [start, namings] of hostsIn(names)) {
    const keys = path.slice(start.length);
    for (const naming of startsWith(path, start) ? namings : []) {
      const { steps, kinds, offers = () => true } = naming;
      const fits = (step: string, depth: number) =>
        depth < keys.length
          ? (step === "<>") === (keys[depth] === "<>") && fitsStep(step, keys[depth] ?? "")
          : step === "*";
      if (keys.length > steps.length || keys.length < steps.length - 1 || !steps.every(fits)) continue;
      const owner = ownerOf(naming, valueAt(names.layout.study, start), keys, names);
      const all = owner === null ? [] : names.list(kinds, owner);
      const offered = all.filter((named) => !named.isHidden && !named.isTemplate && offers(named));
      return offered.filter((named) => names.find(kinds, named.name, owner ?? "") === named);
    }
  }
  return null;
}
