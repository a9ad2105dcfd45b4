import type { Path } from "../../base/problem.js";
import type { SectionDefinition } from "../../instrument/schema/instrument.js";
import { conjointColumns } from "../attribute-designs.js";
import type { Instrument } from "../study.js";
import type { ReportError } from "./report.js";
import { hasId } from "./report.js";

const PLACE_COLUMNS = ["conjoint", "task", "profile"];

/** A conjoint's attributes and questions are columns of its long file, beside all that the respondent has once. */
export function checkConjoints(study: Instrument, reserved: ReadonlySet<string>, error: ReportError): void {
  const { definition, items, variables, demographics, demographicVariables, scores, questionnaires } = study;
  const others = [
    items,
    variables,
    demographics,
    demographicVariables,
    scores,
    definition.factors,
    questionnaires[0]?.draws,
  ];
  const taken = new Set([
    ...reserved,
    ...PLACE_COLUMNS,
    "weight",
    ...others.flatMap((list = []) => list.map(({ id }) => id)),
  ]);
  const check = (sections: SectionDefinition[], outer: Path) => {
    for (const [index, { conjoint, sections: inner = [] }] of sections.entries()) {
      check(inner, [...outer, index, "sections"]);
      const claim = (id: string | undefined, ...path: Path) => {
        if (id === undefined) return;
        if (taken.has(id))
          error([...outer, index, "conjoint", ...path, "id"], `the data have another column ${id}; choose another id`);
        taken.add(id);
      };
      for (const [place, { id }] of conjoint?.attributes.entries() ?? []) claim(id, "attributes", place);
      claim(conjoint?.choice?.id, "choice");
      claim(conjoint?.rating?.id, "rating");
    }
  };
  check(definition.sections, ["sections"]);
  for (const id of conjointColumns(study).size > 0 ? PLACE_COLUMNS : [])
    if (others.some((list = []) => list !== scores && hasId(list, id)))
      error(
        ["sections"],
        `${id} cannot be an id in a study with a conjoint, whose data have another column of that name`,
      );

  for (const [index, id] of definition.analysis.effects?.draws.entries() ?? [])
    if (conjointColumns(study).has(id))
      error(["analysis", "effects", "draws", index], `${id} is part of a conjoint, whose attributes are all analysed`);
}
