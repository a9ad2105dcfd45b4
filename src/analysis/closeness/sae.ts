export * from "../sae/sae.js";
