export * from "../protocol/tables.js";
