/**
 * A one-time upgrade of model runs that an earlier release stored: it excludes replies to wrong prompts, and fills in
 * missing columns. It cannot be a migration, because it has to build the study's prompts.
 */

import { groupBy } from "../../base/group-by.js";
import { questionnaire } from "../../instrument/questionnaire.js";
import { type Passage, storyOf } from "../../instrument/story.js";
import { readCalls } from "../../store/calls/dispatch.js";
import { readRespondent, respondentId, saveRespondents } from "../../store/calls/respondents.js";
import {
  markUpgraded,
  outdatedSetups,
  pagesOfCells,
  type SetAsideReason,
  setAside,
} from "../../store/calls/set-aside.js";
import { listSetups, type StoredSetup, updateSetup } from "../../store/calls/setups.js";
import { chunks } from "../../store/rows.js";
import type { Store } from "../../store/store.js";
import { readStudy } from "../../store/studies.js";
import type { Db } from "../../store/tables.js";
import type { Study } from "../../study/study.js";
import { screeningItems } from "../asking/screeners.js";
import { storedPaths } from "../asking/stored-paths.js";
import { WAYS } from "../asking/ways.js";
import { callIds, type Prompt } from "../calls/call.js";
import { isShownReversed } from "../forms/answer-form.js";
import { conditionsFor } from "../persona-columns.js";
import { lostDifferences } from "../prompts/lost-differences.js";
import { promptFor } from "../prompts/prompt.js";
import { needsPicturesPlaced } from "../prompts/repeated-questions.js";
import { personaSalts } from "./match-stored.js";
import { setupId, surveyPrompts } from "./setup-id.js";
import { personaColumn, plannedFrom } from "./stored-setup.js";

/** Few, because saving participants' answers is blocked during each write. */
const SETUPS_PER_WRITE = 20;

type StoredCell = { id: string; condition: string; item: string; repeat: number };

export async function upgradeSetups(store: Store) {
  for (const [revision, rows] of groupBy(await outdatedSetups(store.reader), (row) => row.revision)) {
    const study = await readStudy(store.reader, revision);
    const saltOf = personaSalts(await listSetups(store.reader, study.id));
    for (const some of chunks(rows, SETUPS_PER_WRITE)) {
      // Fill the cache of this slow search before taking the write lock.
      for (const row of some) lostDifferences(study, plannedFrom(study, row));
      await store.write(async (db) => {
        for (const row of some) {
          if (!(await markUpgraded(db, row.number))) continue;
          if (row.planned_id === null) await upgradeFrom007(db, study, row, saltOf(study, row));
          await upgradeFrom018(db, study, row);
        }
      });
    }
  }
}

/** Excludes the replies to prompts that only the first release got wrong, and fills in the columns that it lacked. */
async function upgradeFrom007(db: Db, study: Study, row: StoredSetup, salt: string | null) {
  const setup = plannedFrom(study, row);
  const lost = new Set(lostDifferences(study, setup).flatMap(({ item, otherItem }) => (otherItem ? [] : item)));
  let reworded = false;
  await setAsideCells(db, row, async (cell) => {
    if (lost.has(cell.item)) return "conditions";
    if (salt !== null) return "persona";
    const prompt = promptFor(study, setup, cell.condition, cell.item);
    if (callIds(setup.model, prompt, setup.settings)(cell.repeat) === cell.id) return null;
    const asked = questionnaire(study, cell.condition);
    const place = asked.items.get(cell.item);
    if (place?.item.type === "choice" && isShownReversed(place.item, setup.variant.scale)) return "options";
    if (!place || (await lacksStimulus(db, cell, prompt, storyOf(asked, place.group)))) return "stimulus";
    reworded = true;
    return null;
  });
  // If the prompts have been reworded, keep the old id, so that a new run starts afresh instead of continuing this row.
  const planned_id = reworded ? row.id : setupId(study, setup, surveyPrompts(study, setup).digest);
  await updateSetup(db, row.number, { planned_id, drawn_as: salt });
}

/** Whether a stored prompt lacks a stimulus's title, text or picture that today's `prompt` has. */
async function lacksStimulus(db: Db, { id }: StoredCell, prompt: Prompt, story: Passage[]) {
  const [stored] = await readCalls(db, [id]);
  const sent = [stored?.system_text, stored?.user_text, stored?.images].join("\n");
  const texts = story.flatMap(({ title, text }) => [title?.trim() ?? "", text?.trim() ?? ""]);
  const printed = texts.filter((text) => prompt.user.includes(text) || prompt.system?.includes(text));
  return [...printed, ...prompt.images.map(({ digest }) => digest)].some((part) => !sent.includes(part));
}

/**
 * Fixes rows of the first two releases: excludes replies to wrong prompts, marks personas, and reopens conversations
 * that ended too early.
 */
async function upgradeFrom018(db: Db, study: Study, row: StoredSetup) {
  const setup = plannedFrom(study, row);
  await updateSetup(db, row.number, { persona: personaColumn(study, setup.role) });
  const lost = new Set(lostDifferences(study, setup).map(({ item }) => item));
  const conditions = conditionsFor(study, setup.role.columns);
  const screens = study.questionnaires.some((asked) => screeningItems(study, asked).length > 0);
  if (lost.size === 0 && screens && WAYS[setup.asking].inTurns) {
    // Reopen conversations that were wrongly ended by a screening question about the person, such as their age.
    const items = [...study.demographics, ...study.items].map(({ id }) => id);
    for await (const { respondent, due } of storedPaths(db, study, [row], items))
      if (respondent.unasked > 0 && due.length > 0 && conditions.includes(respondent.condition))
        await saveRespondents(db, [{ ...respondent, unasked: 0 }]);
  }
  const unplaced = WAYS[setup.asking].manyItems && setup.images && needsPicturesPlaced(study);
  if (lost.size === 0 && !unplaced && conditions.length === study.conditions.length) return;
  const wrong = await setAsideCells(db, row, async ({ condition, item }) => {
    if (!conditions.includes(condition)) return "persona_condition";
    return unplaced || lost.has(item) ? "stimuli" : null;
  });
  // Count excluded calls as unasked, not pending, unless a new prompt that marks the pictures' positions can replace
  // them.
  const calls = wrong.filter(({ part, reason }) => !part && !(unplaced && reason === "stimuli"));
  for (const ofRespondent of groupBy(calls, ({ respondent }) => respondent).values()) {
    const respondent = await readRespondent(db, row.number, ofRespondent[0]);
    await saveRespondents(db, [{ ...respondent, unasked: respondent.unasked + ofRespondent.length }]);
  }
}

/** Excludes from analysis each stored answer for which `reasonFor` gives a reason, and returns those answers. */
async function setAsideCells(
  db: Db,
  row: StoredSetup,
  reasonFor: (cell: StoredCell) => Promise<SetAsideReason | null>,
) {
  const pages = [];
  for await (const cells of pagesOfCells(db, row.number)) {
    const wrong = [];
    for (const cell of cells) {
      const reason = await reasonFor(cell);
      if (reason) wrong.push({ ...cell, reason, respondent: respondentId(row.id, cell.condition, cell.repeat) });
    }
    await setAside(db, row.number, wrong);
    pages.push(wrong);
  }
  return pages.flat();
}
