import { z } from "zod";
import { readPicture } from "../../store/calls/calls.js";
import { readCalls } from "../../store/calls/dispatch.js";
import type { StoredCallState } from "../../store/calls/tables.js";
import type { Db } from "../../store/tables.js";
import { answerReader } from "../forms/answer-reader.js";
import type { Image, Settings } from "../providers/provider.js";
import type { Draw } from "./call.js";

/** A stored call with its next draw, which is owed if `state` is pending. */
export interface StoredDraw extends Draw {
  /** As `modelKey` gives it. */
  model: string;
  state: StoredCallState;
}

const storedSettings: z.ZodType<Settings> = z.looseObject({ temperature: z.number(), maxTokens: z.number() });
const storedImages = z.array(z.string());
const storedSchema = z.record(z.string(), z.unknown()).optional();

/** Rebuilds calls for a process that has only their ids. It keeps the pictures, which many calls share. */
export class StoredDraws {
  private readonly pictures = new Map<string, Image>();

  constructor(private readonly db: Db) {}

  /** In the order in which they were planned. An id that the database lacks is left out. */
  async read(ids: string[]): Promise<StoredDraw[]> {
    const draws: StoredDraw[] = [];
    for (const row of ids.length > 0 ? await readCalls(this.db, ids) : []) {
      const images: Image[] = [];
      for (const digest of storedImages.parse(JSON.parse(row.images))) images.push(await this.picture(digest));
      const prompt = {
        digest: row.digest,
        system: row.system_text,
        user: row.user_text,
        images,
        constraint: storedSchema.parse(row.reply_schema === null ? undefined : JSON.parse(row.reply_schema)),
        form: JSON.parse(row.form),
      };
      const { id, repeat, number, model, state } = row;
      const settings = storedSettings.parse(JSON.parse(row.settings));
      // The store does not say whose words a prompt holds, so any call but an answer to the study may be erased.
      const erasable = row.reader !== answerReader.name;
      const call = { id, prompt, settings, repeat, maxAttempts: row.max_attempts, erasable };
      draws.push({ call, number, attempt: row.attempt + 1, model, state });
    }
    return draws;
  }

  private async picture(digest: string): Promise<Image> {
    const picture = this.pictures.get(digest) ?? (await readPicture(this.db, digest));
    this.pictures.set(digest, picture);
    return picture;
  }
}
