import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { zipSync } from "fflate";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { loadStudy } from "../../src/study/load.js";
import { EXPORT, mockQualtrics, OPEN_SURVEY, PICTURE, PNG } from "../qualtrics/open-survey.js";
import { block, qsf, single } from "../qualtrics/surveys.js";
import { twinpanel } from "../support/command.js";
import { scratchFolder } from "../support/scratch.js";

let network: ReturnType<typeof mockQualtrics>;
beforeEach(() => {
  network = mockQualtrics();
});
afterEach(() => vi.restoreAllMocks());

function desk(survey = OPEN_SURVEY) {
  const cwd = scratchFolder({ "s.qsf": survey, "export.csv": EXPORT });
  writeFileSync(join(cwd, "all.zip"), zipSync({ "IM_cat.png": PNG }));
  const at = (name: string) => join(cwd, "pets", name);
  const run = (...args: string[]) => twinpanel(args, { cwd });
  return {
    ...{ cwd, at, run },
    init: (...flags: string[]) => run("init", "pets", "--from", "s.qsf", ...flags),
    read: (name: string) => readFileSync(at(name), "utf8"),
    study: () => loadStudy(at("")),
    contents: () =>
      readdirSync(at(""), { recursive: true, encoding: "utf8" })
        .sort()
        .map((name) => [name, statSync(at(name)).isFile() && readFileSync(at(name), "latin1")]),
  };
}

/** Makes this process an interactive terminal, in which these keys are pressed. */
function typing(keys: string) {
  const input = Object.assign(new PassThrough(), { isTTY: true });
  vi.spyOn(process, "stdin", "get").mockReturnValue(input as any);
  const { isTTY } = process.stdout;
  process.stdout.isTTY = true;
  onTestFinished(() => {
    process.stdout.isTTY = isTTY;
  });
  input.write(keys);
}

test("open decisions come last with a command that settles them, and hold the import until then", async () => {
  const { init, run, study } = desk();
  const { code, stdout } = await init("--responses", "export.csv");
  expect(code).toBe(0);
  expect(stdout.split("\n").slice(1, 5)).toEqual([
    "  Questions: 3 of 3 carried over (2 unsettled), 0 left out",
    "  Conditions: 2",
    "  Pictures: 0 found, 1 missing",
    "  Decisions: 0 made, 2 open",
  ]);
  expect(stdout).toMatch(
    /--pictures FOLDER_OR_ZIP or --download-pictures.*Changed:.*- consent-QIDagree:.*- field-arm:/s,
  );
  const bring = () => run("import", "pets", "export.csv", "--map", "pets/map.yaml");
  expect(await bring()).toMatchObject({ code: 1, stderr: expect.stringContaining("--decide ID=OPTION or --accept") });

  const [, , ...next] = stdout.trim().split("\n").at(-1)!.trim().split(" ");
  expect((await run(...next)).stdout).toMatch(/^Replaced .*2 made, 0 open/s);
  expect((await study()).items.map(({ id }) => id)).toEqual(["cat", "visit"]);
  expect((await bring()).stdout).toContain("Imported 7 participants");
  expect(network).not.toHaveBeenCalled();
});

test("extras mend what is missing, and decisions are remembered until they are made anew", async () => {
  const { init, study, read, at } = desk();
  expect((await init("--decide", "field-arm=empty")).stdout).toMatch(/1 field .*\(city\).*--responses EXPORT.csv/);
  const extras = ["--responses", "export.csv", "--pictures", "all.zip"];
  const { stdout } = await init(...extras, "--accept");
  expect(stdout).toMatch(/0 unsettled.*1 found, 0 missing/s);
  expect(stdout).not.toContain("run this again");
  expect([(await study()).conditions.length, readFileSync(at("pictures/IM_cat.png"))]).toEqual([1, PNG]);
  expect(read("study.yaml")).toContain("Oslo");

  await init(...extras, "--decide", "field-arm=conditions");
  expect((await study()).conditions).toHaveLength(2);
  expect(read("map.yaml")).not.toContain("undecided");
});

