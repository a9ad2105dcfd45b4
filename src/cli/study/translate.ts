import type { Command } from "commander";
import { counted } from "../../base/words/counted.js";
import { shellWord } from "../shell-word.js";

export function addTranslate(program: Command) {
  program
    .command("translate")
    .description("write or update the sheet that a translator fills in, and add its language to the study")
    .argument("<study>", "the study's folder")
    .argument("<language>", "a language tag, such as es or pt-BR")
    .action(async (name: string, tag: string) => {
      const { translateStudy } = await import("../../editor/translate-study.js");
      const { STATUS } = await import("../../study/languages/sheet-rows.js");
      const { file, sheet, rows, translation, isAdded } = await translateStudy(name, tag);
      const { language, texts, problems } = translation;
      const used = rows.filter(({ text }) => text);
      const left = used.filter((row) => row.translation === "").length;
      const changed = used.filter((row) => row.changed).length;
      const byModel = used.filter(({ status }) => status === STATUS.shipped).length;
      const lines = [
        isAdded && `Added ${language} to the languages in ${file}.`,
        `Wrote ${sheet}: ${counted(texts.length, "text")}, ${left} left to translate.`,
        changed > 0 && `Marked as changed: ${changed}. Mend each translation, then delete its status.`,
        byModel > 0 && `Model-translated: ${byModel}. Have a speaker of the language read them.`,
        rows.length > used.length && `No longer used, and kept at the end: ${rows.length - used.length}.`,
        problems.length === 0
          ? `The study is ready in ${language}.`
          : `Fill in the sheet, save it as CSV UTF-8, and see what is still wrong with:\n  npx twinpanel check ${shellWord(name)}`,
      ];
      console.log(lines.filter(Boolean).join("\n"));
    });
}
