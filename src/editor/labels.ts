import { isRecord, type PathKey } from "./document.js";

/** Form labels for settings whose YAML key is unclear. Other keys are just split into words. */
const LABELS = new Map(
  Object.entries({
    id: "Id (its name in the data)",
    alt: "Description for those who cannot see it",
    consent: "Consent text",
    debriefing: "Last page (debriefing)",
    each: "Repeat for each row",
    explain: "Ask for reasons",
    fielding: "Recruiting",
    fixed: "Keep in place",
    image: "Picture",
    leadIn: "Lead-in",
    oneOf: "Answers",
    markdown: "Allow **bold**, *italics*, lists and tables",
    integer: "Whole numbers only",
    invalidText: "Message for an answer that is not accepted",
    maxSeconds: "Time limit, in seconds",
    minSeconds: "Least reading time, in seconds",
    nonAnswers: "Non-answers",
    reverse: "Reverse-scored",
    screenOutIf: "Screen out if",
    showIf: "Show only if",
    specify: "With a box to type in",
    textRequired: "The box must be filled in",
    exclusive: "Stands alone",
    target: "Target number of participants",
    validIf: "Accept an answer only if",
    vars: "Placeholders",
  }),
);

export function settingLabel(key: PathKey): string {
  const words = String(key).replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  return LABELS.get(String(key)) ?? words.charAt(0).toUpperCase() + words.slice(1);
}

const SINGULARS = new Map(
  Object.entries({
    demographics: "question",
    items: "question",
    eligibility: "rule",
    strata: "stratum",
    nonAnswers: "non-answer",
  }),
);

export function entryWord(list: PathKey | undefined): string {
  return (
    SINGULARS.get(String(list)) ??
    settingLabel(list ?? "")
      .toLowerCase()
      .replace(/s$/, "")
  );
}

export function titleOf(value: unknown, fallback: string): string {
  if (!isRecord(value)) return fallback;
  const said = [value.title, value.label, value.text, value.leadIn]
    .map((text) => (isRecord(text) ? Object.values(text)[0] : text))
    .find(Boolean);
  const words = String(said ?? "")
    .replace(/\s+/g, " ")
    .trim();
  return (
    [value.id, words.length > 70 ? `${words.slice(0, 70)}…` : words]
      .filter((part) => part !== undefined && part !== "")
      .join(": ") || fallback
  );
}
