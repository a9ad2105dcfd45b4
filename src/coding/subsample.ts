import { randomBytes } from "node:crypto";
import { groupBy } from "../base/group-by.js";

import { seededRandom, shuffled } from "../base/random.js";
import { entryOf } from "../base/record.js";
import { UserError } from "../base/user-error.js";
import { saveCodebook } from "../store/coding/coders.js";
import {
  addStrata,
  addToSubsample,
  clearSubsample,
  type DrawnFrom,
  readStrata,
  readSubsample,
} from "../store/coding/subsamples.js";

import { withoutErasedTwins } from "../store/participants/twins.js";
import { contributorsAmong } from "../store/participants/withdrawals.js";
import { chunks } from "../store/rows.js";
import { inSteps } from "../store/steps.js";
import type { Store } from "../store/store.js";
import { saveStudy } from "../store/studies.js";
import type { Db } from "../store/tables.js";
import { candidatesOf, type EligibleText, sampleKey } from "./candidates.js";
import { textsIn } from "./chances.js";
import type { Writer } from "./corpus.js";
import { comparePeople, textKey } from "./people.js";
import { codingPlace, currentRound, type Scheme } from "./round.js";
import { drawEvenly } from "./spread.js";

/**
 * Draws the texts that people will code, by the study's rules and seed. `models` overrides the rules' choice of models.
 * Once anyone has coded a text, or has a link and may be reading one, a new draw only adds to the subsample.
 */
export async function drawSubsample(store: Store, scheme: Scheme, writers: Writer[], models?: string[]) {
  const { study, codebook } = scheme;
  const rules = { ...study.definition.coding.subsample, ...(models && { models }) };
  const round = await currentRound(store.reader, scheme);
  const keptOf = async (db: Db) =>
    (await comparePeople(db, round)).people.some(({ coded, link }) => coded > 0 || link !== null)
      ? readSubsample(db, round)
      : [];
  const kept = await keptOf(store.reader);
  const keptKeys = new Set(kept.map(textKey));

  const { origin, candidates, modelsLacking } = await candidatesOf(store.reader, scheme, rules, writers, kept);
  const facets = new Map(
    study.items.map((item) => [item.id, rules.balanceBy.map((facet) => entryOf(item.facets, facet))]),
  );
  const stratumOf = ({ writer, author, item }: EligibleText) =>
    JSON.stringify([writer.name, author.condition, facets.get(item)]);
  const isKept = (text: EligibleText) => keptKeys.has(textKey(text));
  const random = seededRandom(rules.seed);
  const again = candidates.filter(isKept);
  const drawn = drawEvenly(
    { candidates: candidates.filter((candidate) => !isKept(candidate)), kept: again },
    rules.size - (kept.length - again.length),
    stratumOf,
    random,
  );
  // Within a group the order is random, so it hides who wrote the texts.
  const groups = groupBy(shuffled(drawn, random), ({ item }) => codingPlace(scheme, item));
  const ordered = [...groups].sort(([a], [b]) => a - b).flatMap(([, group]) => group);

  const recorded = kept.length > 0 ? await readStrata(store.reader, round) : [];
  // Earlier releases did not record a draw's strata. If the seed gives the same texts again, today's are the same.
  const isRepeated =
    recorded.length === 0 &&
    again.length === kept.length &&
    drawEvenly({ candidates, kept: [] }, kept.length, stratumOf, seededRandom(rules.seed)).every(isKept);
  const hasRecord = textsIn(recorded);
  const strata = strataOf(
    candidates,
    isRepeated ? [...again, ...drawn] : drawn,
    stratumOf,
    (text) => !isRepeated && isKept(text) && !hasRecord(text),
  );
  const draw = (recorded.at(-1)?.draw ?? 0) + 1;

  const texts = new Map<string, string>();
  for (const [author, [{ writer }]] of groupBy(drawn, ({ author }) => author)) {
    for (const { item, text } of await writer.explanations(store.reader, author))
      texts.set(textKey({ respondent: author.id, item }), text);
  }
  const [parts, strataParts] = [[...chunks(ordered)], [...chunks(strata)]];
  await inSteps(store.write, async (db, step) => {
    if (step === 0) {
      if ((await keptOf(db)).length !== kept.length)
        throw new UserError("The subsample changed during the draw. Draw again.");
      await saveStudy(db, study);
      await saveCodebook(db, codebook);
      if (kept.length === 0) await clearSubsample(db, round);
    }
    const rows = (await withoutWithdrawn(db, study.id, parts[step] ?? [])).flatMap(({ respondent, item, author }) => {
      const text = texts.get(textKey({ respondent, item }));
      const handle = randomBytes(8).toString("hex");
      return text ? { ...round, handle, respondent, item, condition: author.condition, origin, text } : [];
    });
    await addToSubsample(db, rows);
    // The strata come last, so that a draw that is cut short leaves no record of chances that it did not give.
    const present = await withoutWithdrawn(db, study.id, strataParts[step - parts.length] ?? []);
    await addStrata(
      db,
      round,
      present.map(({ respondent, strata }) => ({ draw, respondent, strata })),
    );
    return step + 1 < parts.length + strataParts.length ? "more" : "done";
  });
  const added = [...groupBy(drawn, ({ writer }) => sampleKey(writer)).values()].map((own) => ({
    writer: own[0].writer,
    texts: own.length,
  }));
  added.sort((left, right) => writers.indexOf(left.writer) - writers.indexOf(right.writer));
  // The earlier texts were kept only because a coder has a link: nobody has coded one yet.
  const keptForLinks =
    kept.length > 0 && (await comparePeople(store.reader, round)).people.every(({ coded }) => coded === 0);
  const hadChance = textsIn([...recorded, ...strata]);
  const withoutChance = candidates.filter((text) => !hadChance(text)).length;
  return { origin, eligible: candidates.length, kept: kept.length, keptForLinks, added, modelsLacking, withoutChance };
}

