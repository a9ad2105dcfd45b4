import { groupBy } from "../../base/group-by.js";
import type { Origin } from "../../base/origin.js";
import { sum } from "../../stats/index.js";
import { codebooksOf } from "../../study/codebook.js";
import type { RationalePlan } from "../../study/schema/choice-analysis.js";
import type { CodedTexts } from "../coded-texts.js";
import type { Dataset, Setup } from "../dataset.js";
import type { Sample, Samples } from "../samples.js";
import type { Entry } from "../tabulate.js";
import { consistency, firstOptionShare, utility } from "./decisions.js";
import { type Design, type Slice, WHOLE } from "./design.js";
import { type DesignMean, NO_MEAN, type Sampled } from "./design-mean.js";
import { type Rationales, tallyRationales } from "./rationales.js";

export type ChoiceMeasure = "cdgap" | "utility" | "consistency" | "first_option";

/** The participants, or one model configuration, with cached measures of their choices. */
export interface ChoiceSample extends Sampled {
  /** The values that identify this sample in a table row. */
  entry: Entry;
  /** From the main judge (a model that codes explanations); null if it coded no text of this sample. */
  rationales: Rationales | null;
  measure(measure: ChoiceMeasure, slice?: Slice): DesignMean;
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

export function choicesOf({ dataset, study, conditions, ...given }: Samples, design: Design): Choices {
  const plan = study.definition.analysis.choices.rationales ?? null;
  const judges = (dataset.codedTexts ?? []).filter(
    ({ codebook, coder }) => codebook.id === plan?.codebook && coder.kind === "judge",
  );
  const version = codebooksOf(study).find(({ id }) => id === plan?.codebook)?.version;
  const judge = mainJudge(
    judges.filter(({ codebook }) => codebook.version === version),
    plan?.judge,
  );

  function sampleOf(sample: Sample, entry: Entry): ChoiceSample {
    const sampled = { sample, conditions };
    const tallied = plan && judge && tallyRationales(sampled, design, judge, plan.groups);
    const rationales = tallied?.codesPerText.length ? tallied : null;
    const measures: Record<ChoiceMeasure, (slice: Slice) => DesignMean> = {
      cdgap: (slice) => (plan && rationales?.gap(plan.weighting, slice)) ?? NO_MEAN,
      utility: (slice) => utility(sampled, design, slice),
      consistency: (slice) => consistency(sampled, design, slice),
      first_option: (slice) => firstOptionShare(sampled, design, slice),
    };
    const known = new Map<string, DesignMean>();
    const measure = (name: ChoiceMeasure, slice = WHOLE) => {
      const key = JSON.stringify([name, slice.dimension, slice.balance]);
      const found = known.get(key) ?? measures[name](slice);
      known.set(key, found);
      return found;
    };
    return { ...sampled, entry, rationales, measure };
  }

  const people = given.people.all.length > 0 ? sampleOf(given.people, { kind: "human", origin: dataset.origin }) : null;
  const models = given.models.map((model) => ({
    ...sampleOf(model, { kind: "model", ...model.alone }),
    setup: model.setup,
  }));
  const cohorts = [...groupBy(models, ({ setup }) => JSON.stringify(askedAs(setup))).values()].map((members) => ({
    entry: askedAs(members[0].setup),
    members,
  }));
  return {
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

function askedAs({ role, variant, temperature, images, asking, origin }: Setup): Entry {
  return { role, variant, temperature, images, asking, origin };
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
