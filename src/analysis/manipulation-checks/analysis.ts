import { defineAnalysis } from "../analysis.js";
import { paragraph } from "../prose/prose.js";
import { checkFinding, checkSentences } from "./findings.js";
import { checkRows, checkTables } from "./tables.js";

export default defineAnalysis({
  title: "Manipulation checks",
  tables: checkTables,
  findings: [checkFinding],
  methods: (results) =>
    checkRows(results, "manipulation_checks").some(({ contrast }) => contrast) &&
    "Manipulation checks were tested like outcomes, before exclusions.",
  summary(results) {
    const doubts = checkSentences(results).flatMap(({ sentence, isDoubt }) => (isDoubt ? sentence : []));
    return doubts.length > 0
      ? { relevance: "supporting", answer: paragraph(...doubts), show: [] }
      : { relevance: "background", answer: checkFinding.say(results), show: [] };
  },
});
