import { isIncluded, type Participant } from "../../../analysis/dataset.js";
import type { Origin } from "../../../base/origin.js";
import { readParticipants } from "../../../dataset/participants.js";
import { readWordings } from "../../../dataset/wordings.js";
import type { Count } from "../../../humans/assignment.js";
import { questionnaire } from "../../../instrument/questionnaire.js";
import { listAssignments, listOverrides, listPageTimes } from "../../../store/participants/reads.js";
import { listExplanations } from "../../../store/participants/search.js";
import type { Store } from "../../../store/store.js";
import type { Study } from "../../../study/study.js";
import { pageOf } from "../forms.js";
import { answerInWords } from "../wording.js";

const PAGE_SIZE = 50;

const GROUPS: Record<string, { label: string; has(participant: Participant): boolean }> = {
  "": { label: "Everyone", has: () => true },
  analysed: { label: "Analysed", has: isIncluded },
  flagged: { label: "Flagged", has: ({ flags }) => flags.length > 0 },
  excluded: { label: "Excluded", has: ({ exclusions }) => exclusions.length > 0 },
  unfinished: { label: "Did not finish", has: ({ status }) => status !== "complete" },
};

const sampleOf = ({ id, version }: Study, origin: Origin) => ({ study: id, version, origin });

function summaryOf(participant: Participant) {
  const { answers, demographics, pageOrder, ...summary } = participant;
  return { ...summary, analysed: isIncluded(participant) };
}

/** One page of participants, the latest first, flagged by the very code that the analyses use. */
export async function readRoster(
  store: Store,
  study: Study,
  { origin, group, condition, page }: { origin: Origin; group: string; condition: string; page: string },
) {
  const everyone = await store.snapshot((db) => readParticipants(db, study, origin));
  const inCondition = everyone.filter((participant) => !condition || participant.condition === condition);
  const groups = Object.entries(GROUPS).map(([id, { label, has }]) => ({ id, label, people: inCondition.filter(has) }));
  const chosen = groups.find(({ id }) => id === group)?.people ?? inCondition;
  return {
    anyone: everyone.length > 0,
    conditions: study.conditions,
    groups: groups.map(({ people, ...named }) => ({ ...named, size: people.length, current: people === chosen })),
    list: pageOf(chosen.toReversed().map(summaryOf), page, PAGE_SIZE),
  };
}

/** All that is stored about one participant, except what ties them to a panel. */
export function readRecord(store: Store, study: Study, { origin, id }: { origin: Origin; id: string }) {
  return store.snapshot(async (db) => {
    const sample = sampleOf(study, origin);
    const participant = (await readParticipants(db, study, origin)).find((one) => one.id === id);
    if (!participant) return null;
    const { condition, answers, demographics } = participant;
    const own = <Row extends { id: string }>(rows: Row[]) => rows.filter((row) => row.id === id);
    const { demographics: wordings } = (await readWordings(db, study, origin)).study;
    const asked = wordings.filter(({ id }) => !participant.notAsked?.includes(id));
    const reasons = await listExplanations(db, sample, { participant: id });
    const items = condition === null ? [] : [...questionnaire(study, condition).items.values()];
    return {
      ...summaryOf(participant),
      demographics: asked.map((item) => ({ ...item, answer: answerInWords(item, demographics[item.id]) })),
      answers: items
        .filter(({ item }) => answers.has(item.id))
        .map(({ item }) => ({
          ...item,
          answer: answerInWords(item, answers.get(item.id)),
          explanation: reasons.find((reason) => reason.item === item.id)?.explanation,
        })),
      pages: own(await listPageTimes(db, sample)),
      overrides: own(await listOverrides(db, sample)),
    };
  });
}

export async function readAssignments(store: Store, study: Study, { origin, page }: { origin: Origin; page: string }) {
  const log = pageOf((await listAssignments(store.reader, sampleOf(study, origin))).reverse(), page, PAGE_SIZE);
  const rows = log.rows.map((row) => ({ ...row, counts: JSON.parse(row.counts) as Count[] }));
  return { conditions: study.conditions, list: { ...log, rows } };
}
