import { existsSync } from "node:fs";
import { join } from "node:path";
import { readBytes } from "../../base/input-file.js";
import { UserError } from "../../base/user-error.js";
import { counted } from "../../base/words/counted.js";
import { type EarlierConversion, earlierConversion } from "../../qualtrics/conversion-record.js";
import {
  type CreatedStudy,
  decidedIn,
  type OpenedSurvey,
  openSurvey,
  type SurveyFiles,
  writeConversion,
} from "../../qualtrics/create.js";
import { type Decision, describeDecision } from "../../qualtrics/decisions.js";
import { describeNotes } from "../../qualtrics/notes.js";
import { picturesAt } from "../../qualtrics/pictures.js";
import { describeUnknownFields, firstFew, groupedNotes, summaryOf } from "../../qualtrics/summary.js";
import { MAX_QSF_MEGABYTES } from "../../qualtrics/survey-file.js";
import { idForFolder } from "../../study/create.js";
import { STUDY_FILE } from "../../study/load.js";
import { MAX_TEXT_MEGABYTES } from "../../tables/limits.js";
import { shellWord } from "../shell-word.js";
import { askDecisions } from "./ask-decisions.js";

export interface SurveyOptions {
  responses?: string;
  pictures?: string;
  downloadPictures?: boolean;
  decide?: Record<string, string>;
  accept?: boolean;
}

/** Of each kind of note. */
const MOST_ENTRIES = 12;

const isOpen = ({ answer }: Decision) => answer === null;
const fileAt = async (name: string, megabytes: number) => ({ name, bytes: await readBytes(name, megabytes) });

export async function initFromSurvey(folder: string, file: string, options: SurveyOptions) {
  const { responses, pictures, downloadPictures: download, decide = {}, accept } = options;
  if (Object.keys(options).length === 0 && existsSync(join(folder, STUDY_FILE)))
    throw new UserError(
      `${join(folder, STUDY_FILE)} exists already. Choose another folder, or convert again with --decide, --accept, --responses, --pictures or --download-pictures.`,
    );
  const earlier = await earlierConversion(folder);
  const decided = { ...earlier?.decided, ...decide };
  const opened = await openSurvey(
    await fileAt(file, MAX_QSF_MEGABYTES),
    {
      responses: responses === undefined ? undefined : await fileAt(responses, MAX_TEXT_MEGABYTES),
      pictures: pictures || download ? { files: pictures ? picturesAt(pictures) : undefined, download } : undefined,
    },
    { decided, accept },
  );
  const canAsk = Boolean(process.stdin.isTTY && process.stdout.isTTY);
  // Each answer converts the survey anew, so its translations wait for the last.
  const convert = (typed = {}, withoutTranslations = canAsk) =>
    opened.convert(idForFolder(folder), { decided: { ...decided, ...typed }, accept, withoutTranslations });
  const first = convert();
  if (earlier) checkNothingLost(folder, earlier, opened, first);
  checkIds(Object.keys(decide), first, opened);

  const answered = canAsk && first.decisions.some(isOpen) ? await askDecisions(first, convert) : first;
  if (!answered) {
    console.error("Stopped. Nothing was written.");
    process.exitCode = 130;
    return;
  }
  const converted = canAsk ? convert(decidedIn(answered.decisions), false) : answered;
  // The files may have been edited during a download or the questions.
  const replaces = (earlier && (await earlierConversion(folder))) ?? undefined;
  const created = await writeConversion(folder, opened, converted, { replaces });
  const parts = [
    describeSummary(created, replaces !== undefined),
    describeMending(created, options),
    describeList(created),
    created.errors && `Mend these before you use the study:\n${created.errors}`,
    describeNext(created, folder, file, options),
  ];
  console.log(parts.filter(Boolean).join("\n\n"));
  if (created.errors) process.exitCode = 1;
}

