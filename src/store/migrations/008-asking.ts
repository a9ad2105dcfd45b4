import type { Migration } from "./migration.js";

export const asking: Migration = async () => {};
