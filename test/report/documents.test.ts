import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { inflateRawSync } from "node:zlib";
import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { strFromU8, unzipSync } from "fflate";
import readWorkbook from "read-excel-file/node";
import { describe, expect, test } from "vitest";
import { panelsOf } from "../../src/report/document/panels.js";
import { csvText } from "../../src/report/formats/csv.js";
import { reportPage } from "../../src/report/formats/html.js";
import { writeJson } from "../../src/report/formats/json.js";
import { writeLatex } from "../../src/report/formats/latex.js";
import { writeWord } from "../../src/report/formats/word.js";
import { writeWorkbook } from "../../src/report/formats/workbook.js";
import { findProgram } from "../support/programs.js";
import { AWKWARD, analysed, largeTable, printedTables, twoModels, written } from "./exports.js";

async function throughCsv(value: any): Promise<string> {
  let text = "";
  for await (const part of csvText(["x", "y"], [{ x: value, y: 1 }])) text += part;
  return parse(text)[1]![0]!;
}

describe("CSV", () => {
  test.each([
    ["=SUM(A1)", "'=SUM(A1)"],
    ["- a list", "'- a list"],
    ["@name", "'@name"],
    [" +1+1", "' +1+1"],
    ["'=quoted", "''=quoted"],
    ["'tis", "'tis"],
    ["-3", "-3"],
    [-0.1 - 0.2, "-0.30000000000000004"],
    [1e-300, "1e-300"],
    [false, "false"],
    [null, ""],
  ])("%j is written as %j", async (value, expected) => {
    expect(await throughCsv(value)).toBe(expected);
  });

  test("any text comes back whole, with at most an apostrophe before it", async () => {
    const text = fc.string({ unit: fc.constantFrom(...`a1=+-@'", \t\r\n模`) });
    await fc.assert(
      fc.asyncProperty(text, async (value) => void expect([value, `'${value}`]).toContain(await throughCsv(value))),
      { seed: 1 },
    );
  });
});

test("the workbook has a sheet for each table, with text as text and numbers in full", async () => {
  const results = analysed({ ...(await twoModels(AWKWARD)), origin: "simulated" });
  const sheets = await readWorkbook(join(await written(writeWorkbook, results), "results.xlsx"));
  const sheet = (name: string) => {
    const [head, ...rows] = sheets.find(({ sheet }) => sheet === name)!.data;
    return rows.map((row) => Object.fromEntries(head!.map((id, index) => [id, row[index]])));
  };

  expect(sheets.map(({ sheet }) => sheet)).toEqual(
    expect.arrayContaining([
      ...results.tables.flatMap(({ id, rows }) => (rows.length > 0 ? id : [])),
      "codebook",
      "participants",
    ]),
  );
  expect(sheet("sae")[1]).toMatchObject({ model: AWKWARD, sae: 6, images: false });
  expect(sheet("dunn")).toEqual(results.tables.find(({ id }) => id === "dunn")!.rows);
  expect(Object.entries(sheet("dunn")[0]!)[0]).toEqual(["origin", "simulated"]);
});

test("the workbook names the cells that it cuts, and escapes what Excel would decode", async () => {
  const table = { ...largeTable(0, 0), rows: [{ name: "_x0041_x0042_" }, { name: "a".repeat(40_000) }] };
  const file = join(await written(writeWorkbook, analysed(await twoModels(), table)), "results.xlsx");
  const sheets = await readWorkbook(file);
  const rows = (name: string) => sheets.find(({ sheet }) => sheet === name)!.data;

  expect(rows("large")[2]![0]).toMatch(/^a{32756} \[cut here\]$/);
  expect(rows("contents").find(([sheet]) => sheet === "large")![2]).toContain("Column name is cut in row 3");
  expect(strFromU8(unzipSync(readFileSync(file))["xl/sharedStrings.xml"]!)).toContain("_x005F_x0041_x005F_x0042_");
});

test("no control character reaches the report", async () => {
  const page = await reportPage(analysed(await twoModels("far\u0000away\u001b")));

  expect(page).toContain("far away");
  expect(page).not.toMatch(/[^\P{Cc}\n]/u);
});

const PDFLATEX = findProgram("LaTeX", ["pdflatex"]);

describe.skipIf(!PDFLATEX)("LaTeX", () => {
  test("long, wide tables of awkward text compile, and nothing sticks out of a cell or the page", async () => {
    const data = { ...(await twoModels(`${AWKWARD}\u0000\n\n\ud800 é̃ שלום`)), origin: "simulated" as const };
    const folder = await written(writeLatex, analysed(data, largeTable(30, 70)));

    for (const name of ["report", "tables"]) {
      const log = execFileSync(PDFLATEX!, ["-halt-on-error", "-interaction=nonstopmode", `${name}.tex`], {
        cwd: folder,
      }).toString();
      expect(log).toContain(`Output written on ${name}.pdf`);
      expect(log.match(/Overfull.*\n.*/g) ?? [], name).toEqual([]);
    }
    const source = readFileSync(join(folder, "tables.tex"), "utf8");
    expect(source).toContain("$-$1069.29");
    expect(source).toContain("\\caption{Distance of each model from people (simulated data)}");
    // The models are real, and this table is about them alone.
    expect(source).toContain("\\caption{Outcome of every planned call}");
  });
});

test("the Word file has each table with a repeating head, and its text intact", async () => {
  const results = analysed({ ...(await twoModels(`${AWKWARD}\u0007`)), origin: "simulated" });
  const xml = unzipped(readFileSync(join(await written(writeWord, results), "tables.docx")), "word/document.xml");

  expect(xml).toContain("Distance of each model from people (simulated data)");
  expect(xml).toContain("=1+1 &lt;script&gt;&amp;");
  expect(xml).not.toContain("\u0007");
  expect(xml.match(/<w:tblHeader/g)).toHaveLength(printedTables(results).flatMap((table) => panelsOf(table)).length);
});

/** A part of a zip file whose sizes stand in its local headers. */
function unzipped(zip: Buffer, name: string): string {
  const header = zip.indexOf(name) - 30;
  const start = header + 30 + name.length + zip.readUInt16LE(header + 28);
  return inflateRawSync(zip.subarray(start, start + zip.readUInt32LE(header + 18))).toString();
}

test("a table too long to print is left to the data files, and JSON has its every row", async () => {
  const table = largeTable(2, 2001);
  const results = analysed(await twoModels(), table);

  const { tables } = JSON.parse(readFileSync(join(await written(writeJson, results), "results.json"), "utf8"));

  expect(printedTables(results).map(({ id }) => id)).not.toContain("large");
  expect(await reportPage(results)).toContain("(large.csv, 2,001 rows)");
  expect(tables.at(-1)).toEqual(table);
});
