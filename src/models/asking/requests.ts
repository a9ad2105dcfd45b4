import { sumOf } from "../../base/sum-of.js";
import { isManipulationCheck } from "../../instrument/answer.js";
import type { Item } from "../../instrument/item.js";
import type { Questionnaire } from "../../instrument/questionnaire.js";
import type { Study } from "../../study/study.js";
import { type CountedReply, makePrompt, type Prompt } from "../calls/call.js";
import { answerOf } from "../forms/answer-form.js";
import { type PromptSetup, promptIn } from "../prompts/prompt.js";
import type { Exchange } from "../providers/provider.js";
import { MAX_ANSWER_CHARACTERS, splitReasoning } from "../reading/index.js";
import { itemsThatFit, type SchemaSetup } from "./items-per-request.js";
import type { PlannedRespondent } from "./respondent.js";
import { type Cursor, startOf, takeSteps } from "./steps.js";
import { type RequestForm, turnFormOf } from "./turn-forms.js";
import { viewOf } from "./views.js";
import { type AskingWay, WAYS } from "./ways.js";

export interface AskingSetup extends Omit<PromptSetup, "role"> {
  asking: AskingWay;
  model?: SchemaSetup["model"];
  checks?: boolean;
  /** Set if the prompts quote a participant: the id under which they can be erased. */
  owner?: string;
}

export interface Request {
  prompt: Prompt<RequestForm>;
  items: [Item, ...Item[]];
  /** The request's place in a conversation. Absent if each item is asked separately. */
  turn?: {
    /** From 1. */
    number: number;
    /**
     * The request that follows a reply, or null at the end. With `everyBranch`, a page that depends on an unknown
     * answer is shown too.
     */
    next(reply: CountedReply, everyBranch?: true): Request | null;
  };
}

/** Sent in place of an empty earlier reply, because providers refuse an empty message. */
const NO_REPLY = "…";
/** How many characters of an overlong reply are kept in the conversation history. */
const START_OF_LONG_REPLY = 500;

/**
 * A respondent's requests that need no earlier reply: the first of a conversation, or all if items are asked
 * separately. The same replies always lead to the same further requests.
 */
export function* requestsOf(study: Study, setup: AskingSetup, respondent: PlannedRespondent): Generator<Request> {
  if (WAYS[setup.asking].inTurns) {
    const first = turnAt(study, setup, respondent, startOf(study, respondent), null);
    if (first) yield first;
    return;
  }
  const { role, presentation } = respondent;
  const view = viewOf(study, presentation, role.twin);
  for (const item of separateItems(study, view, respondent))
    yield { prompt: withOwner(promptIn(study, { ...setup, role }, view, item.id), setup), items: [item] };
}

/** The items of a respondent's `view` that each get a request, if items are asked separately. */
export function separateItems(study: Study, view: Questionnaire, { role, checks }: PlannedRespondent): Item[] {
  return study.items.flatMap(({ id }) => {
    const item = view.items.get(id)?.item;
    if (!item || item.unsettled || role.twin?.givenItems.has(id)) return [];
    return !item.check || (checks && isManipulationCheck(item)) ? item : [];
  });
}

function withOwner<Form>(prompt: Prompt<Form>, { owner }: AskingSetup): Prompt<Form> {
  return owner === undefined ? prompt : makePrompt({ ...prompt, owner });
}

function turnAt(
  study: Study,
  setup: AskingSetup,
  respondent: PlannedRespondent,
  from: Cursor,
  before: { prompt: Prompt; reply: string } | null,
): Request | null {
  const form = turnFormOf(setup.asking);
  const full = takeSteps(study, respondent, from, form.mostItems);
  const fit = itemsThatFit(full?.items ?? [], setup);
  const taken = full && fit < full.items.length ? takeSteps(study, respondent, from, fit) : full;
  const [first, ...others] = taken?.items ?? [];
  if (!taken || !first) return null;
  const earlier = before && setup.images ? [...(before.prompt.earlier ?? []), before.prompt] : [];
  const picturesBefore = sumOf<Pick<Prompt, "images">>(earlier, ({ images }) => images.length);
  const turn = withOwner(form.prompt(study, { ...setup, role: respondent.role, picturesBefore }, taken.steps), setup);
  const prompt = before ? continued(before, turn, respondent.role.system) : turn;

  const next = ({ value, text }: CountedReply, everyBranch?: true) => {
    const answers = new Map(from.answers);
    const unknown = new Set(from.unknown);
    const readings = value === null ? [] : form.readings(value);
    for (const [index, item] of taken.items.entries()) {
      const reading = readings[index] ?? null;
      const answer = reading === null ? null : answerOf(item, setup.variant.scale, reading);
      if (!answer) unknown.add(item.id);
      for (const [id, given] of Object.entries(answer ?? {})) answers.set(id, given);
    }
    const reply = shownAgain(text);
    return turnAt(study, setup, respondent, { ...taken.cursor, answers, unknown, everyBranch }, { prompt, reply });
  };
  return { prompt, items: [first, ...others], turn: { number: (prompt.earlier?.length ?? 0) + 1, next } };
}

/** A reply as it goes into the conversation history: without the model's thinking, and shortened if overlong. */
function shownAgain(text: string) {
  const { answer } = splitReasoning(text);
  if (answer.length <= MAX_ANSWER_CHARACTERS) return answer || NO_REPLY;
  return `${answer.slice(0, START_OF_LONG_REPLY).replace(/[\ud800-\udbff]$/, "")}${NO_REPLY}`;
}

/**
 * Adds the conversation history to a prompt. There is only one system message, so system text that has changed since
 * the start goes before the new user message.
 */
function continued<Form>(
  { prompt: last, reply }: { prompt: Prompt; reply: string },
  { digest: _, ...turn }: Prompt<Form>,
  role: string | null,
): Prompt<Form> {
  const exchange: Exchange = { user: last.user, images: last.images, reply };
  const changed = turn.system === last.system ? "" : (turn.system ?? "").slice(role?.length ?? 0).trim();
  return makePrompt({
    ...turn,
    system: last.system,
    earlier: [...(last.earlier ?? []), exchange],
    follows: last.digest,
    user: changed ? `${changed}\n\n${turn.user}` : turn.user,
  });
}

/** For cost estimates: the rest of a conversation, if every reply is `replyLength` characters of nonsense. */
export function* turnsAfter(request: Request, replyLength: (request: Request) => number, everyBranch?: true) {
  for (let at: Request | null | undefined = request; at; ) {
    at = at.turn?.next({ value: null, text: "x".repeat(replyLength(at)) }, everyBranch);
    if (at) yield at;
  }
}
