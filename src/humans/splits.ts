import { describeChanges } from "../base/words/changed-words.js";
import { counted } from "../base/words/counted.js";
import { storedWordings } from "../store/studies.js";
import type { Db } from "../store/tables.js";
import { answeredVersions } from "../store/versions.js";
import { type Correction, correctionsLine, joinedVersions } from "../study/corrections.js";
import { type Difference, differenceBetween } from "../study/differences.js";
import { allVersions, offeredEditions } from "../study/languages/editions.js";
import { successorOf } from "../study/languages/matching.js";
import type { Study } from "../study/study.js";

/** An earlier version of the study whose answers are analysed separately from the current version's. */
export interface Split {
  version: string;
  /** The version, with its language if the study has or had several. */
  name: string;
  whose: string;
  difference: Difference;
}

const hasLanguages = ({ definition }: Study) => (definition.languages?.length ?? 1) > 1;

function differenceSince(earlier: Study, study: Study): Difference {
  const later = successorOf(study, earlier);
  if (!later) return { kind: "structure", difference: "the study no longer has that language" };
  const difference = differenceBetween(earlier, later);
  // An unfinished translation gets another version with every text that is filled in, so no correction can name it.
  return difference.kind === "words" && !offeredEditions(study).includes(later)
    ? { kind: "structure", difference: "the translation into that language has to be finished first" }
    : difference;
}

/** The earlier questionnaire versions whose answers are analysed separately. Includes `live` even if unanswered. */
export async function splitsOf(db: Db, study: Study, live?: Study): Promise<Split[]> {
  const answered = await answeredVersions(db, study.id);
  const others = new Set([...answered.keys(), ...(live ? offeredEditions(live).map(({ version }) => version) : [])]);
  const seen = new Set(allVersions(study));
  for (const version of seen) others.delete(version);
  const splits: Split[] = [];
  for (const earlier of (await storedWordings(db, study, others)).reverse()) {
    if (seen.has(earlier.version)) continue;
    const sample = joinedVersions(earlier.version, study.definition.corrections);
    for (const version of sample) seen.add(version);
    const held = sample.flatMap((version) => answered.get(version) ?? []);
    const people = held.reduce((total, one) => total + one.people, 0);
    const whose = [people > 0 && counted(people, "participant"), held.some(({ models }) => models) && "models"];
    splits.push({
      version: earlier.version,
      name:
        hasLanguages(earlier) || hasLanguages(study)
          ? `${earlier.version} (${earlier.definition.language})`
          : earlier.version,
      whose: whose.filter(Boolean).join(" and "),
      difference: differenceSince(earlier, study),
    });
  }
  return splits;
}

/** The study's corrections, extended so that answers to `versions` are pooled with today's in the same language. */
export async function correcting(db: Db, study: Study, versions: string[]): Promise<Correction[]> {
  const wordings = await storedWordings(db, study, new Set(versions));
  const added = versions.map((from) => {
    const earlier = wordings.find(({ version }) => version === from);
    return { from, to: ((earlier && successorOf(study, earlier)) ?? study).version };
  });
  return [...(study.definition.corrections ?? []), ...added];
}

export async function splitNotice(db: Db, study: Study): Promise<string> {
  const place = study.definition.corrections ? "in place of its present corrections" : "with no indent";
  const lines: string[] = [];
  for (const { version, name, whose, difference } of await splitsOf(db, study)) {
    const opening = `The answers of ${whose} to version ${name} are analysed separately`;
    if (difference.kind === "structure") lines.push(`${opening}, and cannot be joined: ${difference.difference}.`);
    else
      lines.push(
        `${opening}. Since then, ${describeChanges(difference.changes)}.`,
        `If that was only a correction, join them by writing this line into the study file, ${place}:`,
        `  ${correctionsLine(await correcting(db, study, [version]))}`,
      );
  }
  const heading = `An edit has split the data of ${study.id}, which is now at version ${study.version}:`;
  return lines.length > 0 ? [heading, ...lines].join("\n  ") : "";
}
