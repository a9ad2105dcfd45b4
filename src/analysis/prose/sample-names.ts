import type { Setup } from "../dataset.js";
import { type SetupCells, setupKey, setupNamer } from "./setup-names.js";

/** Names a setup as a sentence's subject: "the twins by gpt", which take a plural verb, or "gpt". */
export function sampleNamer(setups: Setup[]) {
  const kinds = new Map(setups.map((setup) => [setupKey(setup), setup.kind]));
  const name = setupNamer(setups);
  return (cells: SetupCells) => {
    const kind = kinds.get(setupKey(cells));
    const isPlural = kind === "twins" || kind === "personas";
    return {
      name: isPlural ? `the ${kind} by ${name({ ...cells, role: null } as SetupCells)}` : name(cells),
      verb: (plural: string, singular: string) => (isPlural ? plural : singular),
    };
  };
}
