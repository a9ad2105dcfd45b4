import express, { type Router } from "express";
import type { WebContext } from "../../context.js";
import type { TaskRunners } from "../background/task-runner.js";
import type { Check } from "./open-draft.js";

export function trialRoutes(_context: WebContext, _check: Check, _runners: TaskRunners): Router {
  return express.Router();
}
