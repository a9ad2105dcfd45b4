import { groupBy } from "../../base/group-by.js";
import { sharing } from "../../base/sharing.js";
import { sumOf } from "../../base/sum-of.js";
import { countUnasked } from "../../store/calls/respondents.js";
import type { StoredSetup } from "../../store/calls/setups.js";
import { chunks } from "../../store/rows.js";
import { type CallColumns, callsIn, type Outcome, rangesOf } from "../../store/samples/cells.js";
import type { Db } from "../../store/tables.js";
import type { Study } from "../../study/study.js";
import { storedChecks, unplannedChecks } from "../asking/checks.js";
import type { PlannedSetup } from "../setups/planned-setup.js";

export type SetupAccount = Awaited<ReturnType<typeof readAccount>>;

/** More than in other reads, since no reply's text is among the columns. */
const CELLS_AT_A_TIME = 6000;
const CALLS_ON_PAGE = 256;

/** What some calls' attempts cost, and who answered them. A total is NaN if a part of it is unknown. */
class Bill {
  inputTokens = 0;
  outputTokens = 0;
  picodollars = 0;
  readonly hosts = new Set<string | null>();
  readonly days = new Set<string | null>();
  readonly reportedModels = new Set<string | null>();
  /** The last attempt counted for each call, since cells may share a call. A Map of a million calls would be slow. */
  private readonly pageOf = sharing((_: number) => new Uint16Array(CALLS_ON_PAGE));

  add({ order, call, host, rest, input_tokens, output_tokens, picodollars }: CallColumns) {
    let [pageNumber, page] = [0, this.pageOf(0)];
    for (let next = 0; next < order.length; next++) {
      const row = order[next] as number;
      const outcome = rest[row] as Outcome;
      if (row === 0 || host[row] !== host[row - 1]) this.hosts.add(host[row] ?? null);
      if (row === 0 || outcome !== rest[row - 1]) {
        this.days.add(outcome.day);
        this.reportedModels.add(outcome.reported_model);
      }
      const wanted = Math.floor((call[row] as number) / CALLS_ON_PAGE);
      if (wanted !== pageNumber) [pageNumber, page] = [wanted, this.pageOf(wanted)];
      const place = (call[row] as number) % CALLS_ON_PAGE;
      const own = outcome.attempt ?? 0;
      if (own <= (page[place] as number)) continue;
      page[place] = own;
      this.inputTokens += input_tokens[row] ?? Number.NaN;
      this.outputTokens += output_tokens[row] ?? Number.NaN;
      this.picodollars += picodollars[row] ?? Number.NaN;
    }
  }
}

/** How the planned calls ended. */
class Tally {
  readonly unrated = { refused: 0, blocked: 0, cut_off: 0, unreadable: 0, failed: 0, pending: 0 };
  readonly ratedByAttempt: number[] = [];
  private readonly repeatsOf: Map<number, number>;

  constructor(setups: StoredSetup[]) {
    this.repeatsOf = new Map(setups.map(({ number, repeats }) => [number, repeats]));
  }

  add({ ended, setup, repeat, part, rest }: CallColumns) {
    const { unrated, ratedByAttempt, repeatsOf } = this;
    let [current, repeats] = [-1, 0];
    for (let next = 0; next < ended.length; next++) {
      const row = ended[next] as number;
      if (setup[row] !== current) [current, repeats] = [setup[row] as number, repeatsOf.get(setup[row] as number) ?? 0];
      // A request for many items counts once, and repeats that are no longer planned not at all.
      if (part[row] || (repeat[row] as number) > repeats) continue;
      const { state, counted } = rest[row] as Outcome;
      if (state === "rated") ratedByAttempt[counted - 1] = (ratedByAttempt[counted - 1] ?? 0) + 1;
      else unrated[state]++;
    }
  }
}

async function countPlanned(db: Db, setups: StoredSetup[]): Promise<number> {
  let planned = sumOf(setups, (row) => row.repeats * row.calls_per_repeat + storedChecks(row).checkCalls);
  for (const [repeats, sameRepeats] of groupBy(setups, (row) => row.repeats))
    for (const numbers of chunks(sameRepeats.map(({ number }) => number)))
      planned -= await countUnasked(db, numbers, repeats);
  return planned;
}

/**
 * Counts the planned calls by state, with their total cost and the models and hosts that answered. A caller that needs
 * the answers too gives its own `read`, so that the calls are read once.
 */
export async function readAccount(db: Db, setup: StoredSetup | StoredSetup[], read: typeof callsIn = callsIn) {
  const setups = [setup].flat();
  const [tally, bill] = [new Tally(setups), new Bill()];
  let like: Outcome | undefined;
  for await (const range of rangesOf(db, setups, CELLS_AT_A_TIME)) {
    const columns = await read(db, { ...range, like });
    like = columns.rest.findLast(({ day }) => day !== null);
    tally.add(columns);
    bill.add(columns);
  }
  const ratedByAttempt = Array.from(tally.ratedByAttempt, (count) => count ?? 0);
  const calls = { rated: sumOf(ratedByAttempt, (count) => count), ...tally.unrated };
  const known = (total: number) => (Number.isNaN(total) ? null : total);
  const named = (names: Bill["hosts"]) => [...names].flatMap((name) => name ?? []).sort();
  return {
    calls: { ...calls, pending: (await countPlanned(db, setups)) - sumOf(Object.values(calls), (ended) => ended) },
    ratedByAttempt,
    spent: {
      inputTokens: known(bill.inputTokens),
      outputTokens: known(bill.outputTokens),
      usd: known(bill.picodollars / 1e12),
    },
    reportedModels: named(bill.reportedModels),
    hosts: named(bill.hosts),
    days: named(bill.days),
  };
}

/** The states of only those calls of a stored setup that a plan asks for. Other runs may have asked for more. */
export async function plannedCalls(db: Db, study: Study, row: StoredSetup, planned: PlannedSetup) {
  const { repeats, callsPerRepeat, checkCalls } = planned;
  const narrowed = { ...row, repeats, calls_per_repeat: callsPerRepeat, settings: JSON.stringify({ checkCalls }) };
  const without = unplannedChecks(study, planned);
  return (await readAccount(db, narrowed, (db, range) => callsIn(db, { ...range, without }))).calls;
}
