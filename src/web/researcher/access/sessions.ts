import { createHmac, scryptSync } from "node:crypto";
import { callbackify } from "node:util";
import type { Request, RequestHandler } from "express";
import session, { type SessionData } from "express-session";
import { versionOf } from "../../../base/digest.js";
import { newToken } from "../../../humans/tokens.js";
import {
  addSession,
  deleteSession,
  endSessions,
  readSecret,
  readSession,
  saveSecret,
  updateSession,
} from "../../../store/dashboard/sign-ins.js";
import type { Store } from "../../../store/store.js";
import type { Db } from "../../../store/tables.js";
import type { WebContext } from "../../context.js";
import { chosenPassword, passwordDigest } from "./password.js";

const SESSION_MS = 24 * 3_600_000;

declare module "express-session" {
  interface SessionData {
    signedIn: boolean;
    /** What the last action did, for the page that follows it. */
    outcome: { tone: "success" | "danger"; text: string };
  }
}

/** The same for every server on one database. */
export function cookieSecret(store: Store): Promise<string> {
  return store.write(async (db) => {
    const secret = (await readSecret(db, "cookie")) ?? newToken();
    await saveSecret(db, "cookie", secret);
    return secret;
  });
}

/**
 * Ends all sessions when the server starts with another chosen password than the last time, or they would come back
 * with the old one. A chosen password may be weak, so it is remembered only by a slow, salted hash.
 */
export async function endOutdatedSessions({ store, environment }: WebContext, secret: string): Promise<void> {
  const chosen = chosenPassword(environment);
  const mark = chosen ? scryptSync(chosen, secret, 32).toString("hex") : undefined;
  await store.write(async (db) => {
    const earlier = await readSecret(db, "sessions");
    if ((earlier ?? "") === (mark ?? "")) return;
    await endSessions(db);
    await saveSecret(db, "sessions", mark ?? "");
  });
}

export function sessions(context: WebContext, secret: string): RequestHandler {
  const attach = session({
    secret,
    // Browsers share cookies among ports, and a demo may run beside a real study.
    name: `twinpanel-${versionOf(secret).slice(0, 6)}`,
    store: new StoredSessions(context),
    resave: false,
    saveUninitialized: false,
    cookie: { path: `${context.base}/admin`, maxAge: SESSION_MS, httpOnly: true, sameSite: "lax", secure: "auto" },
  });
  return (request, response, next) => {
    // The public address says that a proxy adds HTTPS, whether or not it sends X-Forwarded-Proto.
    if (context.publicUrl?.startsWith("https:")) Object.defineProperty(request, "secure", { value: true });
    attach(request, response, next);
  };
}

/** Keyed with the password, so that changing that ends every session. */
async function sessionDigest(db: Db, { environment }: WebContext, id: string): Promise<string> {
  return createHmac("sha256", (await passwordDigest(db, environment)) ?? "")
    .update(id)
    .digest("hex");
}

/** The only way in which a session comes to be stored. A request that outlasts its session cannot bring it back. */
export async function beginSession(db: Db, context: WebContext, { sessionID, session }: Request): Promise<void> {
  const now = context.now();
  const expiry = new Date(now.getTime() + SESSION_MS).toISOString();
  const digest = await sessionDigest(db, context, sessionID);
  await addSession(db, { digest, data: JSON.stringify(session), expires_at: expiry }, now);
}

class StoredSessions extends session.Store {
  constructor(private readonly context: WebContext) {
    super();
  }

  private digestOf(id: string): Promise<string> {
    return sessionDigest(this.context.store.reader, this.context, id);
  }

  get = callbackify(async (id: string): Promise<SessionData | null> => {
    const data = await readSession(this.context.store.reader, await this.digestOf(id), this.context.now());
    return data === undefined ? null : JSON.parse(data);
  });

  set = callbackify(async (id: string, data: SessionData) => {
    const digest = await this.digestOf(id);
    await this.context.store.write((db) => updateSession(db, digest, JSON.stringify(data)));
  });

  destroy = callbackify(async (id: string) => {
    const digest = await this.digestOf(id);
    await this.context.store.write((db) => deleteSession(db, digest));
  });
}
