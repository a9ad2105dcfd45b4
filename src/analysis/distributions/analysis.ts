import { defineAnalysis } from "../analysis.js";
import { studyKind } from "../study-kind.js";
import { distributionsFinding, distributionsHeadline } from "./findings.js";
import { distanceRows, distanceTables } from "./tables.js";

export default defineAnalysis({
  title: "Distributions of the answers",
  tables: distanceTables,
  figures: () => import("./figures.js"),
  findings: [distributionsFinding],
  headline: (results) => (studyKind(results) === "survey" ? distributionsHeadline(results) : []),
  methods(results) {
    const rows = distanceRows(results, "distribution_distance");
    const [people, models] = [rows.some((row) => row.weighted), rows.some((row) => row.model_weighted)];
    const sides =
      people && models ? "people and for personas or twins with weights" : people ? "people only" : "personas only";
    const weights = people || models ? `weighted shares (effective n by Kish; for ${sides})` : "unweighted shares";
    return (
      rows.length > 0 &&
      `Answer distributions were compared on ${weights} by total variation, Jensen-Shannon divergence and, for ratings, the Wasserstein distance over the scale's range, beside a uniform guess and the expected distance between two samples of people.`
    );
  },
});
