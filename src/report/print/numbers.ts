export * from "../../analysis/prose/numbers.js";
