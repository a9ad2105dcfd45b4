/** A conjoint task's profiles side by side: a column for each profile, and a row for each attribute. */
export interface ProfileTable {
  /** Tables with one id have their rows in the same order for a respondent. */
  id: string;
  /** The profiles' names. A single profile may have an empty one. */
  columns: string[];
  rows: { id: string; label: string; cells: string[]; fixed?: boolean }[];
  shuffle: boolean;
}

/** A page's text followed by its table, for readers of plain text such as models and codebooks. */
export function textWithTable({ text, table }: { text: string | null; table?: ProfileTable }): string | null {
  if (!table) return text;
  // A bar or a line break inside a cell would shift the cells after it to another profile.
  const cell = (words: string) => words.replaceAll("|", "｜").replace(/\s+/g, " ").trim();
  const line = (cells: string[]) => `| ${cells.map(cell).join(" | ")} |`;
  const heads = ["", ...table.columns];
  const lines = [
    ...(heads.some(Boolean) ? [line(heads), line(heads.map(() => "---"))] : []),
    ...table.rows.map(({ label, cells }) => line([label, ...cells])),
  ];
  return [text, lines.join("\n")].filter(Boolean).join("\n\n");
}
