import { spawnSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../support/scratch.js";
import { serve } from "../support/served.js";
import { scratchStore } from "../support/store.js";
import { studyFolder } from "../support/study.js";
import { EVERY_ITEM, PROLIFIC } from "../support/survey.js";
import { Visitor } from "../support/visitor.js";

/** Gives the command a disk of 4 MB at `folder`. Nothing else has it mounted, and it goes with the process. */
const onSmallDisk = (folder: string) => [
  ...["unshare", "--map-root-user", "--mount", "sh", "-c"],
  ...['mount -t tmpfs -o size=4m tmpfs "$0" && exec "$@"', folder],
];

test("on a disk that is really full, answers stay filled in, and are stored once when there is room", {
  tags: ["slow"],
}, async (run) => {
  const disk = scratchFolder();
  const through = onSmallDisk(disk);
  run.skip(spawnSync(through[0]!, [...through.slice(1), "true"]).status !== 0, "needs Linux with user namespaces");

  const study = studyFolder({ sections: EVERY_ITEM, scores: [], fielding: { panels: [PROLIFIC] } });
  const server = await serve([study, "--db", join(disk, "survey.db")], { through });
  const onDisk = (name: string) => join(`/proc/${server.child.pid}/root`, disk, name);
  const arrive = (id: string) => new Visitor().open(`${server.url}/s/small?PROLIFIC_PID=${id}`);
  const person = await (await (await arrive("first")).post()).answer();
  const answers = { rating: "2", pick: "long", pick_explanation: "More to see", tip: "2.5" };

  expect(() => writeFileSync(onDisk("ballast"), Buffer.alloc(5e6))).toThrow("ENOSPC");
  await person.post(answers);
  const newcomer = await (await arrive("second")).post();

  expect([person.status, person.exitUrl, person.filledIn]).toEqual([503, undefined, answers]);
  expect(person.text).toContain("try again");
  expect([newcomer.status, newcomer.heading]).toEqual([503, "Before you begin"]);
  await expect.poll(() => server.output.stderr).toContain("A page could not be saved: database or disk is full");

  rmSync(onDisk("ballast"));
  expect((await person.post(person.filledIn)).exitUrl).toContain("cc=complete");
  expect((await newcomer.post()).pageId).toBe("introduction");

  const copy = scratchFolder(
    Object.fromEntries(["survey.db", "survey.db-wal"].map((name) => [name, readFileSync(onDisk(name))])),
  );
  const { reader } = await scratchStore(join(copy, "survey.db"));
  const stored = await reader.selectFrom("answers").select("value").orderBy("item").execute();
  expect(stored.map(({ value }) => value)).toEqual(["long", "2", "2.5"]);
});
