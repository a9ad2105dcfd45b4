import { groupBy } from "../base/group-by.js";
import type { Origin } from "../base/origin.js";
import { seededRandom, shuffled } from "../base/random.js";
import { UserError } from "../base/user-error.js";
import type { TextKey } from "../store/coding/tables.js";
import type { Db } from "../store/tables.js";
import { passes } from "../study/codebook.js";
import type { SubsampleRules } from "../study/schema/coding.js";
import type { Author, Writer } from "./corpus.js";
import { openCodes, type Scheme } from "./round.js";

export interface EligibleText extends TextKey {
  writer: Writer;
  author: Author;
}

/** Has one value for all personas or twins that are analysed together, and another for every other writer. */
export const sampleKey = (writer: Writer) => writer.sample?.id ?? writer;

/** The texts that may be sampled: real ones if any, else simulated. They are of the same kind as any `kept` texts. */
export async function candidatesOf(
  db: Db,
  scheme: Scheme,
  rules: SubsampleRules,
  writers: Writer[],
  kept: (TextKey & { origin: Origin })[],
) {
  const named = Array.isArray(rules.models) ? rules.models : null;
  const keptAuthors = new Set(kept.map(({ respondent }) => respondent));
  // Prefer model configurations already sampled, then those in the model-selection protocol's last comparison.
  const claim = ({ authors, final }: Writer) => (authors.some(({ id }) => keptAuthors.has(id)) ? 2 : Number(final));

  for (const origin of kept[0] ? [kept[0].origin] : (["real", "simulated"] as const)) {
    const allowed = writers.filter((writer) => writer.origin === origin && fitsRules(writer, rules));
    const people = await textsOf(
      db,
      scheme,
      rules,
      allowed.filter(({ setup }) => !setup),
    );
    const byModel = groupBy(
      allowed.filter(({ setup }) => setup),
      ({ name }) => name,
    );
    const order = shuffled(
      [...byModel].sort(([a], [b]) => (a < b ? -1 : 1)),
      seededRandom(rules.seed),
    );
    const wanted = typeof rules.models === "number" ? rules.models : Infinity;
    const chosen: EligibleText[][] = [];
    for (const [, setups] of order.sort(([, a], [, b]) => Math.max(...b.map(claim)) - Math.max(...a.map(claim)))) {
      if (chosen.length >= wanted) break;
      setups.sort((a, b) => claim(b) - claim(a) || plainerFirst(a, b));
      for (const sample of groupBy(setups, sampleKey).values()) {
        const texts = await textsOf(db, scheme, rules, sample);
        if (texts.length === 0) continue;
        chosen.push(texts);
        break;
      }
    }
    const candidates = [people, ...chosen].flat();
    if (candidates.length === 0) continue;
    const absent = named?.find((name) => !chosen.some(([first]) => first?.writer.name === name));
    if (absent) throw noTexts(scheme, writers, `No ${origin} explanation by ${absent}`);
    return { origin, candidates, modelsLacking: wanted === Infinity ? 0 : wanted - chosen.length };
  }
  throw noTexts(scheme, writers, "No stored explanation");
}

function noTexts({ study, codebook }: Scheme, writers: Writer[], subject: string): UserError {
  const models = [...new Set(writers.filter(({ setup }) => setup).map(({ name }) => name))];
  const known = models.length > 0 ? `These models have answered: ${models.join(", ")}.` : "No model has answered.";
  return new UserError(
    `${subject} fits the codebook ${codebook.id} and the rules under coding.subsample in ${study.id}. ${known}`,
  );
}

function fitsRules({ name, setup }: Writer, rules: SubsampleRules) {
  if (!setup) return rules.people;
  if (Array.isArray(rules.models) && !rules.models.includes(name)) return false;
  return (["role", "variant", "temperature", "images"] as const).every(
    (key) => (rules[key] ?? setup[key]) === setup[key],
  );
}

/** Sorts a model's configurations: those without pictures first, then by rising temperature. */
function plainerFirst({ setup: a }: Writer, { setup: b }: Writer) {
  return Number(a?.images) - Number(b?.images) || Number(a?.temperature) - Number(b?.temperature);
}

async function textsOf(db: Db, scheme: Scheme, rules: SubsampleRules, writers: Writer[]): Promise<EligibleText[]> {
  const items = scheme.study.items.filter(
    (item) => rules.items.some((filter) => passes(item, filter)) && openCodes(scheme, item.id).length > 0,
  );
  const candidates: EligibleText[] = [];
  for (const { writer, author } of writers.flatMap((writer) => writer.authors.map((author) => ({ writer, author })))) {
    if (rules.conditions && !rules.conditions.includes(author.condition)) continue;
    if (author.repeat !== null && !rules.repeats.includes(author.repeat)) continue;
    const explained = new Set((await writer.explanations(db, author)).map(({ item }) => item));
    for (const { id } of items)
      if (explained.has(id)) candidates.push({ respondent: author.id, item: id, writer, author });
  }
  return candidates;
}
