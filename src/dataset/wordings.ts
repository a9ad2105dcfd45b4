import { canonicalJson } from "../base/digest.js";
import { groupBy } from "../base/group-by.js";
import type { Origin } from "../base/origin.js";
import { entryOf } from "../base/record.js";
import type { Item } from "../instrument/item.js";
import { answerVariables, fingerprintOf, variablesOf } from "../instrument/item.js";
import { scalesOf } from "../instrument/resolving/questionnaire.js";
import type { Value } from "../instrument/variable.js";
import { revisionsTaken } from "../store/participants/wordings.js";
import type { Span } from "../store/samples/participants.js";
import { listEditions, readInstrument } from "../store/studies.js";
import type { Db } from "../store/tables.js";
import { allVersions } from "../study/languages/editions.js";
import { withPicturesDescribed } from "../study/prose.js";
import type { Study } from "../study/study.js";

type Demographics = Record<string, Value>;

/**
 * Editing a demographic question does not create a new questionnaire version, which would split people from models. So
 * a sample may have seen several wordings of it, and each becomes its own variable.
 */
export interface Wordings {
  /** The study with a demographic item for each wording that was answered, removed questions included. */
  study: Study;
  /** Renames demographic answers given under one revision of the study file to the ids of their wordings. */
  filed(revision: string, given: Demographics): { demographics: Demographics; notAsked?: readonly string[] };
}

const keyOf = (item: Item) => canonicalJson(fingerprintOf(item));

/** Every key under which an answer to the item may be stored. */
function idsOf(item: Item): string[] {
  const ids = [item.id, ...variablesOf(item).map(({ id }) => id)];
  return [...ids, ...ids.map((id) => `${id}_explanation`)];
}

/**
 * The revisions that people answered, by first use. `source` is the revision of the study file behind each, since a
 * translated question is the same variable as its source.
 */
export async function revisionsAnswered(db: Db, study: Study, origin: Origin, span?: Span) {
  const taken = await revisionsTaken(db, { study: study.id, version: allVersions(study), origin }, span);
  const sources = new Map((await listEditions(db, study.id)).map((row) => [row.revision, row.translation_of]));
  return taken.map((one) => ({ ...one, source: sources.get(one.revision) ?? one.revision }));
}

export async function readWordings(db: Db, study: Study, origin: Origin, span?: Span): Promise<Wordings> {
  const asked = new Map<string, Item[]>();
  const answered: Item[] = [];
  for (const taken of await revisionsAnswered(db, study, origin, span)) {
    const { demographics } = taken.source === study.revision ? study : await readInstrument(db, taken.source);
    asked.set(taken.revision, demographics);
    if (taken.answered) answered.push(...demographics);
  }
  const wordings = itemsByWording(study, answered);
  const demographics = [...wordings.values()];

  const layouts = new Map(
    [...asked].map(([revision, items]) => {
      const names = new Map<string, string>();
      for (const item of items) {
        const filedAs = wordings.get(keyOf(item));
        // One wording yields the same variables in the same order, whatever its id.
        for (const [place, id] of (filedAs ? idsOf(filedAs) : []).entries()) names.set(idsOf(item)[place] ?? id, id);
      }
      const met = new Set(items.map((item) => wordings.get(keyOf(item))));
      const unmet = demographics.filter((item) => !met.has(item));
      const notAsked = [...new Set(unmet.flatMap((item) => [item.id, ...variablesOf(item).map(({ id }) => id)]))];
      return [revision, { names, notAsked }];
    }),
  );
  return {
    study: withWordings(study, answered),
    filed(revision, given) {
      const { names, notAsked = [] } = layouts.get(revision) ?? {};
      const entries = Object.entries(given);
      const isRenamed = entries.some(([id]) => (names?.get(id) ?? id) !== id);
      const renamed = () => Object.fromEntries(entries.map(([id, value]) => [names?.get(id) ?? id, value]));
      return { demographics: isRenamed ? renamed() : given, notAsked: notAsked.length > 0 ? notAsked : undefined };
    },
  };
}

/** Adds a demographic item for each wording in `answered`, which must be in order of first use. */
export function withWordings(study: Study, answered: Item[]): Study {
  const demographics = [...itemsByWording(study, answered).values()];
  return { ...study, demographics, demographicVariables: withPicturesDescribed(study, answerVariables(demographics)) };
}

/** An edition with the demographic items of `worded`. A check that is typed keeps the edition's words as its key. */
export function withWordingsOf(worded: Study, edition: Study): Study {
  const typed = edition.demographics.filter((item) => variablesOf(item).every(({ measure }) => measure === "text"));
  const demographics = worded.demographics.map((item) => typed.find(({ id }) => id === item.id) ?? item);
  return { ...edition, demographics, demographicVariables: answerVariables(demographics) };
}

/**
 * One item for each wording of a demographic question. The current wording keeps the id if anyone answered it, else the
 * latest does. The others are numbered in order of first use, as in `gender_wording_1`.
 */
function itemsByWording(study: Study, answered: Item[]): Map<string, Item> {
  const own = new Map(study.demographics.map((item) => [keyOf(item), item]));
  const met = groupBy(answered, ({ id }) => id);
  const taken = new Set([...study.items, ...study.demographics, ...answered].flatMap(idsOf));
  const items = new Map<string, Item>();

  for (const id of new Set([...study.demographics, ...answered].map((item) => item.id))) {
    const wordings = [...groupBy(met.get(id) ?? study.demographics.filter((item) => item.id === id), keyOf)];
    const main = wordings.find(([key]) => own.has(key)) ?? wordings.at(-1);
    for (const [index, wording] of wordings.entries()) {
      const [key, uses] = wording;
      let name = wording === main ? id : `${id}_wording_${index + 1}`;
      // Take the latest definition with this wording, so that a corrected answer key applies.
      const item = own.get(key) ?? uses.at(-1) ?? uses[0];
      while (wording !== main && idsOf({ ...item, id: name }).some((id) => taken.has(id))) name += "_";
      const explain = [item, ...uses].find((use) => use.explain !== "no")?.explain ?? "no";
      items.set(key, withOwnScale({ ...item, id: name, explain }, study));
    }
  }
  return items;
}

/** Gives an item's scale a new id if the study has changed that scale since, as the codebook lists scales by id. */
function withOwnScale(item: Item, { definition, demographics }: Study): Item {
  if (!("scale" in item)) return item;
  const { id, ...points } = item.scale;
  const isCurrent = demographics.some((own) => "scale" in own && own.scale === item.scale);
  if (isCurrent || canonicalJson(points) === canonicalJson(entryOf(scalesOf(definition), id) ?? null)) return item;
  return { ...item, scale: { ...points, id: `${id}_of_${item.id}` } };
}
