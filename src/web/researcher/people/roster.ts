import { isIncluded, type Participant } from "../../../analysis/dataset.js";
import type { Origin } from "../../../base/origin.js";
import { readParticipants } from "../../../dataset/participants.js";
import { seenByParticipant } from "../../../dataset/seen.js";
import { readWordings } from "../../../dataset/wordings.js";
import type { ConditionCount } from "../../../humans/assignment.js";
import { answerTo } from "../../../instrument/answer.js";
import { questionnaire } from "../../../instrument/questionnaire.js";
import { findParticipant } from "../../../store/participants/reads.js";
import { listExplanations } from "../../../store/participants/search.js";
import {
  assignmentsIn,
  countCohort,
  EVERYONE,
  overridesIn,
  pageTimesIn,
  spanBefore,
} from "../../../store/samples/participants.js";
import type { Store } from "../../../store/store.js";
import type { Db } from "../../../store/tables.js";
import { editionAnswered, versionAndLanguage } from "../../../study/languages/answered.js";
import { allVersions } from "../../../study/languages/editions.js";
import { severalLanguages } from "../../../study/languages/variable.js";
import { withoutMarks } from "../../../study/prose.js";
import { standingOf } from "../../../study/standing.js";
import type { Study } from "../../../study/study.js";
import { pageOf } from "../forms.js";
import { asShown, wholeAnswer } from "../wording.js";

const PAGE_SIZE = 50;

/** Quality flags are slow to compute, so a larger sample is loaded in chunks of STRETCH_SIZE. */
const MOST_IN_ONE_LIST = 5000;
const STRETCH_SIZE = 1000;

const GROUPS: Record<string, { label: string; has(participant: Participant): boolean }> = {
  "": { label: "Everyone", has: () => true },
  analysed: { label: "Analysed", has: isIncluded },
  flagged: { label: "Flagged", has: ({ flags }) => flags.length > 0 },
  excluded: { label: "Excluded", has: (one) => standingOf(one) === "finished" && one.exclusions.length > 0 },
  unfinished: { label: "Did not finish", has: (one) => !one.uncounted && standingOf(one) !== "finished" },
};

const sampleOf = (study: Study, origin: Origin) => ({ study: study.id, version: allVersions(study), origin });

function summaryOf(participant: Participant) {
  const { id, status, source, condition, stratum, seconds, flags, exclusions, override } = participant;
  return {
    id,
    status,
    source,
    condition,
    stratum,
    language: participant.language,
    seconds,
    flags,
    exclusions,
    override,
    standing: standingOf(participant),
    analysed: isIncluded(participant),
  };
}

/** Loads one chunk of participants (0 is the newest), and lists all the chunks. */
async function readStretch(db: Db, study: Study, origin: Origin, wanted: string) {
  const cohort = sampleOf(study, origin);
  const total = await countCohort(db, cohort);
  const size = total > MOST_IN_ONE_LIST ? STRETCH_SIZE : MOST_IN_ONE_LIST;
  const all = Array.from({ length: Math.ceil(total / size) }, (_, index) => {
    const [first, last] = [Math.max(1, total - (index + 1) * size + 1), total - index * size];
    return [String(index), `${first.toLocaleString("en")} to ${last.toLocaleString("en")}`];
  });
  const chosen = Math.max(
    0,
    all.findIndex(([id]) => id === wanted),
  );
  const span = await spanBefore(db, cohort, chosen * size, size);
  const stretches = { all, chosen: String(chosen), label: all[chosen]?.[1], total };
  return { everyone: await readParticipants(db, study, origin, span), stretches };
}

/** One page of participants, newest first, with their quality flags. */
export async function readRoster(
  store: Store,
  study: Study,
  { origin, ...filter }: { origin: Origin } & Record<"group" | "condition" | "language" | "page" | "stretch", string>,
) {
  const { group, condition, language, page, stretch } = filter;
  const { everyone, stretches } = await store.snapshot((db) => readStretch(db, study, origin, stretch));
  const inCondition = everyone
    .filter((participant) => !condition || participant.condition === condition)
    .filter((participant) => !language || participant.language === language);
  const groups = Object.entries(GROUPS).map(([id, { label, has }]) => ({ id, label, people: inCondition.filter(has) }));
  const chosen = groups.find(({ id }) => id === group)?.people ?? inCondition;
  return {
    anyone: everyone.length > 0,
    stretches,
    conditions: study.conditions,
    languages: severalLanguages(study),
    groups: groups.map(({ people, ...named }) => ({ ...named, size: people.length, current: people === chosen })),
    list: pageOf(chosen.toReversed().map(summaryOf), page, PAGE_SIZE),
  };
}

/** Joins the passages shown before a question, skipping leading ones that `before` has too. */
function newIn(story: string[], before: string[] = []) {
  const first = story.findIndex((passage, index) => passage !== before[index]);
  return first < 0 ? "" : story.slice(first).join("\n\n");
}

/** All that is stored about one participant, except their recruitment panel ID and codes. */
export function readRecord(store: Store, study: Study, { origin, id }: { origin: Origin; id: string }) {
  return store.snapshot(async (db) => {
    const sample = sampleOf(study, origin);
    const { number = 0, version = "" } = (await findParticipant(db, study.id, id)) ?? {};
    const span = { first: number, last: number };
    const [participant] = await readParticipants(db, study, origin, span);
    if (!participant) return null;
    const { condition, answers, draws, notAsked } = participant;
    const { demographics: wordings } = (await readWordings(db, study, origin, span)).study;
    const demographics = new Map(Object.entries(participant.demographics));
    const reasons = await listExplanations(db, sample, { participant: id });
    const asked = condition === null ? undefined : questionnaire(editionAnswered(study, version), condition);
    const drawn = asked?.draws.map(({ id, label, values }) => ({
      label,
      words: values.find((value) => value.id === draws?.get(id))?.words ?? {},
      id,
    }));
    const words = new Map(drawn?.flatMap((draw) => Object.entries(draw.words)));
    const seen = await seenByParticipant(db, study, id);
    const given = [...(asked?.items.values() ?? [])].flatMap(({ item }) =>
      seen && answerTo(item, answers) ? asShown(study, seen, item.id) : [],
    );
    return {
      ...summaryOf(participant),
      draws: drawn?.map(({ id, label }) => ({ label, text: withoutMarks(study, words.get(id)) })) ?? [],
      demographics: wordings
        .filter(({ id }) => !notAsked?.includes(id))
        .map((item) => ({ id: item.id, answer: wholeAnswer(withoutMarks(study, item), answerTo(item, demographics)) })),
      answers: given.map(({ item, story, text }, index) => ({
        id: item.id,
        text,
        story: newIn(story, given[index - 1]?.story),
        answer: wholeAnswer(item, answerTo(item, answers)),
        explanation: reasons.find((reason) => reason.item === item.id)?.explanation,
      })),
      pages: await pageTimesIn(db, sample, span),
      overrides: await overridesIn(db, sample, span),
    };
  });
}

export async function readAssignments(store: Store, study: Study, { origin, page }: { origin: Origin; page: string }) {
  const log = pageOf((await assignmentsIn(store.reader, sampleOf(study, origin), EVERYONE)).reverse(), page, PAGE_SIZE);
  const rows = log.rows.map((row) => ({
    ...row,
    ...versionAndLanguage(study, row.version),
    counts: JSON.parse(row.counts) as ConditionCount[],
  }));
  return { conditions: study.conditions, languages: severalLanguages(study), list: { ...log, rows } };
}
