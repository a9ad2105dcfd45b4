/** Changes to the small study that give it covariates or a conjoint. */

const page = (id: string, item: object, text?: string) => ({ id, text, groups: [{ items: [item] }] });
const levels = (name: string, ...ids: string[]) => ids.map((id) => ({ id, label: id, vars: { [name]: id } }));

export const FACTORS = {
  conditions: undefined,
  factors: [
    { id: "agent", levels: levels("name", "nurse", "robot") },
    { id: "harm", levels: levels("result", "mild", "severe") },
  ],
};

/** The outcome `blame`, adjusted for the earlier item `before` and for `age`. */
export function covariateStudy(design: object = {}, outcome: object = {}) {
  const story = "factors" in design ? "The {name} does {result} harm." : "The {name} does harm.";
  const pages = [
    page("first", { id: "before", text: "Are carers careless?" }),
    page("story", { id: "blame", text: "Blame?", ...outcome }, story),
  ];
  return {
    conditions: levels("name", "nurse", "robot"),
    ...design,
    ...{ introduction: undefined, scores: [], sections: [{ id: "main", pages }] },
    demographics: [{ id: "age", type: "number", text: "Age?", min: 18, max: 99 }],
    analysis: { primary: ["blame"], effects: { covariates: ["before", "age"] } },
  };
}

/** Attributes a0, a1, … with these numbers of values v0, v1, …. One profile is rated, and of several one is chosen. */
export function conjointOf({ values, profiles = 2, ...rest }: any) {
  const attributes = values.map((length, place) => ({
    id: `a${place}`,
    values: Array.from({ length }, (_, level) => `v${level}`),
  }));
  const question =
    profiles > 1
      ? { choice: { id: "pick", text: "Which?" } }
      : { rating: { id: "rate", type: "number", text: "How good?" } };
  return {
    ...{ conditions: undefined, introduction: undefined, scores: [] },
    sections: [{ id: "main", conjoint: { ...rest, profiles, attributes, ...question } }],
  };
}
