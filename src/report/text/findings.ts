import type { Results } from "../results.js";
import { choiceContrastFinder, choiceRobustnessFinder, decisionFinder, reasonFinder } from "./choice-findings.js";
import { agreementFinder, auditFinder, balanceFinder } from "./coding-findings.js";
import type { Finder } from "./finding.js";
import {
  closestFinder,
  consistencyFinder,
  equivalenceFinder,
  gapFinder,
  replyFinder,
  sensitivityFinder,
} from "./model-findings.js";
import { attritionFinder, conditionFinder, reliabilityFinder, sampleFinder } from "./people-findings.js";
import { protocolFinder } from "./protocol-text.js";

const FINDERS: Finder[] = [
  sampleFinder,
  decisionFinder,
  reasonFinder,
  choiceContrastFinder,
  choiceRobustnessFinder,
  protocolFinder,
  closestFinder,
  equivalenceFinder,
  gapFinder,
  conditionFinder,
  reliabilityFinder,
  attritionFinder,
  consistencyFinder,
  sensitivityFinder,
  agreementFinder,
  balanceFinder,
  auditFinder,
  replyFinder,
];

export function findingsOf(results: Results): { topic: string; table: string; text: string }[] {
  return FINDERS.map(({ topic, table, say }) => ({
    topic,
    table,
    text: say(results.withoutRehearsals ?? results),
  })).filter(({ text }) => text);
}
