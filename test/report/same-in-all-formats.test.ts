import { readFileSync } from "node:fs";
import { join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { DOMParser, parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { writeHtml } from "../../src/report/formats/html.js";
import { writeLatex } from "../../src/report/formats/latex.js";
import { writeWord } from "../../src/report/formats/word.js";
import { analysed, largeTable, twoModels, written } from "./exports.js";

// Each reader gives a file's paragraphs and cells in their order, with italics as *p* and subscripts as _p.
const tidy = (texts: string[]) => texts.map((text) => text.replace(/\s+/g, " ").trim()).filter(Boolean);

const words = (text: string) => text.split(" ");

function readHtml(file: Buffer): string[] {
  const { document } = parseHTML(String(file));
  for (const one of document.querySelectorAll("sub")) one.prepend("_");
  for (const one of document.querySelectorAll(":is(p, th, td):not(.caption) i"))
    one.textContent = `*${one.textContent}*`;
  const parts = "h1, h2, h3, h4, p, th, td, nav a, :is(summary, figcaption) > *";
  return tidy([...document.querySelectorAll(parts)].map((one) => one.textContent));
}

function readWord(file: Buffer): string[] {
  const xml = new DOMParser().parseFromString(strFromU8(unzipSync(file)["word/document.xml"]!), "text/xml");
  const marked = (run) => {
    const has = (name: string) => run.getElementsByTagName(name).length > 0;
    const text = `${has("w:br") ? " " : ""}${run.textContent}`;
    return has("w:i") ? text.replace(/\S+/, "*$&*") : has("w:vertAlign") ? `_${text}` : text;
  };
  return tidy(
    [...xml.getElementsByTagName("w:p")].map((one) => [...one.getElementsByTagName("w:r")].map(marked).join("")),
  );
}

const CHARACTERS = {
  ...{ textquotedblleft: "“", textquotedblright: "”", textemdash: "—", textendash: "–", textquotedbl: '"', par: " " },
  ...{
    alpha: "α",
    eta: "η",
    chi: "χ",
    kappa: "κ",
    omega: "ω",
    rho: "ρ",
    varepsilon: "ε",
    times: "×",
    "-": "−",
    "^2": "²",
  },
};

function readLatex(file: Buffer, prefix: string): string[] {
  const counts = { Table: 0, Figure: 0 };
  const text = String(file)
    .split("\\begin{document}")[1]!
    .replace(/\\endfirsthead.*?\\endfoot|\\begin\{longtable\}\{.*?\n\}|\\IfFileExists.*?report\]\}/gs, "")
    .replace(/\\caption(of\{figure\})?\{|\\thetable/g, (found, figure) => {
      const kind = figure ? "Figure" : "Table";
      return found === "\\thetable" ? `Table ${prefix}${counts.Table}` : `${kind} ${prefix}${++counts[kind]}\n{`;
    })
    .replace(/\\multicolumn.*?tabcolsep\}\}|\\(setlength|fontsize|rule|addtocounter)\{.*?\}\{.*?\}/g, "")
    .replace(
      /\\(label|needroom|noalign|begin|end|unichar)\{.*?\}(\{\\linewidth\})?|\\\\\*?(\[3pt\])?|=\d+pt|(?<=section)\*/g,
      "",
    )
    .replace(/\\(\w+)\{\}|\$\\?(.*?)\$/g, (_, name, math) => CHARACTERS[name ?? math] ?? math ?? "")
    .replace(/\\textit\{(.*?)\}/g, "*$1*")
    .replace(/\\textsubscript/g, "_")
    .replace(/ & /g, "\n")
    .replace(/(?<!\\)[{}]|\\tablename~|\\[a-zA-Z]+|\\(?=[%&_#{}])/g, "")
    .replaceAll("~", " ");
  return tidy(text.split("\n"));
}

test("HTML, Word and LaTeX have the same sentences, cells and italics, in the same order", async () => {
  const wide = { ...largeTable(14, 0), title: "Wide", notes: [] };
  const row = Object.fromEntries(wide.columns.map(({ id }, place) => [id, place > 0 ? -1000 - place : "R&D, 50%"]));
  const results = analysed({ ...(await twoModels("far & <wide>")), origin: "simulated" }, { ...wide, rows: [row] });
  const [html, word, latex] = [
    await written(writeHtml, results),
    await written(writeWord, results),
    await written(writeLatex, results),
  ];
  for (const [page, name, prefix, landmarks] of [
    ["report", "report", "", [/^In short$/, /\*F\*\(.*η²_p/, /^Figure 1$/, /See Table 2/]],
    ["supplement", "tables", "S", [/^Table S\d+ \(continued\)$/, /^R&D, 50%$/, /^far & <wide>$/, /^\*p\* \(Holm\)$/]],
  ] as const) {
    const read = readHtml(readFileSync(join(html, `${page}.html`)));
    expect(read).toEqual(expect.arrayContaining(landmarks.map((one) => expect.stringMatching(one))));
    expect(readWord(readFileSync(join(word, `${name}.docx`)))).toEqual(read);
    // LaTeX has a line of source for each line of a prompt.
    expect(readLatex(readFileSync(join(latex, `${name}.tex`)), prefix).flatMap(words)).toEqual(read.flatMap(words));
  }
}, 30_000);
