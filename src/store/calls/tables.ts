import type { Generated } from "kysely";
import type { Origin } from "../../base/origin.js";

export type ReplyState = "rated" | "refused" | "blocked" | "cut_off" | "unreadable";
export type StoredCallState = ReplyState | "failed" | "pending";

export interface CallTables {
  /** Stored separately from the prompts, since many prompts share one long system message. */
  system_messages: { digest: string; text: string };
  /** Stored once, however many models, settings and repeats use them. */
  prompts: {
    number: Generated<number>;
    digest: string;
    system_message: string | null;
    user_text: string;
    /** JSON: the pictures' digests, which are keys of the table `contents`. */
    images: string;
    reply_schema: string | null;
    /** JSON: what is needed to parse a reply, such as the rating scale. */
    form: string;
    /** In a chat: the previous prompt's digest, and the model's reply to it. So no history is stored twice. */
    follows: Generated<string | null>;
    after_reply: Generated<string | null>;
    /**
     * If the prompt holds a participant's answers: the id of the `setups` row with which it is erased. Such a prompt
     * and its system message are never shared.
     */
    owner: Generated<string | null>;
  };
  calls: {
    number: Generated<number>;
    id: string;
    /** The study that first planned it, whose budget pays. */
    study: string;
    /** PROVIDER:NAME, and the deployment if there is one. */
    model: string;
    prompt: number;
    settings: string;
    repeat: number;
    max_attempts: number;
    reader: string;
    reader_version: number;
    /** Stays `pending` after an unreadable reply, while attempts are left. */
    state: StoredCallState;
    /** The attempt to analyse: the first with a readable reply, else the last. 0 before any. */
    attempt: number;
    error: string | null;
  };
  /** One row for each model reply, with its parsed answer. Long texts are in `replies`, so this table scans quickly. */
  attempts: {
    call: number;
    attempt: number;
    received_at: string;
    finish: "finished" | "cut_off" | "blocked" | "refused" | "other";
    raw_finish: string | null;
    reported_model: string | null;
    host: string | null;
    input_tokens: number | null;
    output_tokens: number | null;
    usd: number | null;
    state: ReplyState;
    /** The answer as the prompt showed it: a reversed scale is not mapped back, and a choice is its option's index. */
    value: string | null;
    reason: string | null;
    distribution: string | null;
    /** The number of words of the explanation in `replies`. */
    words: number;
  };
  replies: {
    call: number;
    attempt: number;
    explanation: string;
    text: string;
    reasoning: string | null;
    /** JSON: the request's settings as sent, with the seed. */
    sent: string;
    logprobs: string | null;
    raw: string;
  };
  setups: {
    number: Generated<number>;
    id: string;
    study: string;
    revision: string;
    version: string;
    origin: Origin;
    model: string;
    /**
     * The model's label or id. If that is taken, `profile_name` appends the model's settings. If that is taken too,
     * `name` appends an edit number.
     */
    label: string;
    /** Identifies the model together with its settings from the models file and the command line. */
    profile: string;
    profile_name: string;
    name: string;
    role: string;
    role_text: string | null;
    variant: string;
    scale: "numbered" | "reversed" | "words";
    temperature: number;
    images: number;
    settings: string;
    traits: string;
    caveats: string;
    /** 1 if the model was known, when planned, to reject or ignore the temperature. */
    own_temperature: Generated<number>;
    /** The most repetitions of the questionnaire that any run has planned. */
    repeats: number;
    calls_per_repeat: number;
    /** The id computed from the current prompts. If an upgrade changed them, exports and codes keep the old `id`. */
    planned_id: Generated<string | null>;
    /** Salts the call ids if an earlier persona (a person for the model to play) has the same text. */
    drawn_as: Generated<string | null>;
    asking: Generated<"item" | "conversation" | "questionnaire">;
    /** JSON: the row of a personas file that describes whom the model plays. Null if no such file was used. */
    persona: Generated<string | null>;
    /** The experimental condition of the person whom the model plays. Null if it answers all conditions. */
    assigned: Generated<string | null>;
    /** The participant whom the model imitates, if any. `role_text` then holds that person's answers. */
    twin_of: Generated<string | null>;
    /** JSON: what the imitated participant was shown, and those of their answers that the model is given. */
    twin: Generated<string | null>;
    /** Groups the rows that imitate different participants with the same model, settings and disclosed items. */
    sample: Generated<string | null>;
    /** The version of the prompt-building rules (`RULES_VERSION`) under which its calls were made or last checked. */
    rules_version: Generated<number>;
  };
  /** A model's passes through the questionnaire. A pass has a row only if it is randomised or skips planned calls. */
  respondents: {
    setup: number;
    condition: string;
    repeat: number;
    /** JSON: page ids. Null for all pages in the study file's order. */
    pages: string | null;
    /** JSON: the random placeholder values, and the orders of items and options. */
    details: string | null;
    /** How many of its planned calls were skipped by the questionnaire's branching. */
    unasked: number;
  };
  /** Links each question put to a model to its API call. Equal prompts share a call, even across study versions. */
  cells: {
    number: Generated<number>;
    setup: number;
    repeat: number;
    condition: string;
    item: string;
    call: number;
    /** The item's place, from 0, in a request of many items. */
    part: Generated<number | null>;
  };
  /** Questions that were put to a model with a faulty prompt. Their replies are kept, but not analysed. */
  set_aside_cells: Omit<CallTables["cells"], "part"> & {
    reason: "stimulus" | "conditions" | "options" | "persona" | "stimuli" | "persona_condition";
  };
  /** While its process lives, an unfinished run locks its model, so that no other run sends the same calls. */
  runs: {
    number: Generated<number>;
    study: string;
    model: string;
    machine: string;
    pid: number;
    started_at: string;
    active_at: string;
    finished_at: string | null;
    /** JSON: what the provider reported about its server and model. */
    server: string | null;
    stop_cause: string | null;
    stop_message: string | null;
    /** The queue that this run fills or works on. Null for a run that sends its calls itself. */
    queue: string | null;
    part: "filler" | "worker" | null;
    /** Under a budget: the most that the run's calls in flight can cost, and their number. */
    held_usd: number | null;
    held_calls: number | null;
  };
  /** The model names in a server's replies that have been accepted for each model. Any other name stops a run. */
  reported_models: { model: string; reported: string };
  /** Running totals. A reply whose cost is unknown adds to `assumed_usd` the most that it could have cost. */
  spending: { study: string; model: string; replies: number; usd: number; unknown_costs: number; assumed_usd: number };
  /** The model-selection protocol's decisions. Append-only, so that a replaced choice can still be reported. */
  decisions: {
    number: Generated<number>;
    study: string;
    version: string;
    origin: Origin;
    decided_at: string;
    /** JSON: what was to be decided, the choice, and the evidence. */
    content: string;
  };
  /** `definition` is a `CallConfig` as JSON: the study, reply parser and model, without URL or API key. */
  terms: { id: string; definition: string };
  /** One queue for each study, model and reply parser. Its calls wait in pg-boss under the same name. */
  queues: {
    name: string;
    study: string;
    model: string;
    terms: string;
    /** The run that last filled the queue. `calls` is how many it then held, less those later skipped. */
    filled_by: number;
    calls: number;
    budget_usd: number | null;
    pilot: number;
    accept_model_change: number;
    /** JSON: the groups of calls that have had a readable reply, so workers need not try them out first. */
    passed: string;
    /** Workers send nothing more from a closed queue. */
    closed: number;
    /** Why some of its calls were left pending. */
    stop_message: string | null;
  };
  similarities: {
    number: Generated<number>;
    setup: number;
    embedder: string;
    condition: string;
    item: string;
    /** A digest of the explanations, to detect changes. */
    texts: string;
    explanations: number;
    similarity: number;
  };
}
