export { analyse } from "./analysis/analyse.js";
export { consistencyRate } from "./analysis/consistency/tables.js";
export type { Dataset, ModelRespondent, Participant, Respondent, Setup } from "./analysis/dataset.js";
export {
  type CheckedDecision as CheckedStanding,
  checkedDecisions as standingDecisions,
  finalSetups,
} from "./analysis/protocol/decisions.js";
export type { Results } from "./analysis/results.js";
export { rankBySae, type SaeRanking } from "./analysis/sae/sae.js";
export type { Cell, Column, Row, Table } from "./analysis/table.js";
export { UserError } from "./base/user-error.js";
export { prepareJudges, rereadVerdicts, runJudges } from "./coding/judge/judge.js";
export { type JudgeChoices, planJudges } from "./coding/judge/judge-plan.js";
export { drawSubsample } from "./coding/subsample.js";
export { readDataset } from "./dataset/read-dataset.js";
export { loadWriters } from "./dataset/writers.js";
export { type ImportOutcome, type ImportRequest, importFile } from "./humans/import/import-file.js";
export { describeImport, type ImportReport } from "./humans/import/report.js";
export type { Item } from "./instrument/item.js";
export type { Page, Questionnaire } from "./instrument/questionnaire.js";
export { questionnaire } from "./instrument/questionnaire.js";
export { type Score, scoreOf } from "./instrument/score.js";
export type { Scale, Value } from "./instrument/variable.js";
export { type BatchReport, readBatch } from "./models/batch/read-batch.js";
export { type BatchOptions, writeBatch } from "./models/batch/write-batch.js";
export type { RunOptions } from "./models/calls/run-options.js";
export { answerReader } from "./models/forms/answer-reader.js";
export { type MadePersonas, makePersonas, type PersonaRequest } from "./models/made-personas/make-personas.js";
export { readPersonas } from "./models/personas.js";
export { type PlanChoices, planSetups } from "./models/plan.js";
export { promptFor } from "./models/prompts/prompt.js";
export { type ModelSpec, modelSpec } from "./models/providers/model-spec.js";
export { readModelsFile } from "./models/providers/models-file.js";
export {
  type ChoiceLayout,
  type ChoiceQuestion as Choice,
  parseChoice,
  parseRating,
  type RatingScale,
  type Reading,
} from "./models/reading/index.js";
export { type ModelReply, streamReplies } from "./models/replies.js";
export { estimateStudy, prepareStudy, rereadAnswers, runStudy, type StudyResult } from "./models/run-study.js";
export type { PlannedSetup } from "./models/setups/planned-setup.js";
export { readStatus, type SetupStatus, type StudyStatus } from "./models/status.js";
export type { ProtocolRequest } from "./protocol/candidates.js";
export { type Forecast, forecastProtocol } from "./protocol/forecast.js";
export { overrideDecision, restoreDecision } from "./protocol/override.js";
export {
  type ProtocolOptions,
  type ProtocolOutcome,
  runProtocol,
} from "./protocol/run-protocol.js";
export { embedExplanations } from "./protocol/semantic-consistency.js";
export { type ExportOptions, exportStudy, readResults, renderReport } from "./report/export-study.js";
export { copyDatabase } from "./store/engines/copy.js";
export { openStore, type Store } from "./store/store.js";
export { type Codebook, chooseCodebook } from "./study/codebook.js";
export { loadStudy } from "./study/load.js";
export type { Study } from "./study/study.js";
