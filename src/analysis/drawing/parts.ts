import * as Plot from "@observablehq/plot";
import { type Chart, FONT_SIZE, WIDTH } from "./figure.js";
import { textWidth, wrapText } from "./text-width.js";

export const INK = "#1b1f24";
export const BAND = "#c9ced6";
export const GREY = "#8a9099";
const LINE_HEIGHT = 13;
/** How much wider bold type is. */
const BOLD = 1.1;

/** Okabe and Ito's colours, which colour-blind readers can tell apart. The shapes do the same in black and white. */
export const SERIES = [
  { fill: "#0072b2", symbol: "circle" },
  { fill: "#d55e00", symbol: "square" },
  { fill: "#009e73", symbol: "triangle" },
  { fill: "#cc79a7", symbol: "diamond" },
  { fill: "#e69f00", symbol: "cross" },
  { fill: "#56b4e9", symbol: "star" },
] as const;

/** A scale whose values are pixels from the plot's top left corner. */
const PIXELS = { type: "identity", axis: null } as const;

export function wrapped(text: string, pixels: number): { text: string; width: number; height: number } {
  const wrap = (part: string) => wrapText(part.replace(/[\r\n]+/g, " "), pixels / FONT_SIZE);
  // Break before a bracket, as in "name (settings)", unless that adds a line.
  const [flowing, parted] = [wrap(text), text.split(/ (?=\()/).flatMap(wrap)];
  const lines = parted.length > flowing.length ? flowing : parted;
  const width = Math.ceil(Math.max(...lines.map(textWidth)) * FONT_SIZE);
  return { text: lines.join("\n"), width, height: lines.length * LINE_HEIGHT };
}

export const LABEL = { lineHeight: LINE_HEIGHT / FONT_SIZE };

export interface Key {
  label: string;
  /** Draws the legend's symbol, centred on (x, y). */
  sample(x: number, y: number): Plot.Markish;
}

export const dotKey = (label: string, style: Plot.DotOptions): Key => ({
  label,
  sample: (x, y) => Plot.dot([[x, y]], { r: 4, ...style }),
});

export const boxKey = (label: string, fill: string): Key => ({
  label,
  sample: (x, y) => Plot.rect([0], { x1: x - 6, x2: x + 6, y1: y - 5, y2: y + 5, fill }),
});

export const lineKey = (label: string, style: Plot.RuleXOptions): Key => ({
  label,
  sample: (x, y) => Plot.ruleX([x], { y1: y - 7, y2: y + 7, ...style }),
});

/** Plot's own legends are HTML, which an SVG file cannot hold. Keys run left to right and wrap. */
export function legend(keys: Key[]): Chart[] {
  const marks: Plot.Markish[] = [];
  let [left, top, rowHeight] = [4, 6, 0];
  for (const key of keys) {
    const { text, width, height } = wrapped(key.label, WIDTH - 30);
    if (left > 4 && left + 18 + width > WIDTH) [left, top, rowHeight] = [4, top + rowHeight + 4, 0];
    const at = [[left + 18, top + height / 2]];
    marks.push(key.sample(left + 7, top + height / 2), Plot.text(at, { ...LABEL, text: [text], textAnchor: "start" }));
    left += width + 28;
    rowHeight = Math.max(rowHeight, height);
  }
  return keys.length > 0 ? [{ width: WIDTH, height: top + rowHeight + 8, x: PIXELS, y: PIXELS, marks }] : [];
}

export function caption(words: string, style: Plot.TextOptions = {}): Chart[] {
  const { text, height } = wrapped(words, WIDTH * 0.88);
  const marks = [Plot.text([text], { ...LABEL, frameAnchor: "middle", ...style })];
  return [{ width: WIDTH, height: height + 10, marks }];
}

export function heading(words: string, pixels: number): { mark: Plot.Markish; height: number } {
  const { text, height } = wrapped(words, pixels * 0.9);
  const place = { frameAnchor: "top", lineAnchor: "bottom", dy: -6 } as const;
  return { mark: Plot.text([text], { ...LABEL, ...place, fontWeight: "bold" }), height: height + 14 };
}

/**
 * Lays out a row for each label, tall enough for its wrapped text. `y` has each row's top, middle and bottom, `frame`
 * sizes a plot to match, and `panel` draws the labels.
 */
export function labelledRows(labels: string[], { widest = 290, least = 17, gap = 4, headings = [] as boolean[] } = {}) {
  let height = 0;
  const rows = labels.map((label, place) => {
    const isHeading = headings[place] === true;
    const plain = wrapped(label, isHeading ? widest / BOLD : widest);
    const text = { ...plain, isHeading, width: Math.ceil(plain.width * (isHeading ? BOLD : 1)) };
    const top = height;
    height += Math.max(isHeading ? 0 : least, text.height + (isHeading ? 2 * gap : gap));
    return { ...text, top, middle: (top + height) / 2, bottom: height };
  });
  const width = rows.reduce((most, row) => Math.max(most, row.width), 0) + 10;
  const scale = { type: "linear", domain: [height, 0], axis: null } satisfies Plot.ScaleOptions;
  const text = () =>
    [false, true].map((isBold) =>
      Plot.text(
        rows.filter(({ isHeading }) => isHeading === isBold),
        { ...LABEL, y: "middle", text: "text", frameAnchor: "right", dx: -4, fontWeight: isBold ? "bold" : undefined },
      ),
    );
  const frame = (marginTop: number, marginBottom: number) => ({
    height: marginTop + height + marginBottom,
    marginTop,
    marginBottom,
    y: scale,
  });
  return {
    y: rows,
    width,
    frame,
    panel: (marginTop: number): Chart => ({ ...frame(marginTop, 0), width, marks: [text()] }),
    /** Shades every other row, to lead the eye from a label to its marks. */
    stripes: () =>
      Plot.rect(
        rows.filter(({ isHeading }, index) => (headings.includes(true) ? isHeading : index % 2 === 0)),
        { y1: "top", y2: "bottom", fill: "#f4f5f7" },
      ),
  };
}

/** A horizontal axis with a base line and a faint grid. It needs a bottom margin of 22, or 38 with a label. */
export function axisBelow(options: Plot.AxisXOptions = {}): Plot.Markish[] {
  const { ticks, tickSpacing = 45 } = options;
  return [
    Plot.gridX({ ticks, tickSpacing, stroke: INK, strokeOpacity: 0.12 }),
    Plot.frame({ anchor: "bottom", stroke: GREY }),
    Plot.axisX({ tickSpacing, tickSize: 3, label: null, labelAnchor: "center", labelArrow: "none", ...options }),
  ];
}
