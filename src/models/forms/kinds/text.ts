import { z } from "zod";
import { parseText } from "../../reading/index.js";
import { commonFields, type FormKind, phrase, type Shown } from "../kind.js";

export const textForm = z.object({ type: z.literal("text"), ...commonFields, minLength: z.number().optional() });
type Form = z.infer<typeof textForm>;

export function shownText({ id, minLength }: { id: string; minLength?: number | undefined }): Shown<Form> {
  return {
    fields: { type: "text", ...(minLength && { minLength }) },
    given: (reading) => ({ [id]: reading }),
    written: (answer) => String(answer[id]),
  };
}

export const text: FormKind<Form> = {
  instruction: (_, words) => words.write,
  options: () => [],
  asked: ({ minLength: min }, words) => [words.ownAnswer, min !== undefined && phrase(words.leastLength, { min })],
  read: (_, reply) => parseText(reply),
  rules: ({ minLength }) => (minLength ? { type: "text", minLength } : null),
  short: false,
  open: true,
};
