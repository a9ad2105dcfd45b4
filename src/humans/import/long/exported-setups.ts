import { UserError } from "../../../base/user-error.js";
import type { SheetRow } from "../../../tables/sheet.js";
import type { FileLayout } from "../layout.js";
import { excerpt, listed } from "../map/wording.js";
import { unguarded } from "../rows/cell-reader.js";

/** The columns of the exported `model_profiles.csv` that tell its setups apart. */
const SETUP_COLUMNS = ["model", "sample", "variant", "temperature", "images", "asking"];

/**
 * The export puts every setup into one long file. This keeps the rows of the model that the import names, and refuses
 * to pool several setups or to take any for people. Other files pass unchanged.
 */
export function ofOneSetup(file: string, layout: FileLayout, model: string | undefined): FileLayout {
  const columns = SETUP_COLUMNS.flatMap((name) => layout.columns.find(({ heading }) => heading === name) ?? []);
  if (columns.length < SETUP_COLUMNS.length) return layout;
  if (model === undefined)
    throw new UserError(`${file} holds models' answers, not people's. Name the model. Nothing was imported.`);
  const setupIn = ({ cells }: SheetRow) => columns.map(({ index }) => unguarded(cells[index] ?? "", layout));
  const named = layout.rows.filter((row) => setupIn(row)[0] === model);
  const rows = named.length > 0 ? named : layout.rows;
  const setups = new Set(rows.map((row) => setupIn(row).filter(Boolean).join(", ")));
  if (setups.size === 1) return { ...layout, rows };
  throw new UserError(
    `${file} holds ${setups.size} setups, which must not be pooled: ${listed([...setups].map((setup) => excerpt(setup)))}. Name one of its models, or keep one setup's rows. Nothing was imported.`,
  );
}
