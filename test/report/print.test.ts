import fc from "fast-check";
import { expect, test } from "vitest";
import { textWidth, wrapText } from "../../src/analysis/drawing/text-width.js";
import { printCell } from "../../src/analysis/prose/numbers.js";
import { PAGE_POINTS, panelsOf } from "../../src/report/document/panels.js";
import { spansOf } from "../../src/report/document/spans.js";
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

const marked = (text: string, place: any) =>
  spansOf(text, place)
    .map(({ text, style }) => (style ? `{${style[0]}:${text}}` : text))
    .join("");

test.each([
  ["paragraph", "F(1, 257) = 26.41, p < .001, η²p = .09", "{i:F}(1, 257) = 26.41, {i:p} < .001, η²{s:p} = .09"],
  ["paragraph", "(M = 4.2, SD = 1.1), χ²(3) = 0.94, 95% CI", "({i:M} = 4.2, {i:SD} = 1.1), χ²(3) = 0.94, 95% CI"],
  ["note", "Cohen's d, dz = 0.2, a t test, in SDs", "Cohen's {i:d}, {i:d}{s:z} = 0.2, a {i:t} test, in {i:SD}s"],
  [
    "paragraph",
    "Vitamin D, plan M, don't = do, USD 5 and “Is n = 5 in SD?”",
    "Vitamin D, plan M, don't = do, USD 5 and “Is n = 5 in SD?”",
  ],
  ["paragraph", "Approved by [Fill in: the board].", "Approved by {g:[Fill in: the board]}."],
  ["head", "p (Holm)", "{i:p} (Holm)"],
  ["head", "Mean r", "Mean {i:r}"],
  ["head", "M (SD)", "{i:M} ({i:SD})"],
  ["head", "Model", "Model"],
  ["words", "SD, n = 5", "SD, n = 5"],
  ["verbatim", "p = 1 [Fill in: x]", "p = 1 [Fill in: x]"],
])("in a %s, %s is set as %s", (place, text, expected) => {
  expect(marked(text, place)).toBe(expected);
});

test("setting statistics adds and loses no character", () => {
  const text = fc.string({ unit: fc.constantFrom(..."Fpn( 1),=<“”]*_", "SD", "η²p", "dz", " = ", "[Fill in: ") });
  fc.assert(
    fc.property(text, fc.constantFrom("paragraph", "head", "words"), (given, place: any) => {
      expect(
        spansOf(given, place)
          .map(({ text }) => text)
          .join(""),
      ).toBe(given);
    }),
    { seed: 1 },
  );
});

test("a table of any width is laid out within the page, each column once, with its stub in every part", async () => {
  const results = analysed(await twoModels());
  for (const width of [1, 5, 8, 13, 60]) {
    const table = printTable(largeTable(width, 3), results);
    const panels = panelsOf(table);
    const heads = panels.map(({ columns }) => columns.map(({ head }) => head.map(({ text }) => text).join("")));
    expect(heads.flatMap((head) => head.slice(1))).toEqual(table.head.slice(1));
    expect(new Set(heads.map(([first]) => first))).toEqual(new Set(["Name"]));
    for (const { columns } of panels) expect(columns.reduce((sum, one) => sum + one.width, 0)).toBeCloseTo(PAGE_POINTS);
  }
});

test("an estimate shares a cell with its interval, and a column that no row fills goes with its note", async () => {
  const row = {
    ...{ name: "a", mean: 1, sd: 2, ci_low: 0.0004, ci_high: 3, gap: -1, gap_ci_low: -2, gap_ci_high: 0.5 },
    ...{ lead_ci_low: 4, lead_ci_high: 5, other: 6, other_low: null, other_high: null, empty: null },
  };
  const columns = Object.keys(row).map((id) => ({
    ...{ id, label: id.replace("_ci_low", " lower"), note: `About ${id}.` },
    type: id === "name" ? ("text" as const) : ("number" as const),
  }));
  const table = { id: "x", title: "", columns, rows: [row], notes: ["About sd.", "About empty."] };
  expect(printTable(table, analysed(await twoModels()))).toMatchObject({
    head: ["name", "mean [95% CI]", "sd", "gap [95% CI]", "lead [95% CI]", "other"],
    rows: [["a", "1.00 [0.0004,\u00a03.00]", "2.00", "−1.00 [−2.00,\u00a00.50]", "[4.00,\u00a05.00]", "6.00"]],
    note: "About sd.",
  });
});

test("a setup has one name, and outcomes, contrasts and verdicts go by their words", async () => {
  const data = await twoModels();
  const [near, far] = data.setups;
  const setups = [near!, { ...far!, model: "near", variant: "plain_words" }];
  const tables = printedTables(analysed({ ...data, setups }));
  const [sae, effects] = ["sae", "effects"].map((id) => tables.find((table) => table.id === id)!);
  expect(sae!.head.slice(0, 3)).toEqual(["Model", "Rank", "SAE [bounds]"]);
  expect(sae!.rows.map(([name]) => name)).toEqual(["near", expect.stringMatching(/^near .* “plain words” prompt$/)]);
  expect(effects!.rows.slice(0, 3).map(([name]) => name)).toEqual(["Trust", "b − a", "People"]);
  expect(effects!.rows.flat()).toContainEqual(expect.stringMatching(/\]\ncannot tell$/));
  expect(tables.flatMap(({ id, rows }) => (id ? rows.flat() : [])).filter((cell) => /_|undecided/.test(cell))).toEqual(
    [],
  );
});
