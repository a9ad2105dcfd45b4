import { canonicalJson } from "../base/digest.js";
import { counted } from "../base/words/counted.js";
import { fieldingWarnings } from "../humans/readiness.js";
import { versionsWithOutcomes } from "../store/calls/setups.js";
import { participantsIn } from "../store/samples/participants.js";
import type { Db } from "../store/tables.js";
import { answeredVersions } from "../store/versions.js";
import { allVersions, editionsOf, offeredEditions } from "../study/languages/editions.js";
import { successorOf } from "../study/languages/matching.js";
import { standingOf } from "../study/standing.js";
import type { Study } from "../study/study.js";

interface Consequence {
  /** `warning` marks a consequence for data that are already collected. */
  tone: "warning" | "plain";
  text: string;
}

/** Sentences on what publishing `draft` in place of `live` would mean for the data collected so far. */
export async function consequencesOf(db: Db, live: Study | undefined, draft: Study): Promise<Consequence[]> {
  const said: Consequence[] = [];
  const say = (text: string, tone: Consequence["tone"] = "plain") => said.push({ tone, text });
  if (!live)
    say(
      "The study gets its pages in the dashboard, where you can ask models and import data. Its survey link takes nobody until you press “Open to participants” on the next page.",
    );
  else if (live.revision === draft.revision) say("Nothing changes for participants, models or results.");
  else {
    const people = await participantsIn(db, { study: live.id, version: allVersions(live), origin: "real" });
    const parted = people.filter(({ version }) => !allVersions(draft).includes(version));
    const finished = parted.filter((person) => standingOf(person) === "finished").length;
    const unfinished = people.filter((person) => standingOf(person) === "unfinished").length;
    const asked = (await versionsWithOutcomes(db, live.id)).some((version) => allVersions(live).includes(version));
    const hasData = people.length > 0 || asked;
    const tone = hasData ? "warning" : "plain";
    const differs = (part: (study: Study) => unknown) => canonicalJson(part(live)) !== canonicalJson(part(draft));

    const reads =
      offeredEditions(live).length > 1
        ? `In ${live.definition.language}, the questionnaire reads`
        : "The questionnaire reads";
    if (live.version === draft.version)
      say(`${reads} as before, so old and new answers stay together (version ${live.version}).`);
    else if (draft.versions.includes(live.version))
      say(`The new wording is declared a correction, so old and new answers stay together (version ${draft.version}).`);
    else if (parted.length === 0 && !asked)
      say("The questionnaire changes. Nobody has answered its present version, so no data are split.");
    else {
      const whose = [parted.length > 0 && counted(finished, "finished participant"), asked && "the models"]
        .filter(Boolean)
        .join(" and ");
      say(
        `The questionnaire changes, from version ${live.version} to ${draft.version}. The answers of ${whose} are kept under the old version, ` +
          "and are analysed apart from new ones. Conditions are balanced afresh.",
        tone,
      );
    }
    if (asked && (live.version !== draft.version || differs(({ definition }) => definition.models)))
      say("Models' replies are kept. A run asks, and pays, again for each prompt that has changed.", tone);
    const takenBack = editionsOf(live)
      .filter(({ version }) => allVersions(draft).includes(version))
      .flatMap(({ versions }) => versions.filter((version) => !allVersions(draft).includes(version)));
    if (takenBack.length > 0)
      say(
        `A correction is taken back, so the answers to version ${takenBack.join(", ")} are analysed separately.`,
        tone,
      );
    said.push(...(await languageConsequences(db, live, draft)));
    if (unfinished > 0)
      say(
        `Unfinished: ${counted(unfinished, "participant")}. Whoever goes on gets the study as it was when they began.`,
      );
    if (live.consentVersion !== draft.consentVersion)
      say("The consent text changes. Each participant's record says which text they agreed to.");
    if (differs(({ demographics }) => demographics))
      say(
        "The demographic questions change. Answers stay under the wording that they were given to, each in a column of its own.",
        people.length > 0 ? tone : "plain",
      );
    if (hasData && live.analysisVersion !== draft.analysisVersion && draft.versions.includes(live.version))
      say(
        "Scores, quality rules or analyses change. They apply to the answers already collected too, so results may change.",
        tone,
      );
    const [was, target] = [live, draft].map(({ definition }) => definition.fielding.target ?? "none");
    if (was !== target) say(`The target changes from ${was} to ${target}.`);
    if (differs(({ definition: { fielding } }) => ({ ...fielding, quality: null, target: null })))
      say("The recruiting settings change for those who arrive from now on.");
  }
  for (const text of fieldingWarnings(draft)) say(text, "warning");
  return said;
}

/** What becomes of each further language that is offered now. */
async function languageConsequences(db: Db, live: Study, draft: Study): Promise<Consequence[]> {
  const further = offeredEditions(live).slice(1);
  const answered = further.length > 0 ? await answeredVersions(db, live.id) : new Map();
  return further.flatMap((edition): Consequence | [] => {
    const { language } = edition.definition;
    const later = successorOf(draft, edition);
    const isOffered = later && offeredEditions(draft).includes(later);
    const isSplit = !later?.versions.includes(edition.version) && edition.versions.some((one) => answered.has(one));
    if (isOffered && !isSplit) return [];
    const change = isOffered
      ? `The questionnaire in ${language} changes, from version ${edition.version} to ${later.version}.`
      : `The study is no longer offered in ${language}${later ? ", until that translation is finished" : ""}.`;
    const kept = ` The answers in ${language} are kept under version ${edition.version}, and are analysed apart from new ones.`;
    return { tone: "warning", text: change + (isSplit ? kept : "") };
  });
}
