import { digest } from "../base/digest.js";

/** What is stored in place of an imported id that could identify someone. */
export function maskedId(study: string, given: string): string {
  return `p-${digest(`${study}\n${given}`).slice(0, 16)}`;
}
