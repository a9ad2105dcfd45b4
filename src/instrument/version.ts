import { versionOf } from "../base/digest.js";
import { fingerprintOf } from "./item.js";
import type { Picture } from "./picture.js";
import type { ItemGroup, Page, Questionnaire } from "./questionnaire.js";
import { withTexts } from "./shown-page.js";
import { candidateFiles, replacePictures } from "./text-pictures.js";

/**
 * The hash of all that respondents read or see. A changed hash splits the stored answers, so fields are listed by hand,
 * and a new one counts only where it is used. Scoring keys, analysis labels, sources and file names are left out.
 */
export function instrumentVersion(
  questionnaires: Questionnaire[],
  pictures: ReadonlyMap<string, Picture>,
  markdown: boolean | undefined,
): string {
  const digestOf = (file: string) => pictures.get(file)?.digest;
  const asked = ({ leadIn, instruction, items, shuffle, grid, showIf }: ItemGroup) => [
    leadIn,
    instruction,
    items.map((item) => [...fingerprintOf(item), ...ifUsed({ showIf: item.showIf, fixed: shuffle && item.fixed })]),
    ...ifUsed({ shuffle, showIf }),
    // People answer a grid more uniformly than separate questions, so the two are not pooled unasked.
    ...ifUsed({ grid }),
  ];
  const shown = ({ id, title, text, image, table, groups, showIf, screenOutIf, maxSeconds }: Page) => [
    id,
    title,
    text,
    image && [image.files?.map(digestOf) ?? digestOf(image.file), image.alt],
    groups.map(asked),
    ...ifUsed({ showIf, screenOutIf }),
    ...ifUsed({ table }),
    ...ifUsed({ maxSeconds }),
  ];
  const whole = ({ pages, draws, quotes }: Questionnaire) => [
    ...[...pages.values()].map(shown),
    ...draws.map(({ id, values, unlike, tie }) => ({ id, values, unlike, ...(tie && { never: tie.never }) })),
    ...quotes,
    ...ifUsed({ markdown: markdown || undefined }),
  ];
  const byContent = (each: Questionnaire) => (text: string) =>
    replacePictures(text, ({ description, file, width, written }) => {
      const digests = candidateFiles(each, file).flatMap((name) => digestOf(name) ?? []);
      // A name with placeholders stays, since it says which draw picks the picture.
      const name = pictures.has(file) ? null : file;
      return digests.length > 0 ? `!${JSON.stringify([description, name, digests, width])}` : written;
    });
  const hashed = (each: Questionnaire) =>
    markdown && pictures.size > 0 ? withTexts(whole(each), byContent(each)) : whole(each);
  return versionOf(Object.fromEntries(questionnaires.map((each) => [each.condition, hashed(each)])));
}

function ifUsed(settings: object): object[] {
  return Object.values(settings).some((value) => value !== undefined) ? [settings] : [];
}
