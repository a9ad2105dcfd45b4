import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { MessageChannel } from "node:worker_threads";
import { expect, onTestFinished, test, vi } from "vitest";
import { loadStudy } from "../../../src/study/load.js";
import { socketOn } from "../../../src/web/researcher/thread/port-socket.js";
import { request } from "../../support/http.js";
import { onPostgres, scratchStore } from "../../support/store.js";
import { studyFolder } from "../../support/study.js";
import { breakWrites } from "../../support/survey.js";
import { HOME, Researcher, startDashboard } from "./dashboard.js";

/** As `serve` runs it. */
async function startThreaded(options = {}) {
  const workers: any[] = [];
  const note = (worker: unknown) => workers.push(worker);
  process.on("worker", note);
  onTestFinished(() => void process.off("worker", note));
  const study = await loadStudy(studyFolder());
  return { ...(await startDashboard({}, { study, openDashboard: undefined, ...options })), workers };
}

async function retitle(researcher: Researcher, title: string) {
  await researcher.open("/edit/small");
  await researcher.post("/edit/small", { shown: researcher.valueOf("shown")!, title });
  await researcher.open("/edit/small/publish");
  await researcher.post("/edit/small/publish", { shown: researcher.valueOf("shown")! });
}

test("the dashboard's and the coders' requests are not worked on in the participants' thread", {
  tags: "slow",
}, async () => {
  const { researcher, store, server, link } = await startThreaded();
  const used = [vi.spyOn(store, "write"), vi.spyOn(store, "snapshot"), vi.spyOn(store.reader, "selectFrom")];
  onTestFinished(() => void vi.restoreAllMocks());

  await retitle(researcher, "Published beside");
  expect(researcher.text()).toContain("Published.");
  const file = new File([`id,condition\n${"x".repeat(300_000)},nowhere`], "people.csv");
  expect((await researcher.post(`${HOME}/import`, { file })).text("h1")).toBe("Import");
  const backup = await researcher.download(`${HOME}/downloads/backup`);
  expect(backup.body.length).toBe(Number(backup.headers["content-length"]));
  expect(backup.body.subarray(0, 15).toString()).toBe("SQLite format 3");
  expect((await request(`${server.url}/code/unknown`)).text).toContain("This link is not open");

  expect(used.map(({ mock }) => mock.calls.length)).toEqual([0, 0, 0]);
  expect((await request(link)).text).toContain("Published beside");
});

test("the dashboard's thread sees the visitor's address and the path prefix, and can refuse an upload unread", async () => {
  const { admin, researcher } = await startThreaded({ proxies: 1, publicUrl: "https://example.org/lab" });
  expect(researcher.setCookie).toMatch(/Path=\/lab\/admin;.*Secure/);
  const stripped = admin.replace("/lab", "");
  const from = (address: string) => new Researcher(stripped, { "X-Forwarded-For": address });
  for (let n = 0; n < 10; n++) await from("203.0.113.7").signIn("wrong");
  expect((await from("203.0.113.7").signIn()).status).toBe(429);
  // One address in 256 shares the guesser's bucket.
  const others = await Promise.all([1, 2, 3, 4].map((n) => from(`198.51.100.${n}`).signIn()));
  expect(others.map(({ status }) => status)).toContain(303);

  const unsigned = await request(`${admin}${HOME}/import`, "post").attach("file", Buffer.alloc(5e6), "large.csv");
  expect([unsigned.status, unsigned.headers.location]).toEqual([303, "/lab/admin/sign-in"]);
});

test("when the dashboard's thread dies participants go on, and it comes back with what was published", {
  tags: "slow",
}, async () => {
  const { researcher, workers, join } = await startThreaded();
  await retitle(researcher, "Before the end");
  await workers[0].terminate();

  expect((await join()).id).toMatch(/^P/);
  expect((await researcher.open("")).text()).toContain("Before the end");
  await retitle(researcher, "After it");
  expect((await researcher.open("")).text()).toContain("After it");
});

test("participants get a study that another server has published", async () => {
  const { link, store, study } = await startThreaded();
  const other = await startDashboard({}, { study, store: await scratchStore(store.location) });
  await retitle(other.researcher, "From the other server");
  await vi.waitFor(async () => expect((await request(link)).text).toContain("From the other server"), 20_000);
});

test.skipIf(onPostgres)("the dashboard's thread is given the news of failed saves", async () => {
  const { researcher, store, join } = await startThreaded();
  const person = await join();
  await breakWrites(store);
  await person.answer();
  expect((await researcher.open(HOME)).text("#storage")).toContain("not being saved: the database's disk is full");
});

test("a connection between threads carries every byte, and no faster than they are read", async () => {
  const { port1, port2 } = new MessageChannel();
  const [sender, receiver] = [socketOn(port1), socketOn(port2)];
  const pieces = Array.from({ length: 50 }, () => randomBytes(100_000));
  for (const piece of pieces) sender.write(piece);
  sender.end();
  await once(receiver, "readable");
  expect(receiver.readableLength).toBe(100_000);
  expect(Buffer.concat(await receiver.toArray()).equals(Buffer.concat(pieces))).toBe(true);
});
