import { pipeline } from "node:stream/promises";
import { MessageChannel } from "node:worker_threads";
import { Busboy } from "@fastify/busboy";
import type { RequestHandler } from "express";
import { z } from "zod";

import { UserError } from "../../base/user-error.js";
import { refusal } from "./forms.js";

/** Enough for the largest importable data file plus its column mapping. */
const MAX_MEGABYTES = 52;
/** For all that is not a file. Text is copied many times over, and the longest, a study file, has at most 2 MB. */
const MAX_TEXT_MEGABYTES = 5;

/**
 * Puts a multipart form's fields and files in `request.body`. They stay in memory and reach no disk. A file's bytes are
 * freed once the response is sent, so copy any that must last longer.
 */
export const uploadBody: RequestHandler = async (request, response, next) => {
  if (!request.is("multipart/form-data")) return next();
  const advice = request.path.endsWith("/import") ? "Import the rows in parts." : "Go back and choose a smaller file.";
  const tooLarge = () => refusal(413, `The upload is over ${MAX_MEGABYTES} MB. ${advice}`);
  const length = Number(request.get("Content-Length") ?? MAX_MEGABYTES * 1e6);
  if (length > MAX_MEGABYTES * 1e6) throw tooLarge();
  // The files go into one buffer, one after another, since joining their chunks at the end would hold them twice.
  const room = Buffer.alloc(length);
  // Not on "close", which also comes when the browser leaves while a route is still reading the file.
  response.on("finish", () => freeBuffer(room));
  let filled = 0;
  async function* limited() {
    let size = 0;
    for await (const piece of request.iterator({ destroyOnReturn: false })) {
      size += piece.length;
      if (size > MAX_MEGABYTES * 1e6) throw tooLarge();
      if (size - filled > MAX_TEXT_MEGABYTES * 1e6)
        throw refusal(413, `The text in the form is over ${MAX_TEXT_MEGABYTES} MB. Go back and shorten it.`);
      yield piece;
    }
  }

  const entries = new Map<string, unknown>();
  try {
    const headers = { "content-type": request.get("Content-Type") ?? "" };
    const form = new Busboy({ headers, limits: { fieldSize: Infinity, fields: Infinity, parts: Infinity } });
    form.on("field", (field, value) => entries.set(field, value));
    let files = Promise.resolve();
    form.on("file", (field, stream, name) => {
      stream.on("error", (error) => form.destroy(error));
      files = files.then(async () => {
        const start = filled;
        for await (const piece of stream) filled += piece.copy(room, filled);
        entries.set(field, { name, bytes: room.subarray(start, filled) });
      });
      // Safe to ignore: one of the awaits below throws too.
      files.catch(() => {});
    });
    await pipeline(limited, form);
    await files;
  } catch (error) {
    throw error instanceof UserError ? error : refusal(400, "The upload arrived damaged. Send it again.");
  }
  request.body = Object.fromEntries(entries);
  next();
};

/**
 * Frees the memory of a buffer from `Buffer.alloc` at once, which leaves it and every part of it empty. The garbage
 * collector would keep one large upload until the next has arrived.
 */
function freeBuffer({ buffer }: Buffer<ArrayBuffer>): void {
  // A closed port drops what is transferred to it. Node 20 lacks `buffer.transfer(0)`, which does the same.
  const { port1 } = new MessageChannel();
  port1.close();
  port1.postMessage(null, [buffer]);
}

const upload = z.object({ name: z.string().min(1), bytes: z.instanceof(Buffer) });

export function uploadedFile(body: Record<string, unknown> | undefined, name: string) {
  return upload.safeParse(body?.[name]).data;
}
