import { expect, test } from "vitest";
import { withPublished } from "../../../src/editor/published.js";
import { accessibilityViolations, CHROMIUM, DESKTOP, openPage, PHONE } from "../../support/browser.js";
import { request } from "../../support/http.js";
import { COLOURS, pageOf, pick } from "../../support/pictured-study.js";
import { Visitor } from "../../support/visitor.js";
import { HOME, PASSWORD } from "./dashboard.js";
import { startEditor } from "./editing.js";

const SHOTS = process.env.TWINPANEL_SCREENSHOTS;

const branching = (file: string) => ({
  title: "Pets",
  scores: [],
  draws: [{ id: "pet", answer: "pick", otherwise: "pets" }],
  introduction: undefined,
  sections: [
    {
      id: "main",
      pages: [
        pageOf([pick("Cats", "Dogs")], { text: "{name} asks.", image: { file, alt: "A pet" } }),
        pageOf([{ id: "count", type: "number", text: "How many {pet}?", min: 0, max: 9 }], {
          id: "dogs",
          showIf: { item: "pick", oneOf: ["o1"] },
        }),
      ],
    },
  ],
});

async function start(options = {}) {
  const editor = await startEditor(options);
  const pets = await editor.create("pets");
  const file = await editor.drafts.addPicture((await editor.drafts.open("pets"))!, "red.png", COLOURS["red.png"]);
  await editor.rewrite("pets", branching(file));
  const stored = () =>
    Promise.all(["revisions", "publications", "participants", "contents", "setups", "calls"].map(editor.rows));
  return { ...editor, pets, stored };
}

test("a draft that was never published is taken as a participant would, and leaves nothing behind", async () => {
  const { researcher, pets, stored, server, store, rewrite } = await start();
  const before = await stored();
  async function take(condition: string) {
    await researcher.open(`${pets}/preview`);
    await researcher.post(`${pets}/preview`, { condition });
    return new Visitor({ cookie: researcher.cookie }).open(researcher.url);
  }
  const fetched = (path?: string) => researcher.download(new URL(path!, server.url).href);

  const person = await (await take("b")).post();
  expect(person.text).toMatch(/never counted.*Guide B asks/);
  expect((await fetched(person.attribute("main img", "src"))).body).toEqual(COLOURS["red.png"]);
  const { headers } = await fetched(person.attribute("link[rel=stylesheet]", "href"));
  expect((await fetched(headers.location)).type).toBe("text/css");
  expect((await (await (await take("a")).post()).answer({ pick: "o0" })).text).toContain("Thank you.");

  await rewrite("pets");
  await take("a");
  expect((await person.answer({ pick: "o1" })).text).toContain("How many Dogs?");
  expect((await person.answer({ count: 10 })).status).toBe(422);
  expect((await person.answer({ count: 2 })).text).toContain("Thank you.");

  expect(await stored()).toEqual(before);
  expect(await withPublished(store.reader, [], () => {})).toEqual([]);
  expect((await request(`${server.url}/s/pets`)).status).toBe(404);
  expect((await request(person.url)).headers.location).toContain("/sign-in");
  expect((await researcher.open("/trial/s/pets")).status).toBe(404);
  expect((await researcher.open(`/trial/s/pets/p/${"x".repeat(32)}`)).text()).toContain("This preview has ended");
});

test("the prompts, the plan and the simulated report are the draft's, and store nothing", {
  tags: "slow",
}, async () => {
  const { researcher, pets, stored, server } = await start();
  const before = await stored();
  await researcher.open(`${pets}/prompts?condition=c`);
  expect(researcher.text(".prompt")).toMatch(/Guide C asks.*Dogs/);
  expect(researcher.text()).toContain("as one conversation");
  const picture = new URL(researcher.document.querySelector(".stimulus img").getAttribute("src"), server.url);
  expect((await researcher.download(picture.href)).body).toEqual(COLOURS["red.png"]);

  await researcher.open(`${pets}/plan`);
  const action = researcher.document.querySelector("main form").getAttribute("action");
  expect((await researcher.post(server.url + action, { share: "0.5" })).text("[role=alert]")).toContain("both shares");
  expect(
    (await researcher.post(server.url + action, { format: "html", role: "none", variant: "baseline" })).html,
  ).toContain("Which one?");

  expect((await researcher.open(`${pets}/report`)).text("#banner")).toContain("Simulated data");
  const report = (await researcher.open(`${pets}/report/page`)).text("body");
  expect(report).toMatch(/Simulated data/i);
  expect(report).toContain("Simulated model");
  expect(await stored()).toEqual(before);
});

