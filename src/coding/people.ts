import { addCoder, type CoderRow, listCoders } from "../store/coding/coders.js";
import { type Coding, codingsOfText, listCodings, saveCoding } from "../store/coding/codings.js";
import { readSubsample, type SubsampleText } from "../store/coding/subsamples.js";
import type { Round, TextKey } from "../store/coding/tables.js";
import type { Db } from "../store/tables.js";
import { SETTLED } from "./links.js";
import { openCodes, type Scheme } from "./round.js";

export const MAX_NOTE_LENGTH = 1000;

export function keyOf({ respondent, item }: TextKey): string {
  // An item's id has no space.
  return `${item} ${respondent}`;
}

export async function codingsByText(db: Db, coder: CoderRow | undefined): Promise<Map<string, Coding>> {
  const codings = coder ? await listCodings(db, coder.number) : [];
  return new Map(codings.map((coding) => [keyOf(coding), coding]));
}

/** What a person ticked. `none` is asked for, so that a text passed over is not taken for one with no code. */
export interface Ticks {
  codes: string[];
  none: boolean;
  note: string;
}

/** The codes to store, or a sentence for the person who ticked them. */
export function checkTicks(
  scheme: Scheme,
  item: string,
  ticks: Ticks,
): { codes: string; note: string | null } | { error: string } {
  const open = openCodes(scheme, item).map(({ id }) => id);
  const chosen = open.filter((id) => ticks.codes.includes(id));
  const { whenNoneFits } = scheme.codebook;
  const noneAllowed = !open.some((id) => id === whenNoneFits);
  const note = ticks.note.replace(/\r\n/g, "\n").replaceAll("\0", "").trim();
  if (ticks.codes.some((id) => !open.includes(id))) return { error: "Choose only among the codes listed." };
  if (chosen.length === 0 && !(ticks.none && noneAllowed))
    return { error: `Tick at least one code${noneAllowed ? ", or “None of these”" : ""}.` };
  if (chosen.length > 0 && ticks.none)
    return { error: "“None of these” cannot go with a code. Untick one or the other." };
  if (note.length > MAX_NOTE_LENGTH) return { error: `Shorten the note to ${MAX_NOTE_LENGTH} characters.` };
  return { codes: chosen.join(" "), note: note || null };
}

/**
 * Stores a person's codes. Once someone else has coded the text, the dashboard shows where they differ, so a change
 * is no longer independent and the earlier codes are kept beside it.
 */
export async function saveOwnCodes(
  db: Db,
  coder: CoderRow,
  text: TextKey,
  given: Pick<Coding, "codes" | "note" | "coded_at">,
): Promise<void> {
  const { respondent, item } = text;
  const codings = await codingsOfText(db, coder, text);
  const before = codings.find((coding) => coding.coder === coder.number);
  const first = before && codings.length > 1 ? (before.first_codes ?? before.codes) : given.codes;
  await saveCoding(db, {
    coder: coder.number,
    respondent,
    item,
    ...given,
    first_codes: first === given.codes ? null : first,
  });
}

/** Records the researcher's decision, unless the text's writer has withdrawn since it was read. */
export async function settle(db: Db, text: SubsampleText, decision: Pick<Coding, "codes" | "note">): Promise<void> {
  const { study, version, codebook, respondent, item } = text;
  const round = { study, version, codebook };
  if (!(await readSubsample(db, round)).some(({ handle }) => handle === text.handle)) return;
  const coder =
    (await listCoders(db, round)).find(({ kind }) => kind === "settled") ??
    (await addCoder(db, { ...round, kind: "settled", name: SETTLED, origin: "real" }));
  await saveCoding(db, { coder: coder.number, respondent, item, ...decision });
}

export interface ComparedText {
  text: SubsampleText;
  /** By each person who has coded it. */
  given: { name: string; coding: Coding }[];
  /** `waiting` until two people have coded it. */
  state: "waiting" | "agreed" | "open" | "settled";
  /** What they all gave, or what the researcher decided. */
  outcome: Coding | null;
}

export interface Comparison {
  /** `link` is the hash of a person's open link. */
  people: { name: string; coded: number; link: string | null }[];
  texts: ComparedText[];
}

/** How far each person has come with the subsample, and where they differ. */
export async function comparePeople(db: Db, round: Round): Promise<Comparison> {
  const coders = await listCoders(db, round);
  const decisions = await codingsByText(
    db,
    coders.find(({ kind }) => kind === "settled"),
  );
  const people: (CoderRow & { codings: Map<string, Coding> })[] = [];
  for (const coder of coders) {
    if (coder.kind === "person") people.push({ ...coder, codings: await codingsByText(db, coder) });
  }
  const texts = (await readSubsample(db, round)).map((text): ComparedText => {
    const given = people.flatMap(({ name, codings }) => {
      const coding = codings.get(keyOf(text));
      return coding ? [{ name, coding }] : [];
    });
    const [first, ...others] = given;
    const decision = decisions.get(keyOf(text));
    if (decision) return { text, given, state: "settled", outcome: decision };
    if (!first || others.length === 0) return { text, given, state: "waiting", outcome: null };
    return others.every(({ coding }) => coding.codes === first.coding.codes)
      ? { text, given, state: "agreed", outcome: first.coding }
      : { text, given, state: "open", outcome: null };
  });
  return {
    texts,
    people: people.map(({ name, codings, link }) => ({ name, coded: codings.size, link })),
  };
}

export function countStates({ texts }: Comparison): Record<ComparedText["state"], number> {
  const counts = { waiting: 0, agreed: 0, open: 0, settled: 0 };
  for (const { state } of texts) counts[state]++;
  return counts;
}
