import { analyse } from "../../src/analysis/analyse.js";
import { runJudges } from "../../src/coding/judge/judge.js";
import { type JudgeChoices, planJudges } from "../../src/coding/judge/judge-plan.js";
import { makeLink } from "../../src/coding/links.js";
import { roundOf } from "../../src/coding/round.js";
import { drawSubsample } from "../../src/coding/subsample.js";
import { readDataset } from "../../src/dataset/read-dataset.js";
import { loadWriters } from "../../src/dataset/writers.js";
import type { RunOptions } from "../../src/models/calls/run-options.js";
import { planSetups } from "../../src/models/plan.js";
import type { ModelSpec } from "../../src/models/providers/model-spec.js";
import { runStudy } from "../../src/models/run-study.js";
import { chooseCodebook } from "../../src/study/codebook.js";
import type { Study } from "../../src/study/study.js";
import { rows } from "../analysis/datasets.js";
import type { MockRequest } from "../models/providers/mock-servers.js";
import { startSurvey } from "../support/survey.js";
import { codedStudy } from "./codebooks.js";

export const PASSWORD = "a password for tests";

/** A served study with a codebook, and the few things that its participants, models and researcher do. */
export async function startCoding(study?: Study, options: Parameters<typeof startSurvey>[1] = {}) {
  const environment = { TWINPANEL_ADMIN_PASSWORD: PASSWORD };
  const survey = await startSurvey({}, { study: study ?? (await codedStudy()), environment, ...options });
  const { store } = survey;
  const scheme = { study: survey.study, codebook: chooseCodebook(survey.study) };
  const writers = () => loadWriters(store, survey.study);
  const dataset = () => store.snapshot((db) => readDataset(db, survey.study));
  return {
    ...survey,
    scheme,
    writers,
    dataset,
    /** A participant who gives these three explanations, and the same rating each time. */
    async write(texts: string[], rating = 4) {
      const person = await survey.join();
      const fields = texts.flatMap((text, i) => [
        [`trust_${i + 1}`, rating],
        [`trust_${i + 1}_explanation`, text],
      ]);
      return person.finish(Object.fromEntries(fields));
    },
    ask: (models: ModelSpec[], repeats = 1) =>
      runStudy(store, survey.study, planSetups(survey.study, { models, repeats }), { env: {} }),
    async judge(models: ModelSpec[], choices: Partial<JudgeChoices> = {}, run: RunOptions = {}) {
      const judges = await planJudges(store.reader, survey.study, await writers(), { models, ...choices });
      return runJudges(store, judges, { env: {}, ...run });
    },
    draw: async (models?: string[]) => drawSubsample(store, scheme, await writers(), models),
    linkFor: async (name: string) => survey.server.url + (await makeLink(store, roundOf(scheme), name)),
    table: async (id: string, where = {}) => rows(analyse(await dataset(), ["coding"]), id, where),
  };
}

export function textIn({ user }: MockRequest): string {
  return /<text-\w+>\n(.*)\n<\/text-/s.exec(user)![1];
}

/** A verdict that quotes the whole text for each code. */
export function verdictOn(request: MockRequest, ...codes: string[]): string {
  return JSON.stringify({ analysis: "Plain.", codes: codes.map((code) => ({ code, passage: textIn(request) })) });
}
