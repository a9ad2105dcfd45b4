import { wrapText } from "../../analysis/drawing/text-width.js";
import { withoutControls } from "../../analysis/prose/prose.js";
import type { Span } from "./spans.js";

const GREEK = `α alpha β beta γ gamma δ delta ε varepsilon ζ zeta η eta θ theta ι iota κ kappa λ lambda μ mu ν nu ξ xi
  π pi ρ rho σ sigma τ tau υ upsilon φ phi χ chi ψ psi ω omega Δ Delta Σ Sigma Φ Phi Ω Omega ≤ leq ≥ geq ≠ neq ≈ approx`;

const REPLACEMENTS = new Map<string, string>([
  ...[..."#$%&_{}"].map((character) => [character, `\\${character}`] as const),
  // Braces stop ligatures such as --, and keep a row's first [ or * from being read as part of the \\ before it.
  ...[..."[]*"].map((character) => [character, `{${character}}`] as const),
  ...[...GREEK.matchAll(/(\S) (\w+)/g)].map(([, symbol = "", name]) => [symbol, `$\\${name}$`] as const),
  ["\\", "\\textbackslash{}"],
  ["^", "\\textasciicircum{}"],
  ["~", "\\textasciitilde{}"],
  ["`", "\\textasciigrave{}"],
  ['"', "\\textquotedbl{}"],
  ["|", "\\textbar{}"],
  ["<", "$<$"],
  [">", "$>$"],
  ["−", "$-$"],
  ["²", "$^2$"],
  ["±", "$\\pm$"],
  ["×", "$\\times$"],
  ["“", "\\textquotedblleft{}"],
  ["”", "\\textquotedblright{}"],
  ["—", "\\textemdash{}"],
  ["–", "\\textendash{}"],
  ["\u00a0", "~"],
]);

export const codePointOf = (character: string) =>
  (character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0");

/** Escapes text for LaTeX. */
export function latexText(text: string): string {
  const oneLine = withoutControls(text.normalize()).replace(/[^\S\u00a0]+/g, " ");
  return oneLine.replace(/[^A-Za-z0-9 .,:;()/=+'!?@-]|-(?=-)|,(?=,)|'(?=')/gu, (character) => {
    if ("-,'".includes(character)) return `${character}{}`;
    return REPLACEMENTS.get(character) ?? `\\unichar{${codePointOf(character)}}{${character}}\\allowbreak{}`;
  });
}

/** Escapes text, and adds break points to words wider than `ems`, such as model names, which TeX would not break. */
export function breakable(text: string, ems: number): string {
  return text
    .split(" ")
    .map((word) => wrapText(word, ems).map(latexText).join("\\allowbreak{}"))
    .join(" ");
}

const COMMANDS = { italic: "textit", subscript: "textsubscript", gap: "fillin" };

export function latexSpans(spans: Span[], ems: number): string {
  const parts = spans.map(({ text, style }) => {
    const lines = text.split("\n").map((line) => breakable(line, ems));
    // Unlike \newline, \par keeps the lines of a cell aligned to the right.
    const escaped = lines.join(style ? " " : "\\par{}");
    return style ? `\\${COMMANDS[style]}{${escaped}}` : escaped;
  });
  return parts.join("");
}
