/** An option or action that an error message can recommend to the researcher. */
type Remedy =
  | "again"
  | "patience"
  | "constrained"
  | "noPilot"
  | "maxTokens"
  | "reasoningTokens"
  | "acceptModelChange"
  | "deployment"
  | "retryFailed"
  | "images"
  | "asking"
  | "variant"
  | "personas"
  | "records"
  | "weightColumn"
  | "traitColumns"
  | "confirmConsent"
  | "writers"
  | "baseUrl"
  | "embedderPrice"
  | "override"
  | "restore"
  | "status"
  | "run"
  | "protocol"
  | "collect"
  | "draw"
  | "readBatch"
  | "cancelBatch"
  | "decide";

/**
 * A placeholder for advice inside a message. The terminal replaces it with a flag or command, and the dashboard with a
 * field or page. `argument` is, for example, a study's id.
 */
export function remedy(name: Remedy, argument?: string): string {
  return `‹${name}${argument === undefined ? "" : ` ${argument}`}›`;
}

export type RemedyWords = Record<Remedy, string | ((argument: string) => string)>;

export function wordRemedies(message: string, words: RemedyWords): string {
  return message.replace(/‹(\w+)(?: ([\w-]+))?›/g, (mark, name: string, argument = "") => {
    const word = Object.hasOwn(words, name) ? words[name as Remedy] : mark;
    return typeof word === "string" ? word : word(argument);
  });
}
