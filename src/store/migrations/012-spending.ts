import type { Migration } from "./migration.js";

export const spending: Migration = async () => {};
