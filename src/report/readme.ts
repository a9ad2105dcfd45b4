import type { Results } from "../analysis/results.js";

export const README = "README.txt";

const GUIDE: [RegExp, string][] = [
  [/^report\b.*\.html$/, "Start here: the answer, the main tables and figures, and the methods."],
  [/^supplement\b.*\.html$/, "Every table and the other figures, with a list of contents."],
  [/^report\b.*\.(docx|tex)$/, "The report for Word or LaTeX."],
  [/^tables\b.*\.(docx|tex)$/, "Every table, for Word or LaTeX."],
  [/^results\b.*\.(xlsx|json)$/, "Every table, for Excel or for programs."],
  [
    /^(participants|answers|scores|replies|profiles|model_profiles)\.csv$/,
    "Raw data. Free text is as it was typed: read it before you share it.",
  ],
  [/^codebook_columns\.csv$/, "What every column of every CSV file means."],
  [/^analysis\b.*\.R$/, "Recomputes the main tables from the raw data, and checks them."],
  [/^panel_ids\.csv$/, "Identifies participants. Keep it out of anything that you share."],
];

/** A README that says what the exported files are for. */
export function readmeOf(versions: Results[], files: string[]): string {
  const has = (ending: string) => files.some((file) => file.endsWith(ending));
  const entries = GUIDE.flatMap(([pattern, use]) => {
    const names = files.filter((file) => pattern.test(file)).sort();
    return names.length > 0 ? `${names.join(", ")}\n    ${use}` : [];
  });
  return `${[
    ...new Set(
      versions.flatMap(({ dataset, notice }) => [dataset.study.definition.title, ...(notice ? [notice] : [])]),
    ),
    ...entries,
    ...(has(".png") ? ["figure_*.png, figure_*.svg\n    Each figure, ready for a paper."] : []),
    ...(has(".csv") ? ["The other CSV files\n    One table each, at full precision."] : []),
    "manifest.json\n    The versions of the software and the study, and a checksum of each file.",
  ].join("\n\n")}\n`;
}
