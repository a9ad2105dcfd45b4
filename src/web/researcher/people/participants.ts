import express, { type Response, type Router } from "express";
import { UserError } from "../../../base/user-error.js";
import { markImpostor, releasePanelId } from "../../../humans/impostors.js";
import { overrideExclusion } from "../../../humans/quality.js";
import { findErased, findPeople } from "../../../humans/search.js";
import { eraseParticipant, otherStoredVisits, restoreParticipant } from "../../../humans/withdrawal.js";
import { visitsWithSameId } from "../../../store/participants/later-visits.js";
import { findParticipant } from "../../../store/participants/reads.js";
import { listUnerased, standingOfRow } from "../../../store/participants/withdrawals.js";
import type { WebContext } from "../../context.js";
import type { TaskRunners } from "../background/task-runner.js";
import { choiceIn, field } from "../forms.js";
import { act, homeOf, queryString, show, studyOf } from "../pages.js";
import { bannerFor, chooseSample, sampleChoices } from "../samples.js";

const MAX_REASON_LENGTH = 1000;

const VERDICT_MADE = {
  include: "This participant is now analysed, whatever the rules say.",
  exclude: "This participant is now left out of the analyses. Their answers are kept.",
  rules: "The study's rules decide again for this participant.",
};

/** The id goes in the query, since an imported id may be any text, such as `..`, that a path cannot hold. */
const recordPage = (id: string) => `/participants/record${queryString({ id })}`;

export function rosterRoutes({ store }: WebContext, { quick }: TaskRunners): Router {
  const idOf = (response: Response) => field(response.req.query, "id");
  const routes = express.Router();

  routes.get("/participants", async ({ query }, response) => {
    const chosen = await chooseSample(store.reader, response);
    const filter = {
      group: field(query, "group"),
      condition: field(query, "condition"),
      language: field(query, "language"),
      page: field(query, "page"),
      stretch: field(query, "stretch"),
    };
    const roster = await quick.run("roster", chosen.sample, { origin: chosen.sample.origin, ...filter });
    const unerased = await listUnerased(store.reader, studyOf(response).id);
    show(response, "participants", "Participants", { ...chosen, ...roster, filter, unerased });
  });

  routes.get("/participants/assignments", async ({ query }, response) => {
    const chosen = await chooseSample(store.reader, response);
    const input = { origin: chosen.sample.origin, page: field(query, "page") };
    const log = await quick.run("assignments", chosen.sample, input);
    show(response, "assignments", "Assignment log", { ...chosen, ...log });
  });

  // A POST, so that the panel ID appears in no URL and no proxy's log.
  routes.post("/participants/find", async ({ body }, response) => {
    const who = field(body, "who").trim();
    const [id, ...others] = await findPeople(store.reader, studyOf(response), who);
    if (id !== undefined && others.length === 0) return response.redirect(303, homeOf(response) + recordPage(id));
    await act(response, "/participants", async () => {
      const erased = id === undefined && (await findErased(store.reader, studyOf(response), who));
      if (erased) return `That person's data is erased. They ${erased.finished ? "had" : "had not"} finished.`;
      if (id === undefined) throw new UserError("Nobody has that participant number, panel ID or completion code.");
      return `Several participants match: ${[id, ...others].join(", ")}. Look up each by this number.`;
    });
  });

  routes.get("/participants/record", async (_request, response, next) => {
    const study = studyOf(response);
    const row = await findParticipant(store.reader, study.id, idOf(response));
    const samples = await sampleChoices(store.reader, study);
    const sample = samples.find(
      ({ versions, origin }) => row && versions.includes(row.version) && origin === row.origin,
    );
    const person = row && sample && (await quick.run("participant", sample, { origin: row.origin, id: row.id }));
    if (!row || !person) return next();
    show(response, "participant", `Participant ${row.id}`, {
      banner: bannerFor(row.origin),
      person,
      language: person.language ?? sample.language,
      row,
      unerased: (await listUnerased(store.reader, study.id, row.id))[0],
      otherVisits: (await visitsWithSameId(store.reader, row))
        .filter(({ id }) => id !== row.id)
        .map((visit) => ({ id: visit.id, standing: standingOfRow(visit) })),
      erasesOthers: (await otherStoredVisits(store.reader, row)).length > 0,
      maxReasonLength: MAX_REASON_LENGTH,
    });
  });

  /** Handles a form on a participant's page, and returns there with the action's result. */
  const onRecord = (name: string, action: (study: string, id: string, body: unknown) => Promise<string>) =>
    routes.post(`/participants/${name}`, ({ body }, response) =>
      act(response, recordPage(idOf(response)), () => action(studyOf(response).id, idOf(response), body)),
    );

  onRecord("override", async (study, id, body) => {
    const verdict = choiceIn(body, "verdict", ["include", "exclude", "rules"]);
    const reason = field(body, "reason");
    if (!verdict) throw new UserError("Choose whether to include or exclude this participant.");
    if (reason.length > MAX_REASON_LENGTH) throw new UserError(`The reason is over ${MAX_REASON_LENGTH} characters.`);
    await overrideExclusion(store, { study, id, verdict, reason });
    return VERDICT_MADE[verdict];
  });

  onRecord("restore", async (study, id) => {
    await restoreParticipant(store, study, id);
    return "Restored. This participant counts again as before the withdrawal.";
  });

  onRecord("impostor", async (study, id, body) => {
    const isImpostor = field(body, "impostor") === "yes";
    await markImpostor(store, study, id, isImpostor);
    return isImpostor ? "This visit now counts for nobody." : "This visit belongs to the ID's owner again.";
  });

  routes.post("/participants/release", ({ body }, response) =>
    act(response, "/participants", async () => {
      await releasePanelId(store, studyOf(response), field(body, "who").trim());
      return "That panel ID can start again.";
    }),
  );

  onRecord("erase", async (study, id, body) => {
    if (field(body, "sure") !== "yes") throw new UserError("Nothing was erased. Tick the box to confirm.");
    const { scrubbed, beyondReach } = await eraseParticipant(store, study, id);
    const bytes = scrubbed
      ? "The bytes are gone from the database's tables."
      : "Some bytes are still in the database's files. Twinpanel keeps trying, and clears them once no export or participant would have to wait for that.";
    const rest = beyondReach ? ` Only the server's administrator can clear ${beyondReach.join("; ")}.` : "";
    return `Erased. ${bytes}${rest} Earlier backups and exports still hold this person's data: delete or replace those too.`;
  });
  return routes;
}
