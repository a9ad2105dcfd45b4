import { digest } from "../../base/digest.js";
import { readPeaks } from "../../store/spending/usage-peaks.js";
import type { Db } from "../../store/tables.js";
import { modelKey } from "../calls/call.js";
import { costOf, type ModelSpec, priceOf } from "../providers/model-spec.js";
import type { Reply } from "../providers/provider.js";
import { type RequestSize, TOKENS_PER_PICTURE, textTokens } from "./cost.js";

/** No tokenizer of ordinary text is denser than this. */
const DENSE_BYTES_PER_TOKEN = 2;
/**
 * Providers count up to about 5,000 tokens for a picture. A cheap model may count far more, so that a picture costs what
 * it does on a dear one, which is under a cent: gpt-4o-mini counts 2,833 and 5,667 for each of up to eight tiles.
 */
const UNSEEN_PICTURE = { fewestTokens: 5000, mostTokens: 2833 + 8 * 5667, usd: 0.01 };

const ofPictures = ({ pictures }: RequestSize) => `pictures ${digest(pictures.join())}`;
/** A corrected price starts this measure anew. */
const ofCharge = (model: ModelSpec) => `charge over price ${priceOf(model)?.input}/${priceOf(model)?.output}`;

export function isFree(model: ModelSpec): boolean {
  const price = priceOf(model);
  return price !== null && price.input + price.output === 0;
}

/** What a reply shows of how its provider counts and charges, for `raisePeaks`. */
export function measuresOf(model: ModelSpec, size: RequestSize, usage: Reply["usage"]): [string, number][] {
  if (isFree(model) && !usage.costUsd) return [];
  const { inputTokens, outputTokens, costUsd } = usage;
  const seen: [string, number][] = [["output over allowance", (outputTokens ?? 0) - size.allowance]];
  if (size.pictures.length === 0) {
    const dense = textTokens(size, DENSE_BYTES_PER_TOKEN);
    seen.push(["input over text", (inputTokens ?? 0) - dense], ["input per text", (inputTokens ?? 0) / dense]);
  } else if (inputTokens === null) seen.push(["picture", 0]);
  else {
    const tokens = inputTokens - textTokens(size);
    seen.push([ofPictures(size), tokens], ["picture", tokens / size.pictures.length]);
  }
  const priced = costOf(model, { ...usage, costUsd: null });
  if (costUsd !== null) seen.push(priced ? [ofCharge(model), costUsd / priced] : [`flat ${ofCharge(model)}`, costUsd]);
  return seen;
}

/** What a model's requests can cost, by its price and by all that its provider has reported so far. */
export class Tariff {
  constructor(
    private readonly model: ModelSpec,
    private readonly peaks = new Map<string, number>(),
  ) {}

  /** It holds for requests of these sizes. */
  static async read(db: Db, model: ModelSpec, sizes: RequestSize[]): Promise<Tariff> {
    const general = ["output over allowance", "input over text", "input per text", "picture"];
    const pictures = sizes.filter((size) => size.pictures.length > 0).map(ofPictures);
    const measures = [...general, ofCharge(model), `flat ${ofCharge(model)}`, ...pictures];
    return new Tariff(model, await readPeaks(db, modelKey(model), measures));
  }

  /** Whether any reply has shown how requests of this kind are charged. */
  knows({ pictures }: RequestSize): boolean {
    return this.peaks.has(pictures.length > 0 ? "picture" : "output over allowance");
  }

  likelyInputTokens(size: RequestSize): number {
    return textTokens(size) + Math.round(this.pictureTokens(size, this.peak("picture") || TOKENS_PER_PICTURE));
  }

  /** If its text is dense and its reply uses every token allowed. Null without a price. */
  mostUsd(size: RequestSize): number | null {
    const { fewestTokens, mostTokens, usd } = UNSEEN_PICTURE;
    const unseen = Math.max(fewestTokens, Math.min(mostTokens, (usd * 1e6) / (priceOf(this.model)?.input ?? 0)));
    const dense = textTokens(size, DENSE_BYTES_PER_TOKEN);
    const text = Math.max(dense + this.peak("input over text"), dense * this.peak("input per text"));
    const priced = costOf(this.model, {
      inputTokens: text + this.pictureTokens(size, Math.max(unseen, this.peak("picture"))),
      outputTokens: size.allowance + this.peak("output over allowance"),
      costUsd: null,
    });
    if (priced === null) return null;
    const charge = ofCharge(this.model);
    return Math.max(priced * Math.max(1, this.peak(charge)), this.peak(`flat ${charge}`));
  }

  private pictureTokens(size: RequestSize, eachUnseen: number): number {
    return size.pictures.length === 0 ? 0 : (this.peaks.get(ofPictures(size)) ?? size.pictures.length * eachUnseen);
  }

  private peak(measure: string): number {
    return this.peaks.get(measure) ?? 0;
  }
}
