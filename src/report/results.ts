export * from "../analysis/results.js";
