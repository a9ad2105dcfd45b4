import { pagesShown } from "../../instrument/flow.js";
import { encodeDetails, type Presentation } from "../../instrument/presentation.js";
import {
  type Page,
  type Questionnaire,
  type Questionnaires,
  questionnaire,
  type Section,
} from "../../instrument/questionnaire.js";
import type { Twin } from "../twin.js";

interface Apart {
  study: Questionnaires;
  unknown: ReadonlySet<string>;
}

const knownStudies = new WeakMap<Questionnaires, Apart>();

/** The study as asking by item sees it. No answer is known, so none screens anyone out and what rests on one is left out. */
export function apartFromAnswers(study: Questionnaires): Apart {
  const known = knownStudies.get(study);
  if (known) return known;
  const questionnaires = study.questionnaires.map((asked) => ({
    ...asked,
    pages: new Map([...asked.pages].map(([id, { screenOutIf: _, ...page }]) => [id, page])),
  }));
  const items = study.questionnaires.flatMap((asked) => [...asked.items.keys()]);
  const unknown = new Set([...items, ...study.demographics.map(({ id }) => id)]);
  const apart = { study: { ...study, questionnaires }, unknown };
  knownStudies.set(study, apart);
  return apart;
}

const plainViews = new WeakMap<Questionnaire, Questionnaire>();

/** The questionnaire with only the pages and items that this presentation, and what a twin is told, are certain to show. */
export function viewOf(study: Questionnaires, presentation: Presentation, twin?: Twin): Questionnaire {
  const asked = questionnaire(study, presentation.condition);
  const plain = !twin && encodeDetails(presentation) === null;
  const known = plain && plainViews.get(asked);
  if (known) return known;

  const apart = apartFromAnswers(study);
  const pages = new Map<string, Page>();
  const unknown = twin ? new Set([...apart.unknown].filter((id) => !twin.told.has(id))) : apart.unknown;
  for (const page of pagesShown(apart.study, presentation, twin?.known ?? new Map(), unknown)) pages.set(page.id, page);
  const sectionOf = (section: Section): Section => ({
    ...section,
    blocks: section.blocks.map((block) => ({
      ...block,
      pages: block.pages.flatMap(({ id }) => pages.get(id) ?? []),
      sections: block.sections?.map(sectionOf),
    })),
  });
  const items: Questionnaire["items"] = new Map();
  for (const page of pages.values())
    for (const group of page.groups) for (const item of group.items) items.set(item.id, { item, group, page });
  const introduction = (asked.introduction && pages.get(asked.introduction.id)) ?? null;
  const view = { ...asked, introduction, sections: asked.sections.map(sectionOf), pages, items };
  if (plain) plainViews.set(asked, view);
  return view;
}
