import { MAX_PICTURE_MEGABYTES } from "../study/load.js";

const MAX_REDIRECTS = 3;
const SECONDS_EACH = 30;
/** The paths under which surveys show the pictures of a Qualtrics library. */
const GRAPHIC_PATH = /^\/(CP|ControlPanel|WRQualtricsControlPanel(_rel)?)\/Graphic\.php$/i;

/** Whether an address is one of Qualtrics's own for pictures. A survey file must not make us call anything else. */
function isQualtricsPicture(url: URL): boolean {
  const plain = url.protocol === "https:" && !url.port && !url.username && !url.password;
  return plain && /(^|\.)qualtrics\.com$/.test(url.hostname) && GRAPHIC_PATH.test(url.pathname);
}

/** The bytes at a picture address of Qualtrics, or why there are none. */
export async function downloadPicture(
  address: URL,
  deadline: AbortSignal,
  send: typeof fetch,
): Promise<{ bytes: Uint8Array } | { why: string }> {
  if (!isQualtricsPicture(address)) return { why: "only pictures kept at Qualtrics are downloaded" };
  const timeout = AbortSignal.timeout(SECONDS_EACH * 1000);
  const signal = AbortSignal.any([deadline, timeout]);
  try {
    for (let url = address, redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const response = await send(url, { redirect: "manual", signal });
      if (response.ok) return await bodyOf(response);
      await response.body?.cancel();
      const location = response.headers.get("location");
      if (!location || response.status >= 400) return { why: `Qualtrics answered with error ${response.status}` };
      url = new URL(location, url);
      if (!isQualtricsPicture(url)) break;
    }
    return { why: "Qualtrics sent the download on to an address that is not followed" };
  } catch {
    return {
      why: deadline.aborted || timeout.aborted ? "the download took too long" : "Qualtrics could not be reached",
    };
  }
}

async function bodyOf({ body }: Response) {
  const pieces: Uint8Array[] = [];
  let size = 0;
  for await (const piece of body ?? []) {
    size += piece.length;
    if (size > MAX_PICTURE_MEGABYTES * 1e6) return { why: `the download is larger than ${MAX_PICTURE_MEGABYTES} MB` };
    pieces.push(piece);
  }
  return { bytes: Buffer.concat(pieces) };
}
