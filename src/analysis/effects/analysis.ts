import { defineAnalysis } from "../analysis.js";
import { setupsFinding } from "../compare/across-setups-finding.js";
import { studyKind, tellsEffects } from "../study-kind.js";
import { modelsFinding, peopleFinding } from "./findings.js";
import { groupsFinding } from "./groups-finding.js";
import { effectsHeadline } from "./headline.js";
import { effectsMethods } from "./methods.js";
import { effectTables } from "./tables.js";

export default defineAnalysis({
  title: "Effects",
  tables: effectTables,
  figures: () => import("./figures.js"),
  findings: [
    peopleFinding,
    modelsFinding,
    groupsFinding,
    setupsFinding("effects_by_setup", ["effect_by_setup"], (results) =>
      studyKind(results) === "choices" ? null : "setups",
    ),
  ],
  headline: (results) => {
    if (!tellsEffects(results)) return [];
    // A conjoint's attributes open the report, which leaves the conditions one sentence.
    return effectsHeadline(results).slice(0, studyKind(results) === "conjoint" ? 1 : undefined);
  },
  methods: effectsMethods,
});
