import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import writeExcelFile from "write-excel-file/node";
import { csvText } from "../../../src/report/formats/csv.js";
import { HEADINGS, PEOPLE, startImporting } from "./importing.js";

const CLEAN = `${HEADINGS}\np1,a,1,5,3\np2,b,2,4,\n`;
const TABLE = [HEADINGS.split(","), ["p1", "a", 1, 5, 3], ["p2", "b", 2, 4, null]];
const withItems = (...items: object[]) => ({
  sections: [{ id: "s", pages: [{ id: "p", groups: [{ items }] }] }],
  scores: [],
});

describe("a file as people save it", () => {
  test.each<[string, string | Buffer]>([
    ["clean", CLEAN],
    ["with semicolons and a sep line", `sep=;\n${CLEAN.replaceAll(",", ";")}`],
    ["as UTF-16 with tabs", Buffer.from(`\uFEFF${CLEAN.replaceAll(",", "\t").replaceAll("\n", "\r\n")}`, "utf16le")],
    ["with a title and blank rows", `Wave 1,,,,\n\n${CLEAN},,,,\n`],
    ["with a row of totals", `${CLEAN}Total,,3,9,3\n`],
    ["with retyped headings", CLEAN.replace(HEADINGS, "ID, Condition ,Trust 1,trust.2,TRUST_3")],
    ["with labels", `${HEADINGS}\np1,A,never,5 - Always,Sometimes (3)\np2,b, Rarely ,4.0,NA\n`],
    ["pasted together from two", CLEAN.replace("p2", `${HEADINGS}\np2`)],
    ["without ids", "trust_3,trust_2,trust_1,condition\n3,5,1,a\n,4,2,b"],
  ])("is read %s", async (_name, content) => {
    const { add, people } = await startImporting();
    await add(content);
    expect(await people()).toEqual(PEOPLE);
  });

  test("is read in the encoding that is named, which the refusal says how to do", async () => {
    const { add, refusal, people } = await startImporting(withItems({ id: "note", type: "text", text: "Why?" }));
    const file = Buffer.from("condition;note\na;tr\xe8s cher: 5 \x80\n", "latin1");
    expect(await refusal(file)).toMatch(/--encoding.*windows-1252/);
    expect(await refusal(file, { encoding: "western" })).toContain('no encoding is called "western"');
    await add(file, { encoding: "windows-1252" });
    expect((await people())[0]?.answers).toEqual({ note: "très cher: 5 €" });
  });

  test("is read from the sheet of a workbook that holds the answers", async () => {
    const { add, people } = await startImporting();
    const sheets = [
      { sheet: "Notes", data: [["Collected in March"]] },
      { sheet: "Wave 1", data: TABLE },
    ];
    await add(await writeExcelFile(sheets).toBuffer());
    expect(await people()).toEqual(PEOPLE);
  });

  test("needs a sheet named where two could hold the answers", async () => {
    const { add, refusal } = await startImporting();
    const workbook = await writeExcelFile([
      { sheet: "Pilot", data: TABLE.slice(0, 2) },
      { sheet: "Main", data: TABLE },
    ]).toBuffer();
    expect(await refusal(workbook)).toContain('several sheets could hold the answers: "Pilot", "Main"');
    expect(await add(workbook, { map: { sheet: "Main" } })).toMatchObject({ added: 2 });
  });

  test("does not pass a formula's error off as a skipped question", async () => {
    const parts = unzipSync(await writeExcelFile(TABLE).toBuffer());
    const path = "xl/worksheets/sheet1.xml";
    parts[path] = strToU8(strFromU8(parts[path]).replace(/<c r="D3".*?<\/c>/, '<c r="D3" t="e"><v>#REF!</v></c>'));
    expect(await (await startImporting()).refusal(zipSync(parts))).toContain('row 3, column D ("trust_2"): "#REF!"');
  });

  test("has its decimal commas read, unless they could mark thousands", async () => {
    const { add, refusal, people } = await startImporting(withItems({ id: "sum", type: "number", text: "How much?" }));
    const file = "condition;sum\na;2,5\na;1.250\n";
    expect(await refusal(file)).toContain('"1.250" could hold a decimal or a thousands mark');
    await add(file, { map: { decimalMark: "," } });
    expect((await people()).map(({ answers }) => answers.sum)).toEqual([2.5, 1250]);
  });

  test.each([",", ";", "\t"])("with %j between its cells, has every number read that has one meaning", async (mark) => {
    const { add, people } = await startImporting(withItems({ id: "sum", type: "number", text: "How much?" }));
    const cells = ["1,250.75", "1.250,75", "1 250,75", "1\u00a0250.75", "1'250.75", "1,25075E+03", "1250,75"];
    const millions = ["1,250,000", "1.250.000", "12,50,000", "1 250 000", "1.250e6"];
    await add([`condition${mark}sum`, ...[...cells, ...millions].map((cell) => `a${mark}"${cell}"`)].join("\n"));
    const sums = (await people()).map(({ answers }) => answers.sum);
    expect(sums).toEqual([...cells.map(() => 1250.75), ...millions.map(() => 1_250_000)]);
  });

  test("has 1.250 read as a decimal only while nothing in its column speaks against it", async () => {
    const { add, refusal, people } = await startImporting(withItems({ id: "sum", type: "number", text: "How much?" }));
    expect(await refusal('condition,sum\na,1.250\na,"1.250,75"\n')).toContain('"1.250" could hold a decimal or');
    expect(await refusal("condition,sum\na,10²\n")).toContain('"10²" is not an answer');
    await add("condition,sum\na,1.250\na,2.5\n");
    expect((await people()).map(({ answers }) => answers.sum)).toEqual([1.25, 2.5]);
  });

  test.each([".", ","])("with semicolons has 1%s250 read where its column shows that decimal mark", async (mark) => {
    const { add, refusal, people } = await startImporting(withItems({ id: "sum", type: "number", text: "How much?" }));
    expect(await refusal(`condition;sum\na;1${mark}250\na;2\n`)).toContain("could hold a decimal or a thousands mark");
    await add(`condition;sum\na;1${mark}250\na;0${mark}5\n`);
    expect((await people()).map(({ answers }) => answers.sum)).toEqual([1.25, 0.5]);
  });

  test("must fill a required box beside Other only where it has a column for it", async () => {
    const options = [
      { id: "bus", label: "Bus" },
      { id: "other", label: "Other", textRequired: true },
    ];
    const { add, refusal, people } = await startImporting(
      withItems({ id: "way", type: "choice", text: "How?", options }),
    );
    expect(await refusal("condition,way,way_other_text\na,other,\n")).toContain("You chose “Other”. Please type");
    await add("condition,way\na,other\n");
    expect(await people()).toMatchObject([{ answers: { way: "other" } }]);
  });
});

