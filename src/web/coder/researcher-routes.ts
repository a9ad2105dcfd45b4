import express, { type Response, type Router } from "express";
import { UserError } from "../../base/user-error.js";
import { makeLink, revokeLinks } from "../../coding/links.js";
import { type ComparedText, checkTicks, comparePeople, countStates, settle, type Ticks } from "../../coding/people.js";
import { currentRound, schemeReader } from "../../coding/round.js";
import { describeSubsample, drawSubsample } from "../../coding/subsample.js";
import { listSetups } from "../../store/calls/setups.js";
import { coderWithLink } from "../../store/coding/coders.js";
import { splitCodes } from "../../store/coding/codings.js";
import { listRounds, readSubsample } from "../../store/coding/subsamples.js";
import type { Round } from "../../store/coding/tables.js";
import { chooseCodebook, codebooksOf } from "../../study/codebook.js";
import { allVersions } from "../../study/languages/editions.js";
import { rootUrl, type WebContext } from "../context.js";
import { field, fields } from "../researcher/forms.js";
import { framed, studyOf } from "../researcher/pages.js";
import { renderView } from "../views.js";
import { codingForm, postedTicks, savedTicks } from "./pages.js";

interface ActionResult {
  lines?: string[];
  link?: { name: string; url: string };
  error?: string;
}

const ROUND = "/:study/:version/:codebook";

/**
 * The researcher's pages for human coding of texts: sampling them, inviting coders and resolving disagreements. Mount
 * them behind the sign-in, which authenticates and parses forms.
 */
