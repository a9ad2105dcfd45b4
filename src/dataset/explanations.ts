import type { AuditMatch } from "../analysis/coded-texts.js";
import { type Dataset, includedParticipants, modelInclusion, type Respondent } from "../analysis/dataset.js";
import type { Row } from "../analysis/frame/coded-columns.js";
import { groupBy } from "../base/group-by.js";
import { sharing } from "../base/sharing.js";
import { sumOf } from "../base/sum-of.js";
import { countWords } from "../base/words/count-words.js";
import { respondentId } from "../models/replies.js";
import type { Explanation } from "../store/calls/explanations.js";
import type { StoredSetup } from "../store/calls/setups.js";
import { verdictsOf } from "../store/coding/judged-texts.js";
import { partsWithin } from "../store/samples/cells.js";
import { explanationsIn, partsOf } from "../store/samples/participants.js";
import type { Db } from "../store/tables.js";
import { phraseFinder, ruleCovers } from "../study/audit-phrases.js";
import { allVersions } from "../study/languages/editions.js";
import type { Study } from "../study/study.js";
import { readCodedTexts, readVerdicts, type StoredCodes } from "./coded-texts.js";
import type { WordCounts } from "./columns.js";
import { modelExplanations } from "./readings.js";
import { readCodedSubsamples } from "./subsamples.js";

type Answered = Pick<Dataset, "study" | "origin" | "participants" | "setups" | "realOnly" | "explained">;
type Explained = Required<
  Pick<Dataset, "codebooks" | "codedTexts" | "subsamples" | "explanationWords" | "auditMatches">
>;

/** The analysed respondents by id: the models' first, and then the people. */
function analysedIn(answered: Answered): Map<string, Respondent> {
  const models = answered.setups.flatMap(({ respondents }) => respondents).filter(modelInclusion(answered));
  const respondents = new Map<string, Respondent>();
  for (const some of [models, includedParticipants(answered)]) for (const one of some) respondents.set(one.id, one);
  return respondents;
}

/**
 * Reads the explanations of `all`, and keeps of the texts only the passages that match a rule. Gives a function that
 * has their word counts, codes and rule matches for `all` or a part of it. `words` holds the models' counts already.
 */
export async function readExplanations(db: Db, all: Answered, stored: StoredSetup[], words: WordCounts) {
  const { study } = all;
  const everyone = analysedIn(all);
  const phraseMatches = await readTexts(db, all, stored, everyone, words);
  const verdictsBy = sharing((judge: number) => readVerdicts(db, study, judge, everyone));
  return async (part: Answered): Promise<Explained> => {
    const respondents = part === all ? everyone : analysedIn(part);
    const { codebooks, coders } = await readCodedTexts(db, study, respondents, verdictsBy, part.realOnly);
    const auditMatches = phraseMatches.filter(({ respondent }) => respondents.has(respondent));
    for (const coder of coders)
      for await (const match of codeMatches(db, study, coder, respondents)) auditMatches.push(match);
    const explanationWords = new Map<string, ReadonlyMap<string, number>>();
    for (const id of respondents.keys()) {
      const counts = words.byRespondent.get(id);
      if (counts) explanationWords.set(id, counts);
    }
    const codes = { codebooks, codedTexts: coders.map(({ coded }) => coded) };
    const subsamples = await readCodedSubsamples(db, study, codes, respondents);
    return { ...codes, subsamples, explanationWords, auditMatches };
  };
}

/** Adds the people's word counts to `words`, and gives everyone's passages that match a rule's phrases. */
async function readTexts(
  db: Db,
  { study, origin, explained }: Answered,
  stored: StoredSetup[],
  respondents: ReadonlyMap<string, Respondent>,
  words: WordCounts,
) {
  const items = new Map(study.items.map((item) => [item.id, item]));
  const rules = study.definition.coding.audit.rules.filter(({ phrases }) => phrases.length > 0);
  const finders = rules.map((rule) => ({ rule, find: phraseFinder(rule) }));
  const matches: AuditMatch[] = [];

  function search({ id, condition, answers }: Respondent, { item, text }: Explanation) {
    const asked = items.get(item);
    for (const { rule, find } of finders) {
      const passage = asked && ruleCovers(rule, condition, asked, answers.get(item)) && find(text);
      if (passage) matches.push({ finding: rule.id, source: null, respondent: id, item, passage });
    }
  }

  const cohort = { study: study.id, version: allVersions(study), origin };
  for await (const part of explained?.length === 0 ? [] : partsOf(db, cohort)) {
    for (const [id, texts] of groupBy(await explanationsIn(db, cohort, part), (row) => row.id)) {
      const participant = respondents.get(id);
      if (!participant) continue;
      let counts: Row<number> | undefined;
      for (const { item, text } of texts) {
        if (!text) continue;
        counts ??= words.addRow(participant.id, participant.condition);
        counts.fill(words.coded(items.get(item) ?? { id: item }, countWords(text)));
        search(participant, { item, text });
      }
    }
  }
  if (rules.length === 0) return matches;

  const places = new Map([...respondents.keys()].map((id, place) => [id, place]));
  const placeOf = (id: string) => places.get(id) ?? 0;
  const repeats = stored.reduce((most, setup) => Math.max(most, setup.repeats), 1);
  const mostAnswers = repeats * sumOf(study.questionnaires, (asked) => asked.items.size);
  for (const some of partsWithin(
    stored.toSorted((left, right) => left.number - right.number),
    mostAnswers,
  )) {
    const bySetup = groupBy(
      await modelExplanations(
        db,
        study,
        some.map(({ number }) => number),
      ),
      ({ setup }) => setup,
    );
    for (const { id, number } of some) {
      const texts = groupBy(bySetup.get(number) ?? [], (text) => respondentId(id, text.condition, text.repeat));
      for (const [author, own] of [...texts].sort(([left], [right]) => placeOf(left) - placeOf(right))) {
        const respondent = respondents.get(author);
        if (respondent) for (const text of own) search(respondent, text);
      }
    }
  }
  return matches;
}

async function* codeMatches(
  db: Db,
  study: Study,
  { number, coded }: StoredCodes,
  respondents: ReadonlyMap<string, Respondent>,
): AsyncGenerator<AuditMatch> {
  const rules = study.definition.coding.audit.rules.filter(({ code }) => code?.codebook === coded.codebook.id);
  if (rules.length === 0) return;
  for (const [respondent, rankings] of coded.rankings) {
    const { condition = "", answers } = respondents.get(respondent) ?? {};
    let verdicts: Awaited<ReturnType<typeof verdictsOf>> | undefined;
    for (const item of study.items) {
      for (const rule of rules) {
        const rank = rankings.get(item.id)?.indexOf(rule.code?.id ?? "") ?? -1;
        if (rank < 0 || !ruleCovers(rule, condition, item, answers?.get(item.id))) continue;
        verdicts ??= coded.coder.kind === "judge" ? await verdictsOf(db, number, respondent) : [];
        const passage = verdicts.find((verdict) => verdict.item === item.id)?.passages[rank] ?? null;
        yield { finding: rule.id, source: coded, respondent, item: item.id, passage };
      }
    }
  }
}
