import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { differenceBetween } from "../../src/study/differences.js";
import { twinpanel } from "../support/command.js";
import { COLOURS, EVERYWHERE, pageOf, pick, picturedFolder, picturedStudy, shown } from "../support/pictured-study.js";
import { scratchFolder } from "../support/scratch.js";

const saying = (text: string) => [pageOf([{ id: "like", text: "Nice?" }], { text })];

test("files are loaded from texts, vars, draws, rows and scale labels, and from nowhere outside the folder", async () => {
  const text =
    "{logo} ![A face]({face}) {extra} ![A row]({file}) ![x](../x.png) ![x](/x.png) ![x](https://example.org/x.png) \\![x](x.png)";
  const study = await picturedStudy([], {
    vars: { logo: shown("red") },
    scales: { mood: { min: 1, max: 2, labels: ["Bad", shown("gray")] } },
    draws: [
      { id: "face", values: [{ id: "one", text: "blue.png" }] },
      {
        id: "extra",
        values: [
          { id: "none", text: "Nothing" },
          { id: "some", text: shown("green") },
        ],
      },
    ].map((draw) => ({ ...draw, values: [...draw.values, { ...draw.values[0], id: "again" }] })),
    sections: [{ id: "rows", each: [{ file: "gold.png" }], pages: saying(text) }],
  });
  expect([...study.pictures.keys()].sort()).toEqual(Object.keys(COLOURS).sort());
  expect((await picturedStudy(saying(shown("absent")), { markdown: false })).pictures.size).toBe(0);
});

test("a missing file, a missing description and a file named by an answer are errors with their place", async () => {
  await expect(picturedStudy([pageOf([pick("None", shown("pink"))])])).rejects.toThrow(
    /options.*label.*pink.png: there is no such file/,
  );
  await expect(picturedStudy(saying(shown("red", "")))).rejects.toThrow(/text.*red.png needs a description/);
  const pages = [{ ...pageOf([{ id: "word", type: "text", text: "Say" }]), id: "first" }, ...saying(shown("{said}"))];
  await expect(picturedStudy(pages, { draws: [{ id: "said", answer: "word" }] })).rejects.toThrow(
    "an answer cannot name a picture's file",
  );
});

test("the version follows a picture's content and not its name, and swapped pictures are no correction", async () => {
  const pages = [pageOf([pick(shown("red"), shown("blue"))])];
  const study = await picturedStudy(pages);
  const renamed = await picturedStudy(
    [pageOf([pick(shown("r"), shown("blue"))])],
    {},
    { ...COLOURS, "r.png": COLOURS["red.png"] },
  );
  const swapped = await picturedStudy(pages, {}, { "red.png": COLOURS["blue.png"], "blue.png": COLOURS["red.png"] });
  expect(renamed.version).toBe(study.version);
  expect(swapped.version).not.toBe(study.version);
  expect(differenceBetween(study, swapped)).toEqual({
    kind: "structure",
    difference: expect.stringContaining("moved"),
  });

  const drawn = (files: typeof COLOURS) =>
    picturedStudy(saying(shown("{lot}")), { draws: [{ id: "lot", values: ["red", "blue"] }] }, files);
  expect((await drawn({ ...COLOURS, "blue.png": COLOURS["gold.png"] })).version).not.toBe(
    (await drawn(COLOURS)).version,
  );
});

test("an export prints descriptions, lists the files, and keeps struck-out words marked", async () => {
  const [cwd, folder] = [
    scratchFolder({ "people.csv": "condition,pet,pick,like\na,o0,o0,1\nb,o1,Gold lamp,2\n" }),
    picturedFolder(EVERYWHERE, {
      demographics: [{ ...pick(shown("red", "Cat"), shown("blue", "Dog")), id: "pet", text: shown("gold") }],
    }),
  ];
  await twinpanel(["import", folder, "people.csv"], { cwd });
  await twinpanel(["export", folder, "--out", "out", "--format", "csv"], { cwd });
  const files = readdirSync(join(cwd, "out"), { recursive: true, encoding: "utf8" }).filter((name) =>
    name.endsWith(".csv"),
  );
  const all = files.map((name) => readFileSync(join(cwd, "out", name), "utf8")).join("\n");
  expect(all).toContain("o0 = Green lamp; o1 = Gold lamp");
  expect(all).toContain("Was ~~$20~~ $4.99 (A ");
  expect(all).toContain("b,page,pick,gold.png,Gold lamp");
  expect(all.match(/!\[(?!Not ours).*/g)).toBeNull();
});
