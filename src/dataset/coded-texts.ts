import { z } from "zod";
import type { CodedTexts } from "../analysis/coded-texts.js";
import { canonicalJson } from "../base/digest.js";
import { groupBy } from "../base/group-by.js";
import { sharing } from "../base/sharing.js";
import { UserError } from "../base/user-error.js";
import { verdictReader } from "../coding/judge/verdict-reader.js";
import { SETTLED } from "../coding/links.js";
import { type ComparedText, comparePeople } from "../coding/people.js";
import { callsReadBefore } from "../store/calls/calls.js";
import { type CoderRow, listCoders, readCodebook } from "../store/coding/coders.js";
import { type Coding, listCodings, splitCodes } from "../store/coding/codings.js";
import { rankingsOf, respondentsJudgedBy } from "../store/coding/judged-texts.js";
import { partsWithin } from "../store/samples/cells.js";
import { judgeDays } from "../store/samples/dates.js";
import type { Db } from "../store/tables.js";
import type { Codebook } from "../study/codebook.js";
import { allVersions } from "../study/languages/editions.js";
import type { Study } from "../study/study.js";

const storedJudge = z.object({ model: z.string(), settings: z.record(z.string(), z.unknown()) });

export type Codes = Pick<CodedTexts, "rankings" | "revisedFrom" | "uncoded">;

type Respondents = ReadonlyMap<string, unknown>;

function only<T>(respondents: Respondents, byRespondent: ReadonlyMap<string, T>): Map<string, T> {
  return new Map([...byRespondent].filter(([id]) => respondents.has(id)));
}

/** One coder's codes, with the coder's number in the database. */
export interface StoredCodes {
  number: number;
  coded: CodedTexts;
}

/** The codes given to the texts of `respondents`, in the order in which the coders began, with their codebooks. */
export async function readCodedTexts(
  db: Db,
  study: Study,
  respondents: Respondents,
  verdictsBy: (judge: number) => Promise<Codes>,
  realOnly = false,
) {
  if ((await callsReadBefore(db, verdictReader)).length > 0)
    throw new UserError("The stored verdicts must be read again first: run twinpanel judge, or call rereadVerdicts.");
  const stored = await listCoders(db, { study: study.id, version: allVersions(study) });
  const coders = stored.filter(({ origin }) => !realOnly || origin === "real");
  const codebooks: Codebook[] = [];
  const found: StoredCodes[] = [];
  for (const [version, rows] of groupBy(coders, ({ codebook }) => codebook)) {
    const codebook = await readCodebook(db, version);
    const codes = codebook.codes.map(({ id, label, group }) => ({ id, label, group: group ?? null }));
    const keep = (number: number, coder: CodedTexts["coder"], given: Codes) => {
      if (given.rankings.size + given.uncoded.size === 0) return null;
      const sameCoder = ({ coded }: StoredCodes) =>
        coded.codebook.version === version && canonicalJson(coded.coder) === canonicalJson(coder);
      const earlier = found.find(sameCoder);
      if (earlier) {
        addCodes(earlier.coded, given);
        return earlier.coded;
      }
      const about = { id: codebook.id, version, title: codebook.title, codes };
      const coded: CodedTexts = { codebook: about, coder, ...given };
      found.push({ number, coded });
      return coded;
    };
    codebooks.push(codebook);
    for (const { number, kind, name, origin, settings } of rows) {
      if (kind === "judge") {
        const judge = storedJudge.parse(JSON.parse(settings ?? "null"));
        const { rankings, uncoded } = await verdictsBy(number);
        const coded = keep(
          number,
          { kind, name, origin, judge },
          { rankings: only(respondents, rankings), uncoded: only(respondents, uncoded) },
        );
        if (coded) coded.answered = withReplies(coded.answered, await judgeDays(db, number));
      }
      if (kind === "person") {
        const codings = await listCodings(db, number);
        const revised = codings.flatMap((coding) =>
          coding.first_codes === null ? [] : { ...coding, codes: coding.first_codes },
        );
        const revisedFrom = codesOf(revised, respondents).rankings;
        keep(number, { kind, name, origin }, { ...codesOf(codings, respondents), revisedFrom });
      }
    }
    const lastPerson = rows.findLast(({ kind }) => kind === "person");
    if (!lastPerson) continue;
    const settled = codesOf(await settledCodings(db, rows), respondents);
    keep(lastPerson.number, { kind: "settled", name: SETTLED, origin: "real" }, settled);
  }
  return { codebooks, coders: found.sort((left, right) => left.number - right.number) };
}

