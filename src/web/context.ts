import type { Random } from "../base/random.js";
import type { Environment } from "../humans/panels.js";
import type { Store } from "../store/store.js";
import type { Study } from "../study/study.js";

/** What every part of the web application shares. */
export interface WebContext {
  store: Store;
  /** The served studies by id, each in the revision that new participants get. */
  studies: Map<string, Study>;
  /** The folder in which the dashboard makes the folders of new studies. */
  workspace: string;
  /** The path prefix that every link starts with: empty, or such as `/surveys`. */
  base: string;
  /** The address at which people reach the server through a proxy, without a closing slash. */
  publicUrl: string | null;
  /** Whether people at other computers can reach the server. */
  isPublic: boolean;
  /** How many proxies stand in front, whose X-Forwarded headers are believed. */
  proxies: number;
  /** How often a minute one address may open the studies' links, and how often it may start. */
  rateLimit: number;
  environment: Environment;
  now(): Date;
  random: Random;
  /** Never give it a URL, an address or anything that a visitor sent. */
  log(line: string): void;
}

export const studyPath = (base: string, study: string) => `${base}/s/${study}`;

/** A participant's personal link. */
export const participantPath = (base: string, study: string, token: string) => `${studyPath(base, study)}/p/${token}`;
