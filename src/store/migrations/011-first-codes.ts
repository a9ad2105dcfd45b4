import type { Migration } from "./migration.js";

export const firstCodes: Migration = async () => {};
