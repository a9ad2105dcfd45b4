import { plot } from "@observablehq/plot";
import { parseHTML } from "linkedom/worker";
import { type Chart, FONT_SIZE, WIDTH } from "../../analysis/drawing/figure.js";
import { INK } from "../../analysis/drawing/parts.js";
import { withoutControls } from "../../analysis/prose/prose.js";

const SVG = "http://www.w3.org/2000/svg";
const FONTS = "Arial, Helvetica, 'Liberation Sans', 'DejaVu Sans Condensed', sans-serif";

/** Joins plots into one SVG that has no style sheet, so that browsers, drawing programs and resvg show it alike. */
export function svgOf(rows: Chart[][], title: string, description: string): { svg: string; height: number } {
  const { document } = parseHTML("<!doctype html><html></html>");
  const element = (name: string, attributes: Record<string, string | number> = {}, text = "") => {
    const made = document.createElementNS(SVG, name);
    for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, String(value));
    made.textContent = text;
    return made;
  };

  const groups = [];
  let height = 0;
  for (const row of rows) {
    let left = 0;
    for (const panel of row) {
      const drawn = plot({ margin: 0, ...panel, document, figure: false });
      const group = element("g", { transform: `translate(${left},${height})` });
      for (const mark of [...drawn.children].filter(({ localName }) => localName !== "style")) group.append(mark);
      groups.push(group);
      left += panel.width;
    }
    height += Math.ceil(Math.max(0, ...row.map((panel) => panel.height)));
  }

  const svg = element("svg", {
    width: WIDTH,
    height,
    viewBox: `0 0 ${WIDTH} ${height}`,
    role: "img",
    color: INK,
    fill: INK,
    "font-family": FONTS,
    "font-size": FONT_SIZE,
    "text-anchor": "middle",
  });
  const paper = element("rect", { width: WIDTH, height, fill: "white" });
  svg.append(element("title", {}, title), element("desc", {}, description), paper, ...groups);
  for (const labelled of svg.querySelectorAll("[aria-label]")) labelled.removeAttribute("aria-label");
  return { svg: withoutControls(svg.outerHTML.replace("<svg", `<svg xmlns="${SVG}"`)), height };
}
