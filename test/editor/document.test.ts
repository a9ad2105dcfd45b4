import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { StudyDocument } from "../../src/editor/document.js";
import { applyFields } from "../../src/editor/edits.js";
import { everyField, formAt, PARTS } from "../../src/editor/form.js";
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
  const moved = edited((document) => document.move([...PAGES, 0], PAGES, 1));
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

test.each(bundledStudies())("every form of %s reads back what it shows, and sent unchanged changes nothing", (name) => {
  const text = readFileSync(findStudyFile(name), "utf8");
  const document = new StudyDocument(text);
  const places = new Set(Object.keys(PARTS));
  for (const at of places) {
    const fields = formAt(document, at);
    const controls = everyField(fields).filter(({ kind }) => kind === "control");
    for (const { entries = [] } of everyField(fields))
      for (const entry of entries) if (!entry.fields) places.add(entry.name);
    for (const { control, path, name } of controls.filter(
      ({ control, path }) => control.kind !== "flag" && document.get(path) !== undefined,
    )) {
      const plain = (value) =>
        JSON.stringify(value, (_, part) => (typeof part === "object" ? part : String(part).trim()));
      expect(plain(control.read(control.shown) ?? ""), name).toBe(plain(document.get(path)));
    }
    const shown = new Map(controls.map(({ name, control }) => [name, control.shown]));
    expect(applyFields(document, fields, (name) => shown.get(name))).toEqual([]);
  }
  expect(places.size).toBeGreaterThan(Object.keys(PARTS).length + 2);
  expect(document.toString()).toBe(text);
});
