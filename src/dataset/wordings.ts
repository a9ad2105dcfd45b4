import { canonicalJson } from "../base/digest.js";
import { groupBy } from "../base/group-by.js";
import type { Origin } from "../base/origin.js";
import type { Item } from "../instrument/item.js";
import { fingerprintOf } from "../instrument/item.js";
import type { Value } from "../instrument/variable.js";
import { revisionsTaken } from "../store/participants/wordings.js";
import { readInstrument } from "../store/studies.js";
import type { Db } from "../store/tables.js";
import type { Study } from "../study/study.js";

type Demographics = Record<string, Value>;

/**
 * Demographic questions are no part of the instrument version, since no model reads them and an edit must not part
 * people from models. So one sample may have met several wordings of a question, and each is a variable of its own.
 */
export interface Wordings {
  /** The study with a demographic item for each wording that was answered, removed questions included. */
  study: Study;
  /** The answers given under a revision, each under the id of its wording. */
  filed(revision: string, given: Demographics): { demographics: Demographics; notAsked?: readonly string[] };
}

const keyOf = (item: Item) => canonicalJson(fingerprintOf(item));

export async function readWordings(db: Db, study: Study, origin: Origin): Promise<Wordings> {
  const asked = new Map<string, Item[]>();
  const answered: Item[] = [];
  for (const taken of await revisionsTaken(db, { study: study.id, version: study.version, origin })) {
    const { demographics } = taken.revision === study.revision ? study : await readInstrument(db, taken.revision);
    asked.set(taken.revision, demographics);
    if (taken.answered) answered.push(...demographics);
  }
  const variables = variablesOf(study, answered);

  const layouts = new Map(
    [...asked].map(([revision, items]) => {
      const names = new Map<string, string>();
      for (const item of items) {
        const id = variables.get(keyOf(item))?.id;
        if (id === undefined) continue;
        names.set(item.id, id);
        if (item.explain !== "no") names.set(`${item.id}_explanation`, `${id}_explanation`);
      }
      const met = new Set(names.values());
      return [revision, { names, notAsked: [...variables.values()].flatMap(({ id }) => (met.has(id) ? [] : id)) }];
    }),
  );
  return {
    study: { ...study, demographics: [...variables.values()] },
    filed(revision, given) {
      const { names, notAsked = [] } = layouts.get(revision) ?? {};
      const entries = Object.entries(given).map(([id, value]) => [names?.get(id) ?? id, value]);
      return { demographics: Object.fromEntries(entries), ...(notAsked.length > 0 && { notAsked }) };
    },
  };
}

/**
 * An item for each wording, by its key. A question's id goes to the study's own wording if anyone answered that, and
 * else to the latest. The others are numbered in order of first use, as in `gender_wording_1`.
 */
function variablesOf(study: Study, answered: Item[]): Map<string, Item> {
  const own = new Map(study.demographics.map((item) => [keyOf(item), item]));
  const met = groupBy(answered, ({ id }) => id);
  const taken = new Set([...study.items, ...study.demographics, ...answered].map(({ id }) => id));
  const variables = new Map<string, Item>();

  for (const id of new Set([...study.demographics, ...answered].map((item) => item.id))) {
    const wordings = [...groupBy(met.get(id) ?? study.demographics.filter((item) => item.id === id), keyOf)];
    const main = wordings.find(([key]) => own.has(key)) ?? wordings.at(-1);
    for (const [index, wording] of wordings.entries()) {
      const [key, uses] = wording;
      let name = wording === main ? id : `${id}_wording_${index + 1}`;
      while (wording !== main && taken.has(name)) name += "_";
      // A check's key, like any rule, is the latest that was written for this wording.
      const item = own.get(key) ?? uses.at(-1) ?? uses[0];
      const explain = [item, ...uses].find((use) => use.explain !== "no")?.explain ?? "no";
      variables.set(key, withOwnScale({ ...item, id: name, explain }, study));
    }
  }
  return variables;
}

/** The codebook lists scales by id, so one whose labels have changed since needs another. */
function withOwnScale(item: Item, { definition }: Study): Item {
  if (item.type !== "likert") return item;
  const { id, ...points } = item.scale;
  if (canonicalJson(points) === canonicalJson(definition.scales[id] ?? null)) return item;
  return { ...item, scale: { ...points, id: `${id}_of_${item.id}` } };
}
