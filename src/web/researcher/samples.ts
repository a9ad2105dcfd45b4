import type { Response } from "express";
import type { Origin } from "../../base/origin.js";
import { versionsWithData } from "../../dataset/versions.js";
import { listSamples } from "../../store/participants/reads.js";
import type { Db } from "../../store/tables.js";
import type { Correction } from "../../study/corrections.js";
import { allVersions } from "../../study/languages/editions.js";
import type { Study } from "../../study/study.js";
import { field, refusal } from "./forms.js";
import { languageLabel } from "./language-label.js";
import { studyOf } from "./pages.js";

/** A selectable data set: the real or simulated participants of one questionnaire version, plus its models' answers. */
interface ListedSample {
  key: string;
  label: string;
  version: string;
  /** The saved state of the study to analyse with: the published one, or the last with this version. */
  revision: string;
  /** `version`, those pooled with it since they differ only by minor corrections, and those of its editions. */
  versions: readonly string[];
  /** Today's list of which questionnaire versions are analysed together. Set only if `revision` is an old one. */
  corrections?: Correction[];
  /** The further languages whose answers belong to an old `revision`. */
  languages?: string[];
  /** Set for the answers to an earlier translation. */
  language?: string;
  origin: Origin;
  hasData: boolean;
}

export async function sampleChoices(db: Db, study: Study): Promise<ListedSample[]> {
  const stored = await listSamples(db, study.id);
  const withData = await versionsWithData(db, study);
  const earlier = withData.filter(({ version }) => !study.versions.includes(version));
  const current = { ...study, versions: allVersions(study), firstUsed: null, languages: [], language: null };
  return [current, ...earlier].flatMap(({ version, versions, revision, firstUsed, languages, language }) => {
    const present = (["real", "simulated"] as const).filter((origin) =>
      stored.some((sample) => versions.includes(sample.version) && sample.origin === origin),
    );
    const name = firstUsed
      ? `version ${version}${language ? ` in ${languageLabel(language)}` : ""} from ${firstUsed.slice(0, 10)}`
      : "current version";
    return (present.length > 0 ? present : (["real"] as const)).map((origin) => ({
      key: `${version}-${origin}`,
      label: `${origin === "real" ? "Real" : "Simulated"} participants, ${name}`,
      version,
      versions,
      revision,
      ...(firstUsed && { corrections: study.definition.corrections ?? [], languages }),
      ...(language && { language }),
      origin,
      hasData: withData.some((held) => held.versions.includes(version)),
    }));
  });
}

/** The sample named in the URL's query, or else the first with data, as view data for the page. */
export async function chooseSample(db: Db, response: Response) {
  const samples = await sampleChoices(db, studyOf(response));
  const wanted = field(response.req.query, "sample");
  const sample = wanted
    ? samples.find(({ key }) => key === wanted)
    : (samples.find(({ hasData }) => hasData) ?? samples[0]);
  if (!sample) throw refusal(404, "The study has no such sample.");
  return { sample, samples, banner: bannerFor(sample.origin) };
}

export function bannerFor(origin: Origin): string | null {
  return origin === "real" ? null : "Simulated data: a program made up these participants and their answers.";
}

export const SIMULATED_MODELS = "Simulated data: a program made up the answers of the models marked as simulated.";