test("a draft with errors says so on each page, and links to the editor", async () => {
  const { researcher, pets, rewrite } = await start();
  await rewrite("pets", { scores: [{ id: "trust", items: ["gone"] }] });
  for (const page of ["preview", "prompts", "plan", "report", "report/page"]) {
    expect((await researcher.open(`${pets}/${page}`)).text(".notice.danger")).toMatch(/draft has errors.*gone/);
    expect(researcher.document.querySelector(".notice.danger a").getAttribute("href")).toContain(`${pets}?`);
  }
  expect((await researcher.post(`${pets}/preview`, { condition: "a" })).status).toBe(422);
});

test("with a draft pending, Preview and Plan say that they show the published study", async () => {
  const { researcher, rewrite } = await startEditor();
  expect((await researcher.open(`${HOME}/preview`)).text("#pending")).toBe("");
  await rewrite("small", { title: "Retitled", introduction: { text: "{name} sings." } });
  for (const page of ["preview", "plan"]) {
    expect((await researcher.open(`${HOME}/${page}`)).text("#pending")).toContain("shows the published study");
    await researcher.follow("#pending a");
    expect([researcher.text("h1"), researcher.text(".tabs [aria-current]").toLowerCase()]).toEqual(["Retitled", page]);
  }
  expect((await researcher.open("/edit/small/prompts")).text(".prompt")).toContain("Guide A sings.");
  expect((await researcher.open(`${HOME}/preview`)).text(".prompt")).toContain("Guide A shows visitors around.");
});

test.skipIf(!CHROMIUM)(
  "in a browser and with real background processes, a study is tried, published, opened and deleted",
  { tags: "slow", timeout: 120_000 },
  async () => {
    const { admin, pets, server, rewrite } = await start({ openDashboard: undefined });
    const page = await openPage();
    const press = (name) => Promise.all([page.waitForEvent("load"), page.getByRole("button", { name }).click()]);
    const inspect = async (name, shown = page) => {
      for (const viewport of [PHONE, DESKTOP]) {
        await shown.setViewportSize(viewport);
        if (SHOTS) await shown.screenshot({ path: `${SHOTS}/${name}-${viewport.width}.png`, fullPage: true });
        expect(await shown.evaluate("document.documentElement.scrollWidth"), name).toBeLessThanOrEqual(viewport.width);
      }
      if (name !== "report") expect(await accessibilityViolations(shown), name).toEqual([]);
    };
    await page.goto(admin);
    await page.getByLabel("Password").fill(PASSWORD);
    await press("Sign in");
    for (const name of ["report", "plan", "prompts", "preview"]) {
      await page.goto(`${admin}${pets}/${name}`);
      if (name === "report")
        expect(await page.frameLocator("iframe").locator("body").innerText()).toContain("Simulated model");
      await inspect(name);
    }
    const [tab] = await Promise.all([
      page.waitForEvent("popup"),
      page.getByRole("button").filter({ hasText: /^\s*b/ }).click(),
    ]);
    await tab.getByRole("button", { name: "I agree" }).click();
    await tab.getByAltText("A pet").waitFor();
    await tab.waitForLoadState();
    expect(await tab.evaluate("document.querySelector('main img').naturalWidth")).toBe(600);
    await inspect("taking", tab as typeof page);

    await rewrite("pets", { title: "Pets", consent: "Write to [your name]." });
    await page.goto(`${admin}${pets}/publish`);
    await inspect("publish");
    await press("Publish");
    await inspect("published");
    await press("Open to participants");
    expect((await new Visitor().open(`${server.url}/s/pets`)).text).toContain("I agree");

    await page.goto(`${admin}/edit/new`);
    await page.getByLabel("Title").fill("Dogs");
    await inspect("new");
    await Promise.all([page.waitForEvent("load"), page.getByRole("button", { name: "Create" }).dblclick()]);
    await page.goto(admin);
    expect(await page.locator(".study h2").allInnerTexts()).toEqual(["A small study", "Pets", "Dogs"]);
    await inspect("studies");
    await page.getByRole("link", { name: "Delete Pets" }).click();
    await page.waitForLoadState();
    await inspect("delete");
    await press("Delete the study");
    expect((await request(`${server.url}/s/pets`)).status).toBe(404);
  },
);
