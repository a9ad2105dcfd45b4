/** An error that the researcher can mend. Its message names the cause and the place, and is shown as it is. */
export class UserError extends Error {
  override name = "UserError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
