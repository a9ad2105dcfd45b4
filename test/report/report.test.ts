import { Resvg } from "@resvg/resvg-js";
import { describe, expect, test } from "vitest";
import type { Dataset } from "../../src/analysis/dataset.js";
import { renderReport } from "../../src/report/export-study.js";
import { figuresOf as drawn } from "../../src/report/figures/figures.js";
import { pngOf } from "../../src/report/figures/png.js";
import { dataset, trustingSetup } from "../analysis/datasets.js";
import { accessibilityViolations, CHROMIUM, DESKTOP, openPage, PHONE } from "../support/browser.js";
import { smallStudy } from "../support/study.js";
import { AWKWARD, analysed, largeTable, twoModels } from "./exports.js";

const figuresOf = (data: Dataset) => drawn(analysed(data));

/** Sixty setups of ten models with long names, each under six prompt variants. */
async function crowded(): Promise<Dataset> {
  const variants = ["baseline", "json", "paraphrase-1", "paraphrase-2", "reversed", "words"];
  const setups = Array.from({ length: 10 }).flatMap((_, model) =>
    variants.map((variant, shift) => {
      const name =
        model === 0 ? AWKWARD : `a-provider/Model-${model}.2-24B-Instruct-2506-quantised-for-a-very-small-machine`;
      const score = 1 + ((model + shift * (model % 3)) % 5);
      return trustingSetup(name, { a: [1, score], b: [2, 2], c: [score, 4], d: [5, 4] }, { variant });
    }),
  );
  return { ...(await twoModels()), origin: "simulated", setups };
}

test("only figures with something to show are drawn", async () => {
  const both = await twoModels();
  const ids = async (data: Dataset) => (await figuresOf(data)).map(({ id }) => id).sort();

  const always = ["comparison", "distributions", "effects", "means"];
  expect(await ids(both)).toEqual([...always, "consistency", "loadings", "sae", "shares"].sort());
  expect(await ids({ ...both, setups: [] })).toEqual([...always, "loadings", "shares"].sort());
  expect(await ids({ ...both, participants: [] })).toEqual([...always, "consistency"].sort());
  expect(await ids(dataset(await smallStudy()))).toEqual([]);
});

test("a figure says that it is simulated exactly when its own data is", async () => {
  const stamped = async (data: Dataset) =>
    (await figuresOf(data))
      .filter(({ svg }) => /<text[^>]*>Simulated data/.test(svg))
      .map(({ id }) => id)
      .sort();
  const real = await twoModels();

  expect(await stamped(real)).toEqual([]);
  expect(await stamped({ ...real, origin: "simulated" })).toEqual([
    "comparison",
    "distributions",
    "effects",
    "loadings",
    "means",
    "sae",
    "shares",
  ]);
});

test("a PNG holds the figure's pixels, at print resolution", async () => {
  const png = Buffer.from(
    await pngOf({
      svg: `<svg xmlns="http://www.w3.org/2000/svg" width="720" height="2"><rect x="360" width="360" height="2" fill="#0072b2"/></svg>`,
      height: 2,
    }),
  );

  const image = `<image width="2160" height="6" href="data:image/png;base64,${png.toString("base64")}"/>`;
  const { pixels } = new Resvg(`<svg xmlns="http://www.w3.org/2000/svg" width="2160" height="6">${image}</svg>`, {
    font: { loadSystemFonts: false },
  }).render();
  const at = (x: number) => pixels.toString("hex", (3 * 2160 + x) * 4, (3 * 2160 + x + 1) * 4);
  expect([at(1000), at(1100)]).toEqual(["ffffffff", "0072b2ff"]);
  expect(png.readUInt32BE(png.indexOf("pHYs") + 4) * 0.0254).toBeGreaterThan(300);
});

describe.skipIf(!CHROMIUM)("in a browser", () => {
  test("the report needs no network or script, fits a phone, is accessible, and shows text as text", {
    tags: ["slow"],
  }, async () => {
    const page = await openPage();
    const requests: string[] = [];
    page.on("request", (request) => requests.push(request.url()));
    await page.setContent(await renderReport(analysed({ ...(await twoModels(AWKWARD)), origin: "simulated" })));

    expect(requests).toEqual([]);
    expect(await page.locator("script").count()).toBe(0);
    expect(await page.title()).toMatch(/^Simulated data/);
    expect(await page.locator("h2").first().innerText()).toBe("In short");
    expect(await page.locator("#table-sae td").allTextContents()).toContain(AWKWARD);
    expect(await page.evaluate("[...document.links].filter((a) => !document.querySelector(a.hash)).length")).toBe(0);
    for (const [shown, hidden] of [
      ["#report", "#supplement"],
      ["#supplement", "#report"],
    ] as const) {
      expect([await page.isVisible(shown), await page.isVisible(hidden)]).toEqual([true, false]);
      for (const viewport of [DESKTOP, PHONE]) {
        await page.setViewportSize(viewport);
        expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(viewport.width);
        expect(await accessibilityViolations(page)).toEqual([]);
      }
      await page.locator(`a[href="${hidden}"]`).first().click();
    }
  });

  test("no table needs sideways scrolling at 1,200 px, no text leaves a phone, and the figure is on the first screen", async () => {
    const page = await openPage({ viewport: { width: 1200, height: 700 } });
    await page.setContent(await renderReport(analysed(await twoModels(AWKWARD), largeTable(30, 4))));
    expect((await page.locator("figure svg").first().boundingBox())!.y).toBeLessThan(200);
    await page.addStyleTag({ content: "article { display: block !important }" });
    await page.evaluate(`for (const table of document.querySelectorAll("details")) table.open = true`);
    const overflowing = (parts: string) =>
      page.evaluate(`[...document.querySelectorAll("${parts}")]
        .filter((one) => one.scrollWidth > one.clientWidth + 1).map((one) => one.textContent.slice(0, 60))`);
    expect(await page.locator("#table-large table:visible").count()).toBeGreaterThan(2);
    expect(await overflowing("html, .scroll, th, td, p")).toEqual([]);
    await page.setViewportSize(PHONE);
    expect(await overflowing("html, th, td, p, summary")).toEqual([]);
  });

  test("with sixty setups and long names, no label leaves its figure or runs into another", async () => {
    const page = await openPage();
    const figures = await figuresOf(await crowded());
    expect(figures.length).toBeGreaterThanOrEqual(4);

    for (const { id, svg } of figures) {
      await page.goto(`data:image/svg+xml,${encodeURIComponent(svg)}`);
      const faults = await page.evaluate(`{
        const frame = document.documentElement.getBoundingClientRect();
        const labels = [...document.querySelectorAll("text")].map((text) => ({
          words: text.textContent, slanted: /rotate\\(-45/.test(text.getAttribute("transform")), ...text.getBoundingClientRect().toJSON(),
        }));
        const outside = (box) => box.left < frame.left || box.right > frame.right || box.top < frame.top || box.bottom > frame.bottom;
        const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
        labels.filter((a) => outside(a) || labels.some((b) => a !== b && !a.slanted && meet(a, b))).map(({ words }) => words);
      }`);
      expect(await page.locator("text").count()).toBeGreaterThan(5);
      expect({ id, faults }).toEqual({ id, faults: [] });
    }
  });
});
