import { digest } from "../base/digest.js";
import { UserError } from "../base/user-error.js";
import type { PanelLink } from "../store/participants/panels.js";
import type { ParticipantRow } from "../store/participants/visits.js";
import { type ExitKind, type Panel, webAddress } from "../study/schema/fielding.js";
import type { Study } from "../study/study.js";

export type Environment = Readonly<Record<string, string | undefined>>;

export interface Arrival {
  panel: Panel | null;
  panelId: string | null;
  parameters: Record<string, string>;
}

export const DIRECT_ARRIVAL: Arrival = { panel: null, panelId: null, parameters: {} };

/** Refuses unfilled templates such as {{%PROLIFIC_PID%}} or "ID", which would make all visitors one person. */
const PANEL_ID = /^(?!ID$)[A-Za-z0-9][\w.@+:-]{0,127}$/;
const PROLIFIC_PARAMETERS = ["STUDY_ID", "SESSION_ID"];

/** Reads the recruitment panel and the person's ID there from a URL. Null if a required ID is missing or invalid. */
export function arrivalOf(study: Study, query: URLSearchParams): Arrival | null {
  const { panels } = study.definition.fielding;
  const usable = (name: string) => query.getAll(name).find((value) => PANEL_ID.test(value));
  const panel = panels.find(({ idParameter }) => idParameter && query.has(idParameter));
  if (!panel?.idParameter) {
    const open = panels.find(({ idParameter }) => !idParameter);
    return open || panels.length === 0 ? { ...DIRECT_ARRIVAL, panel: open ?? null } : null;
  }
  const panelId = usable(panel.idParameter);
  const kept = (panel.type === "prolific" ? PROLIFIC_PARAMETERS : []).map((name) => [name, usable(name)]);
  return panelId ? { panel, panelId, parameters: Object.fromEntries(kept.filter(([, value]) => value)) } : null;
}

export function arrivalQuery({ panel, panelId, parameters }: Arrival): Record<string, string> {
  return panel?.idParameter && panelId ? { [panel.idParameter]: panelId, ...parameters } : {};
}

/** The name under which a link gives the language. It makes way for a panel that sends its IDs as `lang`. */
export function languageParameter({ definition }: Study): string {
  return definition.fielding.panels.some(({ idParameter }) => idParameter === "lang") ? "_lang" : "lang";
}

/** What a link needs in order to lead to this edition. Nothing, if the study has one language. */
export function languageQuery(edition: Study): Record<string, string> {
  const { language, languages = [] } = edition.definition;
  return languages.length > 1 ? { [languageParameter(edition)]: language } : {};
}

export function lookupOf(study: Study, { panel, panelId }: Arrival): string | null {
  return panel && panelId ? digest(JSON.stringify([study.id, panel.id, panelId])) : null;
}

function sessionLookup(study: string, panel: string | null, panelId: string | null, session?: string): string | null {
  return panelId && session ? digest(JSON.stringify([study, panel, panelId, session])) : null;
}

/** A hash of Prolific's SESSION_ID. Only its participant and the researcher know that ID, so it proves identity. */
export function sessionLookupOf(study: Study, { panel, panelId, parameters }: Arrival): string | null {
  return sessionLookup(study.id, panel?.id ?? null, panelId, parameters.SESSION_ID);
}

/** The hash of a stored visit's Prolific SESSION_ID, if it has one. */
export function sessionLookupOfLink({ study, panel }: ParticipantRow, link: PanelLink | undefined): string | null {
  return link ? sessionLookup(study, panel, link.panel_id, JSON.parse(link.parameters).SESSION_ID) : null;
}

/** The query to add to the study's link at the recruitment site, with that site's placeholders. */
export function recruitingQuery({ type, idParameter }: Panel): string {
  if (type === "sona") return `?${idParameter}=%SURVEY_CODE%`;
  if (type !== "prolific") return idParameter ? `?${idParameter}=ID` : "";
  return `?${idParameter}={{%PROLIFIC_PID%}}${PROLIFIC_PARAMETERS.map((name) => `&${name}={{%${name}%}}`).join("")}`;
}

/** The URL that returns the participant to their panel after this kind of ending. */
export function exitUrl({ panel, panelId }: Arrival, kind: ExitKind, environment: Environment): string | null {
  const exit = panel?.exits[kind];
  const written = exit?.urlEnv ? environment[exit.urlEnv] : exit?.url;
  if (!written) return null;
  // Erasing a person's data deletes their panel ID, and without it this URL would credit nobody.
  if (panelId === null && (written.includes("{panelId}") || panel?.type === "sona")) return null;
  const url = new URL(written.replaceAll("{panelId}", encodeURIComponent(panelId ?? "")));
  // SONA's completion URL comes with the placeholder survey_code=XXXX.
  if (panel?.type === "sona" && url.searchParams.has("survey_code")) url.searchParams.set("survey_code", panelId ?? "");
  return url.href;
}

/** Throws if an exit URL's environment variable is missing or invalid. The URL is secret, so the error omits it. */
export function requireExitUrls(study: Study, environment: Environment): void {
  for (const panel of study.definition.fielding.panels) {
    for (const [kind, { urlEnv }] of Object.entries(panel.exits)) {
      if (!urlEnv || webAddress.safeParse(environment[urlEnv]).success) continue;
      throw new UserError(
        `Study ${study.id} reads the ${kind} address of panel ${panel.id} from ${urlEnv}. ` +
          "Set that variable to the whole address, in the environment or in .env.",
      );
    }
  }
}
