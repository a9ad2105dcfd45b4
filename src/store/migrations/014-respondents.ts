import type { Migration } from "./migration.js";

export const respondents: Migration = async () => {};
