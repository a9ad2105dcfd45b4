import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { parse } from "yaml";
import { earlierConversion } from "../../../src/qualtrics/conversion-record.js";
import { loadStudy } from "../../../src/study/load.js";
import { EXPORT, mockQualtrics, OPEN_SURVEY, PICTURE, PNG } from "../../qualtrics/open-survey.js";
import { accessibilityViolations, CHROMIUM, DESKTOP, openPage, PHONE } from "../../support/browser.js";
import { PASSWORD } from "./dashboard.js";
import { startEditor } from "./editing.js";

const SHOTS = process.env.TWINPANEL_SCREENSHOTS;
const ZIP = Buffer.from(zipSync({ "IM_cat.png": PNG }, { level: 0 }));

let network: ReturnType<typeof mockQualtrics>;
beforeEach(() => {
  network = mockQualtrics();
});
afterEach(() => vi.restoreAllMocks());

async function start() {
  const editor = await startEditor();
  const { researcher } = editor;
  async function upload(more = {}) {
    await researcher.open("/edit/new");
    const survey = new File([OPEN_SURVEY], "s.qsf");
    return (await researcher.post("/edit/new", { title: "Pets", from: "qualtrics", survey, ...more })).valueOf(
      "token",
    )!;
  }
  const answer = (token: string, answers: object = { "decision-1": "1", "decision-2": "conditions" }) =>
    researcher.post("/edit/new/decisions", { token, ...answers });
  return { ...editor, upload, answer };
}

test("the study is created after its decisions, with the export's values and the pictures, and only once", async () => {
  const { researcher, upload, answer, workspace } = await start();
  const token = await upload({ responses: new File([EXPORT], "e.csv"), pictures: new File([ZIP], "p.zip") });
  expect(researcher.texts("legend")).toHaveLength(2);
  await answer(token, { "decision-1": "1" });
  expect(researcher.texts("legend")[1]).toMatch(/^New The field arm/);
  expect(readdirSync(workspace)).toEqual([]);

  await answer(token, { "decision-1": "1", "decision-2": "empty" });
  expect(researcher.text("#summary")).toMatch(/3 of 3 carried over \(0 unsettled\).*Conditions: 1.*1 found, 0 missing/);
  const files = readdirSync(workspace, { recursive: true, encoding: "utf8" }).filter((name) => name.includes("."));
  const written = files.map((name) => readFileSync(join(workspace, name), "utf8")).join();
  expect([files.length, written.includes("Oslo"), written.includes("@example.org")]).toEqual([4, true, false]);
  expect(readFileSync(join(workspace, "pets/pictures/IM_cat.png"))).toEqual(PNG);
  expect([(await answer(token)).status, readdirSync(workspace)]).toEqual([410, ["pets"]]);
  expect(network).not.toHaveBeenCalled();
});

test("pictures are downloaded only with the tick, and the page says what would mend a gap", async () => {
  const { upload, answer } = await start();
  expect((await answer(await upload())).text("#summary")).toMatch(
    /1 missing.*“Its pictures”.*\(city\).*“Its responses”/,
  );
  expect(network).not.toHaveBeenCalled();
  expect((await answer(await upload({ download: "yes" }))).text("#summary")).toContain("1 found, 0 missing");
  expect(network.mock.calls.map(([url]) => String(url))).toEqual([PICTURE]);
});

test("a survey waits for 30 minutes, and only three do", async () => {
  const { upload, answer, clock, workspace } = await start();
  const tokens = [await upload(), await upload(), await upload(), await upload()];
  expect((await answer(tokens[0])).text("[role=alert]")).toContain("no longer kept");
  clock.advance({ minutes: 29 });
  expect((await answer(tokens[1])).text("h1")).toBe("The survey is converted");
  clock.advance({ minutes: 2 });
  expect([(await answer(tokens[2])).status, readdirSync(workspace)]).toEqual([410, ["pets"]]);
});

test("an unusable extra is named, and no study is created", async () => {
  const { researcher, upload, workspace } = await start();
  await upload({ pictures: new File(["x"], "p.zip") });
  expect([researcher.status, researcher.text("[role=alert]")]).toEqual([422, expect.stringContaining("p.zip")]);
  await researcher.post("/edit/new", { title: "Pets", from: "qualtrics", responses: new File([EXPORT], "e.csv") });
  expect([researcher.text("[role=alert]"), readdirSync(workspace)]).toEqual(["Choose the survey's .qsf file.", []]);
});

