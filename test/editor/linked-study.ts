// A study in which everything names something else. Each text starts with a mark, such as Q1, by which tests know it.
import { Editing } from "./editing.js";

const options = (...marks) => marks.map((mark) => ({ id: mark.toLowerCase(), label: mark }));
const page = (id, title, items, more = {}) => ({ id, title, ...more, groups: [{ items }] });

export const LINKED = {
  ...{ id: "linked", title: "Linked", consent: "Consent.", debriefing: "Thanks." },
  scales: { agreement: { max: 5, ends: ["No", "Yes"] } },
  factors: [
    {
      id: "agent",
      label: "F1",
      levels: [
        { id: "low", label: "L1" },
        { id: "high", label: "L2" },
        { id: "none", label: "L3" },
      ],
    },
    {
      id: "harm",
      label: "F2",
      levels: [
        { id: "low", label: "L4" },
        { id: "high", label: "L5" },
      ],
    },
  ],
  draws: [
    { id: "price", label: "D1", values: ["V1", "V2", { id: "v3", text: "V3" }] },
    { id: "pet_name", answer: "pet" },
  ],
  demographics: [{ id: "gender", type: "choice", text: "Q1", options: options("O1", "O2", "O3") }],
  sections: [
    {
      id: "main",
      pages: [
        page(
          "first",
          "P1",
          [
            { id: "trust_1", text: "Q2" },
            { id: "trust_2", text: "Q3" },
            { id: "pet", type: "choice", text: "Q4", options: options("O4", "O5", "O6") },
            { id: "uses", type: "multiple", text: "Q5", options: options("O7", "O8") },
          ],
          { text: "It is {agent}, at {price}.", image: { file: "{condition}.png", alt: "A picture" } },
        ),
        page("second", "P2", [
          { id: "why", type: "text", text: "Q6 {pet_name}", showIf: { item: "pet", oneOf: ["o4", "o5"] } },
          {
            id: "cheap",
            text: "Q7",
            showIf: {
              all: [
                { draw: "price", oneOf: ["V1", "v3"] },
                { item: "uses_o7", oneOf: [1] },
              ],
            },
          },
          { id: "only", text: "Q8", showIf: { factor: "agent", oneOf: ["low", "none"] } },
          {
            ...{ id: "seen", type: "choice", text: "Q9", options: options("O9", "O10") },
            check: { kind: "manipulation", pass: [{ "harm.low": "o9", "harm.high": "o10" }] },
          },
        ]),
      ],
    },
    {
      id: "stories",
      each: [
        { who: "ann", name: "R1" },
        { who: "bo", name: "R2" },
      ],
      pages: [
        page(
          "story_{who}",
          "P3",
          [
            { id: "blame_{who}", text: "Q10 {name}", scale: "agreement" },
            { id: "more_{who}", text: "Q11 {name}", showIf: { item: "blame_{who}", min: 4 } },
          ],
          { image: { file: "{who}.png", alt: "A face" } },
        ),
      ],
    },
  ],
  scores: [
    { id: "trust", label: "S1", items: ["trust_1", "trust_2"] },
    { id: "first_blame", label: "S2", items: ["blame_ann", "cheap"] },
  ],
  analysis: {
    primary: ["trust", "pet:o5", "more"],
    contrasts: [{ a: "trust", b: "first_blame" }],
    effects: {
      by: "gender",
      draws: ["price"],
      contrasts: [{ id: "ends", factor: "agent", weights: { low: -1, high: 1 } }],
    },
  },
  fielding: { eligibility: [{ item: "gender", oneOf: ["o1", "o2"] }], quality: { manipulation: {} } },
  simulation: { effects: [{ outcome: "trust", when: { harm: "high" }, shift: 0.5 }] },
};

/** Each column and code is the mark of what it holds. */
export const LINKED_MAP = {
  importIds: true,
  columns: {
    gender: "Q1",
    trust_1: "Q2",
    trust_2: "Q3",
    pet: "Q4",
    uses_o7: "Q5 O7",
    blame_ann: "Q10 R1",
    blame_bo: "Q10 R2",
  },
  codes: { pet: { O4: "o4", O5: "o5", O6: "o6" }, agreement: { 11: 1, 15: 5 } },
  levels: {
    agent: { column: "F1", codes: { L1: "low", L2: "high", L3: "none" } },
    price: { column: "D1", codes: { V1: "V1", V3: "v3" } },
  },
};

export function linkedStudy(): Editing {
  const editing = new Editing(LINKED, LINKED_MAP);
  for (const agent of ["low", "high", "none"])
    for (const harm of ["low", "high"]) editing.picture(`${agent}_${harm}.png`);
  for (const who of ["ann", "bo"]) editing.picture(`${who}.png`);
  return editing;
}
