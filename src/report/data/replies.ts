import type { Row } from "../../analysis/table.js";
import { groupBy } from "../../base/group-by.js";
import { entryOf } from "../../base/record.js";
import { remembering } from "../../base/remembering.js";
import { itemAsShown, partReader } from "../../dataset/readings.js";
import { storedSamples } from "../../dataset/stored-samples.js";
import { encodeAnswer } from "../../instrument/answer.js";
import type { Item } from "../../instrument/item.js";
import type { Presentation } from "../../instrument/presentation.js";
import { answerOf, shownAnswer } from "../../models/forms/answer-form.js";
import { respondentId } from "../../models/replies.js";
import { storedPresentations } from "../../models/respondents.js";
import { setupsWithSetAside } from "../../store/calls/set-aside.js";
import type { StoredSetup } from "../../store/calls/setups.js";
import { attemptsIn, rangesOf, setAsideAttempts } from "../../store/samples/cells.js";
import { editionAnswered } from "../../study/languages/answered.js";
import type { Study } from "../../study/study.js";
import {
  CONDITION,
  column,
  type DataFile,
  ITEM,
  PROVENANCE,
  RESPONDENT,
  SAMPLE,
  SETUP,
  SHOWN_VALUE,
  VALUE,
} from "./data-file.js";
import { answeredCells, languageColumn } from "./language.js";

const COLUMNS = [
  RESPONDENT,
  CONDITION,
  ITEM,
  ...PROVENANCE,
  ...SETUP,
  column("attempt", "From 1; empty for a call that was rejected before any reply", "integer"),
  column("counted", "Whether this attempt is the call's outcome", "boolean"),
  column("state", "rated, refused, blocked, cut_off, unreadable or failed"),
  { ...VALUE, label: `${VALUE.label}; JSON where the item has several variables` },
  SHOWN_VALUE,
  column("reason", "Why no answer was read"),
  column("explanation", "The reasons that the reply gives"),
  column("reply", "The reply as received"),
  column("reasoning", "The thinking trace, if there was one"),
  column("finish", "Why the model stopped: finished, cut_off, blocked, refused or other"),
  column("reported_model", "The model that the server said had answered"),
  column("host", "The host that a router said had answered"),
  column("sent", "The settings as they were sent, with the seed, as JSON"),
  column("input_tokens", "Tokens in the prompt", "integer"),
  column("output_tokens", "Tokens in the reply", "integer"),
  column("usd", "The cost in US dollars, where known", "number"),
  column("received_at", "When the reply came, in UTC"),
  column("call", "The call's identity. Items whose prompts are the same share a call, and its cost"),
  ...SAMPLE.filter(({ id }) => id === "asking" || id === "sample"),
];

function setupCells(
  study: Study,
  { name, role, variant, temperature, images, asking, origin, version }: StoredSetup,
  sample: string,
): Row {
  return {
    model: name,
    role,
    variant,
    temperature,
    images: images === 1,
    asking,
    sample,
    origin,
    ...answeredCells(study, version),
  };
}

function valueCells(item: Item, scale: StoredSetup["scale"], reading: string | null) {
  const answer = reading === null ? null : answerOf(item, scale, reading);
  // A reply that states shares of answers has no single value, so it is exported as parsed.
  if (!answer) return { value: null, shown_value: reading };
  const stored = encodeAnswer(item, answer);
  return {
    value: stored.startsWith("{") ? stored : (entryOf(answer, item.id) ?? stored),
    shown_value: shownAnswer(item, scale, answer),
  };
}

export const repliesFile: DataFile = {
  id: "replies",
  title: "Every reply of every model, one attempt at one item to a row",
  columns: ({ study }) => [
    ...COLUMNS,
    column("part", "The item's place, from 1, where one request asked several. The first has its cost", "integer"),
    ...languageColumn(study),
  ],
  async *pages({ study, setups }, db) {
    const exported = new Set(setups.map(({ id }) => id));
    const partOf = partReader();
    const byScale = new Map<string, (item: Item, reading: string | null) => ReturnType<typeof valueCells>>();
    for (const { id, role, rows: members } of await storedSamples(db, study)) {
      if (!exported.has(id)) continue;
      const byNumber = new Map(members.map((setup) => [setup.number, setup]));
      const presentationOf = await storedPresentations(db, study, [...byNumber.keys()]);
      for await (const range of rangesOf(db, members)) {
        for (const [number, attempts] of groupBy(await attemptsIn(db, range), ({ setup }) => setup)) {
          const setup = byNumber.get(number) ?? members[0];
          const edition = editionAnswered(study, setup.version);
          const cellsOf =
            byScale.get(setup.scale) ??
            remembering((item: Item, reading: string | null) => valueCells(item, setup.scale, reading));
          byScale.set(setup.scale, cellsOf);
          let last: { condition: string; repeat: number; id: string; presentation: Presentation } | undefined;
          const rows = attempts.map((stored): Row => {
            const { condition, repeat, attempt } = stored;
            if (last?.condition !== condition || last.repeat !== repeat) {
              const id = respondentId(setup.id, condition, repeat);
              last = { condition, repeat, id, presentation: presentationOf(number, condition, repeat) };
            }
            const item = itemAsShown(edition, last.presentation, stored.item);
            const read = (stored.part !== null && stored.value !== null && partOf(stored.value, stored.part)) || stored;
            const { value, shown_value } = cellsOf(item, read.value);
            return {
              respondent: last.id,
              condition,
              item: stored.item,
              repeat,
              attempt,
              counted: stored.call_state !== "pending" && (attempt ?? 0) === stored.counted,
              state: read.state ?? stored.call_state,
              value,
              shown_value,
              reason: attempt === null ? stored.error : read.reason,
              explanation: read.explanation,
              reply: stored.reply,
              reasoning: stored.reasoning,
              finish: stored.finish,
              reported_model: stored.reported_model,
              host: stored.host,
              sent: stored.sent,
              input_tokens: stored.part ? null : stored.input_tokens,
              output_tokens: stored.part ? null : stored.output_tokens,
              usd: stored.part ? null : stored.usd,
              received_at: stored.received_at,
              call: stored.call,
              part: stored.part === null ? null : stored.part + 1,
            };
          });
          yield { shared: setupCells(study, setup, role), rows };
        }
      }
    }
  },
};

/** Columns omitted for replies to faulty prompts, which do not answer the item. */
const NOT_SET_ASIDE = new Set(["counted", VALUE.id, SHOWN_VALUE.id]);

export const setAsideFile: DataFile = {
  id: "replies_set_aside",
  title: "Replies to prompts that an earlier release got wrong. They were paid for, and nothing analyses them",
  columns: ({ study }) => [
    ...COLUMNS.filter(({ id }) => !NOT_SET_ASIDE.has(id)),
    column(
      "set_aside",
      "stimulus: the prompt lacked one; conditions: several shared a prompt; options: they were not reversed; persona: alike ones shared a reply; stimuli: the prompts did not tell them apart; persona_condition: the persona has another condition",
    ),
    ...languageColumn(study),
  ],
  async *pages({ study, realOnly }, db) {
    const affected = await setupsWithSetAside(db);
    for (const { role, rows: members } of affected.size > 0 ? await storedSamples(db, study) : []) {
      for (const setup of members) {
        if (!affected.has(setup.number) || (realOnly && setup.origin !== "real")) continue;
        const rows = (await setAsideAttempts(db, setup.number)).map((stored) => ({
          ...stored,
          respondent: respondentId(setup.id, stored.condition, stored.repeat),
        }));
        yield { shared: setupCells(study, setup, role), rows };
      }
    }
  },
};
