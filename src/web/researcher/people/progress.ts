import { groupBy } from "../../../base/group-by.js";
import type { Origin } from "../../../base/origin.js";
import { activeSince } from "../../../humans/recruitment.js";
import { quantile } from "../../../stats/descriptives.js";
import { type ParticipantRow, pageOrderOf } from "../../../store/participants/visits.js";
import { participantsIn } from "../../../store/samples/participants.js";
import type { Store } from "../../../store/store.js";
import { editionAnswered } from "../../../study/languages/answered.js";
import { allVersions } from "../../../study/languages/editions.js";
import { severalLanguages } from "../../../study/languages/variable.js";
import { countedVisits, type Standing, standingOf } from "../../../study/standing.js";
import type { Study } from "../../../study/study.js";

const FUNNEL_PAGES = 10;

export async function readProgress(store: Store, study: Study, { origin, now }: { origin: Origin; now: Date }) {
  const visits = await participantsIn(store.reader, { study: study.id, version: allVersions(study), origin });
  const everyone = countedVisits(visits);
  const since = activeSince(study, now).toISOString();
  const tally = (people: ParticipantRow[]) => {
    const by = groupBy(people, standingOf);
    const count = (standing: Standing) => by.get(standing)?.length ?? 0;
    const active = by.get("unfinished")?.filter(({ active_at }) => (active_at ?? "") > since).length ?? 0;
    return {
      all: people.length,
      finished: count("finished"),
      active,
      dropped: count("unfinished") - active,
      screenedOut: count("screened_out"),
      full: count("full"),
      withdrawn: count("withdrawn"),
    };
  };
  const byCondition = (people: ParticipantRow[]) =>
    study.conditions.map(({ id, label }) => ({ label, ...tally(people.filter(({ condition }) => condition === id)) }));

  const stratified = everyone.filter(({ stratum, condition }) => stratum !== null && condition !== null);
  const { compare } = new Intl.Collator("en", { numeric: true });
  const order = (stratum: string) => stratum.replace(/(^|\/)under /g, "$10 ");
  return {
    total: tally(everyone),
    finishedAndWithdrew: tally(everyone.filter(({ status }) => status === "withdrawn")).finished,
    imported: tally(everyone.filter(({ source }) => source === "import")),
    conditions: byCondition(everyone),
    languages: severalLanguages(study).map((language) => {
      const people = everyone.filter(({ version }) => editionAnswered(study, version).definition.language === language);
      return { language, ...tally(people), conditions: byCondition(people) };
    }),
    strata: [...groupBy(stratified, ({ stratum }) => stratum ?? "")]
      .sort(([a], [b]) => compare(order(a), order(b)))
      .map(([stratum, people]) => ({ stratum, ...tally(people), conditions: byCondition(people) })),
    // Withdrawn and imported participants have no record of how far they got.
    funnel: funnelOf(everyone.filter(({ source, status }) => source === "survey" && status !== "withdrawn")),
    medianSeconds: medianSeconds(everyone),
  };
}

/** The drop-out funnel. Pages are counted by position in each person's page order. */
function funnelOf(people: ParticipantRow[]): { label: string; reached: number }[] {
  const assigned = people.flatMap((person) => {
    if (person.condition === null || person.status === "screened_out") return [];
    const order = pageOrderOf(person) ?? [];
    const finished = person.status === "complete";
    return { finished, pages: order.length, saved: finished ? Infinity : order.indexOf(person.next_page ?? "") };
  });
  const pages = assigned.reduce((most, person) => Math.max(most, person.pages), 0);
  const step = Math.ceil(pages / FUNNEL_PAGES);
  // No last page is stored for people screened out mid-survey, so they are subtracted before page 1.
  const screened = people.filter(({ status, condition }) => status === "screened_out" && condition !== null).length;
  const funnel = [
    { label: "Consented", reached: people.length },
    { label: "Assigned", reached: assigned.length + screened },
    ...(screened > 0 ? [{ label: "Not screened out later", reached: assigned.length }] : []),
  ];
  for (let page = 1; page < pages; page += step)
    funnel.push({ label: `Saved page ${page}`, reached: assigned.filter(({ saved }) => saved >= page).length });
  return [...funnel, { label: "Finished", reached: assigned.filter(({ finished }) => finished).length }];
}

function medianSeconds(people: ParticipantRow[]): number | null {
  const times = people.flatMap(({ started_at, finished_at }) =>
    started_at && finished_at ? (Date.parse(finished_at) - Date.parse(started_at)) / 1000 : [],
  );
  return times.length > 0 ? quantile(times, 0.5) : null;
}
