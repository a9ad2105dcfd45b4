export * from "../protocol/decision.js";
