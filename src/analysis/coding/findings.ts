import { groupBy } from "../../base/group-by.js";
import { counted } from "../../base/words/counted.js";
import type { Finding } from "../analysis.js";
import { coefficient, count, percent } from "../prose/numbers.js";
import { listOf, paragraph, spoken } from "../prose/prose.js";
import { mostReal, type Results, withNumbers } from "../results.js";
import type { Row } from "../table.js";
import { correctionMethods, schemeName } from "./code-findings.js";
import { marked } from "./leading-rows.js";
import { codingRows } from "./tables.js";

const MOST_NAMED = 3;

const total = <R extends Row>(rows: R[], id: keyof R) => rows.reduce((sum, row) => sum + Number(row[id]), 0);

function judgeRows(results: Results) {
  const rows = withNumbers(codingRows(results, "coders"), "coded", "uncoded", "not_reached");
  return mostReal(rows.filter((row) => row.labelled_by === "model"));
}

/** A phrase that says how many texts a model coded, has not seen, or failed to code. */
function judged(row: ReturnType<typeof judgeRows>[number]): string {
  const { coder, codebook, coded, uncoded, not_reached } = row;
  const rest = [
    ...(not_reached > 0 ? [`${count(not_reached)} not judged`] : []),
    ...(uncoded > 0 ? [`${count(uncoded)} without a usable verdict`] : []),
  ];
  const all = counted(coded + uncoded + not_reached, "text") + (not_reached > 0 ? "" : " given");
  return `${coder} coded ${count(coded)} of ${all} (${[codebook, ...rest].join("; ")}${marked(row)})`;
}

export const agreementFinding: Finding = {
  topic: "Coding of explanations",
  table: "coders",
  say(results) {
    const judges = judgeRows(results);
    const pairs = withNumbers(codingRows(results, "coder_agreement"), "percent_agreement", "texts");
    const people = mostReal(pairs.filter((row) => row.group === null && row.labelled_by === "people"));
    const accuracy = mostReal(
      withNumbers(codingRows(results, "judge_accuracy"), "precision", "recall", "f1").filter(
        ({ truth }) => truth === "people",
      ),
    );
    const kappa = ({ kappa }: (typeof pairs)[number]) =>
      typeof kappa === "number" ? `, κ = ${coefficient(kappa)}` : "";
    const checked = new Set(
      codingRows(results, "judge_accuracy").map((row) => `${row.codebook_version} ${row.judge} ${row.origin}`),
    );
    const unchecked = judges.filter(
      (row) => row.coded > 0 && !checked.has(`${row.codebook_version} ${row.coder} ${row.origin}`),
    );
    return paragraph(
      judges.length > 0 && `Model-labelled: ${listOf(judges.map(judged), MOST_NAMED)}.`,
      people.length > 0 &&
        `${listOf(
          people.map(
            (row) =>
              `${row.coder_a} and ${row.coder_b} agreed on ${percent(row.percent_agreement / 100, 1)} of decisions (${row.codebook}, ${counted(row.texts, "text")}${kappa(row)}${marked(row)})`,
          ),
          MOST_NAMED,
        )}.`,
      accuracy.length > 0 &&
        `Against the human coders, ${listOf(
          accuracy.map(
            (row) =>
              `${row.judge} had precision ${coefficient(row.precision)}, recall ${coefficient(row.recall)} and F1 ${coefficient(row.f1)} (${row.codebook}${marked(row)})`,
          ),
          MOST_NAMED,
        )}.`,
      unchecked.length > 0 &&
        `Nobody has checked the codes of ${listOf(
          unchecked.map((row) => `${row.coder} (${row.codebook})`),
          MOST_NAMED,
        )}.`,
    );
  },
};

export const auditFinding: Finding = {
  topic: "Audit of explanations",
  table: "explanation_audit",
  say(results: Results) {
    const checks = groupBy(
      mostReal(codingRows(results, "explanation_audit")),
      (row) => `${row.finding} ${row.coder} ${row.codebook_version}`,
    );
    const found = [...checks.values()].flatMap((rows) => {
      const [{ finding, basis, coder }] = rows;
      const [flagged, checked] = [total(rows, "flagged"), total(rows, "checked")];
      const how = `${percent(flagged / checked, 1)}, by ${basis}${coder ? ` from ${coder}` : ""}${marked(rows[0])}`;
      return flagged > 0 ? `${count(flagged)} of ${count(checked)} as “${spoken(finding)}” (${how})` : [];
    });
    return found.length > 0 ? `The audit flagged ${listOf(found, 2 * MOST_NAMED)}.` : "";
  },
};

export function codingMethods(results: Results): string[] {
  const rows = codingRows(results, "coders");
  if (rows.length === 0) return [];
  const named = (by: string) =>
    new Set(rows.filter((row) => row.labelled_by === by && row.coder !== "settled").map(({ coder }) => String(coder)));
  const [judges, people] = [named("model"), named("people")];
  const scheme = (row: (typeof rows)[number]) => schemeName(results, row.codebook_version);
  const isRehearsal = results.dataset.codedTexts?.every(
    ({ coder }) => coder.kind !== "person" || coder.origin === "simulated",
  );
  const schemes = new Set(rows.map(scheme));
  const isPartial = judgeRows(results).some((row) => row.uncoded + row.not_reached > 0);
  const amounts = judgeRows(results).map((row) => {
    const { coder, coded, uncoded, not_reached } = row;
    const unusable = uncoded > 0 ? `, and gave no usable verdict on ${count(uncoded)}` : "";
    const under = schemes.size > 1 ? ` under ${scheme(row)}` : "";
    const given = not_reached > 0 ? `${count(coded + uncoded)} of the` : "all";
    return `${coder} was given ${given} ${counted(coded + uncoded + not_reached, "text")}${under}${unusable}`;
  });
  return [
    paragraph(
      `The written explanations were coded with the coding ${schemes.size > 1 ? "schemes" : "scheme"} ${listOf(schemes)}, which the replication package holds.`,
      judges.size > 0 &&
        `Codes were assigned by ${judges.size > 1 ? "language models acting as judges" : "a language model acting as a judge"} (${listOf(judges)}). A judge got each text in a request of its own, without its writer's name or the answer that it explains, and had to quote a passage for each code. A verdict with an unknown code, or with a passage not found in the text, left that text uncoded.`,
      isPartial && `In all, ${listOf(amounts)}.`,
      judgeRows(results).some(({ not_reached }) => not_reached > 0) &&
        "[Fill in: how the texts for a judge were chosen.]",
    ),
    paragraph(
      people.size > 0
        ? `A subsample was coded by ${isRehearsal ? counted(people.size, "simulated coder") : counted(people.size, "human coder")}, blind to the writer and to other coders' codes. [Fill in: who the coders were, and how they were trained.]`
        : "No human coder checked the judges' codes.",
      correctionMethods(results),
    ),
  ];
}
