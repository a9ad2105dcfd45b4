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
    const weights =
      people || models ? `weighted shares (with Kish's effective sample size; for ${sides})` : "unweighted shares";
    return (
      rows.length > 0 &&
      `The distributions of a model's and the people's answers were compared on ${weights}, by the total variation distance, the Jensen-Shannon divergence and, for ratings, the Wasserstein distance. Two yardsticks were a uniform guess and the distance expected between two samples of people.`
    );
  },
});
