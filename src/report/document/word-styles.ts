import { FONT_POINTS } from "./panels.js";

/** Word measures lengths in twentieths of a point, and type in half points. */
export const twips = (points: number) => Math.floor(points * 20);

const font = "Times New Roman";
const SMALL = { size: FONT_POINTS * 2 };
const space = (before: number, after: number) => ({ spacing: { before: twips(before), after: twips(after) } });
const SET_IN = { indent: { left: twips(18) }, ...space(0, 4) };

const heading = (size: number, italics = false) => ({
  run: { font, bold: true, italics, size, color: "000000" },
  paragraph: { keepNext: true, ...space(12, 6) },
});
const style = (name: string, run: object, paragraph: object) => ({ id: name.replace(" ", ""), name, run, paragraph });

export const STYLES = {
  default: {
    document: { run: { font, size: 24 } },
    title: { run: { font, bold: true, size: 32 }, paragraph: space(0, 12) },
    heading1: heading(28),
    heading2: heading(24),
    heading3: heading(24, true),
  },
  paragraphStyles: [
    style("Body Text", {}, { widowControl: true, ...space(0, 8) }),
    style("Notice", { bold: true }, space(0, 8)),
    style("Caution", { size: 22 }, SET_IN),
    style("Source", {}, { indent: { left: twips(36), hanging: twips(36) }, ...space(0, 6) }),
    style("Shown", { size: 22 }, SET_IN),
    style("Verbatim", { ...SMALL, font: "Courier New" }, SET_IN),
    style("Remark", SMALL, space(0, 6)),
    style("Contents Part", { bold: true, size: 20 }, { keepNext: true, ...space(6, 0) }),
    style("Contents Entry", { size: 20 }, {}),
    style("Table Number", { bold: true }, { keepNext: true, ...space(12, 4) }),
    style("Table Title", { italics: true }, { keepNext: true, ...space(0, 6) }),
    style("Table Text", SMALL, space(1.5, 1.5)),
    style("Table Value", SMALL, { alignment: "right", ...space(1.5, 1.5) }),
    style("Table Group", { ...SMALL, bold: true }, { keepNext: true, ...space(4, 1.5) }),
    style("Table Note", SMALL, { keepLines: true, ...space(6, 12) }),
  ],
};
