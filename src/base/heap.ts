import { setFlagsFromString } from "node:v8";

/**
 * Makes V8 collect garbage sooner, in a process that runs a job. A long run keeps about 70 MB in use, but by default
 * its garbage grows to 500 MB, which a local model needs. The flag affects the whole process, so the library never
 * sets it.
 */
export function collectSooner(): void {
  setFlagsFromString("--heap-growing-percent=40");
}
