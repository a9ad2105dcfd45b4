import { groupBy } from "../../base/group-by.js";
import { memoized } from "../../base/memoized.js";
import type { Variable } from "../../instrument/variable.js";
import { ruleCovers } from "../../study/audit-phrases.js";
import type { AuditRule } from "../../study/schema/coding.js";
import type { CodedTexts } from "../coded-texts.js";
import { CONDITION, ITEM, integer, KIND, SETUP, share, text } from "../columns.js";
import type { Dataset, Respondent } from "../dataset.js";
import { tabulate } from "../tabulate.js";
import { leastReal, type Writers } from "./context.js";

/** One method of detecting one kind of fault in explanations. */
interface Check {
  finding: string;
  basis: "word count" | "pattern match" | "judge's label" | "people's label";
  source: CodedTexts | null;
  /** The variables that it may apply to. */
  variables(writers: Writers): Variable[];
  /** Null if it applies to none of the respondent's texts. */
  of(
    respondent: Respondent,
    writers: Writers,
  ): {
    covers(item: Variable): boolean;
    /** Null if the text does not have the fault. */
    error(item: Variable): { passage: string | null } | null;
  } | null;
}

function missingCheck({ study, explanationWords }: Dataset): Check {
  const { minWords } = study.definition.coding.audit;
  // An explanation belongs to its item, which may have several variables, as a ranking does.
  const byItem = [...groupBy(study.variables, ({ item }) => item).values()].map(([first]) => first);
  // The words of a check's explanation are never counted.
  const variables = byItem.filter(({ check }) => !check);
  // Where it is unknown what was asked, only someone's explanation of an item shows that one was asked for.
  const elsewhere = memoized(({ askedElsewhere }: Writers) => ({
    respondents: new Set(askedElsewhere),
    explained: new Set(askedElsewhere.flatMap(({ id }) => [...(explanationWords?.get(id)?.keys() ?? [])])),
  }));
  return {
    finding: "missing",
    basis: "word count",
    source: null,
    variables: ({ askedToExplain }) => variables.filter(askedToExplain),
    of(respondent, writers) {
      const [words, { respondents, explained }] = [explanationWords?.get(respondent.id), elsewhere(writers)];
      const isKnown = !respondents.has(respondent);
      return {
        covers: ({ item }) => isKnown || explained.has(item),
        error: ({ item }) => ((words?.get(item) ?? 0) < minWords ? { passage: null } : null),
      };
    },
  };
}

function ruleChecks(dataset: Dataset, finding: string, rules: AuditRule[]): Check[] {
  const check = (source: CodedTexts | null, used: AuditRule[]): Check[] => {
    const matches = (dataset.auditMatches ?? []).filter(
      (match) => match.finding === finding && match.source === source,
    );
    const found = new Map(matches.map((match) => [`${match.item} ${match.respondent}`, match]));
    const examined = source?.rankings ?? dataset.explanationWords;
    const one: Check = {
      finding,
      basis: source ? (source.coder.kind === "judge" ? "judge's label" : "people's label") : "pattern match",
      source,
      variables: () => dataset.study.variables,
      of({ id, condition, answers }) {
        const texts = examined?.get(id);
        if (!texts) return null;
        return {
          covers: (item) =>
            texts.has(item.id) && used.some((rule) => ruleCovers(rule, condition, item, answers.get(item.id))),
          error: (item) => found.get(`${item.id} ${id}`) ?? null,
        };
      },
    };
    return used.length > 0 ? [one] : [];
  };
  return [
    ...check(
      null,
      rules.filter(({ phrases }) => phrases.length > 0),
    ),
    ...(dataset.codedTexts ?? []).flatMap((source) =>
      check(
        source,
        rules.filter(
          ({ code }) => code?.codebook === source.codebook.id && source.codebook.codes.some(({ id }) => id === code.id),
        ),
      ),
    ),
  ];
}

function examine(writers: Writers, items: Variable[], checkOf: Check["of"]) {
  const faults = [];
  let checked = 0;
  for (const respondent of items.length > 0 ? writers.respondents : []) {
    const check = checkOf(respondent, writers);
    if (!check) continue;
    const { id, condition, answers } = respondent;
    for (const item of items) {
      const answer = answers.get(item.id);
      if (answer === undefined || !check.covers(item)) continue;
      checked++;
      const found = check.error(item);
      if (found)
        faults.push({ respondent: id, condition, item: item.id, answer: String(answer), passage: found.passage });
    }
  }
  return { checked, faults };
}

function audit(dataset: Dataset, allWriters: Writers[]) {
  const { study } = dataset;
  const { rules } = study.definition.coding.audit;
  const checks = [
    missingCheck(dataset),
    ...[...groupBy(rules, ({ id }) => id)].flatMap(([finding, group]) => ruleChecks(dataset, finding, group)),
  ];
  const summary = [];
  const list = [];
  for (const { finding, basis, source, variables, of } of checks) {
    for (const writers of allWriters) {
      const origin = leastReal(writers.cells.origin, source?.coder.origin ?? "real");
      const cells = {
        ...writers.cells,
        finding,
        basis,
        coder: source?.coder.name ?? null,
        codebook_version: source?.codebook.version ?? null,
        origin,
      };
      const { checked, faults } = examine(writers, variables(writers), of);
      for (const fault of faults) list.push({ ...cells, ...fault });
      if (checked > 0) summary.push({ ...cells, checked, flagged: faults.length, share: faults.length / checked });
    }
  }
  return { summary, list };
}

export function auditTables(dataset: Dataset, allWriters: Writers[]) {
  const { minWords, rules } = dataset.study.definition.coding.audit;
  const { summary, list } = audit(dataset, allWriters);
  const about = [
    text("finding", "Finding"),
    text("basis", "Basis"),
    text("coder", "Coder"),
    text("codebook_version", "Codebook version"),
    KIND,
    ...SETUP,
  ];
  const notes = [
    `Missing = an answer that was asked to come with an explanation and has ${minWords === 1 ? "none" : `fewer than ${minWords} words of one`}.`,
    ...(rules.length > 0
      ? [
          "A pattern match means only that a listed phrase occurs in the text, and a judge's label is model-labelled.",
          "Read the texts before reporting either.",
        ]
      : []),
  ];
  return [
    tabulate(
      {
        id: "explanation_audit",
        title: "Audit of the explanations",
        detail: true,
        columns: [...about, integer("checked", "Checked"), integer("flagged", "Flagged"), share("share", "Share")],
        notes,
        empty: "No answer was asked to come with an explanation.",
      },
      () => summary,
    ),
    tabulate(
      {
        id: "flagged_explanations",
        title: "Explanations flagged by the audit",
        detail: true,
        columns: [
          ...about,
          text("respondent", "Respondent"),
          CONDITION,
          ITEM,
          text("answer", "Answer"),
          text("passage", "Passage"),
        ],
        notes,
        empty: "The audit flagged no explanation.",
      },
      () => list,
    ),
  ];
}
