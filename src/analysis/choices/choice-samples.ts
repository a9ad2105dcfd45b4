import { groupBy } from "../../base/group-by.js";
import type { Origin } from "../../base/origin.js";
import { sum } from "../../stats/index.js";
import { codebooksOf } from "../../study/codebook.js";
import type { RationalePlan, Weighting } from "../../study/schema/choice-analysis.js";
import type { CodedTexts } from "../coded-texts.js";
import type { Dataset, Setup } from "../dataset.js";
import type { Sample, Samples } from "../samples.js";
import type { Entry } from "../tabulate.js";
import { consistency, firstOptionShare, utility } from "./decisions.js";
import { type Design, type Slice, WHOLE } from "./design.js";
import type { ChoiceEstimate } from "./estimates.js";
import { estimator, NO_ESTIMATE } from "./estimates.js";
import { tallyRationales } from "./rationales.js";

export type ChoiceMeasure = "cdgap" | "utility" | "consistency" | "first_option";

const DECISIONS = { utility, consistency, first_option: firstOptionShare };

/** What the main judge (a model that codes explanations) found in one sample's texts. */
interface SampleRationales {
  codesPerText: number[];
  gap(weighting: Weighting, slice?: Slice): ChoiceEstimate;
  share(weighting: Weighting, code: string): ChoiceEstimate;
}

/** The participants, or one model configuration, with cached measures of their choices. */
export interface ChoiceSample {
  sample: Sample;
  /** The values that identify this sample in a table row. */
  entry: Entry;
  /** Null if the main judge coded no text of this sample. */
  rationales: SampleRationales | null;
  measure(measure: ChoiceMeasure, slice?: Slice): ChoiceEstimate;
}

export interface ModelChoices extends ChoiceSample {
  setup: Setup;
}

/** Models that were asked with the same prompt and settings. Tests across models stay within one cohort. */
export interface Cohort {
  /** The settings that the members share. */
  entry: Entry;
  members: ModelChoices[];
}

export interface Choices {
  source: Samples;
  dataset: Dataset;
  design: Design;
  plan: RationalePlan | null;
  /** Every model that coded with any version of the codebook. Human coders are left out, as they do not rank. */
  judges: CodedTexts[];
  /** The coding model whose codes the main tables use. */
  judge: CodedTexts | null;
  people: ChoiceSample | null;
  models: ModelChoices[];
  samples: ChoiceSample[];
  cohorts: Cohort[];
}

export function choicesOf(source: Samples, design: Design): Choices {
  const { dataset, study, conditions } = source;
  const plan = study.definition.analysis.choices.rationales ?? null;
  const judges = (dataset.codedTexts ?? []).filter(
    ({ codebook, coder }) => codebook.id === plan?.codebook && coder.kind === "judge",
  );
  const version = codebooksOf(study).find(({ id }) => id === plan?.codebook)?.version;
  const judge = mainJudge(
    judges.filter(({ codebook }) => codebook.version === version),
    plan?.judge,
  );

  const estimate = estimator(source);
  const tallied = plan && judge && tallyRationales(conditions, design, judge, plan.groups);

  function rationalesOf(sample: Sample): SampleRationales | null {
    const codesPerText = tallied?.codesPerText(sample);
    if (!tallied || !codesPerText?.length) return null;
    return {
      codesPerText,
      gap: (weighting, slice = WHOLE) =>
        estimate(sample, `cdgap ${weighting}`, slice, () => tallied.gap(weighting, slice)),
      share: (weighting, code) =>
        estimate(sample, `share ${weighting} ${code}`, WHOLE, () => tallied.share(weighting, code)),
    };
  }

  function sampleOf(sample: Sample, entry: Entry): ChoiceSample {
    const rationales = rationalesOf(sample);
    const measure = (name: ChoiceMeasure, slice = WHOLE) =>
      name === "cdgap"
        ? ((plan && rationales?.gap(plan.weighting, slice)) ?? NO_ESTIMATE)
        : estimate(sample, name, slice, () => DECISIONS[name](conditions, design, slice));
    return { sample, entry, rationales, measure };
  }

  const people =
    source.people.all.length > 0 ? sampleOf(source.people, { kind: "human", origin: dataset.origin }) : null;
  const models = source.models.map((model) => ({
    ...sampleOf(model, { kind: "model", ...model.alone }),
    setup: model.setup,
  }));
  const cohorts = [...groupBy(models, ({ setup }) => JSON.stringify(askedAs(setup))).values()].map((members) => ({
    entry: askedAs(members[0].setup),
    members,
  }));
  return {
    source,
    dataset,
    design,
    plan,
    judges,
    judge,
    people,
    models,
    samples: people ? [people, ...models] : models,
    cohorts,
  };
}

function askedAs({ role, variant, temperature, images, asking, language, origin }: Setup): Entry {
  return { role, variant, temperature, images, asking, language: language ?? null, origin };
}

/** Picks one coding model for all rows, so that differences between rows cannot come from different coders. */
function mainJudge(judges: CodedTexts[], named: string | undefined): CodedTexts | null {
  if (named !== undefined) return judges.find(({ coder }) => coder.name === named) ?? null;
  const real = ({ coder }: CodedTexts) => Number(coder.origin === "real");
  const coded = ({ rankings }: CodedTexts) => sum([...rankings.values()].map(({ size }) => size));
  return judges.toSorted((one, other) => real(other) - real(one) || coded(other) - coded(one))[0] ?? null;
}

/** Adds the coding model's name to a table row, and marks the row simulated if that model is. */
export function judged(entry: Entry, judge: CodedTexts | null): Entry {
  if (!judge) return entry;
  const origin: Origin = judge.coder.origin === "simulated" ? "simulated" : entry.origin;
  return { ...entry, judge: judge.coder.name, labelled: "model-labelled", origin };
}

/** The values that identify a table row about one measure. */
export function about(measure: ChoiceMeasure, entry: Entry, { judge }: Choices): Entry {
  return { ...judged(entry, measure === "cdgap" ? judge : null), measure };
}
