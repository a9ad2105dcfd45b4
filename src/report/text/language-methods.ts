import { type Dataset, languagesAnswered } from "../../analysis/dataset.js";
import { listOf, paragraph } from "../../analysis/prose/prose.js";
import { groupBy } from "../../base/group-by.js";
import { languageName } from "../../base/words/language-name.js";
import { type Translation, translationsOf } from "../../study/languages/editions.js";
import { severalLanguages } from "../../study/languages/variable.js";
import { fillIn } from "./methods-section.js";

const namesOf = (tags: string[]) => listOf(tags.map(languageName));

/** The languages, who was asked in which, and where the translations came from. */
export function languageMethods(dataset: Dataset): string[] {
  const [own, ...further] = severalLanguages(dataset.study);
  if (own === undefined) return [];
  const answered = languagesAnswered(dataset);
  const unused = [own, ...further].filter((tag) => !answered.includes(tag));
  const used = translationsOf(dataset.study).filter(({ language }) => answered.includes(language));
  return [
    paragraph(
      `The study was written in ${languageName(own)} and translated into ${namesOf(further)}, with the same items, scores and conditions.`,
      answered.length > 0 && unused.length > 0 && `No answers in ${namesOf(unused)} were analysed.`,
      ...shippedSentences(used),
      fillIn("who translated the study's texts, and how the translations were checked"),
    ),
    paragraph(peopleSentences(dataset), modelSentences(dataset)),
  ];
}

function shippedSentences(translations: Translation[]): string[] {
  const partsOf = ({ texts }: Translation) => {
    const places = new Set(texts.flatMap(({ isShipped, path }) => (isShipped ? path[0] : [])));
    return listOf([
      ...(places.has("interface") ? ["the survey's buttons and messages"] : []),
      ...(places.has("models") ? ["the fixed words of the prompts"] : []),
    ]);
  };
  return [...groupBy(translations, partsOf)].flatMap(([parts, alike]) =>
    parts
      ? `In ${namesOf(alike.map(({ language }) => language))}, Twinpanel's own translations, which a language model wrote, were used for ${parts}; the codebook marks each such text.`
      : [],
  );
}

function peopleSentences({ participants, origin, study }: Dataset): string | false {
  const has = (wanted: string) => origin !== "simulated" && participants.some(({ source }) => source === wanted);
  return (
    participants.length > 0 &&
    paragraph(
      has("survey") &&
        `Participants got their language from their link, or else chose it, with their browser's language as the proposal.${study.conditions.length > 1 ? " Conditions were balanced within each language." : ""}`,
      has("import") && "The language of imported participants was given when their file was imported.",
      "Language was not assigned at random, and the participants of all languages were analysed as one sample.",
    )
  );
}

function modelSentences(dataset: Dataset): string {
  const { setups } = dataset;
  const single = setups.filter(({ language }) => language);
  const hasMixed = (wanted: string) => setups.some(({ kind, language }) => kind === wanted && !language);
  return paragraph(
    single.length > 0 &&
      `Models were asked in ${namesOf(languagesAnswered({ ...dataset, participants: [], setups: single }))}, and a model's answers in one language counted as a setup of their own.`,
    hasMixed("personas") && "Personas that had a language of their own were asked in it, and formed one sample.",
    hasMixed("twins") && "Twins formed one sample across languages, as their people did.",
    hasMixed("imported") && "An imported model's respondents in different languages formed one sample.",
  );
}
