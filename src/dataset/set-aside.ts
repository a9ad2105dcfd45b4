import { z } from "zod";
import type { Dataset } from "../analysis/dataset.js";
import { rowKey } from "../humans/import/rows/row-id.js";
import { countValues } from "../stats/moments.js";
import { setAsideIn } from "../store/participants/imports.js";
import type { Db } from "../store/tables.js";
import { allVersions } from "../study/languages/editions.js";
import { UNSTORED_KINDS } from "../study/set-aside.js";

const stored = z.record(z.string(), z.enum(UNSTORED_KINDS));

/** Counts the people whom the imports of these participants set aside. One who is in several files counts once. */
export async function readSetAside(
  db: Db,
  { study, origin, participants }: Pick<Dataset, "study" | "origin" | "participants">,
): Promise<Dataset["setAside"]> {
  const imports = await setAsideIn(db, { study: study.id, version: allVersions(study), origin });
  const rows = new Map(imports.flatMap((json) => Object.entries(stored.parse(JSON.parse(json)))));
  // A later import may have kept them after all.
  if (imports.length > 1) for (const { id } of participants) rows.delete(rowKey(id));
  return rows.size > 0 ? Object.fromEntries(countValues([...rows.values()])) : undefined;
}
