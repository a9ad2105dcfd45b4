import type { RowWith } from "../table.js";

const SETUP_COLUMNS = ["model", "role", "variant", "temperature", "images", "asking"] as const;

/** A setup, or a table's row with some or all of the setup columns. */
export type SetupCells = RowWith<(typeof SETUP_COLUMNS)[number]>;

/** Imported answers have no known settings, whatever stands in for them in a setup or a row. */
function known(setup: SetupCells, id: (typeof SETUP_COLUMNS)[number]) {
  return setup.asking === "unknown" && id !== "model" && id !== "role" ? null : setup[id];
}

export function setupKey(setup: SetupCells): string {
  return SETUP_COLUMNS.map((id) => known(setup, id)).join("\n");
}

/** Names a setup by its model, and by those settings that are not the same in all of `setups`. */
export function setupNamer(setups: SetupCells[]): (setup: SetupCells) => string {
  const varied = SETUP_COLUMNS.filter(
    (id) => id !== "model" && new Set(setups.flatMap((setup) => known(setup, id) ?? [])).size > 1,
  );
  return (setup) => {
    const settings = varied.flatMap((id) => {
      const value = known(setup, id) ?? false;
      if (value === false) return [];
      if (id === "asking") return `by\u00a0${value}`;
      if (id === "images") return "images";
      return id === "temperature" ? `T\u00a0=\u00a0${value}` : `${id === "role" ? "role\u00a0" : ""}${value}`;
    });
    return `${setup.model}${settings.length > 0 ? ` (${settings.join(", ")})` : ""}`;
  };
}
