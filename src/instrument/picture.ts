import { imageDimensionsFromData } from "image-dimensions";
import { digest } from "../base/digest.js";
import { UserError } from "../base/user-error.js";

export interface Picture {
  digest: string;
  mediaType: "image/png" | "image/jpeg";
  bytes: Uint8Array;
}

/** Accepts only PNG and JPEG, which every model provider reads, so that people and models see the same file. */
export function pictureOf(bytes: Uint8Array, name: string): Picture {
  const mediaType = mediaTypeOf(bytes);
  if (!mediaType) throw new UserError(`${name} is neither a PNG nor a JPEG picture.`);
  return { digest: digest(bytes), mediaType, bytes };
}

export function mediaTypeOf(bytes: Uint8Array): Picture["mediaType"] | null {
  const signature = Buffer.from(bytes.subarray(0, 4)).toString("hex");
  if (signature === "89504e47") return "image/png";
  return signature.startsWith("ffd8ff") ? "image/jpeg" : null;
}

/** A PNG's size, so that the page reserves its space and the answers do not shift when it loads. */
export function sizeOf({ mediaType, bytes }: Picture) {
  // The library copies its input, so it is given only the header.
  return mediaType === "image/png" ? imageDimensionsFromData(bytes.subarray(0, 64)) : undefined;
}
