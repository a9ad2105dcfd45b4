// Every change to a draft goes through `applyEdit`, so that none can break a reference or reuse an id.
import { UserError } from "../base/user-error.js";
import { IdSet } from "../base/words/names.js";
import { ID_PATTERN } from "../instrument/schema/fields.js";
import { RESERVED_COLUMNS } from "../study/checks/cross-references.js";
import { Layout } from "./layout.js";
import { followReferences } from "./references/carry.js";
import type { DraftData } from "./references/mentions.js";
import type { Kind, Named, Names } from "./references/names.js";
import { lostPlaceholders, placeholdersIn, usesOf } from "./references/placeholders.js";
import { eachHolder, entriesOf, isHolder, type Part, partOf, put, textOf } from "./tree.js";

/** The kinds whose ids share one space, since most become columns of one table. */
const SHARED: Kind[] = ["item", "column", "series", "score", "scale", "factor", "draw", "drawn", "page", "section"];

/** Short, since a condition's id joins those of its levels, and a column's those of a question and an option. */
const LONGEST_STEM = 20;

/** The ids that a study has had. An option's or a level's is `OWNER/ID`. */
export interface IdHistory {
  /** Those of its published revisions. They change only when they are renamed on purpose. */
  published: ReadonlySet<string>;
  /** Those that drafts have given out, deleted or renamed. */
  spent: ReadonlySet<string>;
}

export function idsOf(names: Names): Map<Named, string> {
  const owners = new Map(names.all.toReversed().map(({ holds, name }) => [holds, name]));
  const ids = new Map<Named, string>();
  for (const named of names.all) {
    const owner = named.owner && owners.get(named.owner);
    if (SHARED.includes(named.kind) && !named.isHidden) ids.set(named, named.name);
    else if (owner && (named.kind === "answer" || named.kind === "level")) ids.set(named, `${owner}/${named.name}`);
  }
  return ids;
}

/** Without an owner, an id may become a placeholder, whose name starts with a letter and has no hyphen. */
function stemOf(words: string, fallback: string, owner: string | undefined) {
  const slug = new IdSet().claim(words.toLowerCase(), fallback, LONGEST_STEM).replace(/[_-]+$/, "");
  return owner ? slug : new IdSet().claimPlaceholder(slug);
}

/** What a change can use, and what it tells the editor. */
export class Edit {
  /** Sentences on what would be lost. If there are any, the researcher is asked first. */
  readonly losses: string[] = [];
  readonly remarks: string[] = [];
  readonly successors = new Map<string, string>();
  readonly spent = new Set<string>();
  /** Ids that were only ever a step in typing a label. They may be used again. */
  readonly passing = new Set<string>();
  /** The part to show next, or a screen's name. */
  show?: Part | string;
  /** The part whose field or button gets the focus, and what that one's name ends with. */
  focus?: [Part, string];
  private taken?: Set<string>;

  constructor(
    readonly data: DraftData,
    readonly names: Names,
    readonly history: IdHistory,
  ) {}

  get study(): Part {
    return this.data.study;
  }

  /** The draft's layout as it is now. That of `names` is from before the edit. */
  layout(): Layout {
    return new Layout(this.study);
  }

  /** An id that the study has never had, made from `words`. With `owner`, one for an option or a level of it. */
  freshId(words: string, fallback: string, owner?: string): string {
    const stem = stemOf(words, fallback, owner);
    return this.claim((count) => (count > 1 ? `${stem}_${count}` : stem), owner);
  }

  /** The same, for one of several that share the start of their ids. */
  idAfter(start: string, words: string): string {
    const stem = `${start}_${stemOf(words, "x", start)}`;
    return this.claim((count) => (count > 1 ? `${stem}_${count}` : stem));
  }

  /** The first of `q1`, `q2` and so on that the study has never had. */
  numberedId(stem: string, owner?: string): string {
    const id = this.claim((count) => `${stem}${count}`, owner);
    if (!owner) this.spent.add(id);
    return id;
  }

  /** Checks an id that the researcher typed in place of `old`. */
  chosenId(typed: string, old: string, isTaken: (id: string) => boolean = (id) => this.isInUse(id)): string {
    const id = typed.trim().replace(/\s+/g, "_");
    if (!ID_PATTERN.test(id.replace(/\{\w+\}/g, "x")))
      throw new UserError(
        `“${typed}” cannot be a name in the data. Use up to 64 letters without accents, digits or _.`,
      );
    if (id !== old && isTaken(id)) throw new UserError(`The name “${id}” is taken.`);
    return id;
  }

