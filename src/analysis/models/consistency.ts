export * from "../consistency/tables.js";