test("converting again never loses the export's values or the pictures", async () => {
  const { init, contents, cwd } = desk();
  await init("--responses", "export.csv", "--download-pictures");
  expect(network.mock.calls.map(([url]) => String(url))).toEqual([PICTURE]);
  const before = contents();
  writeFileSync(join(cwd, "other.csv"), "ResponseId,Finished\nR_1,1\n");
  network.mockRejectedValue(new Error("offline"));
  for (const flags of [["--accept"], ["--responses", "other.csv", "--download-pictures"]])
    expect(await init(...flags)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/would lose:.*--responses.*1 picture.*--pictures pets.pictures/s),
    });
  expect(contents()).toEqual(before);
  expect((await init("--responses", "export.csv", "--pictures", "pets/pictures", "--accept")).code).toBe(0);
});

test.each<[string, (place: ReturnType<typeof desk>) => unknown, string]>([
  [
    "the study was edited",
    ({ at, read }) => writeFileSync(at("study.yaml"), read("study.yaml").replace("a cat", "a dog")),
    "study.yaml has been edited",
  ],
  ["the map was added to", ({ at }) => appendFileSync(at("map.yaml"), "id: x\n"), "map.yaml has been edited"],
  ["it is another study", ({ at }) => writeFileSync(at("study.yaml"), "id: mine\n"), "is no conversion"],
  [
    "it is another survey",
    ({ cwd }) => writeFileSync(join(cwd, "s.qsf"), OPEN_SURVEY.replace("a cat", "a dog")),
    "another .qsf",
  ],
  ["a picture is in the way", ({ at }) => mkdirSync(at("pictures/IM_cat.png"), { recursive: true }), "exists already"],
  ["a file cannot be written", ({ at }) => writeFileSync(at("pictures"), ""), "cannot be written"],
])("nothing is replaced if %s", async (_, change, message) => {
  const place = desk();
  await place.init();
  change(place);
  const before = place.contents();
  expect(await place.init("--accept", "--pictures", "all.zip")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(message),
  });
  expect(place.contents()).toEqual(before);
});

test("other line endings are no edit", async () => {
  const { init, at, read } = desk();
  await init();
  for (const name of ["study.yaml", "map.yaml"]) writeFileSync(at(name), read(name).replaceAll("\n", "\r\n"));
  expect((await init("--accept")).code).toBe(0);
});

test.each([
  [["--decide", "arm=empty"], 'no decision "arm". Its decisions are consent-QIDagree, field-arm.'],
  [["--decide", "field-arm=maybe"], "takes conditions or empty"],
  [["--decide", "field-arm"], "ID=OPTION"],
  [["--pictures", "nowhere"], "no such folder"],
  [["--accept", "--from", "pma"], "--accept is for a Qualtrics survey"],
])("%j is an error, and nothing is written", async (flags, message) => {
  const { init, at } = desk();
  expect(await init(...flags)).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  expect(existsSync(at(""))).toBe(false);
});

test("a terminal asks each decision until it is answered, and Enter takes the proposal", async () => {
  const { init, study } = desk();
  typing("\r7\r2\r");
  expect((await init()).stdout).toContain("2 made, 0 open");
  const { items, conditions } = await study();
  expect([items.map(({ id }) => id), conditions.length]).toEqual([["cat", "visit"], 1]);
});

test("Ctrl-C at a question writes nothing", async () => {
  const { init, at } = desk();
  typing("\r\x03");
  expect((await init()).code).toBe(130);
  expect(existsSync(at(""))).toBe(false);
});

test("a long list is cut short in the terminal, and is whole in the study file", async () => {
  const questions = Array.from({ length: 200 }, (_, n) =>
    single(`q${n}`, ["Yes", "No"], { [`Option${n}`]: true, QuestionJS: "alert(1)" }),
  );
  const { init, read } = desk(qsf([block("Main", questions)]));
  const { stdout } = await init();
  expect(stdout.length).toBeLessThan(4500);
  expect(stdout).toMatch(/and 195 more: .*… and 189 more/s);
  expect(read("study.yaml")).toMatch(/id: q199\n(.*\n){1,12}.*“option199”/);
});
