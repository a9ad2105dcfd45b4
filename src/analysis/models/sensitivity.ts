export * from "../sensitivity/sensitivity.js";
