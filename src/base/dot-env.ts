import { existsSync } from "node:fs";

const loaded = new Map<string, string | undefined>();

/** Adds the variables of `.env` to the process's own, which go first. */
export function loadDotEnv(): void {
  const own = new Set(Object.keys(process.env));
  if (existsSync(".env")) process.loadEnvFile();
  for (const [name, value] of Object.entries(process.env)) if (!own.has(name)) loaded.set(name, value);
}

/** Leaves out what `loadDotEnv` added, which would otherwise hide a later correction of the file. */
export function withoutDotEnv(variables: Record<string, string | undefined>): Record<string, string | undefined> {
  return Object.fromEntries(Object.entries(variables).filter(([name, value]) => loaded.get(name) !== value));
}
