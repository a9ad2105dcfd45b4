import { groupBy } from "../base/group-by.js";
import { counted } from "../base/words/counted.js";
import { shortList } from "../base/words/short-list.js";
import type { PlannedSetup } from "../models/setups/planned-setup.js";
import { translationsOf } from "../study/languages/editions.js";
import type { Study } from "../study/study.js";

/** Says where a run does not ask in the languages that were chosen, or sends words of another language. */
export function languageNotices(study: Study, chosen: string[] = [], planned: PlannedSetup[]): string[] {
  const notices = (chosen.includes("all") ? translationsOf(study) : []).flatMap(({ language, problems: [problem] }) =>
    problem ? `${language} is left out, since it is not ready: ${problem.message}.` : [],
  );
  const speakers = new Map(planned.flatMap(({ role }) => (role.columns && role.language ? [[role.id, role]] : [])));
  if (speakers.size > 0) {
    const counts = [...groupBy(speakers.values(), ({ language }) => language)].map(
      ([language, { length }]) => `${counted(length, "persona")} in ${language}`,
    );
    notices.push(
      `A persona whose row names a language is asked in that one alone${chosen.length > 0 ? ", whichever are chosen for the run" : ""}: ${counts.join(", ")}.`,
    );
  }
  for (const [language, setups] of groupBy(planned, (setup) => setup.language)) {
    const columns = new Set(setups.flatMap(({ role }) => role.translations?.get(language ?? "")?.untranslated ?? []));
    if (columns.size > 0)
      notices.push(
        `In ${language}, the personas' ${shortList([...columns])} ${columns.size > 1 ? "are" : "is"} sent untranslated. Only demographic questions, their options and models.persona have translations.`,
      );
  }
  return notices;
}
