export * from "../sae/reference.js";
