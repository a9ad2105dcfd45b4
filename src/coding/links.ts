import { randomBytes } from "node:crypto";
import { digest } from "../base/digest.js";
import { UserError } from "../base/user-error.js";
import { addCoder, type CoderRow, clearLinks, coderWithLink, listCoders, setLink } from "../store/coding/coders.js";
import { readSubsample } from "../store/coding/subsamples.js";
import type { Round } from "../store/coding/tables.js";
import type { Store } from "../store/store.js";
import type { Db } from "../store/tables.js";
import { PEOPLE } from "./corpus.js";

export const CODER_PATH = "/code";

/** Tables use these for the people who coded, taken together. */
export const SETTLED = "settled";
export const RESERVED_NAMES = new Set([SETTLED, PEOPLE]);
const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N} .'’_-]{0,39}$/u;

/**
 * Gives the path of a new personal link. Only its hash is kept, so it cannot be shown again. For someone who already
 * codes in this round, it replaces their earlier link and keeps their work. A form gives `replacing`, the hash of the
 * link that it offered to replace or null for none, so that sending it twice closes no link unasked.
 */
export async function makeLink(store: Store, round: Round, given: string, replacing?: string | null): Promise<string> {
  const name = given.trim().normalize();
  if (!NAME.test(name) || RESERVED_NAMES.has(name.toLowerCase())) {
    throw new UserError(
      `"${given}" cannot name a coder. Use up to 40 letters, digits and spaces, other than "people" and "settled".`,
    );
  }
  const secret = randomBytes(24).toString("base64url");
  await store.write(async (db) => {
    const [text] = await readSubsample(db, round);
    if (!text) throw new UserError("There is nothing to code under this codebook yet. Draw the subsample first.");
    const known = (await listCoders(db, round)).find((coder) => coder.name.toLowerCase() === name.toLowerCase());
    if (known?.kind === "judge") throw new UserError(`${name} is the name of a judge. Choose another.`);
    if (known?.link && replacing !== undefined && replacing !== known.link) {
      throw new UserError(
        `${known.name} has a link already, and it still works. To replace it, press New link beside their name. Another person needs another name.`,
      );
    }
    const coder = known ?? (await addCoder(db, { ...round, kind: "person", name, origin: "real" }));
    await setLink(db, coder.number, digest(secret));
  });
  return `${CODER_PATH}/${secret}`;
}

/** Closes all of a person's links in the study. Their codes stay. */
export async function revokeLinks(store: Store, study: string, name: string): Promise<void> {
  const closed = await store.write((db) => clearLinks(db, study, name.trim().normalize()));
  if (closed === 0) throw new UserError(`Nobody named "${name}" has an open link in ${study}.`);
}

export function coderFor(db: Db, secret: string): Promise<CoderRow | undefined> {
  return coderWithLink(db, digest(secret));
}
