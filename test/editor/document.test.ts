import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { StudyDocument } from "../../src/editor/document.js";
import { eachHolder, put, valueAt } from "../../src/editor/tree.js";
import { bundledStudies, findStudyFile } from "../../src/study/load.js";

const FILE = `# About the study
id: small
title:   Small   # Said twice
scales: {   five: {max: 5}  }

# The pages
sections:
  - id: main
    pages:
      # Comes first
      - id: one
        groups: &shared
          - items: [{ id: a, text: Old }]
      - id: two
        groups: *shared
unknown: stays
`;

const edited = (edit) => {
  const document = new StudyDocument(FILE);
  edit(document);
  return document.toString();
};
const PAGES = ["sections", 0, "pages"];
const textsOf = (text) => parse(text).sections[0].pages.map(({ groups }) => groups[0].items[0].text);

test("an edit keeps comments, order, and all other settings to the letter", () => {
  expect(edited((document) => document.set(["title"], "Big"))).toBe(FILE.replace("title:   Small   #", "title: Big #"));
  const moved = edited((document) => document.get(PAGES).reverse());
  expect(parse(moved).sections[0].pages.map(({ id }) => id)).toEqual(["two", "one"]);
  expect(moved).toContain("# Comes first");
  expect(moved.startsWith(FILE.slice(0, FILE.indexOf("sections:"))) && moved.endsWith("unknown: stays\n")).toBe(true);
});

test("an edit through an alias stays in its place, and an alias outlives its anchor", () => {
  expect(textsOf(edited((document) => document.set([...PAGES, 1, "groups", 0, "items", 0, "text"], "New")))).toEqual([
    "Old",
    "New",
  ]);
  expect(textsOf(edited((document) => document.set([...PAGES, 0], undefined)))).toEqual(["Old"]);
});

test("any text comes back as it was typed, in a block or between braces", () => {
  // The forms trim what is typed.
  const marks = fc.string({ unit: fc.constantFrom(..."a1 \n#:{}[],&*!|>'\"%@-?") }).map((text) => text.trim());
  fc.assert(
    fc.property(marks, (text) => {
      const written = edited((document) => {
        document.set(["title"], text);
        document.set([...PAGES, 0, "groups", 0, "items", 0, "text"], text);
      });
      expect([parse(written).title, textsOf(written)[0], parse(written).unknown]).toEqual([text, text, "stays"]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each(bundledStudies())(
  "%s is written back to the letter, and after any one change holds just that change",
  (name) => {
    const text = readFileSync(findStudyFile(name), "utf8");
    const document = new StudyDocument(text);
    expect(document.toString()).toBe(text);
    const expected = JSON.parse(JSON.stringify(parse(text, { merge: true })));
    const paths = [];
    eachHolder(expected, (_, path) => path.length > 1 && paths.push(path));
    fc.assert(
      fc.property(fc.constantFrom(...paths), fc.boolean(), (path, removes) => {
        for (const root of [document.data, expected]) {
          const holder = [valueAt(root, path)].find((value) => typeof value === "object") ?? {};
          const [first] = Object.keys(holder);
          if (first !== undefined) put(holder, first, removes ? undefined : "changed");
        }
        expect(parse(document.toString(), { merge: true })).toEqual(expected);
      }),
      { seed: 1, numRuns: 8 },
    );
  },
);
