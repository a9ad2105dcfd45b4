import type { Study } from "../../study/study.js";
import { labelOf } from "../results.js";
import type { Cell } from "../table.js";

/** A score's label for a sentence, where the comma of "Autonomy, need" would read as a list: "Autonomy (need)". */
export function scorePhrase({ scores }: Pick<Study, "scores">, id: Cell | undefined): string {
  return labelOf(scores, id).replace(/^([^,()]+), ([^,()]+)$/, "$1 ($2)");
}
