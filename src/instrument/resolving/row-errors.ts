import { groupBy } from "../../base/group-by.js";
import type { Problem } from "../../base/problem.js";

const LONGEST_NAME = 30;

/** Adds its row to each error that only some rows of a repeated section have. One that all have is the page's own. */
export function nameRows(byRow: Problem[][], rows: { row: Record<string, string> }[]): void {
  const found = byRow.flatMap((problems, index) => problems.map((problem) => ({ problem, index })));
  for (const alike of groupBy(found, ({ problem }) => JSON.stringify(problem)).values()) {
    if (new Set(alike.map(({ index }) => index)).size === rows.length) continue;
    for (const { problem, index } of alike) {
      const [first = ""] = Object.values(rows[index]?.row ?? {});
      problem.message += `, in row ${index + 1}${first && first.length <= LONGEST_NAME ? ` (${first})` : ""}`;
    }
  }
}
