// A model that was asked in Spanish may lie far from people of all languages, and yet close to those who speak it.
import { groupBy } from "../../base/group-by.js";
import { languageName } from "../../base/words/language-name.js";
import { lacksLanguages, languagesAnswered } from "../dataset.js";
import type { Results } from "../results.js";
import { listOf, paragraph } from "./prose.js";
import { setupNamer } from "./setup-names.js";

const MOST_NAMED = 4;
const BY_GROUP = ["effects_by_group", "amce_by_group", "means_by_group", "distance_by_group"];

/** A warning that some setups are set against people who answered in other languages. False if none is. */
export function otherLanguagesWarning({ dataset, tables }: Results): string | false {
  const narrower = dataset.setups.filter(lacksLanguages(dataset));
  if (narrower.length === 0) return false;
  const names = [...groupBy(narrower, setupNamer(dataset.setups)).keys()];
  const spoken = languagesAnswered({ ...dataset, setups: [] }).map(languageName);
  const within = BY_GROUP.filter((id) =>
    tables.some((one) => one.id === id && one.rows.some((row) => row.model && row.by === "language")),
  );
  const isOne = names.length === 1;
  return paragraph(
    `${listOf(names, MOST_NAMED)} ${isOne ? "is" : "are"} here set against all the people, who answered in ${listOf(spoken)}, although ${isOne ? "it was not" : "none was"} asked in ${spoken.length > 1 ? "all of these" : "that language"}. A gap may therefore be one between languages.`,
    within.length > 0 && `For the comparison within each language, see ${listOf(within.map((id) => `${id}.csv`))}.`,
  );
}
