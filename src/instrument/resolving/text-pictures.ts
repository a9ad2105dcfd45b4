import type { Path } from "../../base/problem.js";
import { namesIn } from "../draws.js";
import type { Questionnaire } from "../questionnaire.js";
import { candidateFiles, MAX_CANDIDATES, picturesIn } from "../text-pictures.js";
import type { ResolveFindings } from "./questionnaire.js";

/** Checks the pictures in one condition's texts, and notes each file that has to be loaded. */
export function notePictures(asked: Questionnaire, texts: Iterable<[string, Path]>, findings: ResolveFindings): void {
  const answers = new Set(asked.quotes.flatMap(({ id, item, texts }) => (item && texts.length === 0 ? id : [])));
  for (const [text, path] of texts) {
    const error = (message: string) => findings.problems.push({ path, message });
    for (const { description, file } of picturesIn(text)) {
      const files = candidateFiles(asked, file);
      const quoted = namesIn(file).find((name) => answers.has(name));
      if (quoted) error(`an answer cannot name a picture's file. Give {${quoted}} texts, with a file for each answer`);
      else if (files.length > MAX_CANDIDATES) error(`${file} stands for more than ${MAX_CANDIDATES} pictures`);
      else for (const name of files) if (!findings.pictures.has(name)) findings.pictures.set(name, path);
      if (files.length > 0 && !description.trim())
        error(`the picture ${file} needs a description for people who cannot see it, as in ![A red car](${file})`);
    }
  }
}