/**
 * Numbers the strata from which texts were drawn, and lists their texts by respondent. A text that `wasCertain` to be
 * in the subsample, whatever this draw did, is numbered apart from the rest of its stratum.
 */
function strataOf(
  candidates: EligibleText[],
  drawn: EligibleText[],
  stratumOf: (text: EligibleText) => string,
  wasCertain: (text: EligibleText) => boolean,
) {
  const numbers = new Map([...new Set(drawn.map(stratumOf))].map((stratum, place) => [stratum, place + 1]));
  return [...groupBy(candidates, ({ respondent }) => respondent)].flatMap(([respondent, texts]) => {
    const strata = texts.flatMap((text): DrawnFrom["strata"] => {
      const number = numbers.get(stratumOf(text));
      return number ? [[text.item, wasCertain(text) ? -number : number]] : [];
    });
    return strata.length > 0 ? { respondent, writer: texts[0].writer, strata } : [];
  });
}

/** Drops withdrawn people's texts. Call it inside the write, or a withdrawal just before could be missed. */
async function withoutWithdrawn<Text extends Pick<EligibleText, "respondent" | "writer">>(
  db: Db,
  study: string,
  texts: Text[],
) {
  const people = texts.flatMap(({ writer, respondent }) => (writer.setup ? [] : respondent));
  const present = await contributorsAmong(db, study, people);
  const left = texts.filter(({ writer, respondent }) => writer.setup || present.has(respondent));
  return withoutErasedTwins(db, left, ({ writer }) => writer.owner);
}

export function describeSubsample(report: Awaited<ReturnType<typeof drawSubsample>>): string[] {
  const { origin, eligible, kept, keptForLinks, added, modelsLacking, withoutChance } = report;
  const total = added.reduce((sum, { texts }) => sum + texts, kept);
  const name = ({ name, setup, sample }: Writer) =>
    setup
      ? `${name} (role ${(sample ?? setup).role}, ${setup.variant}, temperature ${setup.temperature}${setup.images ? ", images" : ""})`
      : name;
  const stay = keptForLinks
    ? `A coder may be at work, so the ${kept} drawn earlier stay. To draw afresh, revoke the coders' links first.`
    : `Coding has begun, so the ${kept} drawn earlier stay.`;
  return [
    `The subsample has ${total} ${origin === "simulated" ? "simulated " : ""}explanations; the rules allow ${eligible}.`,
    ...(kept > 0 ? [stay] : []),
    ...added.map(({ writer, texts }) => `${texts} from ${name(writer)}`),
    ...(withoutChance > 0
      ? [
          `Corrected shares will leave out ${withoutChance} of the allowed explanations, whose chance of being drawn was 0 or is unknown. To cover them, raise coding.subsample.size and draw again.`,
        ]
      : []),
    ...(modelsLacking > 0
      ? [`The rules ask for ${modelsLacking} more ${modelsLacking === 1 ? "model" : "models"} than have explanations.`]
      : []),
  ];
}
