import type { Summary } from "../analysis.js";
import { defineAnalysis } from "../analysis.js";
import { featuredSetups } from "../drawing/featured-setups.js";
import { setupKey } from "../prose/setup-names.js";
import { amceAnswer, leadingOutcome } from "./findings.js";
import type { AmceRow } from "./tables.js";
import { amceTables } from "./tables.js";

const MOST_SHOWN_MODELS = 2;

export default defineAnalysis({
  title: "Effects of the attributes",
  tables: amceTables,
  figures: () => import("./figures.js"),
  findings: [{ topic: "Attributes", table: "amce", say: amceAnswer }],
  methods: (results) =>
    leadingOutcome(results) !== null &&
    "Average marginal component effects (Hainmueller, Hopkins & Yamamoto, 2014) were estimated by one linear regression over profiles on all attributes, with standard errors clustered by respondent and t intervals on the respondents minus one.",
  summary(results): Summary<ReturnType<typeof amceTables>[number], "amceFigure"> {
    const leading = leadingOutcome(results);
    const { featured } = featuredSetups(leading?.models ?? [], results, MOST_SHOWN_MODELS);
    const isFeatured = (row: AmceRow) => row.kind === "people" || featured.some(({ key }) => key === setupKey(row));
    const shown = new Set([...(leading?.people ?? []), ...(leading?.models ?? [])].filter(isFeatured));
    return {
      relevance: "design",
      answer: amceAnswer(results),
      show: [
        { figure: "amceFigure" },
        {
          table: "amce",
          where: (row) => shown.has(row),
          columns: ["attribute", "level", "kind", "model", "marginal_mean", "estimate", "ci_low", "ci_high", "verdict"],
        },
      ],
    };
  },
});
