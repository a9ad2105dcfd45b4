export const PLAN_FORMATS = ["docx", "html"] as const;
export type PlanFormat = (typeof PLAN_FORMATS)[number];
