import { z } from "zod";
import type { Reader } from "../../models/calls/call.js";
import { parseVerdict, VERDICT_READER_VERSION } from "./verdict.js";

const storedCase = z.object({
  text: z.string(),
  codes: z.array(z.object({ id: z.string(), label: z.string() })),
  whenNoneFits: z.string().optional(),
});

export const verdictReader: Reader = {
  name: "verdict",
  version: VERDICT_READER_VERSION,
  read(form, reply) {
    const verdict = parseVerdict(reply.text, storedCase.parse(form));
    if (verdict.codes === null) {
      const unread = reply.finish === "cut_off" ? "cut_off" : "unreadable";
      const state = verdict.reason === "refusal" ? "refused" : unread;
      return { state, value: null, reason: verdict.reason, explanation: "" };
    }
    return {
      state: "rated",
      value: verdict.codes.map(({ code }) => code).join(" "),
      reason: null,
      explanation: JSON.stringify(verdict.codes.map(({ passage }) => passage)),
    };
  },
};
