import { digest, versionOf } from "../../../base/digest.js";
import { type ImportRequest, importFile } from "../../../humans/import/import-file.js";
import { describeImport } from "../../../humans/import/report.js";
import type { Store } from "../../../store/store.js";
import type { Study } from "../../../study/study.js";

interface Upload extends Pick<ImportRequest, "simulated" | "encoding" | "overlap" | "model" | "twins"> {
  fileName: string;
  map: string;
  /** Hashes of the data file and column mapping from the previous upload, separated by a space. */
  shown: string;
  /** The hash of the file and settings that the dry run checked. The import runs only if they are unchanged. */
  confirmed: string;
}

/** Browsers send a text area's lines with CRLF. */
const digestOfMap = (text: string) => digest(text.replaceAll("\r", "").trim());

export async function importUpload(store: Store, study: Study, upload: Upload, bytes: Uint8Array) {
  const { simulated, encoding, model, confirmed } = upload;
  const file = { name: upload.fileName, bytes };
  const fileDigest = digest(file.bytes);
  const [shownFile, shownMap] = upload.shown.split(" ");
  const isNewFile = upload.shown !== "" && shownFile !== fileDigest;
  // Drop the previous file's column mapping when a new file is uploaded, unless the user edited it.
  const earlierMap = isNewFile && shownMap === digestOfMap(upload.map) ? upload.map : "";
  const map = earlierMap ? "" : upload.map;
  const overlap = isNewFile ? undefined : upload.overlap;
  const twins = isNewFile || !model ? undefined : upload.twins;

  const fingerprint = (text: string) =>
    versionOf([fileDigest, digestOfMap(text), simulated, encoding, overlap, model, twins]);
  const outcome = await importFile(store, {
    ...{ study, file, simulated, encoding, overlap, model, twins },
    map: map.trim() ? { name: "the map", bytes: Buffer.from(map) } : undefined,
    dryRun: confirmed !== fingerprint(map),
  });
  const text = outcome.draft ?? map;
  const shown = `${fileDigest} ${digestOfMap(text)}`;
  const read = { map: text, drafted: outcome.draft !== null, shown, earlierMap, overlap, twins };
  if (outcome.outcome === "refused") return { ...outcome, ...read, step: "refused" };
  // A dry run's description ends with lines about cell values. Drop them: the page has a table for those.
  const { length } = describeImport(outcome.report);
  return {
    ...read,
    step: outcome.outcome,
    checked: fingerprint(text),
    report: outcome.report,
    sentences: describeImport(outcome.report, { dryRun: outcome.outcome === "previewed" }).slice(0, length),
  };
}
