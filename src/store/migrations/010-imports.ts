import type { Migration } from "./migration.js";

export const imports: Migration = async () => {};
