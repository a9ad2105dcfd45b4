import type { PageSection, SectionBlock } from "../../instrument/questionnaire.js";
import { covariateVariables } from "../covariates.js";
import type { Instrument } from "../study.js";
import type { ReportError } from "./report.js";

/** Whether a respondent can meet the page `first` before `second` although the file has it later. */
function areShuffled(sections: PageSection[], first: string, second: string): boolean {
  const holds = (block: SectionBlock, id: string) => block.pages.some((page) => page.id === id);
  return sections.some(({ shuffle, blocks }) => {
    const [one, other] = [first, second].map((id) => blocks.find((block) => holds(block, id)));
    if (!one || !other) return false;
    return one === other ? areShuffled(one.sections ?? [], first, second) : Boolean(shuffle);
  });
}

/** The pages that differ between conditions, or that show a draw whose values are contrasted. */
function manipulatedPages({ questionnaires, definition }: Instrument): Set<string> {
  const draws = definition.analysis.effects?.draws ?? [];
  const ids = new Set(questionnaires.flatMap(({ pages }) => [...pages.keys()]));
  return new Set(
    [...ids].filter((id) => {
      const versions = new Set(questionnaires.map(({ pages }) => JSON.stringify(pages.get(id) ?? null)));
      const [text = ""] = versions;
      return versions.size > 1 || draws.some((draw) => new RegExp(`\\{${draw}[.}]|"draw":"${draw}"`).test(text));
    }),
  );
}

/** An answer that the manipulation may have changed would bias every effect that is adjusted for it. */
export function checkCovariates(study: Instrument, error: ReportError): void {
  const names = study.definition.analysis.effects?.covariates ?? [];
  const manipulated = names.length > 0 ? manipulatedPages(study) : new Set<string>();
  for (const [index, name] of names.entries()) {
    const variables = covariateVariables(study, name);
    if (names.indexOf(name) < index) error([index], `${name} is named twice`);
    if (variables.length === 0) error([index], `there is no demographic item, item or score ${name}`);
    if (variables.some(({ measure }) => measure === "text"))
      error([index], `${name} is typed text; a covariate must be a rating, a number or a choice`);
    const [earlier] = study.questionnaires.flatMap(({ pages, items, sections }) => {
      const order = [...pages.keys()];
      const asked = variables.flatMap(({ item }) => items.get(item)?.page.id ?? []);
      return order.filter(
        (id, place) =>
          manipulated.has(id) && asked.some((own) => place <= order.indexOf(own) || areShuffled(sections, id, own)),
      );
    });
    if (earlier)
      error(
        [index],
        `${name} is not asked before the manipulation on the page ${earlier}, which could change it; a covariate must be a demographic item or on an earlier page`,
      );
  }
}
