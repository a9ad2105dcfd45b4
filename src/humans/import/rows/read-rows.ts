import { groupBy } from "../../../base/group-by.js";
import { decodeAnswer } from "../../../instrument/answer.js";
import { encodeDetails } from "../../../instrument/presentation.js";
import { questionnaire } from "../../../instrument/questionnaire.js";
import type { ImportedParticipant } from "../../../store/participants/imports.js";
import { UNSTORED } from "../../../study/set-aside.js";
import type { Study } from "../../../study/study.js";
import type { SheetRow } from "../../../tables/sheet.js";
import { presentationOf } from "../../presentation.js";
import { exclusionsOf, flagsOf } from "../../quality.js";
import { stratumOf } from "../../strata.js";
import type { ImportErrors } from "../errors.js";
import { holdsValue } from "../layout.js";
import type { ImportPlan } from "../plan.js";
import { readProfileTables } from "../profile-tables.js";
import { translatedPlan } from "../translated-plan.js";
import type { RowsAtStake } from "../undecided.js";
import { isGiven, itemReader, type ReadColumn, takeCell } from "./answers.js";
import { type FlowCheck, flowChecker } from "./row-flow.js";
import { givenId, idReader, rowKey } from "./row-id.js";
import { designReader, type RowDesign } from "./row-levels.js";
import { NO_ORDERS, orderReader } from "./row-orders.js";
import { statusReader } from "./row-status.js";
import { weightReader } from "./row-weight.js";

/** The reasons for skipping a row, each with its wording in the import's report. */
export const SET_ASIDE = {
  preview: "preview",
  test: "test response",
  spam: "spam response",
  declined: "unconsenting response",
  screened: "screened-out response",
  unfinished: "unfinished response",
  empty: "unanswered response",
  unassigned: "unassigned response",
  excluded: "excluded response",
  withdrawn: "withdrawn participant's twin",
  repeated: "repeated row",
  totals: "totals row",
} as const;

export type SetAside = Record<keyof typeof SET_ASIDE, number>;

export interface ReadParticipant
  extends ImportedParticipant,
    Omit<FlowCheck, "screenedOut">,
    Omit<RowDesign, "condition" | "untold"> {
  row: number;
  /** The file's `included` column, if it has one. */
  included: boolean | undefined;
  irregular: string[];
  edition: Study;
}

export interface ReadRows {
  participants: ReadParticipant[];
  setAside: SetAside;
  /** Why each person's row was set aside, by its `rowKey`. */
  unstored: Map<string, string>;
  columns: ReadColumn[];
  /** How many ids were replaced by a hash because they could identify someone. */
  maskedIds: number;
  /** The finishers whose condition is unknown, each with the factors that leave it open. */
  unassigned: { row: number; untold: string[] }[];
  atStake: RowsAtStake;
}

