import { once } from "node:events";
import { readdirSync } from "node:fs";
import { connect, createServer } from "node:net";
import { expect, inject, onTestFinished, test } from "vitest";
import { addSpending, listSpending } from "../../src/store/calls/attempts.js";
import { openStore, type Store } from "../../src/store/store.js";
import type { Db } from "../../src/store/tables.js";
import { twinpanel } from "../support/command.js";
import { createDatabase, PASSWORD, runSql, startPostgres } from "../support/postgres.mjs";
import { scratchFolder } from "../support/scratch.js";
import { scratchDatabase, scratchStore } from "../support/store.js";

/** A write that shows when it takes effect twice. */
const addOne = (db: Db) =>
  addSpending(db, { study: "s", model: "m", replies: 1, usd: 1 / 3, unknown_costs: 0, assumed_usd: 0 });
const total = async ({ reader }: Pick<Store, "reader">) => (await listSpending(reader, "s"))[0]?.replies ?? 0;

/** Stands between a store and its server, and on request cuts the line at the next COMMIT. */
async function faultyLine(url: string) {
  const line = { url: "", cuts: 0, cutAt: null as "commit" | "reply" | null };
  const proxy = createServer((client) => {
    const server = connect(Number(new URL(url).port), "127.0.0.1");
    for (const socket of [client, server]) socket.on("error", () => {});
    client.on("close", () => server.end());
    server.on("data", (bytes) => client.write(bytes)).on("close", () => client.destroy());
    client.on("data", (bytes) => {
      const cut = bytes.includes("COMMIT\0") ? line.cutAt : null;
      if (cut !== "commit") server.write(bytes);
      if (!cut) return;
      Object.assign(line, { cutAt: null, cuts: line.cuts + 1 });
      client.destroy();
    });
  }).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  onTestFinished(() => void proxy.close());
  line.url = Object.assign(new URL(url), { port: (proxy.address() as any).port }).href;
  return line;
}

test.each([
  ["commit", 2],
  ["reply", 1],
] as const)("a write whose %s is lost on the way takes effect exactly once", async (cutAt, expectedRuns) => {
  const line = await faultyLine(await scratchDatabase());
  const store = await scratchStore(line.url);
  await store.write(addOne);
  let runs = 0;

  line.cutAt = cutAt;
  await store.write((db) => addOne(db).then(() => runs++));

  expect({ cuts: line.cuts, runs, total: await total(store) }).toEqual({ cuts: 1, runs: expectedRuns, total: 2 });
});

test("reads and writes wait for a server that crashed, and a snapshot under way says what happened", async () => {
  const server = await startPostgres();
  onTestFinished(server.stop);
  const store = await scratchStore(server.url);
  let restarted: Promise<void> | undefined;
  const writers = Array.from({ length: 4 }, async () => {
    for (let n = 0; n < 50; n++) await Promise.all([store.write(addOne), total(store)]);
  });

  const reading = store.snapshot(async (reader) => {
    await store.write(addOne);
    await server.crash();
    restarted = server.start();
    return total({ reader });
  });

  await expect(reading).rejects.toThrow(/connection to PostgreSQL was lost/);
  await Promise.all([...writers, restarted]);
  expect(await store.snapshot((reader) => total({ reader }))).toBe(201);
});

test("a write that swallows a failed statement is not reported as stored, and spares its neighbours", async () => {
  const store = await scratchStore();
  const careless = (db: Db) =>
    addOne(db).then(() =>
      db
        .insertInto("migrations")
        .values({ name: "001-studies" })
        .execute()
        .catch(() => {}),
    );
  await expect(store.write(careless)).rejects.toThrow(/undid/);
  const outcomes = await Promise.allSettled([store.write(careless), store.write(addOne)]);
  expect(outcomes.map(({ status }) => status)).toEqual(["rejected", "fulfilled"]);
  expect(await total(store)).toBe(1);
});

test("a server's own defaults and another program's tables change nothing", async () => {
  const url = await scratchDatabase();
  const alter = `ALTER DATABASE ${new URL(url).pathname.slice(1)} SET`;
  await runSql(url, `${alter} extra_float_digits = 0; ${alter} default_transaction_isolation = serializable`);
  await runSql(url, "CREATE SCHEMA other; CREATE TABLE other.migrations (id integer)");
  const stores = await Promise.all([scratchStore(url), scratchStore(url)]);
  await stores[0].write(addOne);
  expect((await listSpending(stores[1].reader, "s"))[0].usd).toBe(1 / 3);
  await Promise.all(stores.map(async (store) => store.write(addOne).then(() => store.write(addOne))));
  expect(await total(stores[0])).toBe(5);
});

test("a database that cannot hold all text is refused", async () => {
  const options = "TEMPLATE template0 ENCODING LATIN1 LOCALE_PROVIDER libc LOCALE 'C'";
  await expect(openStore(await createDatabase(inject("postgres"), options))).rejects.toThrow(/encoding is LATIN1/);
});

test.each([
  ["holds no data", (url) => url, /postgres:\/\/twinpanel@127.0.0.1:\d+\/test_\w+ cannot be opened: .*stored nothing/],
  ["has another password", (url) => url.replace("@", "x@"), /password authentication failed/],
  ["does not exist", (url) => `${url}x?password=${PASSWORD}`, /does not exist/],
  ["has a bare # in its password", (url) => url.replace(PASSWORD, `12#${PASSWORD}`), /# as %23/],
  ["has a bare / in its password", (url) => url.replace(PASSWORD, `12/${PASSWORD}`), /\/ as %2F/],
  ["has another scheme", (url) => url.replace("postgres", "postgresql+psycopg"), /must be a file, or a URL/],
])("a database that %s is named without its password", async (_, change, message) => {
  const cwd = scratchFolder();
  const args = ["export", "pma", "--out", "out", "--db", change(await scratchDatabase())];
  const { code, stderr } = await twinpanel(args, { cwd, env: { TWINPANEL_DEBUG: "1" } });
  expect(code).toBe(1);
  expect(stderr).toMatch(message);
  expect(stderr).not.toContain(PASSWORD);
  expect(readdirSync(cwd)).toEqual([]);
});
