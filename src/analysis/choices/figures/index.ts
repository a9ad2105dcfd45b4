export * from "./comparisons.js";
export * from "./measures.js";
