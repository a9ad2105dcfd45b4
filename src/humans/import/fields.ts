import type { Measure, Variable } from "../../instrument/variable.js";
import type { Study } from "../../study/study.js";

/** Something that a column can fill. Its id is its heading in the plain layout, and its key in a map. */
export interface Field {
  id: string;
  kind: "answer" | "explanation" | "demographic";
  item: Variable;
  /** The item's format in each condition, since the labels of options may differ. */
  formats: Measure[];
}

const EXPLANATION: Measure = { measure: "text", maxLength: 10_000 };

export function fieldsOf(study: Study): Field[] {
  const taken = new Set([...study.variables, ...study.demographicVariables].map(({ id }) => id));
  const explainable = study.variables.filter(({ id }) => !taken.has(`${id}_explanation`));
  return [
    ...study.demographicVariables.map((item): Field => ({ id: item.id, kind: "demographic", item, formats: [item] })),
    ...study.variables.map((item): Field => {
      const formats = study.questionnaires.map(({ variables }) => variables.get(item.id) ?? item);
      return { id: item.id, kind: "answer", item, formats };
    }),
    ...explainable.map(
      (item): Field => ({ id: `${item.id}_explanation`, kind: "explanation", item, formats: [EXPLANATION] }),
    ),
  ];
}

export function formatOf({ formats, item }: Field): Measure {
  return formats[0] ?? item;
}
