import type { Migration } from "./migration.js";

export const presentations: Migration = async () => {};
