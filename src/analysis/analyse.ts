import { ANALYSIS_NAMES, type AnalysisName } from "../study/schema/analysis.js";
import { choiceTables } from "./choices/choice-tables.js";
import { directionTables } from "./closeness/direction.js";
import { distanceTables } from "./closeness/distribution-distance.js";
import { equivalenceTables } from "./closeness/equivalence.js";
import { gapTables } from "./closeness/gaps.js";
import { saeTables } from "./closeness/sae-tables.js";
import { codingTables } from "./coding/coding-tables.js";
import type { Dataset } from "./dataset.js";
import { comparisonTables, descriptiveTables } from "./descriptives.js";
import { itemDistributionTables } from "./item-distributions.js";
import { callTables } from "./models/calls.js";
import { consistencyTables } from "./models/consistency.js";
import { finalSetups } from "./models/decisions.js";
import { protocolTables } from "./models/protocol-tables.js";
import { sensitivityTables } from "./models/sensitivity-tables.js";
import { pairedContrastTables } from "./paired-contrasts.js";
import { anovaTables } from "./people/anova.js";
import { conditionTestTables } from "./people/condition-tests.js";
import { reliabilityTables } from "./people/reliability.js";
import { sampleTables } from "./people/sample.js";
import { type Samples, samplesOf } from "./samples.js";
import type { Table } from "./table.js";

/** Gives no table where it does not suit the study, and an empty one with the reason where data are lacking. */
type Analysis = (samples: Samples) => Table[];

function ofScores(analysis: Analysis): Analysis {
  return (samples) => (samples.study.scores.length > 0 ? analysis(samples) : []);
}

const ANALYSES: Record<AnalysisName, Analysis> = {
  sample: sampleTables,
  descriptives: ofScores(descriptiveTables),
  items: itemDistributionTables,
  conditionTests: ofScores(conditionTestTables),
  reliability: ofScores(reliabilityTables),
  anova: ofScores(anovaTables),
  contrasts: pairedContrastTables,
  calls: callTables,
  choices: choiceTables,
  comparison: ofScores(comparisonTables),
  sae: ofScores((samples) => saeTables(samples, finalSetups(samples.dataset))),
  equivalence: ofScores(equivalenceTables),
  direction: ofScores(directionTables),
  distributions: distanceTables,
  gaps: gapTables,
  consistency: consistencyTables,
  sensitivity: ofScores(sensitivityTables),
  protocol: ({ dataset }) => protocolTables(dataset),
  coding: codingTables,
};

/** The tables of the study's analyses, or of those named, in the order of a results section. */
export function analyse(
  dataset: Dataset,
  names: readonly AnalysisName[] | undefined = dataset.study.definition.analysis.include,
): Table[] {
  const samples = samplesOf(dataset);
  return ANALYSIS_NAMES.filter((name) => names?.includes(name) ?? true).flatMap((name) => ANALYSES[name](samples));
}
