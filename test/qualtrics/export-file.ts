/** A column is its import id, with `/` before a choice. Every heading is the same, as tags may be. */
export function exported(columns: string[], ...rows: string[][]): string {
  const ids = ["_recordId", ...columns].map((column) => {
    const [ImportId, choiceId] = column.split("/");
    return JSON.stringify({ ImportId, choiceId });
  });
  const headings = [
    "ResponseId",
    ...columns.map((column) => (column.includes("_DO") ? column.replace("/", "_") : "Q")),
  ];
  const lines = [headings, headings, ids, ...rows.map((row, index) => [`R_${index}`, ...row])];
  return lines.map((cells) => cells.map((cell) => `"${cell.replaceAll('"', '""')}"`).join()).join("\n");
}
