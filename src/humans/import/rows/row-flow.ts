import { decodeAnswer } from "../../../instrument/answer.js";
import { decisiveItems, itemRule } from "../../../instrument/flow.js";
import { itemsOf, type PageSection, type Questionnaire } from "../../../instrument/questionnaire.js";
import { allOf, holds, itemsBehind } from "../../../instrument/rule.js";
import type { ImportedParticipant } from "../../../store/participants/imports.js";
import type { Study } from "../../../study/study.js";
import type { ImportPlan } from "../plan.js";

export interface FlowCheck {
  screenedOut: boolean;
  /** A screen-out rule applies to this person, yet they answered later questions. */
  passedExit: boolean;
  /** The items that were answered though the study's branching rules hide them. */
  contradicting: string[];
  lacksMostAnswers: boolean;
}

interface PageStage {
  /** The page's rank in the survey. Pages that are shuffled together have the same rank. */
  stage: number;
  /** Only a random subset of people see the page. */
  sampled: boolean;
  /** The page moves on by itself, so even its required items may be unanswered. */
  timed: boolean;
}

export function stagesOf({ sections }: Questionnaire): Map<string, PageStage> {
  const stages = new Map<string, PageStage>();
  const visit = (section: PageSection, shared: number | undefined, within: boolean) => {
    const stage = shared ?? (section.shuffle || section.sample ? stages.size : undefined);
    const sampled = within || Boolean(section.sample);
    for (const block of section.blocks) {
      if (block.sections) for (const inner of block.sections) visit(inner, stage, sampled);
      else
        for (const { id, maxSeconds } of block.pages)
          stages.set(id, { stage: stage ?? stages.size, sampled, timed: maxSeconds !== undefined });
    }
  };
  for (const section of sections) visit(section, undefined, false);
  return stages;
}

type Row = Pick<ImportedParticipant, "answers" | "demographics" | "pageOrder">;

export function flowChecker(study: Study, { fields }: ImportPlan) {
  const checkers = new Map(study.questionnaires.map((asked) => [asked.condition, checkerFor(asked)]));

  function checkerFor(asked: Questionnaire) {
    const columned = new Set(
      fields
        .filter(({ kind }) => kind !== "explanation")
        .filter(({ sources }) => sources.some(({ conditions }) => conditions?.includes(asked.condition) ?? true))
        .map(({ item }) => item.id),
    );
    const unknown = new Set([...study.demographics, ...study.items].flatMap(({ id }) => (columned.has(id) ? [] : id)));
    const stages = stagesOf(asked);
    const items = study.items.flatMap((item, place) => {
      const page = asked.items.get(item.id)?.page.id ?? "";
      return columned.has(item.id) ? { item, place, page, rule: itemRule(asked, item.id), ...stages.get(page) } : [];
    });
    const deciding = decisiveItems(asked);
    const decisive = items.filter(({ item }) => deciding.has(item.id));
    const exits = [...asked.pages.values()].flatMap((page) => {
      if (page.screenOutIf === undefined) return [];
      const rule = allOf([page.showIf, page.screenOutIf]);
      const involved = new Set([...itemsBehind(page.screenOutIf), ...itemsOf(page).map(({ id }) => id)]);
      const places = items.filter(({ item }) => involved.has(item.id)).map(({ place }) => place);
      return { rule, places, stage: 0, sampled: false, ...stages.get(page.id) };
    });

    return ({ answers: stored, demographics, pageOrder }: Row, draws: ReadonlyMap<string, string>): FlowCheck => {
      const answers = new Map(Object.entries(demographics));
      for (const { item, place } of decisive) {
        const text = stored[place];
        if (text !== undefined) for (const entry of Object.entries(decodeAnswer(item, text))) answers.set(...entry);
      }
      const facts = { answers, draws, unknown };
      const exit = exits.find(
        ({ rule, sampled, places }) =>
          holds(rule, facts) === true && (!sampled || places.some((place) => stored[place] !== undefined)),
      );
      const pages = pageOrder && new Set(pageOrder);
      const contradicting: string[] = [];
      let [passedExit, wanted, lacking] = [false, 0, 0];
      for (const { item, place, page, rule, stage = 0, sampled, timed } of items) {
        const beyond = exit !== undefined && stage > exit.stage;
        const shown = pages?.has(page) === false ? false : holds(rule, facts);
        const answered = stored[place] !== undefined;
        if (answered && shown === false) contradicting.push(item.id);
        passedExit ||= answered && beyond;
        if (!item.required || timed || !shown || (sampled && !pages)) continue;
        wanted++;
        if (!answered) lacking++;
      }
      // Someone who answered later questions was not screened out, whatever the study file says.
      return {
        screenedOut: exit !== undefined && !passedExit,
        passedExit,
        contradicting,
        lacksMostAnswers: lacking > wanted / 2,
      };
    };
  }

  /** A row without a condition counts as screened out only if it would be in every condition. */
  return (row: Row, condition: string | null, draws: ReadonlyMap<string, string>): FlowCheck =>
    checkers.get(condition ?? "")?.(row, draws) ?? {
      screenedOut: [...checkers.values()].every((check) => check(row, draws).screenedOut),
      passedExit: false,
      contradicting: [],
      lacksMostAnswers: false,
    };
}
