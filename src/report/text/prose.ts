export * from "../../analysis/prose/prose.js";
