import { readFileSync } from "node:fs";
import { rakingOf } from "../../analysis/population/raking.js";
import type { Results } from "../../analysis/results.js";
import { type Samples, samplesOf } from "../../analysis/samples.js";
import { hasRows } from "../../analysis/table.js";
import { allVersions } from "../../study/languages/editions.js";
import { participantsFile } from "../data/respondents.js";
import { choiceSettings } from "./choice-settings.js";
import { attributeSettings, effectSettings, predictionSettings } from "./design-settings.js";
import { languageSettings } from "./language-settings.js";
import { populationSettings } from "./population-settings.js";
import {
  consistencySettings,
  distributionSettings,
  outcomeSettings,
  peopleTestSettings,
  saeSettings,
  sampleSettings,
  sensitivitySettings,
  structureSettings,
} from "./settings.js";
import { quoted, vector } from "./values.js";

interface Part {
  /** A file in `views/report/r/`. */
  template?: string;
  /** R code for what the template must know of the study. */
  settings?(samples: Samples, results: Results): string;
  /** The part is left out if the export has none of these tables. */
  tables?: string[];
  /** The part is left out unless this holds. */
  when?(results: Results): boolean;
}

const EFFECTS = ["effects", "simple_effects", "effects_by_group"];
const COMPARED = [...EFFECTS, "factorial_anova", "amce", "language_differences"];

/** A part may use whatever an earlier one defines. */
const PARTS: Part[] = [
  { template: "reading" },
  { template: "checking" },
  { template: "samples", settings: sampleSettings },
  { template: "raking", settings: populationSettings, when: ({ dataset }) => rakingOf(dataset) !== null },
  { template: "estimates" },
  { template: "descriptives", tables: ["descriptives", "comparison"] },
  { template: "people-tests", settings: peopleTestSettings, tables: ["descriptives"] },
  { template: "sae", settings: saeSettings, tables: ["sae"] },
  { template: "consistency", settings: consistencySettings, tables: ["consistency"] },
  { template: "sensitivity", settings: sensitivitySettings, tables: ["pss"] },
  { template: "choices", settings: choiceSettings, tables: ["moral_reasoning"] },
  { settings: outcomeSettings, tables: [...COMPARED, "corrected", "twins"] },
  { template: "comparing", tables: COMPARED },
  {
    template: "designs",
    settings: effectSettings,
    tables: [...EFFECTS, "factorial_anova", "corrected", "language_differences"],
  },
  { template: "effects", tables: EFFECTS },
  { template: "factorial", tables: ["factorial_anova"] },
  { template: "amce", settings: attributeSettings, tables: ["amce"] },
  { template: "languages", settings: languageSettings, tables: ["language_differences"] },
  { template: "corrected", settings: predictionSettings, tables: ["corrected"] },
  { template: "twins", tables: ["twins"] },
  { template: "distributions", settings: distributionSettings, tables: ["answer_shares"] },
  {
    template: "structure",
    settings: structureSettings,
    tables: ["model_reliability", "omega", "score_correlations", "structure", "loadings"],
  },
  { template: "conclusion" },
];

const codeOf = (name: string) => readFileSync(new URL(`../../../views/report/r/${name}.R`, import.meta.url), "utf8");

/** A script that recomputes the main tests from the exported answers, and compares them with the exported tables. */
export function rScript(results: Results): string {
  const { dataset, tables, notice } = results;
  const { study } = dataset;
  const samples = samplesOf(dataset);
  const exported = tables.filter(hasRows).map(({ id }) => id);
  const parts = PARTS.filter(
    (part) => part.when?.(results) ?? part.tables?.some((id) => exported.includes(id)) ?? true,
  );
  return `# Recomputes the main tests of study ${study.id} from the exported raw data, and compares the results
# with the exported tables. Run it with Rscript, or source it with this folder as the working directory.
# It needs only base R, and the package car for the robust ANOVA.
${notice ? `\ncat(${quoted(`${notice}\n`)})\n` : ""}
instrument <- ${allVersions(study).length > 1 ? vector(allVersions(study)) : quoted(study.version)}
conditions <- ${vector(study.conditions.map(({ id }) => id))}
exported <- ${vector(exported)}
participant_columns <- ${dataset.participants.length > 0 ? "NULL" : vector(participantsFile.columns(dataset).map(({ id }) => id))}

${parts.flatMap(({ settings }) => settings?.(samples, results) ?? []).join("\n\n")}

${parts.flatMap(({ template }) => (template ? codeOf(template) : [])).join("\n")}`;
}
