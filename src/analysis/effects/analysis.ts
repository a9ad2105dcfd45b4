import { defineAnalysis } from "../analysis.js";
import { setupsFinding } from "../compare/across-setups-finding.js";
import { studyKind } from "../study-kind.js";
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
  headline: (results) => (studyKind(results) === "experiment" ? effectsHeadline(results) : []),
  methods: effectsMethods,
});
