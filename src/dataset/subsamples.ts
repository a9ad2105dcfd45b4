import type { CodedSubsample, CodedTexts } from "../analysis/coded-texts.js";
import { chancesOf, type Subsample } from "../coding/chances.js";
import { codingPlace } from "../coding/round.js";
import { listRounds, readStrata, readSubsample } from "../store/coding/subsamples.js";
import type { TextKey } from "../store/coding/tables.js";
import type { Db } from "../store/tables.js";
import type { Codebook } from "../study/codebook.js";
import { allVersions } from "../study/languages/editions.js";
import type { Study } from "../study/study.js";

/** For each codebook with which people have coded: the chances that the texts of `respondents` had to be among theirs. */
export async function readCodedSubsamples(
  db: Db,
  study: Study,
  { codebooks, codedTexts }: { codebooks: Codebook[]; codedTexts: CodedTexts[] },
  respondents: ReadonlyMap<string, unknown>,
): Promise<CodedSubsample[]> {
  const rounds = (await listRounds(db, study.id)).filter(({ version }) => allVersions(study).includes(version));
  const isAnalysed = ({ respondent }: { respondent: string }) => respondents.has(respondent);
  const found: CodedSubsample[] = [];
  for (const codebook of codebooks) {
    const people = codedTexts.filter((one) => one.codebook.version === codebook.version && one.coder.kind !== "judge");
    if (people.length === 0) continue;
    const subsamples: Subsample[] = [];
    for (const round of rounds.filter((one) => one.codebook === codebook.version)) {
      const [strata, drawn] = [await readStrata(db, round), await readSubsample(db, round)];
      subsamples.push({ strata: strata.filter(isAnalysed), drawn: drawn.filter(isAnalysed) });
    }
    const isCoded = ({ respondent, item }: TextKey) =>
      people.some(({ rankings }) => rankings.get(respondent)?.has(item));
    const places = new Map(study.items.map(({ id }) => [id, codingPlace({ study, codebook }, id)]));
    const chances = chancesOf(subsamples, isCoded, (item) => places.get(item) ?? -1);
    // In the respondents' order, which does not depend on the database.
    const ordered = new Map<string, Map<string, number>>();
    for (const id of respondents.keys()) {
      const own = chances.get(id);
      if (own) ordered.set(id, own);
    }
    found.push({
      codebook: codebook.version,
      waiting: subsamples.flatMap(({ drawn }) => drawn).filter((text) => !isCoded(text)).length,
      chances: subsamples.some(({ strata }) => strata.length > 0) ? ordered : null,
    });
  }
  return found;
}
