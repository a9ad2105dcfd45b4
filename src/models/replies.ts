import { entryOf } from "../base/record.js";
import { UserError } from "../base/user-error.js";
import { encodeAnswer } from "../instrument/answer.js";
import type { Value } from "../instrument/variable.js";
import type { StoredReading } from "../store/calls/attempts.js";
import { callsReadBefore } from "../store/calls/calls.js";
import { type CellFilter, pageOfReplies } from "../store/calls/cell-reads.js";
import { respondentId } from "../store/calls/respondents.js";
import { RULES_VERSION } from "../store/calls/set-aside.js";
import type { StoredSetup } from "../store/calls/setups.js";
import type { StoredCallState } from "../store/calls/tables.js";
import { idsAskedToWithdraw } from "../store/participants/withdrawals.js";
import type { Db } from "../store/tables.js";
import { editionAnswered } from "../study/languages/answered.js";
import { editionsOf } from "../study/languages/editions.js";
import type { Study } from "../study/study.js";
import { answerOf, shownAnswer } from "./forms/answer-form.js";
import { answerReader } from "./forms/answer-reader.js";
import { partReadings } from "./forms/questionnaire-reader.js";
import { shownItem, storedPresentations } from "./respondents.js";
import { setupsOfSample, withTwinsJoined } from "./setups/across-corrections.js";

const PAGE_SIZE = 1000;

/** A model respondent's outcome for one item: its first readable reply, or else its last. */
export interface ModelReply {
  /** A cursor for paging: pass it as `after` to get the next page. */
  cell: number;
  /** Ids as they appear in the exported data. */
  setup: string;
  respondent: string;
  condition: string;
  item: string;
  repeat: number;
  /** The call's row number, and its hash. */
  call: number;
  callId: string;
  attempt: number;
  state: StoredCallState;
  /** The answer on the study's scale, as JSON if it has several values. Null if the model gave none. */
  value: Value | null;
  shownValue: Value | null;
  reason: string | null;
  explanation: string;
  text: string;
  reasoning: string | null;
  reportedModel: string | null;
  host: string | null;
}

export { respondentId };

/** The model configurations to analyse for this version of one edition. Throws if `rereadAnswers` must run first. */
async function setupsOfVersion(db: Db, study: Study): Promise<StoredSetup[]> {
  const setups = (await setupsOfSample(db, study)).analysed;
  if (
    setups.some(({ rules_version }) => rules_version < RULES_VERSION) ||
    (await callsReadBefore(db, answerReader)).length > 0
  ) {
    throw new UserError("The stored replies must be read again first: run twinpanel status, or call rereadAnswers.");
  }
  // Withhold replies to prompts that quote a participant who has asked to withdraw: they may repeat those words.
  const leaving = await idsAskedToWithdraw(db, study.id);
  return setups.filter(({ twin_of }) => twin_of === null || !leaving.has(twin_of));
}

/** The model configurations to analyse in all of the study's languages, those of its own first. */
export async function setupsOfEditions(db: Db, study: Study): Promise<StoredSetup[]> {
  const rows: StoredSetup[][] = [];
  for (const edition of editionsOf(study)) rows.push(await setupsOfVersion(db, edition));
  return withTwinsJoined(db, study, rows.flat());
}

interface ReplyPage extends CellFilter {
  after?: number;
  limit?: number;
  /** The result of `storedPresentations`, so that it is not read again for each page. */
  presentations?: Awaited<ReturnType<typeof storedPresentations>>;
}

/** One page of a model configuration's replies. Pending calls are left out. */
export async function readReplies(
  db: Db,
  study: Study,
  setup: StoredSetup,
  { after = 0, limit = PAGE_SIZE, presentations, ...filter }: ReplyPage = {},
): Promise<ModelReply[]> {
  const edition = editionAnswered(study, setup.version);
  const presentationOf = presentations ?? (await storedPresentations(db, edition, [setup.number]));
  const parts = new Map<number, StoredReading[]>();
  return (await pageOfReplies(db, setup.number, filter, after, limit)).map((stored) => {
    if (stored.part !== null && stored.value !== null && !parts.has(stored.call))
      parts.set(stored.call, partReadings(stored.value));
    const row = { ...stored, ...parts.get(stored.call)?.[stored.part ?? 0] };
    const item = shownItem(edition, presentationOf(setup.number, row.condition, row.repeat), row.item);
    const answer = item && row.value !== null ? answerOf(item, setup.scale, row.value) : null;
    const value = item && answer ? (entryOf(answer, item.id) ?? encodeAnswer(item, answer)) : null;
    return {
      cell: row.number,
      setup: setup.id,
      respondent: respondentId(setup.id, row.condition, row.repeat),
      condition: row.condition,
      item: row.item,
      repeat: row.repeat,
      call: row.call,
      callId: row.id,
      attempt: row.attempt,
      state: row.state,
      value,
      shownValue: item && answer ? shownAnswer(item, setup.scale, answer) : null,
      reason: row.state === "failed" ? row.error : row.reason,
      explanation: row.explanation ?? "",
      text: row.text ?? "",
      reasoning: row.reasoning,
      reportedModel: row.reported_model,
      host: row.host,
    };
  });
}

/**
 * Yields every model reply to this version of the study, in all its languages. It holds one page in memory, and no
 * connection between pages.
 */
export async function* streamReplies(
  db: Db,
  study: Study,
  { setup: wanted, ...filter }: CellFilter & { setup?: string } = {},
): AsyncGenerator<ModelReply> {
  for (const setup of await setupsOfEditions(db, study))
    if (wanted === undefined || setup.id === wanted) yield* repliesOf(db, study, setup, filter);
}

export async function* repliesOf(db: Db, study: Study, setup: StoredSetup, filter?: CellFilter) {
  const presentations = await storedPresentations(db, editionAnswered(study, setup.version), [setup.number]);
  for (let after: number | undefined = 0; after !== undefined; ) {
    const page = await readReplies(db, study, setup, { ...filter, after, presentations });
    yield* page;
    after = page[PAGE_SIZE - 1]?.cell;
  }
}
