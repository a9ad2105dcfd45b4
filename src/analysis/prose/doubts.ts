import type { Results } from "../results.js";
import { caveatsOf, readableShare } from "../samples.js";
import { percent } from "./numbers.js";
import { listOf } from "./prose.js";
import type { SetupCells } from "./setup-names.js";
import { setupKey, setupNamer } from "./setup-names.js";

/** A model with a lower share of readable replies gets a warning. */
export const MOSTLY_READABLE = 0.9;

/** A warning that names the models in `rows` that are unfinished, often unreadable or have a caveat. */
export function doubtsAbout(rows: SetupCells[], { dataset: { setups } }: Results): string | false {
  const errors = new Map(
    setups.flatMap((setup) => {
      const share = readableShare([setup]);
      const own = [
        share !== null && share < MOSTLY_READABLE && `gave a readable answer in only ${percent(share)} of calls`,
        setup.calls.pending > 0 && "is unfinished",
        caveatsOf(setup).length > 0 && "was not asked wholly as the study describes (setups.csv says how)",
      ].flatMap((error) => error || []);
      return own.length > 0 ? [[setupKey(setup), { setup, own }] as const] : [];
    }),
  );
  if (errors.size === 0) return false;
  const name = setupNamer(setups);
  const phrases = [...new Set(rows.map(setupKey))].flatMap((key) => {
    const found = errors.get(key);
    return found ? `${name(found.setup)} ${found.own.join(" and ")}` : [];
  });
  return phrases.length > 0 && `Take care: ${listOf(phrases, 3)}.`;
}
