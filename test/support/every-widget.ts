const options = (...ids: string[]) => ids.map((id) => ({ id, label: `The ${id} one` }));
const nonAnswers = [{ id: "unsure", label: "Don't know" }];

export const WIDGET_ITEMS = [
  { id: "mood", text: "How do you feel?", scale: "falling", nonAnswers },
  {
    id: "seat",
    type: "choice",
    text: "Which **seat**?",
    options: [...options("front", "back"), { id: "other", label: "Another", specify: true }],
  },
  {
    id: "sights",
    type: "multiple",
    text: "Which sights?",
    max: 2,
    options: [
      ...options("old", "new"),
      { id: "other", label: "Others", specify: true },
      { id: "none", label: "*None*", exclusive: true },
    ],
  },
  { id: "tours", type: "ranking", text: "Order the tours.", options: options("short", "long", "wet"), nonAnswers },
  {
    id: "sure",
    type: "slider",
    text: "Compare the prices.\n\n| Tour | Price |\n|---|--:|\n| Short | 5 |\n| Long | 9 |\n\nHow sure are you?",
    ends: ["Not at all", "Wholly"],
    nonAnswers,
  },
  { id: "story", type: "text", text: "Tell us more.", minLength: 10 },
];

/** Changes to the small study: one page with every widget, in Markdown. */
export const EVERY_WIDGET = {
  markdown: true,
  consent: "You may **stop**.\n\n- Write to ask@example.org\n- <b>Or</b> [not](https://example.org/x)",
  demographics: [],
  fielding: { strata: [], eligibility: [] },
  introduction: undefined,
  scores: [],
  scales: { falling: { max: 7, ends: ["Low", "High"], descending: true } },
  sections: [
    {
      id: "all",
      pages: [
        {
          id: "widgets",
          title: "A *tour*",
          text: "Two things are **new**:\n\n1. the bus\n2. the guide",
          groups: [
            { leadIn: "Think of **today**.", items: WIDGET_ITEMS.slice(0, 3) },
            { leadIn: "Now it starts to rain." },
            { items: WIDGET_ITEMS.slice(3) },
          ],
        },
      ],
    },
  ],
};

export const WIDGET_FORM = {
  ...{ mood: "_unsure", seat: "other", seat_other_text: "The roof", sights_new: "1" },
  ...{ tours_short: "2", tours_long: "3", tours_wet: "1", sure: "70", story: "It was a long day." },
};

export const WIDGET_ANSWERS = {
  ...{ mood_nonanswer: "unsure", seat: "other", seat_other_text: "The roof" },
  ...{ sights_old: "0", sights_new: "1", sights_other: "0", sights_none: "0" },
  ...{ tours_short: 2, tours_long: 3, tours_wet: 1, sure: 70, story: "It was a long day." },
};
