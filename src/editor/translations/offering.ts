import { counted } from "../../base/words/counted.js";
import { listedName } from "../../base/words/languages.js";
import { offeredEditions, type Translation, translationsOf } from "../../study/languages/editions.js";
import type { Study } from "../../study/study.js";

/** Why a language is not offered, as the end of a sentence. */
export function whyNotOffered({ problems }: Translation): string {
  const more = problems.length > 1 ? ` (and ${counted(problems.length - 1, "more thing")} to mend)` : "";
  return `${problems[0]?.message}${more}`;
}

/** What publishing `draft` in place of `live` means for the languages in which people can take the study. */
export function offeringChanges(live: Study | undefined, draft: Study): { tone: "warning" | "plain"; text: string }[] {
  const tagsOf = (study?: Study) => (study ? offeredEditions(study) : []).map(({ definition }) => definition.language);
  const [before, after] = [tagsOf(live), tagsOf(draft)];
  const listed = translationsOf(draft);
  const removed = before.slice(1).filter((tag) => !after.includes(tag) && !listed.some((one) => one.language === tag));
  return [
    ...removed.map((tag) => ({
      tone: "warning" as const,
      text: `${listedName(tag)} will no longer be offered, since it is removed. Answers in it are kept, but are analysed only if you add it again.`,
    })),
    ...listed.flatMap((translation) => {
      const [name, wasOffered] = [listedName(translation.language), before.includes(translation.language)];
      if (translation.problems.length === 0)
        return wasOffered ? [] : { tone: "plain" as const, text: `${name} will be offered.` };
      return {
        tone: wasOffered ? ("warning" as const) : ("plain" as const),
        text: `${name} ${wasOffered ? "will no longer be offered" : "is not offered yet"}: ${whyNotOffered(translation)}. Mend that under Languages.`,
      };
    }),
  ];
}
