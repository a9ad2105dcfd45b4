import { CompiledQuery } from "kysely";
import { onTestFinished } from "vitest";
import type { Origin } from "../../src/base/origin.js";
import { seededRandom } from "../../src/base/random.js";
import { readParticipants } from "../../src/dataset/participants.js";
import { visitOf } from "../../src/humans/tokens.js";
import type { Store } from "../../src/store/store.js";
import type { Study } from "../../src/study/study.js";
import { openDashboard } from "../../src/web/researcher/dashboard.js";
import { type ServerOptions, startServer } from "../../src/web/server.js";
import { localJob, localRunner } from "./local-programs.js";
import { scratchStore } from "./store.js";
import { smallStudy } from "./study.js";
import { type Cookies, Visitor } from "./visitor.js";

export const DEMOGRAPHICS = [
  {
    id: "gender",
    type: "choice",
    text: "Your gender?",
    required: false,
    options: ["female", "male", "nonbinary"].map((id) => ({ id, label: id })),
  },
  { id: "age", type: "number", text: "Your age?", integer: true, min: 1, max: 120 },
];

const FIELDING = {
  strata: [{ item: "gender" }, { item: "age", bands: [25, 35] }],
  eligibility: [{ item: "age", min: 18 }],
};

export const PROLIFIC = {
  id: "prolific",
  type: "prolific",
  exits: Object.fromEntries(
    ["complete", "declined", "screenedOut", "full", "withdrawn"].map((kind) => [
      kind,
      { url: `https://panel.example/complete?cc=${kind}` },
    ]),
  ),
};

/** One page with every kind of item. */
export const EVERY_ITEM = [
  {
    id: "all",
    pages: [
      {
        id: "mixed",
        title: "A bit of everything",
        groups: [
          {
            items: [
              { id: "rating", text: "{name} is helpful.", explain: "optional" },
              { id: "extra", text: "{name} is polite.", required: false, explain: "required" },
              {
                id: "pick",
                type: "choice",
                text: "Which tour?",
                explain: "required",
                options: ["short", "long"].map((id) => ({ id, label: `The ${id} one` })),
              },
              { id: "tip", type: "number", text: "How much would you tip?", min: 0, max: 2000 },
              { id: "remark", type: "text", text: "Anything else?", required: false, maxLength: 300 },
            ],
          },
        ],
      },
    ],
  },
];

/** The small study with demographics, strata and an age limit. `fielding` adds to those. */
export function fieldedStudy({ fielding = {}, ...changes }: Record<string, any> = {}): Promise<Study> {
  return smallStudy({ demographics: DEMOGRAPHICS, fielding: { ...FIELDING, ...fielding }, ...changes });
}

/** Serves `fieldedStudy(changes)`, or `options.study`, on a clock that moves only when told to. */
export async function startSurvey(changes: object = {}, options: Partial<ServerOptions> & { study?: Study } = {}) {
  const study = options.study ?? (await fieldedStudy(changes));
  const store = options.store ?? (await scratchStore());
  const logged: string[] = [];
  let time = Date.now();
  const server = await startServer({
    store,
    studies: [study],
    now: () => new Date(time),
    random: seededRandom("survey"),
    log: (line) => logged.push(line),
    environment: {},
    // In the test's own thread, the dashboard shares its clock and its store.
    openDashboard: (context) =>
      openDashboard(context, { newRunner: () => localRunner(context), startJob: () => localJob(context) }),
    ...options,
  });
  onTestFinished(() => server.close());
  const link = `${server.url}/s/${study.id}`;

  const arrive = (query = "", cookies?: Cookies) => new Visitor({}, cookies).open(link + query);
  const rowOf = async (person: Visitor) => (await visitOf(store.reader, person.token))!;
  const join = async (query = "", demographics: Record<string, any> = {}, cookies?: Cookies) => {
    const person = await (await arrive(query, cookies)).post();
    if (person.pageId === "_demographics") await person.answer(demographics);
    const { id, condition } = await rowOf(person);
    return Object.assign(person, { id, condition });
  };
  return {
    study,
    store,
    server,
    link,
    logged,
    arrive,
    join,
    rowOf,
    clock: {
      advance({ minutes = 0, seconds = 0 }) {
        time += minutes * 60_000 + seconds * 1000;
      },
    },
    /** People who consent and give their demographics all at once. */
    enrol: (length: number, demographics = {}) => Promise.all(Array.from({ length }, () => join("", demographics))),
    participants: (origin: Origin = "real") =>
      store.snapshot(async (db) =>
        (await readParticipants(db, study, origin)).map((one) => ({ ...one, answers: new Map(one.answers) })),
      ),
    rows: (table: any): Promise<any[]> => store.reader.selectFrom(table).selectAll().execute(),
  };
}

export function tally(values: unknown[]): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const value of values) counts[String(value)] = (counts[String(value)] ?? 0) + 1;
  return counts;
}

/** Makes every write fail from now on, until the returned function is called. SQLite only. */
export async function breakWrites(store: Store, table = "saved_pages"): Promise<() => Promise<unknown>> {
  const run = (sql: string) => store.write((db) => db.executeQuery(CompiledQuery.raw(sql)));
  // The file may not grow and each write needs it to, so SQLite itself reports a full disk.
  await run("CREATE TABLE ballast (bytes blob)");
  await run(`CREATE TRIGGER grow AFTER INSERT ON ${table} BEGIN INSERT INTO ballast VALUES (zeroblob(1000000)); END`);
  await run("PRAGMA max_page_count = 1");
  return () => run("PRAGMA max_page_count = 1000000");
}
