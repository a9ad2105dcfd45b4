import type { Migration } from "./migration.js";

export const weights: Migration = async () => {};
