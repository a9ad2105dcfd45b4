import express, { type Express, type RequestHandler, type Router } from "express";
import helmet from "helmet";
import { messageOf } from "../base/user-error.js";
import { listStudies } from "../store/studies.js";
import { assets } from "./assets.js";
import type { WebContext } from "./context.js";
import { watchingSaves } from "./failed-saves.js";
import { failurePage, notFoundPage } from "./failures.js";
import { participantRoutes } from "./participant/routes.js";
import { VIEWS } from "./views.js";

export function createApp(context: WebContext, dashboard: Router): Express {
  const app = express();
  app.set("trust proxy", context.proxies).set("etag", false).disable("x-powered-by");
  app.set("views", VIEWS).set("view engine", "ejs").enable("view cache");
  app.locals.base = context.base;
  app.use(securityHeaders(context));
  if (context.base) app.use(restorePrefix(context.base));

  const routes = express.Router();
  routes.use(watchingSaves(app, context, participantRoutes));
  routes.use(dashboard);
  routes.use(assets());
  routes.get("/healthz", healthCheck(context));

  app.use(context.base || "/", routes);
  app.use(notFoundPage(context), failurePage(context));
  return app;
}

/** Helmet's defaults would upgrade requests to HTTPS, which breaks a lab network that has none. */
function securityHeaders({ publicUrl }: WebContext): RequestHandler {
  const self = ["'self'"];
  return helmet({
    contentSecurityPolicy: {
      useDefaults: false,
      directives: {
        defaultSrc: self,
        imgSrc: [...self, "data:"],
        formAction: self,
        baseUri: ["'none'"],
        objectSrc: ["'none'"],
        frameAncestors: self,
      },
    },
    referrerPolicy: { policy: "no-referrer" },
    strictTransportSecurity: publicUrl?.startsWith("https:") ? { includeSubDomains: false } : false,
  });
}

/** Some proxies strip the path prefix and some pass it on. This adds it where it is missing. */
function restorePrefix(base: string): RequestHandler {
  return (request, _response, next) => {
    if (!`${request.path}/`.startsWith(`${base}/`)) {
      request.url = base + request.url;
      request.originalUrl = request.url;
    }
    next();
  };
}

function healthCheck({ store, log }: WebContext): RequestHandler {
  return async (_request, response) => {
    response.set("Cache-Control", "no-store");
    try {
      await listStudies(store.reader);
      response.json({ status: "ok" });
    } catch (error) {
      log(`The database cannot be read: ${messageOf(error)}`);
      response.status(503).json({ status: "unavailable" });
    }
  };
}
