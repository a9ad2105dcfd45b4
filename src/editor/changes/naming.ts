// Changing an id. Whatever names it follows by itself; only a placeholder in texts has to be renamed here.
import { groupBy } from "../../base/group-by.js";
import { UserError } from "../../base/user-error.js";
import { placeholderName } from "../../instrument/schema/fields.js";
import { RESERVED_COLUMNS } from "../../study/checks/cross-references.js";
import type { Edit } from "../edit.js";
import { Names } from "../references/names.js";
import { renamePlaceholder } from "../references/placeholders.js";
import { eachHolder, isPart, type Place, textOf } from "../tree.js";
import { entryWord, firstWords } from "../words.js";
import { fitIds } from "./rows.js";

const AS_PLACEHOLDERS = new Set(["factors", "draws", "attributes"]);
/** Lists whose ids need differ only from one another. */
const OWNED = new Set(["options", "nonAnswers", "levels", "conditions", "values"]);

/** The id of the question, factor or draw whose list this is. */
export const ownerOf = (list: Place) =>
  OWNED.has(`${list.key}`) ? list.parent.at("id").text || "condition" : undefined;

function setId(edit: Edit, entry: Place, id: string) {
  const old = entry.at("id").text;
  if (id === old) return;
  let isShadowed = false;
  // A factor's id stands for its level only where no other placeholder has that name.
  eachHolder(entry.parent.key === "factors" && edit.study, (holder, path) => {
    isShadowed ||= isPart(holder) && (path.at(-1) === "vars" || path.at(-2) === "each") && Object.hasOwn(holder, old);
  });
  if (AS_PLACEHOLDERS.has(`${entry.parent.key}`) && !isShadowed)
    renamePlaceholder(edit.names.layout, entry.path, old, id);
  entry.at("id").set(id);
}

export function checkedPlaceholder(edit: Edit, typed: string, old: string): string {
  const name = edit.chosenId(typed.replace(/^\{|\}$/g, ""), old);
  if (!placeholderName.safeParse(name).success)
    throw new UserError(`“${name}” must start with a letter, and have only letters, digits and _.`);
  return name;
}

function sharedNames(names: Names): string[] {
  const columns = names.list(["item", "column", "factor", "drawn"]).filter(({ isHidden }) => !isHidden);
  return [columns, names.list(["page"])].flatMap((some) =>
    [...groupBy(some, ({ name }) => name)].flatMap(([name, { length }]) => (length > 1 ? name : [])),
  );
}

export function rename(edit: Edit, entry: Place, typed: string): void {
  const [old, list] = [entry.at("id").text, entry.parent];
  const isSibling = (id: string) => list.entries.some((other) => textOf(other.part.id ?? other.value) === id);
  const { layout } = edit.names;
  const isTaken = (id: string) => {
    if (ownerOf(list)) return isSibling(id);
    if (list.key === "pages" || list.key === "sections")
      return [...layout.pages, ...layout.sections].some((one) => one.id === id);
    return isSibling(id) || RESERVED_COLUMNS.has(id) || edit.isInUse(id);
  };
  const isPlaceholder = AS_PLACEHOLDERS.has(`${list.key}`);
  setId(edit, entry, isPlaceholder ? checkedPlaceholder(edit, typed, old) : edit.chosenId(typed, old, isTaken));
  fitIds(edit);
  // An id is also the start or the end of others: those of a question's rows, and of its options' columns.
  const known = sharedNames(edit.names);
  const clash = sharedNames(new Names(edit.layout())).find((name) => !known.includes(name));
  if (clash) throw new UserError(`Two things would be named “${clash}” in the data.`);
}

/** Call this when an entry's label has changed from `old`. An id that was made from the label follows it. */
export function followLabel(edit: Edit, entry: Place, old: unknown, label: unknown): void {
  const id = entry.at("id").text;
  const word = entryWord(entry.parent.key).replace(" ", "_");
  setId(edit, entry, edit.followingId(id, [firstWords(old) || id, firstWords(label)], word, ownerOf(entry.parent)));
}