function checkNothingLost(folder: string, earlier: EarlierConversion, { source }: OpenedSurvey, now: SurveyFiles) {
  if (earlier.survey !== source.survey)
    throw new UserError(`${folder} was converted from another .qsf file. Choose another folder for this one.`);
  const lost = now.missingPictures > 0 ? earlier.pictures.filter((path) => !now.files.has(path)) : [];
  const losses = [
    earlier.fields !== null &&
      (source.fields ?? -1) < earlier.fields &&
      "- the values from the survey's export. Give the same file again with --responses.",
    lost.length > 0 &&
      `- ${counted(lost.length, "picture")}. Give them all again, or keep these with --pictures ${shellWord(join(folder, "pictures"))}`,
  ].filter(Boolean);
  if (losses.length > 0)
    throw new UserError([`Nothing was replaced, since the study in ${folder} would lose:`, ...losses].join("\n"));
}

function checkIds(given: string[], { decisions }: SurveyFiles, opened: OpenedSurvey) {
  const ids = new Set(decisions.map(({ id }) => id));
  if (given.every((id) => ids.has(id))) return;
  // One answer can make another decision needless, and then that one's id is no mistake.
  for (const { id } of opened.convert("study", { withoutTranslations: true }).decisions) ids.add(id);
  const unknown = given.find((id) => !ids.has(id));
  const known = ids.size > 0 ? `Its decisions are ${[...ids].join(", ")}.` : "It leaves nothing to decide.";
  if (unknown) throw new UserError(`The survey has no decision "${unknown}". ${known}`);
}

function describeSummary(created: CreatedStudy, replaced: boolean): string {
  const { studyFile, mapFile, decisions } = created;
  const open = decisions.filter(isOpen).length;
  return [
    `${replaced ? "Replaced" : "Wrote"} ${studyFile} and ${mapFile}.`,
    ...summaryOf(created).map(([label, words]) => `  ${label}: ${words}`),
    ...(decisions.length > 0 ? [`  Decisions: ${decisions.length - open} made, ${open} open`] : []),
  ].join("\n");
}

function describeMending({ pictures, unknownFields }: CreatedStudy, options: SurveyOptions): string {
  const forPictures = `To supply the missing pictures, run this again with --pictures FOLDER_OR_ZIP${options.downloadPictures ? "" : " or --download-pictures"}. Or put one into a text as ![description](file).`;
  const forFields = options.responses
    ? `${options.responses} has none either: give another export with --responses, or fill in the gaps.`
    : "Its export may hold them: run this again with --responses EXPORT.csv.";
  return [
    pictures.missing > 0 && forPictures,
    unknownFields.length > 0 && `${describeUnknownFields(unknownFields)} ${forFields}`,
  ]
    .filter(Boolean)
    .join("\n");
}

function describeList({ notes, studyFile }: CreatedStudy): string {
  return groupedNotes(notes)
    .map(({ kind, entries }) => {
      const shown = entries.slice(0, MOST_ENTRIES);
      const more = entries.length - shown.length;
      const list = describeNotes(shown.map(({ about, text }) => ({ kind, about: firstFew(about), text })));
      return more > 0 ? `${list}\n… and ${more.toLocaleString("en-US")} more.` : list;
    })
    .concat(
      `The whole list is in the editor, and in ${studyFile}: under "todo" at its end, and in the items' "unsettled" lines.`,
    )
    .join("\n\n");
}

function describeNext({ decisions, mapFile }: CreatedStudy, folder: string, file: string, options: SurveyOptions) {
  const { responses, pictures, downloadPictures } = options;
  const named = shellWord(folder);
  const open = decisions.filter(isOpen);
  if (open.length === 0)
    return `Next:\n  npx twinpanel check ${named}\n  npx twinpanel import ${named} ${shellWord(responses ?? "EXPORT.csv")} --map ${shellWord(mapFile)}`;
  const again = [
    `npx twinpanel init ${named} --from ${shellWord(file)}`,
    responses && `--responses ${shellWord(responses)}`,
    pictures && `--pictures ${shellWord(pictures)}`,
    downloadPictures && "--download-pictures",
  ]
    .filter(Boolean)
    .join(" ");
  const proposals = open.map(({ id, proposal }) => `${shellWord(id)}=${shellWord(proposal)}`);
  return [
    "To decide, before you edit the study or import into it:",
    ...open.map(describeDecision),
    `\nNext, take the proposals:\n  ${again} --accept`,
    `Or change any of them here:\n  ${again} --decide ${proposals.join(" ")}`,
  ].join("\n");
}
