import { sum } from "../../stats/index.js";
import type { ByText, CodedTexts } from "../coded-texts.js";
import { integer, share, text } from "../columns.js";
import type { Respondent } from "../dataset.js";
import { tabulate } from "../tabulate.js";
import { byOrigin, CODEBOOK, CODER, type Coded, codebookNotes, labelledBy, type Writers } from "./context.js";

function coverage({ open }: Coded, coder: CodedTexts, respondents: Respondent[], words: ByText<number> | undefined) {
  let [explanations, coded] = [0, 0];
  const reasons = new Map<string, number>();
  for (const { id } of respondents) {
    for (const [item, count] of words?.get(id) ?? [])
      explanations += Number(count > 0 && Boolean(open.get(item)?.length));
    coded += coder.rankings.get(id)?.size ?? 0;
    for (const [reason, count] of Object.entries(coder.uncoded.get(id) ?? {}))
      reasons.set(reason, (reasons.get(reason) ?? 0) + count);
  }
  const uncoded = sum([...reasons.values()]) ?? 0;
  const commonestFirst = [...reasons].sort(([, left], [, right]) => right - left);
  return {
    explanations,
    coded,
    uncoded,
    not_reached: Math.max(0, explanations - coded - uncoded),
    coded_share: coded / (coded + uncoded),
    reasons: commonestFirst.map(([reason, count]) => `${reason.replaceAll("_", " ")}: ${count}`).join("; ") || null,
  };
}

export function coverageTable(all: Coded[], writers: Writers[], words: ByText<number> | undefined) {
  return tabulate(
    {
      id: "coders",
      title: "Explanations coded, by coder",
      columns: [
        ...CODEBOOK,
        ...CODER,
        integer("explanations", "Explanations"),
        integer("coded", "Coded"),
        integer("uncoded", "Uncoded"),
        integer("not_reached", "Not reached"),
        share("coded_share", "Share of those reached"),
        text("reasons", "Why uncoded"),
      ],
      notes: [
        "Uncoded texts got no usable verdict and those not reached got none; a judge's codes are model-labelled.",
        ...codebookNotes(all),
      ],
      empty: "No explanation has been coded. See the commands judge and coders.",
    },
    () =>
      all.flatMap((coded) =>
        coded.coders.flatMap((one) =>
          byOrigin(writers, [one]).flatMap(([origin, respondents]) => {
            const counts = coverage(coded, one, respondents, words);
            const cells = { ...coded.cells, coder: one.coder.name, labelled_by: labelledBy(one.coder), origin };
            return counts.coded + counts.uncoded > 0 ? { ...cells, ...counts } : [];
          }),
        ),
      ),
  );
}
