import { isDeepStrictEqual } from "node:util";
import type { Item } from "../../instrument/item.js";
import { encodeDetails } from "../../instrument/presentation.js";
import { itemsOf, questionnaire } from "../../instrument/questionnaire.js";
import { isTranslated, type Study } from "../../study/study.js";
import { type Call, callIds, type Prompt } from "../calls/call.js";
import { conditionsOf, describeSetup, type PlannedSetup } from "../setups/planned-setup.js";
import { CHARACTERS_PER_TOKEN } from "../spending/cost.js";
import { itemsAfterDifference } from "./left-out.js";
import { mostCalls } from "./most-calls.js";
import { type Request, requestsOf, turnsAfter } from "./requests.js";
import { type PlannedRespondent, seededRespondent } from "./respondent.js";
import { allowanceOf, type RequestForm } from "./turn-forms.js";
import { WAYS } from "./ways.js";

/** A model call with the questionnaire items that it asks. */
export interface CellCall extends Call {
  prompt: Prompt<RequestForm>;
  setup: PlannedSetup;
  respondent: PlannedRespondent;
  condition: string;
  /** The items that it asks, with placeholders filled and options in the order shown. `item` is the first. */
  items: Item[];
  item: Item;
  /** How many of the calls planned for the respondent are not needed if the conversation ends with this one. */
  unasked: number;
  /** The ids of the respondent's items that neither this call nor an earlier one in the conversation asks. */
  itemsLeft(): string[];
}

/**
 * Yields the calls to make; of a conversation, only the first. All items are asked once before any is repeated, so that
 * a short run tries different items. Calls with similar prompts come together, which suits prompt caches.
 */
export function* callsOf(study: Study, setup: PlannedSetup): Generator<CellCall> {
  const conditions = conditionsOf(study, setup);
  const respondentIn = (condition: string, repeat: number) => seededRespondent(study, setup, condition, repeat);
  const hasNoDraws = (condition: string) =>
    !WAYS[setup.asking].inTurns && encodeDetails(respondentIn(condition, 1).presentation) === null;
  const separateRepeats = conditions.every(hasNoDraws) ? 1 : setup.repeats;
  for (let repeat = 1; repeat <= Math.min(separateRepeats, setup.repeats); repeat++)
    for (const condition of conditions) yield* respondentCalls(study, setup, respondentIn(condition, repeat));
  if (separateRepeats >= setup.repeats) return;
  for (const condition of conditions) {
    const first = respondentIn(condition, 1);
    for (const call of respondentCalls(study, setup, first)) {
      const idOf = callIds(setup.model, call.prompt, call.settings, saltIn(study, setup.salt));
      for (let repeat = 2; repeat <= setup.repeats; repeat++)
        yield { ...call, id: idOf(repeat), repeat, respondent: { ...first, repeat } };
    }
  }
}

/** Two languages can word a prompt alike, as en-GB and en-US may. Sharing its reply would make them seem to agree. */
function saltIn({ definition }: Study, salt: string | null) {
  return isTranslated(definition) ? JSON.stringify([definition.language, salt]) : salt;
}

/**
 * Providers put the reply's JSON schema before the messages, so two turns share a cached prefix only if their schemas
 * are equal (https://platform.claude.com/docs/en/build-with-claude/structured-outputs).
 */
function haveOneSchema(turn: Request | undefined, next: Request | null) {
  return Boolean(turn && next) && isDeepStrictEqual(turn?.prompt.constraint, next?.prompt.constraint);
}

/** A respondent's calls that need no earlier reply: a conversation's first, or all if items are asked separately. */
export function respondentCalls(study: Study, setup: PlannedSetup, respondent: PlannedRespondent): CellCall[] {
  const { role, repeat, presentation } = respondent;
  const { condition } = presentation;
  const { asking, variant, images, model, maxAttempts } = setup;
  const owner = role.twin && setup.id;
  const erasable = owner !== undefined;
  const leftOut = itemsAfterDifference(study, setup);
  const requests = [...requestsOf(study, { ...setup, owner }, respondent)].filter(
    ({ items }) => !leftOut.has(items[0].id),
  );
  const most = mostCalls(study, setup, condition);
  const group = describeSetup(setup);
  // Checks that are asked separately are counted in `checkCalls`, and not in `most`.
  const separate = requests.filter(({ items }) => !items[0].check).length;
  // Two conversations with the same first prompt are still two respondents, so each needs its own replies.
  const salt = owner ?? (WAYS[asking].inTurns ? JSON.stringify([role.id, variant.id, images, condition]) : setup.salt);
  const settingsOf = ({ prompt }: Request) => ({
    ...setup.settings,
    maxTokens: allowanceOf(setup.settings.maxTokens, prompt.form),
  });
  const longestReply = (request: Request) => settingsOf(request).maxTokens * CHARACTERS_PER_TOKEN;

  let otherPrompts: Set<string> | undefined;
  const isRepeated = ({ digest }: Prompt) => {
    if (setup.repeats === 1) return false;
    const other = () => seededRespondent(study, setup, condition, repeat === 1 ? 2 : 1);
    otherPrompts ??= new Set([...requestsOf(study, { ...setup, owner }, other())].map(({ prompt }) => prompt.digest));
    return otherPrompts.has(digest);
  };

  const callOf = (request: Request, before: Item[], previous?: Request): CellCall => {
    const { prompt, items, turn } = request;
    const settings = settingsOf(request);
    const id = callIds(model, prompt, settings, saltIn(study, salt))(repeat);
    const unasked = most - (turn?.number ?? separate);
    const [item] = items;
    const itemsLeft = () => {
      const asked = new Set([...before, ...items].map(({ id }) => id));
      const { pages } = questionnaire(study, condition);
      const all = presentation.pages.flatMap((page) => pages.get(page) ?? []).flatMap(itemsOf);
      return all.flatMap(({ id }) => (asked.has(id) ? [] : id));
    };
    const call = {
      ...{ id, prompt, settings, repeat, maxAttempts, group, erasable },
      ...{ setup, respondent, condition, items, item, unasked, itemsLeft },
      isRepeated: () => isRepeated(prompt),
    };
    if (!turn) return call;
    return {
      ...call,
      turn: {
        conversation: JSON.stringify([setup.id, condition, repeat]),
        number: turn.number,
        mostAfter: unasked,
        extendsPrevious: haveOneSchema(previous, request),
        isExtended: () => haveOneSchema(request, turn.next({ value: null, text: "" }, true)),
        next(reply) {
          const following = turn.next(reply);
          return following && callOf(following, [...before, ...items], request);
        },
        ahead: () => ({
          fewest: [...turnsAfter(request, () => 1)].length,
          most: [...turnsAfter(request, longestReply, true)].map((later, at, all) =>
            callOf(later, [], all[at - 1] ?? request),
          ),
        }),
      },
    };
  };
  return requests.map((request) => callOf(request, []));
}