export function codingRoutes(context: WebContext): Router {
  const { store } = context;
  const readScheme = schemeReader(store.reader);

  const roundAt = (response: Response): Round => response.locals.round;
  const homeOf = (response: Response) => `${response.req.baseUrl}/${studyOf(response).id}`;
  const pathOf = (response: Response, round: Round) => `${homeOf(response)}/${round.version}/${round.codebook}`;

  function send(response: Response, view: string, title: string, data: { error?: string } & Record<string, unknown>) {
    const shared = { title, home: homeOf(response), csrfToken: response.locals.csrfToken };
    const body = renderView(`coder/${view}`, { lines: [], link: null, error: null, ...shared, ...data });
    const content = renderView("coder/assets", { base: context.base }) + body;
    response
      .status(data.error ? 422 : 200)
      .type("html")
      .send(framed(response, { title, content }));
  }

  async function showStudy(response: Response, outcome: ActionResult = {}) {
    const study = studyOf(response);
    const rounds: (Round & { title: string; texts: number; path: string })[] = [];
    for (const round of await listRounds(store.reader, study.id)) {
      const { title } = (await readScheme(round)).codebook;
      const { length } = await readSubsample(store.reader, round);
      rounds.push({ ...round, title, texts: length, path: pathOf(response, round) });
    }
    const codebooks = codebooksOf(study);
    const current = await Promise.all(codebooks.map((codebook) => currentRound(store.reader, { study, codebook })));
    const isCurrent = (round: Round, codebook: string) =>
      round.codebook === codebook && current.some((one) => one.codebook === codebook && one.version === round.version);
    const setups = (await listSetups(store.reader, study.id)).filter(({ version }) =>
      allVersions(study).includes(version),
    );
    send(response, "study", `Coding by people: ${study.definition.title}`, {
      codebooks: codebooks.map((codebook) => ({
        ...codebook,
        round: rounds.find((round) => isCurrent(round, codebook.version)),
      })),
      earlier: rounds.filter((round) => !codebooks.some(({ version }) => isCurrent(round, version))),
      models: [...new Set(setups.map(({ name }) => name))],
      ...outcome,
    });
  }

  async function showRound(response: Response, outcome: ActionResult = {}) {
    // Imported lazily: the statistics are slow to load, and many servers never need them.
    const { agreementOf, disputedCodes } = await import("./disagreements.js");
    const round = roundAt(response);
    const scheme = await readScheme(round);
    const comparison = await comparePeople(store.reader, round);
    const differing = comparison.texts.flatMap((compared, index) =>
      ["open", "settled"].includes(compared.state)
        ? { ...compared, number: index + 1, disputed: disputedCodes(compared) }
        : [],
    );
    send(response, "round", scheme.codebook.title, {
      path: pathOf(response, round),
      simulated: comparison.texts[0]?.text.origin === "simulated",
      total: comparison.texts.length,
      people: comparison.people,
      states: countStates(comparison),
      agreement: agreementOf(scheme, comparison),
      differing,
      ...outcome,
    });
  }

  async function showText(
    response: Response,
    compared: ComparedText,
    number: number,
    refused?: { ticks: Ticks; error: string },
  ) {
    const given = compared.given.map(({ name, coding }) => ({
      name,
      note: coding.note,
      codes: splitCodes(coding.codes),
    }));
    const shared = given[0]?.codes.filter((code) => given.every(({ codes }) => codes.includes(code))) ?? [];
    const ticks =
      compared.state === "settled" ? savedTicks(compared.outcome) : { codes: shared, none: false, note: "" };
    const form = await codingForm(
      store.reader,
      await readScheme(roundAt(response)),
      compared.text,
      refused?.ticks ?? ticks,
      given,
    );
    send(response, "settle", `Settle text ${number}`, {
      form,
      error: refused?.error,
      path: pathOf(response, roundAt(response)),
    });
  }

  const routes = express.Router();

  routes.use(ROUND, async ({ params }, response, next) => {
    const rounds = await listRounds(store.reader, params.study);
    response.locals.round = rounds.find(
      ({ version, codebook }) => version === params.version && codebook === params.codebook,
    );
    next(response.locals.round ? undefined : "router");
  });

  routes.get("/:study", (_request, response) => showStudy(response));
  routes.post("/:study/draw", async ({ body }, response) => {
    const outcome = await outcomeOf(async () => {
      const model = fields(body, "model");
      const study = studyOf(response);
      const scheme = { study, codebook: chooseCodebook(study, field(body, "codebook")) };
      const { loadWriters } = await import("../../dataset/writers.js");
      const writers = await loadWriters(store, study);
      const draw = await drawSubsample(store, scheme, writers, model.length > 0 ? model : undefined);
      response.locals.round = await currentRound(store.reader, scheme);
      return { lines: describeSubsample(draw) };
    });
    await (outcome.error ? showStudy : showRound)(response, outcome);
  });

  routes.get(ROUND, (_request, response) => showRound(response));
  routes.post(`${ROUND}/link`, async (request, response) => {
    const name = field(request.body, "name");
    const [replacing = null] = fields(request.body, "link");
    const outcome = await outcomeOf(async () => ({
      link: { name, url: rootUrl(context, request) + (await makeLink(store, roundAt(response), name, replacing)) },
    }));
    await showRound(response, outcome);
  });
  routes.post(`${ROUND}/revoke`, async ({ body }, response) => {
    const [name, link] = [field(body, "name"), field(body, "link")];
    const outcome = await outcomeOf(async () => {
      // A resubmitted form must not revoke a link that was made since.
      if (link && !(await coderWithLink(store.reader, link)))
        throw new UserError(`That link of ${name} was closed before. Nothing has changed.`);
      await revokeLinks(store, studyOf(response).id, name);
      return { lines: [`The links of ${name} are closed. Their codes are kept.`] };
    });
    await showRound(response, outcome);
  });

  routes.all(`${ROUND}/texts/:handle`, async (request, response) => {
    const round = roundAt(response);
    const { texts } = await comparePeople(store.reader, round);
    const index = texts.findIndex(({ text, state }) => text.handle === request.params.handle && state !== "waiting");
    const compared = texts[index];
    if (!compared) return response.redirect(303, pathOf(response, round));
    if (request.method !== "POST") return showText(response, compared, index + 1);

    const ticks = postedTicks(request);
    const checked = checkTicks(await readScheme(round), compared.text.item, ticks);
    if ("error" in checked) return showText(response, compared, index + 1, { ticks, ...checked });
    await store.write((db) => settle(db, compared.text, checked));
    const next = [...texts.slice(index + 1), ...texts.slice(0, index)].find(({ state }) => state === "open");
    response.redirect(303, pathOf(response, round) + (next ? `/texts/${next.text.handle}` : ""));
  });
  return routes;
}

async function outcomeOf(action: () => Promise<ActionResult>): Promise<ActionResult> {
  try {
    return await action();
  } catch (error) {
    if (error instanceof UserError) return { error: error.message };
    throw error;
  }
}
