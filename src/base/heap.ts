import { setFlagsFromString } from "node:v8";

/**
 * Where memory is plentiful, V8 lets its heap grow to four times what is in use before it collects. An export holds
 * every answer and makes much garbage, so that would be a gigabyte for 100,000 people. This holds for the whole
 * process, so it is for a command to call, and not for the library.
 */
export function collectSooner(): void {
  setFlagsFromString("--heap-growing-percent=40");
}
