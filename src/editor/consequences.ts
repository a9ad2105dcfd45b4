import { canonicalJson } from "../base/digest.js";
import { counted } from "../base/words/counted.js";
import { fieldingWarnings } from "../humans/readiness.js";
import { versionsWithOutcomes } from "../store/calls/setups.js";
import { participantsIn } from "../store/samples/participants.js";
import type { Db } from "../store/tables.js";
import { type Standing, standingOf } from "../study/standing.js";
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
    const people = await participantsIn(db, { study: live.id, version: live.versions, origin: "real" });
    const count = (standing: Standing) => people.filter((person) => standingOf(person) === standing).length;
    const [finished, unfinished] = [count("finished"), count("unfinished")];
    const asked = (await versionsWithOutcomes(db, live.id)).some((version) => live.versions.includes(version));
    const hasData = people.length > 0 || asked;
    const tone = hasData ? "warning" : "plain";
    const differs = (part: (study: Study) => unknown) => canonicalJson(part(live)) !== canonicalJson(part(draft));

    if (live.version === draft.version)
      say(`The questionnaire reads as before, so old and new answers stay together (version ${live.version}).`);
    else if (draft.versions.includes(live.version))
      say(`The new wording is declared a correction, so old and new answers stay together (version ${draft.version}).`);
    else if (!hasData) say("The questionnaire changes. Nobody has answered its present version, so no data are split.");
    else {
      const whose = [people.length > 0 && counted(finished, "finished participant"), asked && "the models"]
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
    const parted = live.versions.filter((version) => !draft.versions.includes(version));
    if (draft.versions.includes(live.version) && parted.length > 0)
      say(`A correction is taken back, so the answers to version ${parted.join(", ")} are analysed separately.`, tone);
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
