export * from "../protocol/decisions.js";
