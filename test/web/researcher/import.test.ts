import { expect, test } from "vitest";
import { HOME, startDashboard } from "./dashboard.js";

const HEADINGS = "condition,trust_1,trust_2,trust_3";

async function startUploading() {
  const dashboard = await startDashboard();
  const { researcher } = dashboard;
  await researcher.open(`${HOME}/import`);
  /** Sends the form as the last page left it. */
  const send = (content: string | Buffer, fields = {}) =>
    researcher.post(`${HOME}/import`, {
      ...{ file: new File([content], "answers.csv"), map: researcher.textArea(), shown: researcher.valueOf("shown") },
      ...fields,
    });
  const store = async (content: string | Buffer, fields = {}) => {
    await send(content, fields);
    return send(content, { ...fields, confirmed: researcher.valueOf("confirmed") });
  };
  return { ...dashboard, send, store };
}

test("a new file gets a new draft, and the last map is on offer", async () => {
  const { researcher, send } = await startUploading();
  const later = `${HEADINGS}\na,1,2,3`;
  await send("condition,trust_1,trust_2\na,1,2");
  expect(researcher.textArea()).toContain("trust_3: null");
  await send(later);
  expect(researcher.textArea()).toContain("trust_3: trust_3");
  await send(later, { earlierMap: researcher.valueOf("earlierMap") });
  expect(researcher.textArea()).toContain("trust_3: null");
});

test("an encoding is named, an overlap settled and an import undone", async () => {
  const { researcher, send, store, participants } = await startUploading();
  const first = `${HEADINGS},note\na,1,2,3,caf\xe9`;
  const later = `${first}\nb,4,4,4,`;
  await store(Buffer.from(first, "latin1"), { encoding: "windows-1252" });
  expect((await send(later)).text()).toContain("The same people: leave these rows out");
  expect((await store(later, { overlap: "skip" })).text()).toContain("Undo import 2");
  expect(await participants()).toHaveLength(2);

  expect((await researcher.open(`${HOME}/import/undo?number=2`)).text()).toContain("1 participant");
  expect((await researcher.post(`${HOME}/import/undo?number=2`)).text()).toContain("Import 2 is undone");
  expect((await participants()).map(({ condition }) => condition)).toEqual(["a"]);
});

test("a model's answers are imported as twins once the researcher says so, and undone", async () => {
  const { researcher, send, store, participants } = await startUploading();
  const file = `id,${HEADINGS}\n1,a,1,2,3\n2,b,4,4,4`;
  await store(file);
  expect((await send(file, { model: "sage" })).text()).toContain("Is each row the twin");
  const page = (await store(file, { model: "sage", twins: "yes" })).text();
  expect(page).toContain("Imported 2 respondents of the model sage");
  expect(page).toContain("Twins of the participants with the same ids: 2.");
  expect(await participants()).toHaveLength(2);
  expect((await researcher.post(`${HOME}/import/undo?number=2`)).text()).toContain("2 model respondents removed");
});
