const options = (...labels: string[]) => labels.map((label) => ({ id: label.toLowerCase(), label }));

export const BUDGET = {
  id: "budget",
  type: "allocation",
  text: "Divide the money.",
  total: 1500,
  unit: "$",
  options: options("Rent", "Food", "Fun"),
};
export const HOURS = {
  id: "hours",
  type: "allocation",
  text: "Divide the day.",
  total: 24,
  integer: true,
  shuffle: true,
  required: false,
  options: options("Work", "Rest"),
};
export const READ = {
  id: "read",
  type: "multiple",
  text: "Please confirm.",
  options: [{ id: "yes", label: "I have read this" }],
};
export const NEWS = {
  id: "news",
  type: "multiple",
  text: "More?",
  required: false,
  options: [{ id: "yes", label: "Tell me more" }],
};
export const READY = { id: "ready", type: "choice", text: "Ready?", options: options("Yes") };
export const WARMTH = {
  id: "warmth",
  type: "slider",
  text: "How warm?",
  labels: ["Cold", "", "Mild", "Warm", "Hot"],
  start: 50,
};
export const ZIP = {
  id: "zip",
  type: "text",
  text: "Your postcode?",
  validIf: { item: "zip", matches: "^\\d{5}$" },
  invalidText: "Five digits, please.",
};

export const CHECKED_ITEMS = [BUDGET, HOURS, READ, NEWS, READY, WARMTH, ZIP];

/** Changes to the small study: one condition with these pages, and no demographics. */
export const onlyPages = (...pages: object[]) => ({
  ...{ conditions: undefined, introduction: undefined, scores: [], demographics: [] },
  fielding: { strata: [], eligibility: [] },
  sections: [{ id: "main", pages }],
});
