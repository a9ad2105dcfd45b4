import { groupBy } from "../../base/group-by.js";
import { answerTo } from "../../instrument/answer.js";
import { decisiveItems, exposureOf, isForModels, itemRule } from "../../instrument/flow.js";
import { questionnaire } from "../../instrument/questionnaire.js";
import { holds } from "../../instrument/rule.js";
import {
  answersOfCells,
  pagesOfRespondents,
  readRespondent,
  type StoredRespondent,
} from "../../store/calls/respondents.js";
import type { StoredSetup } from "../../store/calls/setups.js";
import { chunks } from "../../store/rows.js";
import type { Db } from "../../store/tables.js";
import type { Instrument } from "../../study/study.js";
import { answerOf } from "../forms/answer-form.js";
import { partReadings } from "../forms/questionnaire-reader.js";
import { shownItem, storedPresentation } from "../respondents.js";
import { storedRole } from "../setups/stored-setup.js";
import { storedChecks } from "./checks.js";
import { decisiveDemographics, givenBy } from "./respondent.js";
import { withScreenersPassed } from "./screeners.js";
import { withUnknownAnswers } from "./views.js";
import { WAYS } from "./ways.js";

/** Reconstructs each model respondent's route through the questionnaire from its stored replies to `items`. */
export async function* storedPaths(db: Db, study: Instrument, setups: StoredSetup[], items: string[]) {
  const placeOf = ({ setup, condition, repeat }: Pick<StoredRespondent, "setup" | "condition" | "repeat">) =>
    `${setup} ${condition} ${repeat}`;
  for (const some of chunks(setups)) {
    const byNumber = new Map(some.map((setup) => [setup.number, setup]));
    const cells = groupBy(await answersOfCells(db, [...byNumber.keys()], items), placeOf);
    for await (const respondents of pagesOfRespondents(db, [...byNumber.keys()])) {
      for (const respondent of respondents) {
        const setup = byNumber.get(respondent.setup);
        if (setup) yield { respondent, ...pathOf(study, setup, respondent, cells.get(placeOf(respondent)) ?? []) };
      }
    }
  }
}

/** Reconstructs one model respondent's route through the questionnaire from its stored replies. */
export async function storedPath(
  db: Db,
  study: Instrument,
  setup: StoredSetup,
  place: Pick<StoredRespondent, "condition" | "repeat">,
) {
  const respondent = await readRespondent(db, setup.number, place);
  const decisive = WAYS[setup.asking].inTurns ? decisiveAnywhere(study) : [];
  return pathOf(study, setup, respondent, await answersOfCells(db, [setup.number], decisive, place));
}

type AnsweredCell = Awaited<ReturnType<typeof answersOfCells>>[number];

function pathOf(study: Instrument, setup: StoredSetup, respondent: StoredRespondent, cells: AnsweredCell[]) {
  const presentation = storedPresentation(study, respondent);
  const asked = questionnaire(study, presentation.condition);
  const role = storedRole(setup);
  const { twin } = role;
  const answers = new Map(twin?.known ?? givenBy(study, role, asked));
  const all = [...decisiveDemographics(study, asked), ...[...asked.items.values()].map(({ item }) => item)];
  const open = all.filter((item) => !twin?.givenItems.has(item.id) && !answerTo(item, answers));
  const unknown = new Set(open.flatMap(({ id, unsettled }) => (unsettled ? id : [])));
  for (const { item: id, part, value } of cells) {
    const item = shownItem(study, presentation, id);
    const reading = part === null || value === null ? value : (partReadings(value)[part]?.value ?? null);
    const answer = item && reading !== null ? answerOf(item, setup.scale, reading) : null;
    if (!answer) unknown.add(id);
    for (const [variable, given] of Object.entries(answer ?? {})) answers.set(variable, given);
  }
  const replied = new Set(cells.map(({ item }) => item));
  const { checks } = storedChecks(setup);
  const left = open.filter((item) => isForModels(asked, item, checks) && !replied.has(item.id)).map(({ id }) => id);
  const exposure = exposureOf(withScreenersPassed(study), presentation, answers, unknown);
  const withoutExits = exposureOf(withUnknownAnswers(study).study, presentation, answers, unknown);
  const drawnPages = new Set(presentation.pages);
  const onPages = left.filter((id) => drawnPages.has(asked.items.get(id)?.page.id ?? ""));
  const beforeAnswers = { draws: presentation.draws, answers: new Map(), unknown: withUnknownAnswers(study).unknown };
  return {
    presentation,
    answers,
    unknown,
    /** The items on the respondent's route that have no reply yet. */
    due: left.filter((id) => !asked.items.has(id) || exposure(id) === "shown"),
    undecided: onPages.filter((id) => exposure(id) === "undecided"),
    ruledOut: onPages.filter(
      (id) => withoutExits(id) === "not_shown" && holds(itemRule(asked, id), beforeAnswers) === null,
    ),
    screenedOut: onPages.filter((id) => exposure(id) === "not_shown" && withoutExits(id) !== "not_shown"),
  };
}

/** The ids of the questions on whose answers any branching or wording depends, in any condition. */
export function decisiveAnywhere({ questionnaires }: Instrument): string[] {
  return [...new Set(questionnaires.flatMap((asked) => [...decisiveItems(asked)]))];
}
