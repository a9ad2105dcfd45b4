import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import express, { type Router } from "express";
import PQueue from "p-queue";
import { makeScratchFolder } from "../../../base/temporary-files.js";
import { openStore } from "../../../store/store.js";
import type { Study } from "../../../study/study.js";
import type { WebContext } from "../../context.js";
import { participantRoutes } from "../../participant/routes.js";
import { refusal } from "../forms.js";

const PATH = "/trial";
const ENDED = "This preview has ended, as it does when the server restarts. Start another from the editor's Preview.";

/**
 * The participants' own pages, on a throw-away database that holds previews of drafts. So a draft leaves no revision
 * and no visit in the real one, where commands and samples would find it.
 */
export class DraftPreviews {
  /** Reads its own forms, which carry no CSRF token: the token in a preview's address does that job. */
  readonly routes: Router = express.Router();
  private readonly turns = new PQueue({ concurrency: 1 });
  private opened: { site: WebContext; pages: Router } | undefined;

  constructor(private readonly context: WebContext) {
    this.routes.use(`${PATH}/assets`, ({ url }, response) => response.redirect(`${context.base}/assets${url}`));
    this.routes.use(PATH, (request, response, next) => {
      const ended = (error?: unknown) => next(error ?? refusal(404, ENDED));
      const isOfVisit = /^\/s\/[^/]+\/(p|pictures)\//.test(request.path);
      return this.opened && isOfVisit ? this.opened.pages(request, response, ended) : ended();
    });
  }

  /** Makes `draft` the one whose previews and pictures are served. Previews under way keep the draft that they began. */
  siteOf(draft: Study): Promise<WebContext> {
    return this.turns.add(async () => {
      // Systems clear out old temporary files.
      if (this.opened && !existsSync(this.opened.site.store.location)) await this.throwAway();
      this.opened ??= await this.open();
      this.opened.site.studies.set(draft.id, draft);
      return this.opened.site;
    });
  }

  close(): Promise<void> {
    return this.turns.add(() => this.throwAway());
  }

  private async open() {
    const store = await openStore(join(await makeScratchFolder(tmpdir(), "twinpanel-trial"), "previews.db"));
    const site = { ...this.context, store, studies: new Map(), base: `${this.context.base}/admin${PATH}` };
    return { site, pages: participantRoutes(site) };
  }

  private async throwAway() {
    const store = this.opened?.site.store;
    this.opened = undefined;
    if (!store) return;
    await store.close();
    await rm(dirname(store.location), { recursive: true, force: true });
  }
}