describe("a faulty file stores nobody", () => {
  test.each<[string | Buffer, string]>([
    [`${CLEAN}p3,a,1,Maybe,1\n\np4,a,1,Maybe,1\n`, 'data.csv: row 4, column D ("trust_2"): "Maybe" is not an answer'],
    [`${CLEAN}p3,a,1,Maybe,1\np4,a,1,Maybe,1\n`, "(2 rows)"],
    [`${CLEAN}p3,a,6,1,1\n`, '"6" is not an answer to trust_1, which takes 1 to 5'],
    [`${CLEAN}p3,a,2.5,1,1\n`, '"2.5" is not an answer'],
    [`${CLEAN}p3,a,2 - Always,1,1\n`, '"2 - Always" is not an answer'],
    [`${CLEAN}p3,a,-99,1,1\n`, '"-99" is not an answer'],
    [`${CLEAN}Mean,a,1,1,1\n`, '"Mean" names a summary'],
    [`${CLEAN}p3,z,1,1,1\n`, '"z" is not a condition (a, b)'],
    [`${CLEAN}p3,,1,1,1\n`, "an empty cell is not a condition"],
    [`${CLEAN}p3,a,1`, "row 4 has 3 cells under 5 headings"],
    [`${CLEAN}p3,a,1,1,1,1\n`, "row 4 has 6 cells under 5 headings"],
    [`${CLEAN}p3,a,"1,1,1\n`, "row 4: a quotation mark opens a cell and nothing closes it"],
    [`${CLEAN}p1,a,1,5,4\n`, 'id "p1" is also in row 2 with other data: trust_3 is "3" there and "4" here'],
    ["id,condition,trust_1,trust_2\np1,a,1,1\n", "no column is named for 1 item of small: trust_3"],
    ["id,trust_1,trust_2,trust_3\np1,1,1,1\n", 'no column is named "condition"'],
    [`${HEADINGS},trust_1\np1,a,1,1,1,2\n`, '2 columns are headed "trust_1"'],
    [`${HEADINGS},status\np1,a,1,1,1,married\n`, '"married" is not a status'],
    [`${HEADINGS},version\np1,a,1,1,1,abcdefabcdef\n`, "is not the study's instrument version"],
    [`${HEADINGS}\n`, "there are headings, but no rows"],
    ["", "the file is empty"],
    [Buffer.from(`${CLEAN}Zoë,a,1,1,1\n`, "latin1"), "data.csv:4: this line is not UTF-8"],
    [Buffer.from("d0cf11e0a1b11ae1", "hex"), "an old or password-protected workbook"],
    [Buffer.from(zipSync({ "data.csv": strToU8(CLEAN) })), "unpack it first"],
  ])("case %# names its cause", async (content, cause) => {
    const { refusal, people } = await startImporting();
    expect(await refusal(content)).toContain(cause);
    expect(await people()).toEqual([]);
  });

  test("one past the limit is refused unread", async () => {
    expect(await (await startImporting()).refusal(Buffer.alloc(50_100_000))).toContain("the limit is 50 MB");
  });
});

