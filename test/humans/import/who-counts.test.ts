import { describe, expect, test } from "vitest";
import { HEADINGS, PEOPLE, startImporting } from "./importing.js";

const [FIRST, SECOND, THIRD] = ["p1,a,1,5,3", "p2,b,2,4,", "p3,a,5,5,5"];
const withColumn = (heading: string, yes: string, no: string) =>
  `${HEADINGS},${heading}\n${FIRST},${yes}\n${THIRD},${no}\n${SECOND},${yes}\n`;

describe("only finishers are taken in", () => {
  test.each([
    ["Q_TerminateFlag", "", "Screened", undefined, "screened"],
    ["Q_TerminateFlag", "Complete", "QuotaMet", undefined, "screened"],
    ["FINISHED", "T", "F", undefined, "unfinished"],
    ["Complete?", "Complete", "Incomplete", "Complete?", "unfinished"],
    ["guide_complete", "2", "1", "guide_complete", "unfinished"],
    ["sent", "2026-03-01 10:00:00", "[not completed]", "sent", "unfinished"],
    ["Stand", "fertig", "Abbruch", { column: "Stand", codes: { fertig: true, Abbruch: false } }, "unfinished"],
  ])("by %s, where %j is one and %j is not", async (heading, yes, no, finished, kind) => {
    const { add, people } = await startImporting();
    const report = await add(withColumn(heading, yes, no), { map: finished && { finished } });
    expect(report.setAside).toMatchObject({ [kind]: 1 });
    expect(await people()).toEqual(PEOPLE);
  });

  test.each(["finished", "Q_TerminateFlag"])("an unknown value of %s is refused", async (heading) => {
    const { refusal } = await startImporting();
    expect(await refusal(withColumn(heading, "Complete", "Abbruch"))).toContain(
      `row 3, column F ("${heading}"): "Abbruch"`,
    );
  });

  test("REDCap's status counts for the forms that hold the answers", async () => {
    const { add, people } = await startImporting();
    await add(`record_id,condition,trust_1,trust_2,trust_3,guide_complete,other,followup_complete
1,a,1,5,3,2,,0
2,a,5,,,0,,0
3,b,2,4,,2,,0`);
    expect(await people()).toEqual(PEOPLE);
  });

  test("a preview counts the finishers who lack most answers", async () => {
    const { add } = await startImporting();
    const { notes } = await add(`${HEADINGS}\n${FIRST}\n${SECOND}\np3,a,5,,\n`, { dryRun: true });
    expect(notes.join()).toContain("most required items are unanswered: 1 row (4)");
  });

  test("nothing is stored of someone whom the file marks as withdrawn", async () => {
    const { add, store } = await startImporting();
    await add(`${HEADINGS},status,age\n${FIRST},withdrawn,41\n`);
    expect(await store.reader.selectFrom("answers").selectAll().execute()).toEqual([]);
    expect(await store.reader.selectFrom("participants").select("demographics").execute()).toEqual([
      { demographics: "{}" },
    ]);
  });
});

describe("columns that only look like a question's", () => {
  const age = { demographics: [{ id: "age", type: "number", text: "Age" }] };

  test.each(["Question time: age", "Group time: age", "Q4 - Display Order - Age", "Your partner's age"])(
    "%s is not drafted as age",
    async (heading) => {
      const { draft } = await startImporting(age);
      expect(await draft(withColumn(heading, "19", "27"))).toContain("age: null");
    },
  );

  test("a short statement is found after a lead-in, and a map cannot take times for answers", async () => {
    const { draft, refusal } = await startImporting(age);
    expect(await draft(withColumn("About you [Age]", "19", "27"))).toContain('age: "About you [Age]"');
    const map = { columns: { age: "Question time: age" } };
    expect(await refusal(withColumn("Question time: age", "19", "27"), { map })).toContain("holds the time");
  });
});

test("SurveyMonkey's second row is read as headings", async () => {
  const { add, draft, participants, people } = await startImporting();
  const file = `Respondent ID,Collector ID,condition,What is your gender?,Rate each,,,,I would follow.
,,Response,Response,Guide A is right.,Guide A is wrong.,Guide B is right.,Guide B is wrong.,Response
1001,77,a,Woman,Never,Always,,,Sometimes
1002,77,b,Man,,,Rarely,Often,`;
  await add(file, { map: await draft(file) });
  expect(await people()).toEqual(PEOPLE);
  expect((await participants()).map(({ id }) => id)).toEqual(["1001", "1002"]);
});
