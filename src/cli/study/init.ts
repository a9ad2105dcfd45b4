import type { Command } from "commander";
import { shellWord } from "../shell-word.js";

export function addInit(program: Command) {
  program
    .command("init")
    .description("write a small commented study of your own, with a JSON Schema for editors")
    .argument("[folder]", "where to write it; its name becomes the study's id", "my-study")
    .option("--from <study>", "start from a Qualtrics survey (FILE.qsf), or from a copy of a bundled study")
    .action(async (folder: string, { from }: { from?: string }) => {
      if (from && /\.qsf$/i.test(from)) return convert(folder, from);
      const { createStudy } = await import("../../study/create.js");
      console.log(`Wrote ${await createStudy(folder, from)}.`);
      const named = shellWord(folder);
      console.log(`Edit it, then try it with:\n  npx twinpanel check ${named}\n  npx twinpanel serve ${named}`);
    });
}

async function convert(folder: string, file: string) {
  const { readBytes } = await import("../../base/input-file.js");
  const { createFromQualtrics, openSurvey } = await import("../../qualtrics/create.js");
  const { describeNotes } = await import("../../qualtrics/notes.js");
  const { MAX_QSF_MEGABYTES } = await import("../../qualtrics/survey-file.js");
  const created = await createFromQualtrics(
    folder,
    await openSurvey({ name: file, bytes: await readBytes(file, MAX_QSF_MEGABYTES) }),
  );
  const { studyFile, mapFile, questions, notes, errors } = created;
  const named = shellWord(folder);
  const parts = [
    `Wrote ${studyFile} and ${mapFile}, with ${questions.carried} of the survey's ${questions.live} questions.`,
    describeNotes(notes),
    errors && `Mend these before you use the study:\n${errors}`,
    `Next:\n  npx twinpanel check ${named}\n  npx twinpanel import ${named} EXPORT.csv --map ${shellWord(mapFile)}`,
  ];
  console.log(parts.filter(Boolean).join("\n\n"));
  if (errors) process.exitCode = 1;
}
