import { smallStudy, studyFolder } from "./study.js";

/** Three tasks with two applicants each. A surgeon or a lawyer always has a degree. */
export const CONJOINT = {
  tasks: 3,
  profiles: ["Applicant A", "Applicant B"],
  title: "Pair {task} of {tasks}",
  choice: { id: "pick", text: "Whom would you admit?" },
  rating: { id: "rate", text: "How suitable is {profile}?" },
  attributes: [
    { id: "job", label: "Job", values: ["cook", "surgeon", "lawyer"] },
    {
      id: "language",
      label: "Language",
      values: [
        { id: "fluent", text: "Speaks fluently" },
        { id: "broken", text: "Needs an interpreter" },
      ],
    },
    { id: "education", label: "Education", values: ["none", "school", "degree"] },
  ],
  never: [{ job: ["surgeon", "lawyer"], education: ["none", "school"] }],
};

const definition = (conjoint: object, changes: object) => ({
  conditions: undefined,
  introduction: undefined,
  scores: [],
  sections: [{ id: "visas", conjoint: { ...CONJOINT, ...conjoint } }],
  ...changes,
});

export const conjointFolder = (conjoint = {}, changes = {}) => studyFolder(definition(conjoint, changes));

export const conjointStudy = (conjoint = {}, changes = {}) => smallStudy(definition(conjoint, changes));
