export * from "./items/tables.js";
