import { remedy } from "../../base/remedy.js";

/** Why calls were left pending. */
export interface Stop {
  cause:
    | "key"
    | "model"
    | "quota"
    | "setting"
    /** The provider could not be opened, so nothing was sent. */
    | "unavailable"
    | "unreachable"
    | "busy"
    | "model_changed"
    /** They are out in batch files. */
    | "batch"
    | "pilot"
    | "budget"
    | "interrupted";
  message: string;
  advice: string;
}

export const RUN_AGAIN = `To send the rest, ${remedy("again")}.`;

export function modelChanged({ expected, reported }: { expected: string[]; reported: string }): Stop {
  return {
    cause: "model_changed",
    message: `The server now answers as "${reported}", and earlier as "${expected.join('", "')}". Its new replies are paid for, and are kept apart until you decide.`,
    advice: `If it is the same model, ${remedy("acceptModelChange")} uses them and goes on. If not, ${remedy("deployment")} starts anew. Once the earlier model is back, ${remedy("retryFailed")} asks it instead.`,
  };
}
