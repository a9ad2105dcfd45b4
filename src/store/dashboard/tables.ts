import type { Generated } from "kysely";

export type JobCommand = "run" | "protocol" | "judge";

/** The dashboard's state, kept in the database so that it survives restarts and is shared between servers. */
export interface DashboardTables {
  /**
   * `cookie` signs cookies. `password` is the digest of the generated password. `sessions` is a slow hash of the
   * researcher's chosen password, to detect that it has changed.
   */
  secrets: { name: "cookie" | "password" | "sessions"; value: string };
  /** Only a digest of the cookie's id is kept, so a copy of the database signs nobody in. */
  sessions: { digest: string; data: string; expires_at: string };
  /** IP addresses are hashed into 256 buckets, so a row identifies nobody. */
  sign_in_attempts: { bucket: number; attempts: number; expires_at: string };
  /** Jobs started from the dashboard. The server that runs one keeps updating `active_at` and `output`. */
  jobs: {
    number: Generated<number>;
    study: string;
    command: JobCommand;
    title: string;
    simulated: 0 | 1;
    /** JSON: the submitted form, from which the job can be started again. */
    form: string;
    /** The study's total budget, as entered for this job. Null for models that cost nothing. */
    budget_usd: number | null;
    /** JSON: the host name, process id and heartbeat time of the server that started the job. */
    server: string | null;
    /** The tail of the job's messages. */
    output: string;
    /** JSON: the call counts of the job's latest progress event. */
    progress: string | null;
    /** What the job is waiting for, one line for each model. */
    waiting: string | null;
    started_at: string;
    active_at: string;
    /** 0: none. 1: stop once the replies in flight are stored. 2: stop at once and lose them. */
    stop_requests: number;
    finished_at: string | null;
    /** As on the command line: 0 finished, 1 failed, 2 stopped. Null while it runs, and if its process died. */
    exit_code: number | null;
  };
  /** Personas made or uploaded in the dashboard, by the SHA-256 of the file. A job's form names that digest. */
  persona_files: {
    study: string;
    digest: string;
    name: string;
    bytes: Uint8Array;
    /** How many personas it holds. */
    size: number;
    /** What the researcher should know about how they were made, a sentence on each line. */
    notes: string;
    saved_at: string;
  };
  /** Study files created in the dashboard. Published ones are served whenever the server starts. */
  study_files: { study: string; file: string; published: 0 | 1 };
  /** The history of each draft, for undo. The last step is the current draft. */
  draft_steps: {
    study: string;
    step: number;
    /** The digest of the study file from which the draft began. */
    base: string;
    text: string;
    change: string;
    saved_at: string;
    /** JSON: what else the draft holds, such as its import map. */
    extras: string | null;
  };
  /** Ids that a study's drafts have given out, deleted or renamed, so that none is given out again. */
  spent_ids: { study: string; id: string };
}
