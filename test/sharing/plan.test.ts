import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { strFromU8, unzipSync } from "fflate";
import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { modelSpec } from "../../src/models/providers/model-spec.js";
import { renderPlan } from "../../src/sharing/plan/plan.js";
import { stretchesOf } from "../../src/sharing/plan/shared-wording.js";
import { loadStudy } from "../../src/study/load.js";
import type { Study } from "../../src/study/study.js";
import { twinStudy } from "../models/twins/twinned.js";
import { twinpanel } from "../support/command.js";
import { scratchFolder } from "../support/scratch.js";
import { smallStudy } from "../support/study.js";
import { HOME, startDashboard } from "../web/researcher/dashboard.js";

const render = (study: Study, format: "html" | "docx") =>
  renderPlan(study, format, { assumptions: {}, run: { command: "run", models: [] } });
const htmlText = (html: unknown) => parseHTML(String(html)).document.querySelector("main")!.textContent!;
const wordText = (bytes: unknown) =>
  htmlText(`<main>${strFromU8(unzipSync(bytes as Uint8Array)["word/document.xml"]!).replace(/<[^>]*>/g, "")}</main>`);

test("every wording can be put together again from what is shared and what differs", () => {
  const wording = fc
    .array(fc.constantFrom("a", "the", "robot", " ", " ", ".", "\n", "**", "é"), { maxLength: 25 })
    .map((parts) => parts.join(""));
  fc.assert(
    fc.property(fc.array(wording, { minLength: 1, maxLength: 5 }), (wordings) => {
      const stretches = stretchesOf(wordings);
      expect(
        wordings.map((_, at) => stretches.map((one) => (typeof one === "string" ? one : one[at])).join("")),
      ).toEqual(wordings);
    }),
    { seed: 1 },
  );
});

test("Word and HTML give an experiment's wordings once, with its rules and versions", async () => {
  const study = await loadStudy("deposit");
  for (const text of [htmlText(await render(study, "html")), wordText(await render(study, "docx"))]) {
    const questionnaire = text.slice(text.indexOf("The questionnaire"), text.lastIndexOf("Language models"));
    for (const once of ["Sam moves out of a rented flat", "the agency's software", "does not say what was found"])
      expect(questionnaire.split(once), once).toHaveLength(2);
    for (const words of [
      study.version,
      "We do not store your name",
      "The decision was made either by an employee or by software.",
      "Shown only if item object is “Yes”.",
      "The next items come in a random order.",
      "People may take part if item age is at least 18.",
      "(Software − Employee) × (Unexplained − Explained)",
      "Rate the statement below",
      "and their answers to age and matters, with no id",
    ])
      expect(text).toContain(words);
  }
});

test("all pictures are shown, and a study's text stays text", async () => {
  const pma = await loadStudy("pma");
  const files = Object.keys(unzipSync((await render(pma, "docx")) as Uint8Array));
  expect(files.filter((name) => name.endsWith(".png"))).toHaveLength(pma.pictures.size);
  const marked = '<script>alert("&")</script>';
  const study = await smallStudy({ title: marked, consent: marked, introduction: { text: `{name} ${marked}` } });
  expect(await render(study, "html")).not.toContain("<script");
  expect(wordText(await render(study, "docx"))).toContain(`[1: A] ${marked}`);
});

test("the command prices the models that it is given, with no key and no database", async () => {
  const cwd = scratchFolder({ "m.yaml": "models: [{ id: openai:any, price: { input: 0, output: 1000 } }]" });
  const run = ["--models", "m.yaml", "--max-tokens", "100", "--repeats", "2"];
  expect(await twinpanel(["plan", "pma", "--out", "plan.html", "--effect", "0.5", ...run], { cwd })).toMatchObject({
    code: 0,
  });
  // 82 items in 4 conditions, twice, at 100 tokens of $0.001.
  expect(htmlText(readFileSync(join(cwd, "plan.html")))).toMatch(/openai:any656.*65,600\$65\.60/);
  expect((await twinpanel(["plan", "pma", "--out", "plan.pdf"], { cwd })).stderr).toContain(".docx or .html");
  expect(readdirSync(cwd).sort()).toEqual(["m.yaml", "plan.html"]);
});

test("twins are priced for the target size", async () => {
  const run = { command: "run" as const, models: [modelSpec("simulated:a")], twins: true };
  const study = await twinStudy();
  // Each of 50 twins is asked guess and mood, and sure unless the guess that it quotes is unreadable.
  expect(htmlText(await renderPlan(study, "html", { assumptions: { target: 50 }, run }))).toContain(
    "simulated:a100 to 150",
  );
});

test("the dashboard gives the plan in both formats, and keeps a form that it refuses", async () => {
  const { researcher } = await startDashboard();
  await researcher.open(`${HOME}/plan`);
  const form = {
    role: "none",
    variant: "baseline",
    effect: "0.5",
    provider: "openai",
    name: "any",
    input: "1",
    output: "2",
  };
  const download = async (format: string) => {
    const sent = researcher.request(`${HOME}/plan`, "post").type("form").responseType("blob");
    return (await sent.send({ ...form, format, _csrf: researcher.valueOf("_csrf") })).body;
  };
  // The cells of one row: the effect, 64 in a condition, and 256 in all.
  expect(htmlText(await download("html"))).toMatch(/d = 0\.5064256.*openai:any/s);
  expect(wordText(await download("docx"))).toContain("d = 0.5064256");

  await researcher.post(`${HOME}/plan`, { ...form, power: "80" });
  expect([researcher.status, researcher.text("[role=alert]"), researcher.valueOf("effect")]).toEqual([
    422,
    "The power must be from 0.5 to 0.999.",
    "0.5",
  ]);
});
