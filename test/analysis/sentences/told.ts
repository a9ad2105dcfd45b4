import { ANALYSES } from "../../../src/analysis/analyse.js";
import { punctuated } from "../../../src/analysis/prose/apa.js";
import { openingOf, paragraphsOf } from "../../../src/report/text/findings.js";

/** Each paragraph of the opening and the results, with the analysis that wrote it and the tables that it shows. */
export function toldIn(results: any) {
  const { opening } = openingOf(results);
  return ANALYSES.filter(({ name }) => results.tables.some(({ analysis }) => analysis === name)).flatMap(
    ({ name, headline, findings = [] }) => {
      const placed = findings.filter(({ part }) => (typeof part === "function" ? part(results) : part));
      const shown = placed.flatMap(({ show }) => show?.(results) ?? []).filter((exhibit) => "rows" in exhibit);
      const own = (headline?.(results) ?? []).filter((one) => opening.some((kept) => kept === punctuated(one)));
      return [
        ...(own.length > 0 ? [{ topic: "Opening", text: own.join(" ") }] : []),
        ...placed.flatMap((finding) => paragraphsOf(finding, results).map((text) => ({ topic: finding.topic, text }))),
      ].map((one) => ({ ...one, analysis: name as string, shown: shown as any[] }));
    },
  );
}

export const rowsIn = (results: any, id: string): any[] => results.tables.find((one) => one.id === id)?.rows ?? [];
