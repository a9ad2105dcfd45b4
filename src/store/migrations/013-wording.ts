import type { Migration } from "./migration.js";

export const wording: Migration = async () => {};
