import type { Request } from "express";
import { questionToCode } from "../../coding/judge/question.js";
import { MAX_NOTE_LENGTH, type Ticks } from "../../coding/people.js";
import { openCodes, type Scheme } from "../../coding/round.js";
import { languageOfWriter, seenByWriter } from "../../dataset/seen.js";
import { type Coding, splitCodes } from "../../store/coding/codings.js";
import type { SubsampleText } from "../../store/coding/subsamples.js";
import type { Db } from "../../store/tables.js";
import { describingProse } from "../../study/prose.js";
import { field, fields } from "../researcher/forms.js";

/** Keyboard shortcuts for the codebook's categories, in order. 0 is for "None of these". */
const SHORTCUTS = "123456789abcdefghijklmnopqrstuvwxyz";

export function postedTicks({ body }: Request): Ticks {
  return { codes: fields(body, "code"), none: field(body, "none") !== "", note: field(body, "note") };
}

export function savedTicks(coding: Coding | null | undefined): Ticks {
  return { codes: splitCodes(coding?.codes ?? ""), none: coding?.codes === "", note: coding?.note ?? "" };
}

/** The categories that one coder gave a text, shown when resolving a disagreement. */
type Given = { name: string; codes: string[]; note: string | null };

const NONE = { id: "", label: "None of these", definition: "No code applies to this text.", key: "0" };

function boxesOf<Code extends { id: string }>(codes: Code[], ticks: Ticks, given: Given[]) {
  return codes.map((code) => {
    const none = code.id === NONE.id;
    const by = given.filter((person) => (none ? person.codes.length === 0 : person.codes.includes(code.id)));
    const disputed = by.length < given.length;
    return {
      code,
      ...(none ? { name: "none", value: "yes" } : { name: "code", value: code.id }),
      ticked: none ? ticks.none : ticks.codes.includes(code.id),
      givenBy: by.length === 0 ? null : disputed ? `${by.map(({ name }) => name).join(", ")} only` : "all",
      disputed,
    };
  });
}

/** The view data for categorising one text. It must not reveal who wrote the text. */
export async function codingForm(db: Db, scheme: Scheme, drawn: SubsampleText, ticks: Ticks, given: Given[] = []) {
  const { study, codebook } = scheme;
  const { text, item, origin } = drawn;
  const codes = openCodes(scheme, item).map((code, index) => ({ ...code, key: SHORTCUTS[index] }));
  return {
    text,
    language: await languageOfWriter(db, study, drawn),
    simulated: origin === "simulated",
    question: codebook.showQuestion ? questionToCode(study, await seenByWriter(db, study, drawn), item) : null,
    prose: describingProse(study),
    instructions: codebook.instructions,
    boxes: boxesOf(codes.some(({ id }) => id === codebook.whenNoneFits) ? codes : [...codes, NONE], ticks, given),
    notes: given.filter(({ note }) => note),
    ticks,
    maxNoteLength: MAX_NOTE_LENGTH,
  };
}