export function readRows(study: Study, plan: ImportPlan, fileDigest: string, errors: ImportErrors): ReadRows {
  const none = Object.fromEntries(Object.keys(SET_ASIDE).map((kind) => [kind, 0])) as SetAside;
  const read: ReadRows = {
    participants: [],
    setAside: { ...none, totals: plan.layout.totals },
    columns: [],
    unstored: new Map(),
    maskedIds: 0,
    unassigned: [],
    atStake: { rows: [], screensOut: false },
  };
  const readersFor = (edition: Study, worded: ImportPlan) => {
    const columns = worded.fields.flatMap((field) =>
      field.sources.map((source): ReadColumn => ({ ...source, field, cells: new Map() })),
    );
    read.columns = read.columns.concat(columns);
    const answerColumns = columns.filter(({ field }) => field.kind === "answer");
    return {
      answerColumns,
      byPlace: groupBy(answerColumns, ({ field }) => field.place),
      profileTables: worded.tables,
      designOf: designReader(edition, worded, errors),
      responseOf: responseReader(edition, worded, columns, errors),
      checkFlow: flowChecker(edition, worded),
    };
  };
  const readers = new Map([[study, readersFor(study, plan)]]);
  const readersOf = (edition: Study) => {
    const found = readers.get(edition) ?? readersFor(edition, translatedPlan(plan, edition));
    readers.set(edition, found);
    return found;
  };
  const places = new Map(study.items.map(({ id }, place) => [id, place]));
  // Twinpanel's export has a status column, and its rows are kept even if they have no answers.
  const statesStatus = plan.layout.platform === "plain" && plan.metadata("status") !== undefined;
  const statusOf = statusReader(study, plan, errors);
  const ordersOf = orderReader(plan, errors);
  const weightOf = weightReader(plan, errors);
  const idOf = idReader(study, plan, fileDigest, errors);

  function readRow(row: SheetRow): ReadParticipant | keyof SetAside {
    const stated = statusOf(row);
    if ("setAside" in stated) return stated.setAside;
    const { status, origin, included } = stated;
    const told = plan.language.of(row);
    const edition = typeof told === "string" ? study : told;
    const { answerColumns, byPlace, profileTables, designOf, responseOf, checkFlow } = readersOf(edition);
    const answered = answerColumns.some((column) => isGiven(column, row));
    if (!answered && !statesStatus) return "empty";
    if (typeof told === "string" && answered && plan.language.column) {
      errors.inCell(row, plan.language.column, told);
      // The file is refused. Read in the wrong language, every label of this row would be one more error.
      return "excluded";
    }

    const isAnswered = (place = -1) => byPlace.get(place)?.some((column) => isGiven(column, row)) ?? false;
    const { condition, untold, ...design } = designOf(row, answered || status === "complete", isAnswered);
    const isKept = status !== "withdrawn";
    const response = isKept ? responseOf(row, condition) : emptyResponse(study);
    const asked = isKept && condition !== null && questionnaire(edition, condition);
    const { pages: pageOrder, ...orders } = asked
      ? ordersOf(row, asked, (id) => isAnswered(places.get(id)))
      : NO_ORDERS;
    const tables = readProfileTables(asked ? profileTables : [], row, errors);
    design.draws = new Map([...design.draws, ...tables.draws]);
    orders.items = new Map([...orders.items, ...tables.orders]);
    const { screenedOut, ...flow } = checkFlow({ ...response, pageOrder }, condition, design.draws);
    if (screenedOut && !statesStatus && !plan.map.keep?.includes("screened")) {
      read.atStake.screensOut = true;
      return "screened";
    }
    if (condition === null && status === "complete") {
      read.unassigned.push({ row: row.number, untold });
      return "unassigned";
    }

    const { id, masked } = idOf(row);
    if (masked) read.maskedIds++;
    const participant: ReadParticipant = {
      ...{ row: row.number, id, status, origin, included, condition, pageOrder, ...design, ...flow, ...response },
      details: isKept ? encodeDetails({ draws: design.draws, ...orders }) : null,
      stratum: asked ? stratumOf(study, response.demographics) : null,
      weight: isKept ? weightOf(row, status === "complete" && included !== false) : null,
      verdict: null,
      edition,
    };
    if (included !== undefined) participant.verdict = verdictFor(edition, participant, included);
    return participant;
  }

  for (const row of plan.layout.rows) {
    const result = readRow(row);
    if (typeof result === "string") read.setAside[result]++;
    else read.participants.push(result);
    if (typeof result === "string" && result in UNSTORED) {
      // Rows without an id are told apart by their place and their cells.
      const id = givenId(study, plan, row)?.id ?? JSON.stringify([row.number, row.cells]);
      read.unstored.set(rowKey(id), result);
    }
    const isAnalysed = typeof result !== "string" && result.status === "complete" && result.included !== false;
    if (isAnalysed || result === "declined") read.atStake.rows.push(row);
  }
  return read;
}

type Response = Pick<ReadParticipant, "demographics" | "answers" | "explanations" | "irregular">;

function emptyResponse({ items }: Study): Response {
  return { demographics: {}, answers: new Array(items.length), explanations: [], irregular: [] };
}

function responseReader(study: Study, plan: ImportPlan, columns: ReadColumn[], errors: ImportErrors) {
  const explanations = columns.filter(({ field }) => field.kind === "explanation");
  const answers = columns.filter(({ field }) => field.kind !== "explanation");
  const readers = [...groupBy(answers, ({ field }) => field.item)].map(([item, sources]) => ({
    ...sources[0].field,
    answerIn: itemReader(item, sources, plan, errors),
  }));

  return (row: SheetRow, condition: string | null) => {
    const response = emptyResponse(study);
    for (const { item, kind, place, answerIn } of readers) {
      const given = answerIn(row, condition);
      if (!given) continue;
      if (given.irregular) response.irregular.push(item.id);
      if (kind === "demographic") Object.assign(response.demographics, given.answer);
      else response.answers[place] = given.stored;
    }
    for (const source of explanations) {
      const { field, column } = source;
      const text = takeCell(source, row, condition, errors)?.value;
      if (typeof text !== "string") continue;
      if (response.answers[field.place] !== undefined) response.explanations[field.place] = text;
      else if (holdsValue(row, column)) errors.inCell(row, column, `explains no answer to ${field.item.id}`);
    }
    return response;
  };
}

/**
 * The manual inclusion or exclusion needed to match the file's `included` column. The study's rules alone can disagree
 * with it, since response times are not imported.
 */
function verdictFor(study: Study, participant: ImportedParticipant, included: boolean): ImportedParticipant["verdict"] {
  const { status, condition, pageOrder, details } = participant;
  if (status !== "complete") return null;
  const answers = new Map(
    study.items.flatMap((item, place) => {
      const answer = participant.answers[place];
      return answer === undefined ? [] : Object.entries(decodeAnswer(item, answer));
    }),
  );
  const stored = { condition, page_order: pageOrder && JSON.stringify(pageOrder), presentation: details };
  const unrecorded = { seconds: null, fastPages: 0, focusLosses: 0, resumed: false };
  const facts = { ...participant, ...unrecorded, answers, presentation: presentationOf(study, stored) };
  const passes = exclusionsOf(study, flagsOf(study, facts)).length === 0;
  if (passes === included) return null;
  return included ? "include" : "exclude";
}
