import { groupBy } from "../../base/group-by.js";
import { entryOf } from "../../base/record.js";
import { type Hc3Obstacle, hc3Obstacles, type TwoWayInput, twoWayAnova } from "../../stats/index.js";
import { coefficient, DF, integer, number, P, SCORE, text } from "../columns.js";
import { backgroundOf } from "../frame/frame.js";
import { listOf } from "../prose/prose.js";
import { unweightedNote } from "../prose/unweighted.js";
import { rowsFrom } from "../results.js";
import { conditionLabel, present, type Samples } from "../samples.js";
import { type AddNote, NO_PEOPLE, tabulate } from "../tabulate.js";

const OBSTACLES: Record<Hc3Obstacle["reason"], string> = {
  empty: "has no participant",
  "single observation": "has one participant",
  constant: "has no variance",
};

const EFFECTS = ["a", "b", "ab"] as const;

/** Fits a two-way ANOVA for each score: condition by each declared demographic factor. */
function fitAll({ study, people, conditions, dataset: { origin } }: Samples, note: AddNote) {
  if (people.all.length === 0) return [];
  const everyone = conditions.flatMap((condition) => people.respondents(condition));
  const a = everyone.map(({ condition }) => condition);
  return study.definition.analysis.anova.flatMap(({ factor, levels }) => {
    const b = everyone.map((person) => {
      const level = entryOf(backgroundOf(person, person.demographics), factor);
      return level !== undefined && (levels?.includes(String(level)) ?? true) ? level : null;
    });
    const notAsked = everyone.filter((person) => person.notAsked?.includes(factor)).length;
    const leftOut = b.length - present(b).length - notAsked;
    if (notAsked > 0)
      note(`Participants who were asked ${factor} in other words, or not at all, are left out (n = ${notAsked}).`);
    if (levels) note(`The levels of ${factor} compared are ${levels.join(", ")}.`);
    if (leftOut > 0)
      note(
        `Participants with ${levels ? "another answer or none" : "no answer"} for ${factor} are left out (n = ${leftOut}).`,
      );
    return study.scores.map((score) => {
      const input: TwoWayInput = { y: conditions.flatMap((condition) => people.scores(score, condition)), a, b };
      const fit = twoWayAnova(input);
      const names = { a: "condition", b: factor, ab: "interaction" };
      const cells = (effect: keyof typeof names) => ({
        score: score.id,
        factor,
        effect: names[effect],
        df_residual: fit.dfResidual,
        origin,
      });
      if (EFFECTS.some((effect) => fit.typeI[effect].F === null))
        note("An effect has no F where it has no degrees of freedom, or where scores do not vary within cells.");
      return { score, factor, input, cells, ...fit };
    });
  });
}

export function anovaTables(samples: Samples) {
  const { study } = samples;
  if (study.definition.analysis.anova.length === 0) return [];
  const effectColumns = [SCORE, text("factor", "Factor"), text("effect", "Effect")];
  const testColumns = [DF, integer("df_residual", "Residual df"), number("f", "F"), P];
  let fitted: ReturnType<typeof fitAll> | undefined;
  const remarks: string[] = [];
  const fitOnce = (note: AddNote) => {
    fitted ??= fitAll(samples, (remark) => remarks.push(remark));
    for (const remark of remarks) note(remark);
    return fitted;
  };
  const robust = tabulate(
    {
      id: "anova_hc3",
      title: "Two-way analyses of variance, robust to unequal variances",
      columns: [...effectColumns, ...testColumns],
      notes: [
        "Type II Wald tests with the HC3 covariance estimator (MacKinnon & White, 1985).",
        ...unweightedNote(samples.people),
      ],
      expected: true,
      empty: NO_PEOPLE,
    },
    (note) => {
      const fits = fitOnce(note);
      const why = ({ input, factor }: (typeof fits)[number]) =>
        listOf(
          hc3Obstacles(input).map(
            ({ a, b, reason }) => `${conditionLabel(study, String(a))} with ${factor} ${b} ${OBSTACLES[reason]}`,
          ),
          8,
        ) || "no participant has both the score and the factor";
      const undefinedFits = groupBy(
        fits.filter(({ hc3TypeII }) => hc3TypeII === null),
        why,
      );
      for (const [reason, group] of undefinedFits) {
        const scores =
          group.length === study.scores.length
            ? "every score"
            : listOf(
                group.map(({ score }) => score.label),
                8,
              );
        note(`HC3 is undefined for ${scores}: ${reason}.`);
      }
      if (undefinedFits.size > 0)
        note("HC3 needs a variance in every cell. The study file can name the levels to compare (analysis.anova).");
      return fits.flatMap(({ cells, hc3TypeII }) =>
        EFFECTS.map((effect) => {
          const test = hc3TypeII?.[effect];
          return { ...cells(effect), ...(test && { df: test.df, f: test.F, p: test.p }) };
        }),
      );
    },
  );
  const classical = tabulate(
    {
      id: "anova_type_1",
      title: "Two-way analyses of variance, classical",
      columns: [
        ...effectColumns,
        number("ss", "SS"),
        ...testColumns,
        coefficient("partial_eta_squared", "Partial eta squared"),
      ],
      notes: [
        "Sequential (Type I) sums of squares: condition, the factor, then their interaction. Equal variances are assumed.",
        ...unweightedNote(samples.people),
      ],
      expected: true,
      empty: NO_PEOPLE,
    },
    (note) =>
      fitOnce(note).flatMap(({ cells, typeI, ssResidual }) =>
        EFFECTS.map((effect) => {
          const { df, ss, F, p } = typeI[effect];
          return { ...cells(effect), ss, df, f: F, p, partial_eta_squared: F === null ? null : ss / (ss + ssResidual) };
        }),
      ),
  );
  return [robust, classical];
}

export const anovaRows = rowsFrom<typeof anovaTables>();
