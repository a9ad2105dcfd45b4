import { createRequire } from "node:module";
import { basename, dirname } from "node:path";
import { fileURLToPath } from "node:url";
import express, { type Router } from "express";

const PUBLIC = fileURLToPath(new URL("../../public/", import.meta.url));
const MAX_AGE = "10m";

/**
 * Libraries that pages load, by their name under `/assets/vendor/`. They come from the installed packages, so that no
 * browser contacts another site. Each is an ES module: `import Sortable from "./vendor/sortable.js"`.
 */
const VENDORED = {
  "sortable.js": "sortablejs/modular/sortable.esm.js",
};

/** The styles, scripts and libraries of all pages. */
export function assets(): Router {
  const { resolve } = createRequire(import.meta.url);
  const router = express.Router();
  for (const [name, source] of Object.entries(VENDORED)) {
    const file = resolve(source);
    // Without `root`, Express refuses a path with a hidden folder in it, such as an installation under ~/.npm.
    router.get(`/assets/vendor/${name}`, (_request, response) =>
      response.sendFile(basename(file), { root: dirname(file), maxAge: MAX_AGE }),
    );
  }
  return router.use("/assets", express.static(PUBLIC, { maxAge: MAX_AGE, index: false, redirect: false }));
}
