import { type Command, InvalidArgumentError } from "commander";
import { shellWord } from "../shell-word.js";
import type { SurveyOptions } from "./init-survey.js";

export function addInit(program: Command) {
  program
    .command("init")
    .description("write a small commented study of your own, with a JSON Schema for editors")
    .argument("[folder]", "where to write it; its name becomes the study's id", "my-study")
    .option("--from <study>", "start from a Qualtrics survey (FILE.qsf), or from a copy of a bundled study")
    .optionsGroup("For a Qualtrics survey (with any of these, an unedited conversion in the folder is replaced):")
    .option("--responses <file>", "its export, for fields and conjoints whose values only that holds")
    .option("--pictures <folder-or-zip>", "its pictures")
    .option("--download-pictures", "fetch missing pictures from Qualtrics")
    .option("--decide <id=option...>", "decide what the survey leaves open", addChoice)
    .option("--accept", "take the proposal wherever you have not decided")
    .action(async (folder: string, { from, ...options }: { from?: string } & SurveyOptions, command: Command) => {
      if (from && /\.qsf$/i.test(from)) return (await import("./init-survey.js")).initFromSurvey(folder, from, options);
      const stray = command.options.find((option) => option.attributeName() in options);
      if (stray) command.error(`${stray.long} is for a Qualtrics survey. Name one with --from FILE.qsf.`);
      const { createStudy } = await import("../../study/create.js");
      console.log(`Wrote ${await createStudy(folder, from)}.`);
      const named = shellWord(folder);
      console.log(`Edit it, then try it with:\n  npx twinpanel check ${named}\n  npx twinpanel serve ${named}`);
    });
}

function addChoice(text: string, earlier: Record<string, string> = {}) {
  const [, id, option] = /^(.+)=(.+)$/.exec(text) ?? [];
  if (!id || !option) throw new InvalidArgumentError("Write it as ID=OPTION, such as similar-questions=together.");
  return { ...earlier, [id]: option };
}
