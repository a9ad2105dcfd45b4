import fc from "fast-check";
import { expect, test } from "vitest";
import { textWidth, wrapText } from "../../src/analysis/drawing/text-width.js";
import { printCell } from "../../src/analysis/prose/numbers.js";
import { layOut, PAGE_POINTS } from "../../src/report/print/page-layout.js";
import { printTable } from "../../src/report/print/printed-table.js";
import { analysed, largeTable, printedTables, twoModels } from "./exports.js";

test.each([
  ["p", 0.0004, "< .001"],
  ["p", 0.0496, ".050"],
  ["p", 1, "> .999"],
  ["coefficient", -0.456, "−.46"],
  ["coefficient", 1, "1.00"],
  ["number", -0.001, "0.00"],
  ["number", 0.5, "0.50"],
  ["share", 0.758, "75.8%"],
  ["integer", 425600, "425,600"],
  ["number", null, "—"],
] as const)("APA style prints the %s %s as %s", (type, value, text) => {
  expect(printCell(value, { id: "x", label: "", type })).toBe(text);
});

test.each([
  [0.999, 0, "99.9%"],
  [0.9996, 1, "99.96%"],
  [0.999999, 1, "> 99.99%"],
  [0.004, 0, "0.4%"],
  [0.000001, 0, "< 0.01%"],
  [0.994, 0, "99%"],
  [-0.25, 0, "−25%"],
  [0.7 + 0.2 + 0.1, 0, "100%"],
  [0, 1, "0.0%"],
])("only all is 100 percent and only none is 0: %d with %d decimals is %s", (share, digits, printed) => {
  expect(printCell(share, { id: "rate", label: "", type: "share", digits })).toBe(printed);
});

test("a temperature is never rounded", () => {
  expect(printCell(0.0001, { id: "other_temperature", label: "", type: "number" })).toBe("0.0001");
});

test("wrapping keeps every character and respects the width", () => {
  fc.assert(
    fc.property(fc.string({ unit: "grapheme-ascii", maxLength: 200 }), fc.integer({ min: 2, max: 30 }), (text, ems) => {
      const lines = wrapText(text, ems);
      expect(lines.join("").replaceAll(" ", "")).toBe(text.replaceAll(" ", ""));
      for (const line of lines) expect(textWidth(line)).toBeLessThanOrEqual(ems);
    }),
    { seed: 1 },
  );
});

test("a table of any width is laid out within the page, each column once, with its stub in every part", async () => {
  const results = analysed(await twoModels());
  for (const width of [1, 5, 8, 13, 60]) {
    const table = printTable(largeTable(width, 3), 1, results);
    const { landscape, panels } = layOut(table);

    expect(panels.flatMap((panel) => panel.slice(1).map(({ column }) => column))).toEqual(table.columns.slice(1));
    for (const panel of panels) {
      expect(panel[0]?.column.label).toBe("Name");
      expect(panel.reduce((sum, part) => sum + part.width, 0)).toBeCloseTo(
        PAGE_POINTS[landscape ? "landscape" : "portrait"],
      );
    }
  }
});

test("settings that all rows share move to the note", async () => {
  const sae = printedTables(analysed(await twoModels())).find(({ id }) => id === "sae")!;

  expect(sae.columns.map(({ label }) => label)).not.toContain("Role");
  expect(sae.notes.at(-1)).toContain("Role = none; Variant = baseline; Temperature = 0; Images = no");
});

test("a split never parts an estimate from its interval, and an interval that no row has is left out", async () => {
  const ids = Array.from({ length: 9 }, (_, at) => [`m${at}`, `m${at}_low`, `m${at}_high`]).flat();
  const columns = ["name", ...ids].map((id) => ({ id, label: id, type: id === "name" ? "text" : "number" }) as const);
  const row = { name: "a", ...Object.fromEntries(ids.map((id) => [id, id.startsWith("m0_") ? null : -1000])) };
  const table = { id: "wide", title: "", columns, rows: [row], notes: [] };

  const parts = layOut(printTable(table, 1, analysed(await twoModels()))).panels.map((panel) =>
    panel.slice(1).map(({ column }) => column.label),
  );

  expect(parts.length).toBeGreaterThan(1);
  expect(parts.flat()).toEqual(ids.filter((id) => !id.startsWith("m0_")));
  for (const [first] of parts) expect(first).toMatch(/^m\d$/);
});
