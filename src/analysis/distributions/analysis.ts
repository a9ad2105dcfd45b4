import { defineAnalysis } from "../analysis.js";
import { studyKind } from "../study-kind.js";
import { distributionsFinding, distributionsHeadline } from "./findings.js";
import { servedFinding } from "./served.js";
import { distanceRows, distanceTables } from "./tables.js";

export default defineAnalysis({
  title: "Distributions of the answers",
  tables: distanceTables,
  figures: () => import("./figures.js"),
  findings: [distributionsFinding, servedFinding],
  headline: (results) => (studyKind(results) === "survey" ? distributionsHeadline(results) : []),
  methods(results) {
    const rows = distanceRows(results, "distribution_distance");
    const [people, models] = [rows.some((row) => row.weighted), rows.some((row) => row.model_weighted)];
    const sides = people && models ? "of both" : people ? "of the people" : "of the model";
    const weights = people || models ? `shares that use the survey weights ${sides}` : "unweighted shares";
    return (
      rows.length > 0 &&
      `The distributions of a model's and the people's answers were compared on ${weights}, by the total variation distance, the Jensen-Shannon divergence and, for ratings, the Wasserstein distance. For comparison, the same distances were computed for a guess that all answers are equally common, and between two samples of people.`
    );
  },
});
