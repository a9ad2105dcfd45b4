// Quotas: the population's margins, as shares of the target. They count real people, in all versions and languages.
import { memoized } from "../base/memoized.js";
import { sumOf } from "../base/sum-of.js";
import { countFinishers } from "../store/participants/places.js";
import {
  type Answered,
  answersOfActive,
  answersOfFinishers,
  countWithdrawals,
  visitNumbers,
} from "../store/participants/quotas.js";
import { demographicsOf } from "../store/participants/visits.js";
import type { Store } from "../store/store.js";
import type { Db } from "../store/tables.js";
import {
  type Category,
  categoryOf,
  groupOf,
  type Member,
  type PopulationGroup,
  populationOf,
} from "../study/population.js";
import type { Study } from "../study/study.js";
import { activeSince, totalOf } from "./recruitment.js";
import type { Demographics } from "./strata.js";
import type { LiveSurvey } from "./survey.js";

export interface Quota {
  /** The label of its group, if it is a category of one of several. */
  group: string | null;
  /** A demographic item's id, or `language`. */
  item: string;
  label: string;
  places: number;
}

/** A share of the target that is a whole number may come out a little above it in floating point. */
const ROUNDING_ERROR = 1e-12;
/** Someone else's visit can replace a finisher's and leave all totals the same, so no count is kept for longer. */
const RECOUNT_MS = 60_000;

/** The study's quotas, and a function that gives the places in that list of those that someone is in. */
const quotasOf = memoized((study: Study) => {
  const [population, { target }] = [populationOf(study), study.definition.fielding];
  if (!population?.quotas || !target) return null;
  const { by, groups } = population;
  const quotas: Quota[] = [];
  const indexes = new Map<PopulationGroup | Category | undefined, number>();
  // Rounding up gives every margin at least as many places as the target, so none closes before the target is met.
  const add = (part: PopulationGroup | Category, share: number, names: Pick<Quota, "group" | "item">) => {
    indexes.set(part, quotas.length);
    quotas.push({ ...names, label: part.label, places: Math.ceil(share * target * (1 - ROUNDING_ERROR)) });
  };
  if (by) for (const group of groups) add(group, group.share, { group: null, item: by === "language" ? by : by.id });
  for (const { label, share, margins } of groups)
    for (const { variable, categories } of margins)
      for (const one of categories) add(one, share * one.share, { group: by && label, item: variable.id });

  const holding = (member: Member) => {
    const group = groupOf(population, member);
    const categories = group?.margins.map((margin) => categoryOf(margin, member.demographics)) ?? [];
    return [group, ...categories].flatMap((part) => indexes.get(part) ?? []);
  };
  const [ownLanguage = study.definition.language] = study.definition.languages ?? [];
  const count = (people: Answered[]) => {
    const counts = quotas.map(() => 0);
    for (const row of people)
      for (const index of holding({ demographics: demographicsOf(row), language: row.language ?? ownLanguage }))
        counts[index] = (counts[index] ?? 0) + row.total;
    return counts;
  };
  return { quotas, holding, count };
});

/** Each quota with the people in it. Empty if the study has none. */
export async function quotaCounts(db: Db, study: Study, now: Date) {
  const rules = quotasOf(study);
  if (!rules) return [];
  const since = activeSince(study, now);
  const finished = rules.count(
    await answersOfFinishers(db, study.id, 0, (await visitNumbers(db, study.id, since)).next),
  );
  const active = rules.count(await answersOfActive(db, study.id, since));
  return rules.quotas.map((quota, index) => ({ ...quota, finished: finished[index] ?? 0, active: active[index] ?? 0 }));
}

/** The finishers in each quota among the visits before `below`, none of which was active when they were counted. */
interface EarlierFinishers {
  below: number;
  counts: number[];
  countedAt: number;
  /** The store's totals of these finishers and of all withdrawals. If either changes, `counts` is out of date. */
  totals: string;
}

/** By the study's revision. Counting every finisher for each arrival would slow a large study down. */
const earlierFinishers = memoized((_: Store) => new Map<string, EarlierFinishers>());

/** Whether someone with these answers is in a quota with no place left. Call it in the write that admits them. */
export async function isOverQuota(db: Db, survey: LiveSurvey, demographics: Demographics): Promise<boolean> {
  const { study, store } = survey;
  const rules = quotasOf(study);
  const own = rules?.holding({ demographics, language: study.definition.language }) ?? [];
  if (!rules || own.length === 0) return false;

  const now = survey.now();
  const since = activeSince(study, now);
  const { next, firstActive } = await visitNumbers(db, study.id, since);
  const finishers = totalOf(await countFinishers(db, study.id, "real"));
  const withdrawals = await countWithdrawals(db, study.id);
  const splitAt = async (below: number) => {
    const later = await answersOfFinishers(db, study.id, below, next);
    return { later, totals: `${finishers - sumOf(later, ({ total }) => total)} ${withdrawals}` };
  };

  let earlier = earlierFinishers(store).get(study.revision);
  let split = earlier && Math.abs(now.getTime() - earlier.countedAt) < RECOUNT_MS && (await splitAt(earlier.below));
  if (!earlier || !split || split.totals !== earlier.totals) {
    split = await splitAt(firstActive);
    const counts = rules.count(await answersOfFinishers(db, study.id, 0, firstActive));
    earlier = { below: firstActive, counts, countedAt: now.getTime(), totals: split.totals };
    earlierFinishers(store).set(study.revision, earlier);
  }
  const { counts } = earlier;
  const recent = rules.count([...split.later, ...(await answersOfActive(db, study.id, since))]);
  return own.some((index) => (counts[index] ?? 0) + (recent[index] ?? 0) >= (rules.quotas[index]?.places ?? 0));
}
