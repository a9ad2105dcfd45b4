import { counted } from "../../base/words/counted.js";
import { integer, N, SETUP, text } from "../columns.js";
import type { ModelRespondent, Setup } from "../dataset.js";
import { modelInclusion, modelOf } from "../dataset.js";
import { count } from "../prose/numbers.js";
import { listOf, paragraph } from "../prose/prose.js";
import { setupNamer, usualSettings } from "../prose/setup-names.js";
import type { Results } from "../results.js";
import { rowsFrom, withNumbers } from "../results.js";
import type { Samples } from "../samples.js";
import { NO_MODELS, tabulate } from "../tabulate.js";

const MOST_NAMED = 6;

/** How many respondents stand behind each setup's results. */
export function modelRespondentTables({ dataset, models }: Samples) {
  if (models.length === 0) return [];
  const isAnalysed = modelInclusion(dataset);
  const table = tabulate(
    {
      id: "setup_sizes",
      title: "Respondents of each setup",
      narrowed: true,
      columns: [
        ...SETUP,
        text("respondents", "Respondents"),
        N,
        integer("twins", "Twins"),
        integer("further", "Not twins"),
      ],
      notes: [
        "n counts a persona or twin once, and repeats in the condition that has most. Twins of excluded participants are left out.",
      ],
      empty: NO_MODELS,
    },
    () =>
      models.map(({ setup, alone }) => {
        const own = setup.respondents.filter(isAnalysed);
        const size = (some: ModelRespondent[]) => new Set(some.map((one) => one.persona?.id ?? one.repeat)).size;
        const [n, twins] = [size(own), size(own.filter(({ persona }) => persona?.twinOf !== undefined))];
        return { ...alone, respondents: setup.kind, n, twins, further: n - twins };
      }),
  );
  return [table];
}

const respondentRows = rowsFrom<typeof modelRespondentTables>();

export function modelsParagraph(results: Results): string {
  const { study, setups, participants } = results.dataset;
  if (setups.length === 0) return "";
  const sizes = withNumbers(respondentRows(results, "setup_sizes"), "n", "twins", "further");
  const described = ({ respondents, n, twins, further }: (typeof sizes)[number], setup?: Setup) => {
    if (respondents === "repeats") {
      const isEven = setup?.respondents.length === n * study.conditions.length;
      const where = study.conditions.length > 1 ? ` in ${isEven ? "each" : "a"} condition` : "";
      return n === 0
        ? "no answers yet"
        : `asked ${isEven ? "" : "at most "}${n === 1 ? "once" : n === 2 ? "twice" : `${count(n)} times`}${where}`;
    }
    if (twins === 0) return counted(n, respondents === "personas" ? "persona" : "respondent");
    return `${counted(twins, "twin")}, ${twins > 1 ? "each " : ""}standing in for one participant${further > 0 ? `, and ${counted(further, "further respondent")}` : ""}`;
  };
  const models = [...new Set(setups.map(modelOf))];
  const usual = setups.length > models.length ? usualSettings(setups) : [];
  const who =
    setups.length <= MOST_NAMED
      ? `the language ${models.length > 1 ? "models" : "model"} ${listOf(sizes.map((row, place) => `${setupNamer(setups)(row)} (${described(row, setups[place])})`))}`
      : `${counted(models.length, "language model")}: ${listOf(models, MOST_NAMED)}`;
  return paragraph(
    `The questionnaire was ${participants.length > 0 ? "also " : ""}answered by ${who}.`,
    setups.length > 1 &&
      `A model with one choice of prompt and settings is called a setup${setups.length > models.length ? `, and there were ${count(setups.length)}` : ""}.`,
    usual.length > 0 && `A setup that goes by its model's name alone was asked ${listOf(usual)}.`,
  );
}
