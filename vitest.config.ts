import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { INITDB_PLACES } from "./test/support/postgres.mjs";
import { findProgram } from "./test/support/programs.js";

// Without isolation a worker loads the source once, and not again for each file. No test replaces a module of ours.
const shared = { testTimeout: 120_000, hookTimeout: 120_000, isolate: false };
const POSTGRES_ONLY = "test/**/*.postgres.test.ts";

const sqlite = {
  ...shared,
  name: "sqlite",
  include: ["test/**/*.test.ts"],
  // The real models must be downloaded first: `npm run test:models`.
  exclude: ["test/real-models/**", POSTGRES_ONLY],
};

/** Runs the tests that store something a second time, with `scratchDatabase` giving PostgreSQL databases. */
const postgres = {
  ...shared,
  name: "postgres",
  include: ["test/{store,humans,models,coding,dataset,protocol,web}/**/*.test.ts", POSTGRES_ONLY],
  // These are about a browser, a server's replies, waiting or wording, and go the same way on either database.
  exclude: [
    "test/models/{providers,reading,forms}/**",
    "test/**/{*browser,widgets,back-button,pace,same-stimuli}.test.ts",
  ],
  globalSetup: "test/support/postgres.mjs",
};

const projects = findProgram("PostgreSQL", ["initdb", ...INITDB_PLACES]) ? [sqlite, postgres] : [sqlite];

// Tests often wait for a server or a command, so no core is held back, as vitest would otherwise do.
const maxWorkers = availableParallelism();

export default defineConfig({ test: { maxWorkers, projects: projects.map((test) => ({ test })) } });
