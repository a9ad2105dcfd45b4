import { messageOf } from "../base/user-error.js";
import { deletionFollower } from "../editor/deletion.js";
import { followPublications, inForce, publishAtStart } from "../editor/published.js";
import { clearLeftovers } from "../editor/study-files.js";
import { publishTarget } from "../editor/target.js";
import { requireExitUrls } from "../humans/panels.js";
import { readStoredTarget } from "../store/participants/places.js";
import { requireJoinable } from "../store/studies.js";
import type { WebContext } from "./context.js";

const FOLLOW_MS = 1000;

export async function requireServable({ store, studies, environment }: WebContext): Promise<void> {
  for (const named of studies.values()) {
    const study = await inForce(store.reader, named, () => {});
    requireExitUrls(study, environment);
    await requireJoinable(store.reader, study);
  }
}

/** Publishes the studies that the server was started with, and cleans up after an earlier server. */
export async function goLive(context: WebContext): Promise<void> {
  const { store, studies, workspace, log } = context;
  await clearLeftovers(store.reader, workspace, studies.values());
  for (const named of [...studies.values()]) {
    const study = await publishAtStart(store, named, context.now(), log);
    studies.set(study.id, study);
    const target = await readStoredTarget(store.reader, study.id);
    if (target === null) continue;
    const saved = await publishTarget(context, study, target);
    log(`The target of ${study.id} is still ${target}, as was set under Recruiting. ${saved}`.trim());
  }
}

export async function pollPublications(context: WebContext) {
  const { store, studies, environment, log } = context;
  const followDeletions = await deletionFollower(context);
  let [stopped, lastFailure] = [false, ""];
  /** Never throws. On failure the server keeps its current studies. */
  async function catchUp() {
    try {
      await followDeletions();
      for (const study of await followPublications(store.reader, studies)) requireExitUrls(study, environment);
      lastFailure = "";
    } catch (error) {
      if (!stopped && messageOf(error) !== lastFailure) log(`In looking for published studies: ${messageOf(error)}`);
      lastFailure = messageOf(error);
    }
  }
  const timer = setTimeout(async () => {
    await catchUp();
    if (!stopped) timer.refresh();
  }, FOLLOW_MS).unref();
  return {
    catchUp,
    stop() {
      stopped = true;
      clearTimeout(timer);
    },
  };
}
