import type { MessagePort } from "node:worker_threads";
import type { Study } from "../../../study/study.js";
import type { WebContext } from "../../context.js";
import type { FailedSaves } from "../../failed-saves.js";

/** A study and its file's path, sent separately since copying a study between threads loses the path. */
interface ServedStudy {
  study: Study;
  file: string | undefined;
}

export interface ThreadData {
  database: string;
  studies: ServedStudy[];
  settings: Omit<WebContext, "store" | "studies" | "now" | "random" | "log">;
}

export type ToThread =
  | { kind: "request"; port: MessagePort; address: string | undefined; failedSaves: FailedSaves | undefined }
  | { kind: "close" };

export type FromThread =
  { kind: "ready" } | { kind: "log"; line: string } | ({ kind: "serve" } & ServedStudy) | { kind: "drop"; id: string };
