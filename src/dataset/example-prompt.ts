import { z } from "zod";
import type { ExamplePrompt } from "../analysis/dataset.js";
import type { StoredSetup } from "../store/calls/setups.js";
import { firstPrompt } from "../store/samples/prompts.js";
import type { Db } from "../store/tables.js";
import { editionAnswered } from "../study/languages/answered.js";
import { wordingOf } from "../study/prompt-variants.js";
import type { Study } from "../study/study.js";

const ANSWERS_LEFT_OUT = "[One line for each question, with this participant's answer]";

/** A sample's first prompt, for the methods. Of a twin's, it keeps only what is the same for every person. */
export async function readExamplePrompt(db: Db, study: Study, rows: StoredSetup[]): Promise<ExamplePrompt | undefined> {
  for (const { number, twin_of, role_text, version } of rows) {
    const prompt = await firstPrompt(db, number);
    if (!prompt) continue;
    const { system, user_text: user } = prompt;
    const pictures = z.array(z.unknown()).parse(JSON.parse(prompt.images)).length;
    if (twin_of === null) return { system, user, pictures };

    const { persona, twinAnswers } = wordingOf(editionAnswered(study, version).definition.models);
    const mayQuote = study.questionnaires.some(({ quotes }) => quotes.length > 0);
    const rest = !mayQuote && role_text && system?.startsWith(role_text) ? system.slice(role_text.length) : "";
    return { system: `${persona} ${twinAnswers}\n${ANSWERS_LEFT_OUT}${rest}`, user: mayQuote ? null : user, pictures };
  }
  return undefined;
}
