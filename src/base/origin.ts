export const ORIGINS = ["real", "preview", "simulated"] as const;

/** Where a respondent's answers come from. Different origins are never pooled. */
export type Origin = (typeof ORIGINS)[number];
