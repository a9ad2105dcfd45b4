import { memoized } from "../base/memoized.js";
import { UserError } from "../base/user-error.js";
import { passesCheck } from "../instrument/answer.js";
import { answerVariables, type Item } from "../instrument/item.js";
import type { Presentation } from "../instrument/presentation.js";
import { itemsOf, type Page, questionnaire } from "../instrument/questionnaire.js";
import type { Answers, Value } from "../instrument/variable.js";
import type { Inclusion } from "../store/participants/tables.js";
import { addOverride } from "../store/participants/visits.js";
import type { Store } from "../store/store.js";
import type { QualityRules } from "../study/schema/fielding.js";
import type { Study } from "../study/study.js";
import type { Demographics } from "./strata.js";
import { requireParticipant } from "./withdrawal.js";

const RULE_OF = {
  attention: "attention",
  manipulation: "manipulation",
  speeding: "speeding",
  fast_pages: "fastPages",
  straight_lining: "straightLining",
  focus_loss: "focusLoss",
  resumed: "resumed",
  restarted: "resumed",
  repeated: "resumed",
} as const satisfies Record<string, keyof QualityRules>;

type Flag = keyof typeof RULE_OF;

interface QualityFacts {
  condition: string | null;
  pageOrder: string[] | null;
  presentation?: Presentation | null;
  answers: Answers;
  demographics: Demographics;
  /** The time from consent to finish. Null if they did not finish. */
  seconds: number | null;
  fastPages: number;
  focusLosses: number;
  resumed: boolean;
  /** The person returned through their recruitment panel's link and started again from the first page. */
  restarted?: boolean;
  /** Another visit with the same recruitment panel ID ended before this one did. */
  repeated?: boolean;
}

/** The quality flags that a participant raises. They are never stored, so a changed rule applies to existing data. */
export function flagsOf(study: Study, facts: QualityFacts): Flag[] {
  const rules = study.definition.fielding.quality;
  const seen = pagesSeen(study, facts);
  const failures: Item[] = [];
  for (const { checks } of seen)
    for (const item of checks) if (passesCheck(item, facts.answers) === false) failures.push(item);
  for (const item of study.demographics)
    if (item.check && passesCheck(item, new Map(Object.entries(facts.demographics))) === false) failures.push(item);
  const failed = (kind: "attention" | "manipulation") =>
    failures.filter(({ check }) => check?.kind === kind).length > (rules[kind]?.maxFailed ?? 0);
  const broken: Record<Flag, boolean> = {
    attention: failed("attention"),
    manipulation: failed("manipulation"),
    speeding: facts.seconds !== null && facts.seconds < (rules.speeding?.minSeconds ?? 0),
    fast_pages: facts.fastPages > (rules.fastPages?.maxPages ?? Infinity),
    straight_lining: !!rules.straightLining && longestRun(seen, facts.answers) > rules.straightLining.maxRun,
    focus_loss: facts.focusLosses > (rules.focusLoss?.maxTimes ?? Infinity),
    resumed: facts.resumed,
    restarted: facts.restarted ?? false,
    repeated: facts.repeated ?? false,
  };
  return (Object.keys(RULE_OF) as Flag[]).filter((flag) => broken[flag]);
}

/** The reasons to exclude a finisher from analyses: the researcher's `verdict`, or flags set to exclude. */
export function exclusionsOf(study: Study, flags: Flag[], verdict: Inclusion = "rules"): string[] {
  if (verdict !== "rules") return verdict === "exclude" ? ["researcher"] : [];
  return flags.filter((flag) => study.definition.fielding.quality[RULE_OF[flag]]?.exclude);
}

/** What the quality rules read of a page. The ratings leave out the checks, since those dictate their answer. */
function examinedIn(items: Item[]) {
  const ratings = answerVariables(items).filter(({ measure, check }) => measure === "rating" && !check);
  return { checks: items.filter(({ check }) => check), ratings: ratings.map(({ id }) => id) };
}

type Examined = ReturnType<typeof examinedIn>;
const examinedOn = memoized((page: Page) => examinedIn(itemsOf(page)));

/** The pages and their items in the order shown, or in the study file's order if none was recorded. */
function pagesSeen(study: Study, { condition, pageOrder, presentation }: QualityFacts): Examined[] {
  if (condition === null) return [];
  const { pages, items } = questionnaire(study, condition);
  const seen: Examined[] = [];
  for (const id of pageOrder ?? pages.keys()) {
    const page = pages.get(id);
    const order = presentation?.items.get(id);
    if (page) seen.push(order ? examinedIn(order.flatMap((item) => items.get(item)?.item ?? [])) : examinedOn(page));
  }
  return seen;
}

/** The longest run of equal ratings. */
function longestRun(pages: Examined[], answers: Answers) {
  let [longest, run] = [0, 0];
  let previous: Value | undefined;
  for (const { ratings } of pages) {
    for (const id of ratings) {
      const rating = answers.get(id);
      if (rating === undefined) continue;
      run = rating === previous ? run + 1 : 1;
      previous = rating;
      longest = Math.max(longest, run);
    }
  }
  return longest;
}

/** Includes or excludes a participant whatever the rules say. Every decision is kept with its reason. */
export async function overrideExclusion(
  store: Store,
  { study, id, verdict, reason }: { study: string; id: string; verdict: Inclusion; reason: string },
): Promise<void> {
  if (reason.trim() === "") throw new UserError("An override needs a reason.");
  await store.write(async (db) => {
    const { number } = await requireParticipant(db, study, id);
    await addOverride(db, {
      participant: number,
      verdict,
      reason: reason.trim(),
      decided_at: new Date().toISOString(),
    });
  });
}
