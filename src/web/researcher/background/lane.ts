export type { TaskRunners as Lanes } from "./task-runner.js";
