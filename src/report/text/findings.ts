import { ANALYSES } from "../../analysis/analyse.js";
import type { Analysis } from "../../analysis/analysis.js";
import type { Results } from "../../analysis/results.js";

/** What these analyses have to say about the real data, or about the rehearsal if there is nothing else. */
export function findingsOf(results: Results, analyses: Analysis[] = ANALYSES) {
  return analyses
    .flatMap(({ findings = [] }) => findings)
    .map(({ topic, table, say }) => ({ topic, table, text: say(results.withoutRehearsals ?? results) }))
    .filter(({ text }) => text);
}
