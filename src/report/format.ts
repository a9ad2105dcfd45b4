import type { Results } from "../analysis/results.js";
import type { Db } from "../store/tables.js";
import type { DataFile } from "./data/data-file.js";
import type { WriteFile } from "./output-folder.js";

export const FORMATS = ["csv", "json", "xlsx", "tex", "docx", "html"] as const;
export type Format = (typeof FORMATS)[number];

/** What a format's writer is given. */
export interface Export {
  /** The snapshot from which the results were read. Null for a package, whose raw data are written already. */
  db: Db | null;
  /** In place of the usual files of raw data. */
  dataFiles?: DataFile[];
  /** One for each instrument version. They are never pooled. */
  versions: Results[];
  panelIds: boolean;
  write: WriteFile;
}

/** With several versions in one folder, a document's name ends in the version that it is about. */
export function fileName(name: string, results: Results, { versions }: Pick<Export, "versions">): string {
  return versions.length > 1 ? name.replace(".", `-${results.dataset.study.version}.`) : name;
}
