import { chmodSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { openStore } from "../../src/store/store.js";
import { listRevisions, readStudy, saveStudy } from "../../src/store/studies.js";
import type { Db } from "../../src/store/tables.js";
import { loadStudy } from "../../src/study/load.js";
import { scratchFolder } from "../support/scratch.js";
import { scratchDatabase, scratchStore } from "../support/store.js";
import { smallStudy, studyFolder } from "../support/study.js";

const put = (db: Db, digest: string) =>
  db
    .insertInto("contents")
    .values({ digest, bytes: Buffer.from(digest) })
    .execute();
const digests = async (db: Db) =>
  (await db.selectFrom("contents").select("digest").execute()).map((row) => row.digest).sort();

test("a write that fails is undone whole and takes no other write with it", async () => {
  const store = await scratchStore();
  const outcomes = await Promise.allSettled([
    store.write((db) => put(db, "a")),
    store.write((db) => put(db, "b").then(() => put(db, "a"))),
    store.write((db) => put(db, "c")),
  ]);
  expect(outcomes.map(({ status }) => status)).toEqual(["fulfilled", "rejected", "fulfilled"]);
  expect(await digests(store.reader)).toEqual(["a", "c"]);
});

test("two stores opened at once on a new database never act on the same stale count", async () => {
  const location = await scratchDatabase();
  const stores = await Promise.all([scratchStore(location), scratchStore(location)]);
  const countThenAdd = async (db: Db) => {
    const { length } = await digests(db);
    await sleep(1);
    await put(db, String(length));
  };
  await Promise.all(Array.from({ length: 40 }, (_, n) => stores[n % 2].write(countThenAdd)));
  expect(await digests(stores[0].reader)).toHaveLength(40);
});

test("a snapshot neither sees nor blocks later writes", async () => {
  const store = await scratchStore();
  await store.write((db) => put(db, "before"));
  const seen = await store.snapshot(async (db) => {
    await digests(db);
    await store.write((writer) => put(writer, "during"));
    return digests(db);
  });
  expect(seen).toEqual(["before"]);
});

test("a stored study opens without its folder", async () => {
  const store = await scratchStore();
  const bytes = readFileSync("survey-definitions/pma/pictures/nao.png");
  const folder = studyFolder({ introduction: { image: { file: "a.png", alt: "A guide" } } }, { "a.png": bytes });
  const study = await loadStudy(folder);
  await store.write((db) => saveStudy(db, study));
  rmSync(folder, { recursive: true });

  expect(await readStudy(store.reader, study.revision)).toEqual(study);
});

test("going back to an earlier definition makes it the latest again", async () => {
  const store = await scratchStore();
  const [first, second] = [await smallStudy(), await smallStudy({ title: "Renamed" })];
  for (const study of [first, second, first]) await store.write((db) => saveStudy(db, study));
  const revisions = await listRevisions(store.reader, "small");
  expect(revisions.map(({ revision }) => revision)).toEqual([first.revision, second.revision]);
});

test("a database from a newer release is refused", async () => {
  const store = await scratchStore();
  await store.write((db) => db.insertInto("migrations").values({ name: "999-later" }).execute());
  await expect(openStore(store.location)).rejects.toThrow(/newer Twinpanel/);
});

describe("a SQLite file", () => {
  test("that is no database is named and left as it was", async () => {
    const path = join(scratchFolder(), "answers.csv");
    writeFileSync(path, "id,condition\n".repeat(100));
    await expect(openStore(path)).rejects.toThrow(/answers.csv cannot be opened: file is not a database/);
    expect(readFileSync(path, "utf8")).toBe("id,condition\n".repeat(100));
  });

  test.skipIf(process.platform === "win32").each([
    ["new", null, 0o600],
    ["readable by everyone", 0o644, 0o600],
    ["shared with a group", 0o660, 0o660],
  ])("that is %s is closed to other users", async (_, before, after) => {
    const path = join(scratchFolder(), "test.db");
    if (before) {
      await (await openStore(path)).close();
      chmodSync(path, before);
    }
    await (await scratchStore(path)).write((db) => put(db, "a"));
    expect(["", "-wal", "-shm"].map((ending) => statSync(path + ending).mode & 0o777)).toEqual([after, after, after]);
  });

  test("keeps no byte of a deleted row once scrubbed", async () => {
    const path = join(scratchFolder(), "test.db");
    const store = await scratchStore(path);
    const onDisk = () => readFileSync(path, "latin1") + readFileSync(`${path}-wal`, "latin1");
    await store.write((db) => put(db, "a-secret"));
    await store.write((db) => db.deleteFrom("contents").execute());
    expect(onDisk()).toContain("a-secret");

    expect(await store.scrub()).toBe(true);

    expect(onDisk()).not.toContain("a-secret");
  });
});
