import type { Migration } from "./migration.js";

export const visits: Migration = async () => {};
