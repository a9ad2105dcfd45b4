import { z } from "zod";
import type { Item } from "../../../instrument/item.js";
import type { ItemOption } from "../../../instrument/items/item-type.js";
import { ticked, tickedAnswer } from "../../../instrument/items/multiple.js";
import { ENGLISH_PROMPT } from "../../../study/prompt-words.js";
import { MAX_LETTERED_OPTIONS, parseChoice, unread } from "../../reading/index.js";
import { commonFields, type FormKind, type ScaleShown, type ShownItem } from "../kind.js";
import {
  letteredFields,
  lettersOf,
  optionLetter,
  optionLines,
  optionsOf,
  readOptions,
  shownOptions,
  stored,
} from "./options.js";

export const choiceForm = z.object({
  type: z.literal("choice"),
  ...commonFields,
  ...letteredFields,
  headings: z.object({ decision: z.string(), reasoning: z.string() }).optional(),
  /** The place of the option that leaves an optional box empty. */
  leave: z.number().optional(),
});
type Form = z.infer<typeof choiceForm>;

const ORDERS = { before: "reason-first", after: "decide-first", thinking: "decision-only" } as const;

export function shownChoice(
  item: { id: string; options: ItemOption[] },
  scale: ScaleShown,
  headings?: Form["headings"],
): ShownItem<Form> {
  const { options, turned, fields, listed, written } = shownOptions(item, scale);
  // The `headings` reply format allows only one letter as the answer, so not "Other" with text, nor long lists.
  const oneLetter = !fields.specify && options.length <= MAX_LETTERED_OPTIONS;
  return {
    fields: { type: "choice", ...fields, ...(oneLetter && headings && { headings }) },
    given(reading) {
      const { chosen, typed } = listed(reading);
      return { [item.id]: chosen[0]?.id ?? "", ...typed };
    },
    written: (answer) =>
      written(
        options.filter(({ id }) => id === answer[item.id]),
        answer,
      ),
    points: options.map(({ id, label }, place) => ({ value: id, mark: optionLetter(place), label })),
    turned,
  };
}

const LEAVE: ItemOption = { id: "_leave", label: ENGLISH_PROMPT.leaveBox };

/** A lone box to tick is asked as a choice, which offers to leave it empty if people may. */
export function shownBox(item: Item<"multiple">, scale: ScaleShown): ShownItem<Form> {
  const offered = { id: item.id, options: item.required ? item.options : [...item.options, LEAVE] };
  const { options, turned, fields, listed, written } = shownOptions(offered, scale);
  return {
    fields: { type: "choice", ...fields, ...(!item.required && { leave: options.indexOf(LEAVE) }) },
    given(reading) {
      const { chosen, typed } = listed(reading);
      return {
        ...tickedAnswer(
          item,
          chosen.filter((option) => option !== LEAVE),
        ),
        ...typed,
      };
    },
    written: (answer) => written([ticked(item, answer)[0] ?? LEAVE], answer),
    turned,
  };
}

export const choiceKind: FormKind<Form> = {
  instruction: (_, words) => words.chooseOne,
  options: (form, words) =>
    optionLines(
      { ...form, options: form.options.map((label, place) => (place === form.leave ? words.leaveBox : label)) },
      words,
    ),
  asked: ({ specify }, words) => [specify ? words.letterAndWords : words.letter],
  symbols: (form) => (form.specify ? null : lettersOf(form)),
  read(form, reply) {
    const { options, specify, headings, explanation } = form;
    const long = options.length > MAX_LETTERED_OPTIONS;
    if (specify || long) {
      const list = readOptions(form, reply);
      if (list.value && list.value.length > 1) return unread("ambiguous", list.explanation);
      // A reply that is no list may still name one option in a sentence, so fall through to `parseChoice`.
      if (list.value || long || list.reason !== "no_answer") return stored(list);
    }
    const layout = headings && {
      decisionHeading: headings.decision,
      reasoningHeading: headings.reasoning,
      order: ORDERS[explanation],
    };
    return parseChoice(reply, { options, layout });
  },
  rules: (form) => (form.textRequired ? { type: "choice", options: optionsOf(form) } : null),
  short: true,
};