/** Merges one coder's codes from two questionnaire versions. For a text coded in both, the earlier codes are kept. */
function addCodes(earlier: Codes, later: Codes): void {
  const joined = (first: Codes["revisedFrom"], second: Codes["revisedFrom"]) => {
    const all = new Map(second);
    for (const [respondent, texts] of first ?? [])
      all.set(respondent, new Map([...(all.get(respondent) ?? []), ...texts]));
    return all;
  };
  earlier.rankings = joined(earlier.rankings, later.rankings);
  if (earlier.revisedFrom) earlier.revisedFrom = joined(earlier.revisedFrom, later.revisedFrom);
  earlier.uncoded = new Map([...later.uncoded, ...earlier.uncoded]);
}

export async function readVerdicts(db: Db, study: Study, coder: number, respondents: Respondents): Promise<Codes> {
  // Share equal rankings and item ids to save memory: half a million texts have only a few thousand.
  const items = new Map(study.items.map(({ id }) => [id, id]));
  const rankingOf = sharing(splitCodes);
  const rankings = new Map<string, Map<string, string[]>>();
  const uncoded = new Map<string, Record<string, number>>();
  const judged = (await respondentsJudgedBy(db, coder)).filter((id) => respondents.has(id));
  for (const some of partsWithin(judged, items.size)) {
    const rows = groupBy(await rankingsOf(db, coder, some), (row) => row.respondent);
    for (const respondent of some) {
      const texts = new Map<string, string[]>();
      const reasons: Record<string, number> = {};
      for (const row of rows.get(respondent) ?? []) {
        if (row.uncoded !== null) reasons[row.uncoded] = (reasons[row.uncoded] ?? 0) + 1;
        if (row.codes !== null) texts.set(items.get(row.item) ?? row.item, rankingOf(row.codes));
      }
      if (texts.size > 0) rankings.set(respondent, texts);
      if (Object.keys(reasons).length > 0) uncoded.set(respondent, Object.fromEntries(Object.entries(reasons).sort()));
    }
  }
  return { rankings, uncoded };
}

function codesOf(codings: Coding[], respondents: Respondents): Codes {
  const rankings = new Map<string, Map<string, string[]>>();
  // Means are summed in this order, so it must not depend on the database.
  const ordered = codings.toSorted((left, right) => (left.item < right.item ? -1 : 1));
  for (const [respondent, own] of groupBy(ordered, (coding) => coding.respondent)) {
    if (respondents.has(respondent))
      rankings.set(respondent, new Map(own.map(({ item, codes }) => [item, splitCodes(codes)])));
  }
  return { rankings, uncoded: new Map() };
}

/**
 * The human coders' agreed codes. Empty while any disagreement is open, since the easy texts alone would overstate a
 * model coder's accuracy.
 */
async function settledCodings(db: Db, coders: CoderRow[]): Promise<Coding[]> {
  const texts: ComparedText[] = [];
  for (const [round] of groupBy(coders, ({ version }) => version).values())
    texts.push(...(await comparePeople(db, round)).texts);
  return texts.some(({ state }) => state === "open") ? [] : texts.flatMap(({ outcome }) => outcome ?? []);
}

/** Adds to what is known of a judge's replies, since it may have coded several versions of the questionnaire. */
function withReplies(known: CodedTexts["answered"], replies: Awaited<ReturnType<typeof judgeDays>>) {
  const distinct = (before: string[] = [], added: string[]) => [...new Set([...before, ...added])].sort();
  return {
    days: distinct(
      known?.days,
      replies.map(({ day }) => day),
    ),
    reportedModels: distinct(
      known?.reportedModels,
      replies.flatMap(({ reported_model }) => reported_model ?? []),
    ),
  };
}
