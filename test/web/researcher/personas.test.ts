import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { makePersonas } from "../../../src/index.js";
import { populated, rowsOf } from "../../models/made-personas/studies.js";
import { MOCK_KEY, startMock } from "../../models/providers/mock-servers.js";
import { accessibilityViolations, CHROMIUM, DESKTOP, openPage, PHONE } from "../../support/browser.js";
import { HOME, PASSWORD, startDashboard } from "./dashboard.js";

const PAGE = `${HOME}/personas`;
const RECORDS = "name,gender,age,wgt2\nMade-up Ada,f,30,3\nMade-up Bo,m,70,1\n";

test("the page makes the command's file from the margins, and keeps it until it is removed", async () => {
  const { researcher, study } = await startDashboard(populated());
  await researcher.open(PAGE);
  await researcher.post(PAGE, { from: "margins", size: 20, seed: 7 });
  expect(researcher.rows("#fit")).toContainEqual(["age", "35–64", "10", "50.0%", "50.0%"]);
  expect(researcher.texts("#first h3")).toHaveLength(5);
  const page = researcher.url;
  const { body } = await researcher.download(`${page}/download`);
  expect(String(body)).toBe((await makePersonas(study, { size: 20, seed: 7 })).csv);

  await researcher.post(PAGE, { from: "margins", size: 20, seed: 7 });
  expect((await researcher.open(PAGE)).rows("#files")).toHaveLength(1);
  await researcher.post(`${page}/remove`);
  expect(researcher.rows("#files")).toEqual([]);
  await researcher.post(`${HOME}/runs/new`, { provider: "simulated", name: "a", personas: page.split("/").at(-1)! });
  expect(researcher.text("[role=alert]")).toContain("no longer there");
});

test("of uploaded records only the drawn traits are stored, and an error names the form's field", async () => {
  const { researcher, store } = await startDashboard(populated());
  const form = { from: "records", size: 4, file: new File([RECORDS], "census.csv") };
  await (await researcher.open(PAGE)).post(PAGE, form);
  expect([researcher.status, researcher.text("#records [role=alert]")]).toEqual([
    422,
    expect.stringContaining("“Column of weights”"),
  ]);
  await researcher.post(PAGE, { ...form, weight: "wgt2" });
  const [{ bytes }] = await store.reader.selectFrom("persona_files").select("bytes").execute();
  expect(
    rowsOf(String(bytes))
      .map(({ age }) => age)
      .sort(),
  ).toEqual(["30", "30", "30", "70"]);
  expect(String(bytes)).not.toContain("Made-up");
});

test("an uploaded persona file is checked before it is kept, and its text stays text", async () => {
  const { researcher } = await startDashboard();
  const upload = (text: string) => researcher.post(PAGE, { from: "file", file: new File([text], "<b>mine.csv") });
  await researcher.open(PAGE);
  await upload("job\nnurse\n");
  expect([researcher.status, researcher.rows("#files")]).toEqual([422, []]);
  await upload("id,job\none,<i>nurse</i>\n");
  expect(researcher.text()).toContain("From the file <b>mine.csv.");
  expect(researcher.text("#first pre")).toContain("job: <i>nurse</i>");
});

describe.skipIf(!CHROMIUM)("in Chromium", () => {
  test("personas are drawn, looked over, downloaded and run", { tags: ["slow"], timeout: 200_000 }, async () => {
    const { admin } = await startDashboard(populated());
    const page = await openPage();
    page.setDefaultTimeout(60_000);
    const press = (name: string | RegExp) => page.getByRole("button", { name }).click();
    async function expectAccessible() {
      for (const viewport of [PHONE, DESKTOP]) {
        await page.setViewportSize(viewport);
        expect.soft(await accessibilityViolations(page)).toEqual([]);
        expect.soft(await page.evaluate("document.documentElement.scrollWidth")).toBe(viewport.width);
      }
    }
    await page.goto(admin + PAGE);
    await page.getByLabel("Password").fill(PASSWORD);
    await page.keyboard.press("Enter");
    await press("Make personas");
    await page.getByRole("heading", { name: "200 personas" }).waitFor();
    await page.getByRole("navigation").getByRole("link", { name: "Personas" }).click();
    await expectAccessible();

    const form = page.getByRole("form", { name: "Draw from real records" });
    await form
      .getByLabel("File")
      .setInputFiles({ name: "census.csv", mimeType: "text/csv", buffer: Buffer.from(RECORDS) });
    await form.getByLabel("Number of personas").fill("4");
    await form.getByLabel("Column of weights").fill("wgt2");
    await press("Draw personas");
    await page.getByText("Its first question").first().click();
    expect(await page.locator(".prompt").first().textContent()).toContain("shows visitors around");
    await expectAccessible();
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("link", { name: "Download", exact: true }).click(),
    ]);
    expect(rowsOf(readFileSync(await download.path(), "utf8"))).toHaveLength(4);

    await page.getByRole("link", { name: "Run with these" }).click();
    await page.locator("select[name=provider]").selectOption("simulated");
    await page.locator("input[name=name]").fill("trial");
    await press("Estimate the cost");
    // 4 personas × 4 conditions × 3 items, once each.
    await page.getByRole("cell", { name: "48", exact: true }).first().waitFor();
    await expectAccessible();
    await press(/^Start/);
    await page.locator("#state").getByText("Finished").waitFor();
  });
});

test("a run with personas that its budget stopped goes on after a restart, and pays for nothing twice", async () => {
  const mock = await startMock("openai", {
    text: "Rating: 4\nExplanation: Fine.",
    inputTokens: 100_000,
    outputTokens: 0,
  });
  const environment = { OPENAI_BASE_URL: mock.url, OPENAI_API_KEY: MOCK_KEY };
  const first = await startDashboard(populated(), { environment });
  await (await first.researcher.open(PAGE)).post(PAGE, { from: "margins", size: 2 });
  await first.researcher.follow("main a.primary");
  const ticked = (name: string) => first.researcher.document.querySelector(`[name=${name}][checked]`)?.value;
  expect([ticked("role"), first.researcher.valueOf("repeats")]).toEqual([undefined, "1"]);
  // Each call costs $0.10.
  const model = { provider: "openai", name: "gpt-test", input: 1, output: 0 };
  const form = { ...model, variant: "baseline", repeats: 1, personas: ticked("personas") };
  expect(await (await first.researcher.start(`${HOME}/runs`, { ...form, budget: 0.25 })).ending()).toBe("Stopped");
  await first.server.close();

  const { researcher } = await startDashboard({}, { study: first.study, store: first.store, environment });
  await (await researcher.open(`${HOME}/runs/1`)).follow("a[href*=again]");
  expect(researcher.document.querySelector("[name=personas][checked]").value).toBe(form.personas);
  expect(await (await researcher.start(`${HOME}/runs`, { ...form, budget: 5 })).ending()).toBe("Finished");
  // 2 personas × 4 conditions × 3 items.
  expect(mock.requests).toHaveLength(24);
});
