/** The tasks that a TaskRunner can run, loaded lazily. Each takes the store, a study, serialisable input and any upload. */
export const TASKS = {
  progress: async () => (await import("../people/progress.js")).readProgress,
  roster: async () => (await import("../people/roster.js")).readRoster,
  participant: async () => (await import("../people/roster.js")).readRecord,
  assignments: async () => (await import("../people/roster.js")).readAssignments,
  upload: async () => (await import("../people/upload.js")).importUpload,
  savePersonas: async () => (await import("../models/persona-tasks.js")).savePersonas,
  personas: async () => (await import("../models/persona-tasks.js")).describePersonas,
  setups: async () => (await import("../models/summaries.js")).runSummary,
  decisions: async () => (await import("../models/summaries.js")).protocolSummary,
  judges: async () => (await import("../models/summaries.js")).judgeSummary,
  estimate: async () => (await import("../../../jobs/estimate-job.js")).estimateJob,
  callsToSend: async () => (await import("../../../jobs/calls-left.js")).hasCallsToSend,
  explanations: async () => (await import("../results/explanation-list.js")).explanationPage,
  report: async () => (await import("../results/files.js")).makeReport,
  simulatedReport: async () => (await import("../results/simulated-report.js")).makeSimulatedReport,
  export: async () => (await import("../results/files.js")).writeExport,
  plan: async () => (await import("../results/files.js")).writePlan,
  package: async () => (await import("../results/files.js")).writeReplication,
  payments: async () => (await import("../results/files.js")).writePayments,
  backup: async () => (await import("../results/files.js")).writeBackup,
};

export type TaskName = keyof typeof TASKS;
type Task<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>;
export type TaskInput<Name extends TaskName> = Parameters<Task<Name>>[2];
export type TaskOutput<Name extends TaskName> = Awaited<ReturnType<Task<Name>>>;

export type TaskAnswer = { output: unknown } | { error: string; mendable: boolean };