test("a double click makes one study, and two forms with one title make two", async () => {
  const { researcher, workspace, upload, answer } = await start();
  const form = async () => ({
    title: "Cats",
    from: "blank",
    once: (await researcher.open("/edit/new")).valueOf("once")!,
  });
  const [first, second] = [await form(), await form()];
  const send = (fields) =>
    researcher
      .request("/edit/new", "post")
      .type("form")
      .send({ _csrf: researcher.valueOf("_csrf"), ...fields });
  const [one, repeat, other] = (await Promise.all([first, first, second].map(send))).map(
    ({ headers }) => headers.location,
  );
  expect([repeat, other === one, readdirSync(workspace).length]).toEqual([one, false, 2]);

  const token = await upload();
  await answer(token);
  expect([(await answer(token)).text("h1"), readdirSync(workspace).length]).toEqual(["The survey is converted", 3]);
});

test("the title is in the new file, where Undo leaves it, and a conversion still counts as unedited", async () => {
  const { researcher, workspace, upload, answer, edit } = await start();
  await answer(await upload());
  await researcher.post("/edit/new", { title: "Cats: a study", from: "blank" });
  expect(researcher.url).toContain("/admin/edit/cats_a_study");
  const titleOf = (id) => parse(readFileSync(join(workspace, id, "study.yaml"), "utf8")).title;
  expect(["pets", "cats_a_study"].map(titleOf)).toEqual(["Pets", "Cats: a study"]);
  expect(await earlierConversion(join(workspace, "pets"))).toMatchObject({ fields: null });

  await edit("basics", { do: "undo" }, "/edit/cats_a_study");
  expect(parse((await researcher.open("/edit/cats_a_study/study.yaml")).html).title).toBe("Cats: a study");
  expect((await researcher.open("")).texts(".study h2")).toEqual(expect.arrayContaining(["Pets", "Cats: a study"]));
});

test("bundled studies are offered by their titles, and a chosen file does not overrule the choice of one", async () => {
  const { researcher, workspace, upload } = await start();
  const original = await loadStudy("precios");
  expect((await researcher.open("/edit/new")).text("fieldset")).toContain(`A copy of “${original.definition.title}”`);
  await upload({ from: "precios" });
  const copy = await loadStudy(join(workspace, "pets"));
  expect([copy.definition.title, copy.version]).toEqual(["Pets", original.version]);
});

test("the Import page says how to settle an open decision", async () => {
  const { researcher, upload, answer, publish } = await start();
  await answer(await upload({ responses: new File([EXPORT], "e.csv") }));
  await publish("/edit/pets");
  await researcher.open("/studies/pets/import");
  const map = `${researcher.textArea()}\nundecided: [{ ask: Is it consent?, column: QIDagree }]\n`;
  await researcher.post("/studies/pets/import", { map, file: new File([EXPORT], "e.csv") });
  expect(researcher.text("[role=alert]")).toMatch(/Is it consent\?.*under “New study”/);
});

test.skipIf(!CHROMIUM)("in a browser, the proposals are chosen and can be changed", { timeout: 60_000 }, async () => {
  const { admin, workspace } = await startEditor();
  const page = await openPage();
  const press = (name) => Promise.all([page.waitForEvent("load"), page.getByRole("button", { name }).click()]);
  const inspect = async (name) => {
    for (const viewport of [PHONE, DESKTOP]) {
      await page.setViewportSize(viewport);
      if (SHOTS) await page.screenshot({ path: `${SHOTS}/${name}-${viewport.width}.png`, fullPage: true });
      expect(await page.evaluate("document.documentElement.scrollWidth"), name).toBeLessThanOrEqual(viewport.width);
    }
    expect(await accessibilityViolations(page), name).toEqual([]);
  };
  const choose = (label, name, content) =>
    page.getByLabel(label).setInputFiles({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });

  await page.goto(admin);
  await page.getByLabel("Password").fill(PASSWORD);
  await press("Sign in");
  await page.goto(`${admin}/edit/new`);
  await page.getByLabel("Title").fill("Pets");
  expect(await page.getByLabel("The Qualtrics survey").isVisible()).toBe(false);
  await page.getByLabel("A Qualtrics survey").check();
  expect(await page.getByLabel("The Qualtrics survey").isVisible()).toBe(true);
  await choose("The Qualtrics survey", "s.qsf", OPEN_SURVEY);
  await choose("Its pictures", "p.zip", ZIP);
  expect(await page.getByLabel("Download missing pictures").isChecked()).toBe(false);
  await inspect("new-survey");
  await press("Create");
  expect(await page.locator("label:has(:checked)").allInnerTexts()).toEqual([
    expect.stringContaining("“I agree”"),
    expect.stringContaining("assign people"),
  ]);
  await page.getByLabel("No, treat the field as empty").check();
  await inspect("decisions");
  await press("Create the study");
  await inspect("converted");
  const { items, conditions } = await loadStudy(join(workspace, "pets"));
  expect([items.map(({ id }) => id), conditions.length]).toEqual([["cat", "visit"], 1]);
});
