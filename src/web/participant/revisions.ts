import { listEditions, readStudy } from "../../store/studies.js";
import { offeredEditions } from "../../study/languages/editions.js";
import { type Study, withCorrections } from "../../study/study.js";
import type { WebContext } from "../context.js";

export type FindRevision = (study: string, revision: string) => Promise<Study | undefined>;

/** The study as a participant began it, but with today's recruiting settings and list of minor corrections. */
function withLiveRecruiting(begun: Study, live: Study): Study {
  const { target, idleMinutes } = live.definition.fielding;
  const fielding = { ...begun.definition.fielding, target, idleMinutes };
  return withCorrections({ ...begun, definition: { ...begun.definition, fielding } }, live.definition.corrections);
}

/** Loads a study as it was when someone started it, so that edits never change a survey under way. */
export function revisionFinder({ store, studies }: WebContext): FindRevision {
  const loaded = new Map<string, { begun: Study; live: Study; study: Study }>();
  return async (id, revision) => {
    const live = studies.get(id);
    if (!live) return undefined;
    const key = `${id}/${revision}`;
    const known = loaded.get(key);
    if (known?.live === live) return known.study;
    const current = offeredEditions(live).find((edition) => edition.revision === revision);
    let begun = current ?? known?.begun;
    if (!begun && (await listEditions(store.reader, id)).some((row) => row.revision === revision))
      begun = await readStudy(store.reader, revision);
    if (!begun) return undefined;
    const study = current ?? withLiveRecruiting(begun, live);
    loaded.set(key, { begun, live, study });
    return study;
  };
}