describe("importing again", () => {
  test("adds only the new ids", async () => {
    const { add } = await startImporting();
    await add(CLEAN);
    const report = await add(`${CLEAN}p3,a,1,1,1\np3,a,1,1,1\n`);
    expect(report).toMatchObject({ rows: 4, added: 1, alreadyStored: 2, setAside: { repeated: 1 } });
  });

  test("refuses a stored id with other answers, along with the new rows beside it", async () => {
    const { add, refusal, people } = await startImporting();
    await add(CLEAN);
    const second = `${HEADINGS}\np9,a,1,1,1\np2,b,2,4,5\n`;
    expect(await refusal(second)).toContain('row 3: id "p2" is already stored with other data: trust_3 is "" there');
    expect(await people()).toEqual(PEOPLE);
    expect(await add(second, { map: { idPrefix: "lab-" } })).toMatchObject({ added: 2 });
  });

  test("takes identical rows without ids for different people, and the same file for the same ones", async () => {
    const { add, refusal } = await startImporting();
    const file = "condition,trust_1,trust_2,trust_3\na,3,3,3\na,3,3,3\n";
    expect(await add(file)).toMatchObject({ added: 2 });
    expect(await add(file)).toMatchObject({ added: 0, alreadyStored: 2 });
    expect(await refusal(`${file}b,1,1,1\n`)).toContain("2 rows (2, 3) may repeat an earlier import");
  });

  test("at the same moment adds each person once", async () => {
    const { add, people } = await startImporting();
    await Promise.all([add(CLEAN), add(CLEAN)]);
    expect(await people()).toEqual(PEOPLE);
  });

  test("does not bring back someone who withdrew", async () => {
    const { add, participants } = await startImporting();
    await add(`${HEADINGS},status\np1,a,,,,withdrawn\n`);
    expect(await add(CLEAN)).toMatchObject({ added: 1, alreadyStored: 1 });
    expect((await participants())[0]).toMatchObject({ status: "withdrawn", answers: { size: 0 } });
  });
});

describe("our own columns", () => {
  test("keep statuses, origins and exclusions, and strata are worked out", async () => {
    const { add, participants } = await startImporting({ fielding: { strata: [{ item: "gender" }] } });
    await add(`${HEADINGS},status,origin,included,gender
p1,a,1,5,3,complete,real,true,female
p2,b,2,4,,complete,real,false,male
p3,,,,,screened_out,real,false,male
p4,a,1,1,1,complete,simulated,true,male`);
    expect(await participants("real")).toMatchObject([
      { id: "p1", source: "import", exclusions: [], stratum: "female" },
      { id: "p2", exclusions: ["researcher"] },
      { id: "p3", status: "screened_out", condition: null, stratum: null },
    ]);
    expect(await participants("simulated")).toMatchObject([{ id: "p4" }]);
  });

  test("people marked as simulated are never among the real ones", async () => {
    const { add, refusal, people } = await startImporting();
    await add(CLEAN, { simulated: true });
    expect(await refusal(CLEAN)).toContain('origin is "simulated" there and "real" here');
    expect([await people("real"), await people("simulated")]).toEqual([[], PEOPLE]);
  });

  test("give back any text that an export guarded against formulas", async () => {
    const { add, store } = await startImporting(withItems({ id: "note", type: "text", text: "Why?" }));
    const text = fc.string({ unit: fc.constantFrom(..."'=+-@\t\r\n \",;5é"), minLength: 1, maxLength: 5 });
    const texts = [...fc.sample(text, { seed: 1, numRuns: 600 }).filter((t) => t.trim() !== ""), "NA", "-99"];
    const rows = texts.map((note) => ({ condition: "a", note, note_explanation: note }));
    let file = "";
    for await (const part of csvText(["condition", "note", "note_explanation"], rows)) file += part;

    await add(file);

    const stored = await store.reader.selectFrom("answers").selectAll().orderBy("participant").execute();
    expect(stored.map(({ value, explanation }) => [value, explanation])).toEqual(texts.map((t) => [t, t]));
  });
});

test("any ratings are stored as written, whatever the delimiter and the free text beside them", async () => {
  const rating = fc.option(fc.integer({ min: 1, max: 5 }));
  const comment = fc.string({ unit: fc.constantFrom(...',;\t"\n x') });
  const row = fc.tuple(fc.constantFrom("a", "b"), fc.integer({ min: 1, max: 5 }), rating, rating, comment);
  const file = fc.tuple(fc.array(row, { minLength: 1 }), fc.constantFrom(",", ";", "\t"));
  const { add, people } = await startImporting();
  const expected = [];
  for (const [rows, delimiter] of fc.sample(file, { seed: 2, numRuns: 80 })) {
    await add(stringify([["condition", "trust_1", "trust_2", "trust_3", "comment"], ...rows], { delimiter }), {
      overlap: "add",
    });
    for (const [condition, trust_1, second, third] of rows)
      expected.push({ condition, answers: { trust_1, trust_2: second ?? undefined, trust_3: third ?? undefined } });
  }
  expect(await people()).toEqual(expected);
});
