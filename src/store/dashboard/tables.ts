import type { Generated } from "kysely";

export type JobCommand = "run" | "protocol" | "judge";

/** Kept in the database so that it outlasts a restart and holds on every server that shares it. */
export interface DashboardTables {
  /** `cookie` signs cookies. `password` is the digest of the password that Twinpanel made. */
  secrets: { name: "cookie" | "password"; value: string };
  /** Only a digest of the cookie's id is kept, so a copy of the database signs nobody in. */
  sessions: { digest: string; data: string; expires_at: string };
  /** Each bucket stands for millions of addresses, so a row points to nobody. */
  sign_in_attempts: { bucket: number; attempts: number; expires_at: string };
  /** Commands started from the dashboard. The server that started one keeps `active_at` and `output` fresh. */
  jobs: {
    number: Generated<number>;
    study: string;
    command: JobCommand;
    title: string;
    simulated: 0 | 1;
    /** JSON: what the researcher filled in, to go on from. */
    form: string;
    /** The end of what the command printed. */
    output: string;
    started_at: string;
    active_at: string;
    /** 1 stops it once the replies in flight are stored, and 2 gives those up. */
    stop_requests: number;
    finished_at: string | null;
    /** Null while it runs, and if a signal ended it. */
    exit_code: number | null;
  };
}
