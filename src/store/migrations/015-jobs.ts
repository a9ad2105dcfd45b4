import type { Migration } from "./migration.js";

export const jobs: Migration = async () => {};