  hasHad(id: string): boolean {
    return this.takenIds().has(id);
  }

  isInUse(id: string): boolean {
    const named = this.names.find(SHARED, id);
    const isPlaceholder = placeholdersIn(this.names.layout).some(({ name }) => name === id);
    return (
      (named !== undefined && !named.isHidden && named.kind !== "page" && named.kind !== "section") || isPlaceholder
    );
  }

  /** Lets a part's id follow its label, if it was made from the old label. A published one outlasts a change of words. */
  followingId(id: string, [old, label]: [string, string], fallback: string, owner?: string): string {
    const full = owner ? `${owner}/${id}` : id;
    const made = [old, fallback].map((words) => stemOf(words, fallback, owner));
    const isMade = made.some((stem) => id.startsWith(stem) && /^(_\d+)?$/.test(id.slice(stem.length)));
    if (!isMade || label === "") return id;
    // Other numbers are no mended typo, and a price that is stored as 10 must not have been shown as 20.
    const [before, after] = [old, label].map((words) => words.match(/([-−]\p{Sc}?)?\d+/gu)?.join());
    if (!this.history.published.has(full)) {
      this.passing.add(full);
      this.takenIds().delete(full);
    } else if (before === after) {
      this.remarks.push(`Its name in the data stays “${id}”, since that is published.`);
      return id;
    }
    return this.freshId(label, fallback, owner);
  }

  private claim(candidate: (count: number) => string, owner?: string): string {
    const taken = this.takenIds();
    const prefix = owner ? `${owner}/` : "";
    let count = 1;
    while (taken.has(prefix + candidate(count))) count++;
    taken.add(prefix + candidate(count));
    return candidate(count);
  }

  /** Also a name that only a broken rule or map still has, since a new part would quietly inherit that. */
  private takenIds(): Set<string> {
    if (this.taken) return this.taken;
    const { names, history, data } = this;
    const taken = new Set([...RESERVED_COLUMNS, "introduction", ...history.published, ...history.spent]);
    for (const id of [...idsOf(names).values(), ...usesOf(data.study).keys()]) taken.add(id);
    for (const { name } of placeholdersIn(names.layout)) taken.add(name);
    eachHolder(Object.values(data.study), (holder, path) => {
      for (const [key, value] of entriesOf(holder))
        if (!isHolder(value) && NAMING_KEYS.has(String(typeof key === "number" ? path.at(-1) : key)))
          taken.add(textOf(value));
    });
    for (const id of Object.keys(partOf(data.map?.columns))) taken.add(id);
    for (const id of taken) if (id.includes("_{")) taken.add(id.replace(/_\{.*/, ""));
    this.taken = taken;
    return taken;
  }
}

const NAMING_KEYS = new Set([
  "id",
  "item",
  "items",
  "answer",
  "draw",
  "factor",
  "scale",
  "scores",
  "primary",
  "covariates",
]);

/** Runs `change`, and then mends whatever named the parts that it renamed or removed. */
export function applyEdit(data: DraftData, names: Names, history: IdHistory, change: (edit: Edit) => void) {
  const edit = new Edit(data, names, history);
  const placeholders = placeholdersIn(names.layout);
  const follow = followReferences(data, names);
  change(edit);
  const after = follow(edit.successors);
  pinColumns(edit, after.names);
  edit.losses.push(...after.losses, ...lostPlaceholders(placeholders, after.names.layout));
  for (const [{ key, name }, id] of idsOf(names))
    if (after.names.byKey.get(key)?.name !== name && !edit.passing.has(id)) edit.spent.add(id);
  return { edit, names: after.names };
}

/** A map that was not made by a conversion finds a question without an entry under its id, so a new id needs an entry. */
function pinColumns({ data: { map }, names: before, history }: Edit, after: Names) {
  if (!map || map.importIds) return;
  for (const { key, name, isTemplate } of before.list(["item"])) {
    const renamed = after.byKey.get(key)?.name ?? name;
    if (isTemplate || renamed === name || history.spent.has(name) || Object.hasOwn(partOf(map.columns), renamed))
      continue;
    map.columns = partOf(map.columns);
    put(partOf(map.columns), renamed, name);
  }
}
