import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeFolder } from "../../src/report/output-folder.js";
import { scratchFolder } from "../support/scratch.js";

function exportTo(folder: string, dataDigest: string, files: Record<string, any>) {
  const manifest = { software: { name: "twinpanel" }, dataDigest };
  return writeFolder(folder, manifest, async (write) => {
    for (const [name, content] of Object.entries(files)) await write(name, content);
  });
}

const contents = (folder: string) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]));

async function* breakingOff() {
  yield "a,b\n";
  throw new Error("The connection was lost.");
}

test("files of an earlier export go when the data has changed, and the researcher's own stay", async () => {
  const folder = scratchFolder({ "notes.txt": "mine" });
  await exportTo(folder, "first", { "a.csv": "1", "report.html": "1", "tables.tex": "1" });
  writeFileSync(join(folder, "tables.tex"), "edited");

  const result = await exportTo(folder, "second", { "a.csv": "2" });

  expect(result).toMatchObject({ removed: ["report.html"], outdated: ["tables.tex"] });
  expect(contents(folder)).toEqual({
    "a.csv": "2",
    "notes.txt": "mine",
    "tables.tex": "edited",
    "manifest.json": expect.any(String),
  });
});

test("an edited file outlasts every later export, and its replacement lies beside it", async () => {
  const folder = scratchFolder();
  const edit = (name: string, text: string) => writeFileSync(join(folder, name), text);
  const scripts = () => ({ ...contents(folder), "manifest.json": undefined });
  await exportTo(folder, "first", { "analysis.R": "1" });
  edit("analysis.R", "mine");

  expect((await exportTo(folder, "first", { "analysis.R": "1" })).kept).toEqual([]);
  expect(scripts()).toEqual({ "analysis.R": "mine" });

  await exportTo(folder, "second", { "analysis.R": "2" });
  const { kept } = await exportTo(folder, "third", { "analysis.R": "3" });
  expect(kept).toEqual([{ name: "analysis.R", replacement: "analysis.new.R" }]);
  expect(scripts()).toEqual({ "analysis.R": "mine", "analysis.new.R": "3" });

  edit("analysis.new.R", "mine too");
  await exportTo(folder, "fourth", { "analysis.R": "4" });
  expect(scripts()).toEqual({ "analysis.R": "mine", "analysis.new.R": "mine too", "analysis.new.new.R": "4" });
});

test("a replacement that was copied over the edited file counts as the export's own", async () => {
  const folder = scratchFolder();
  await exportTo(folder, "first", { "tables.tex": "1" });
  writeFileSync(join(folder, "tables.tex"), "mine");
  await exportTo(folder, "second", { "tables.tex": "2" });
  writeFileSync(join(folder, "tables.tex"), "2");

  await exportTo(folder, "third", { "tables.tex": "3" });

  expect(contents(folder)).toEqual({ "tables.tex": "3", "manifest.json": expect.any(String) });
});

test("formats exported one after another from the same data add up, and go together", async () => {
  const folder = scratchFolder();
  await exportTo(folder, "same", { "a.csv": "1" });
  await exportTo(folder, "same", { "report.html": "1" });
  expect(readdirSync(folder).sort()).toEqual(["a.csv", "manifest.json", "report.html"]);

  expect((await exportTo(folder, "new", {})).removed).toEqual(["a.csv", "report.html"]);
});

test("a file that its format no longer has goes, even if the data are the same", async () => {
  const folder = scratchFolder();
  await exportTo(folder, "same", { "a.csv": "1", "empty.csv": "head", "report.html": "1" });
  expect((await exportTo(folder, "same", { "a.csv": "1" })).removed).toEqual(["empty.csv"]);
  expect(readdirSync(folder).sort()).toEqual(["a.csv", "manifest.json", "report.html"]);
});

test("a failure leaves the earlier export as it was, and no new folder", async () => {
  const folder = scratchFolder();
  await exportTo(folder, "first", { "a.csv": "1", "b.csv": "1" });
  const before = contents(folder);

  await expect(exportTo(folder, "second", { "a.csv": "2", "b.csv": breakingOff() })).rejects.toThrow("was lost");
  expect(contents(folder)).toEqual(before);

  await expect(exportTo(join(folder, "new"), "second", { "b.csv": breakingOff() })).rejects.toThrow("was lost");
  expect(existsSync(join(folder, "new"))).toBe(false);
});

test.each(["participants.csv", "manifest.json"])("a %s that no export wrote is not overwritten", async (name) => {
  const folder = scratchFolder({ [name]: "the only copy" });

  await expect(exportTo(folder, "first", { "participants.csv": "1" })).rejects.toThrow(
    `${name} is not from an earlier`,
  );
  expect(contents(folder)).toEqual({ [name]: "the only copy" });
});

test("what a killed export left behind is cleared away", async () => {
  const folder = scratchFolder();
  mkdirSync(join(folder, ".unfinished-export-999999999-abc"));

  await exportTo(folder, "first", {});

  expect(readdirSync(folder)).toEqual(["manifest.json"]);
});

test("a file in place of the folder is refused in a sentence", async () => {
  const file = join(scratchFolder({ taken: "" }), "taken");
  await expect(exportTo(file, "first", {})).rejects.toThrow(`The export cannot be written to ${file}`);
});
