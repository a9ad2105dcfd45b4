import { digest } from "../base/digest.js";
import { UserError } from "../base/user-error.js";

export interface Picture {
  digest: string;
  mediaType: "image/png" | "image/jpeg";
  bytes: Uint8Array;
}

/** Only PNG and JPEG are read by every provider, and people must see the same pixels as models. */
export function pictureOf(bytes: Uint8Array, name: string): Picture {
  const signature = Buffer.from(bytes.subarray(0, 4)).toString("hex");
  if (signature === "89504e47") return { digest: digest(bytes), mediaType: "image/png", bytes };
  if (signature.startsWith("ffd8ff")) return { digest: digest(bytes), mediaType: "image/jpeg", bytes };
  throw new UserError(`${name} is neither a PNG nor a JPEG picture.`);
}
