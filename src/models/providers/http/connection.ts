import { Agent, errors, request } from "undici";
import { z } from "zod";
import { messageOf } from "../../../base/user-error.js";
import { lostReply, retry, withinDeadline } from "../deadline.js";
import { type Endpoint, type Environment, endpointOf, redact } from "../endpoint.js";
import { descriptorOf, type ModelSpec } from "../model-spec.js";
import type { Failure, Outcome } from "../provider.js";
import { type HttpAnswer, readBody } from "./failures.js";

/** OpenAI's client adds headers from OpenAI's own variables, which are no business of other servers. */
const plainHeaders = new Set(["accept", "authorization", "content-type", "user-agent"]);

/** A placeholder key such as "EMPTY" could be part of an answer, which must be stored as it was given. */
const SHORTEST_REAL_KEY = 8;
const LONGEST_MESSAGE = 600;
const LOOK_UP_MS = 5000;
const LARGEST_REPLY_MB = 64;
/** These come only once a connection has been made. */
const brokenOff = z.object({
  code: z.enum(["UND_ERR_SOCKET", "UND_ERR_RES_CONTENT_LENGTH_MISMATCH", "ECONNRESET", "EPIPE"]),
});

/**
 * The makers' clients write the request, and this carries it. Their view of a response drops the raw body, the
 * headers or an error's fields, each in its own way, so the response is kept from them and read by the adapter.
 */
export class Connection {
  readonly endpoint: Endpoint;
  /** Node's own limits would end a slow local call at 300 s. */
  private readonly agent = new Agent({
    headersTimeout: 0,
    bodyTimeout: 0,
    maxResponseSize: LARGEST_REPLY_MB * 2 ** 20,
  });

  constructor(
    private readonly spec: ModelSpec,
    env: Environment,
  ) {
    this.endpoint = endpointOf(spec, env);
  }

  /** `call` makes one request with the `fetch` that it is given. */
  async exchange(call: (send: typeof fetch) => Promise<unknown>, signal?: AbortSignal): Promise<HttpAnswer | Failure> {
    let result: HttpAnswer | Failure | undefined;
    let failure: unknown;
    try {
      await call(async (url, init) => {
        result = await withinDeadline(this.spec, signal, (within) => this.transfer(String(url), init, within)).catch(
          (error) => this.failureOf(error),
        );
        return new Response(null, { status: 204 });
      });
    } catch (error) {
      failure = error;
    }
    const advice = "Check this model's name and settings.";
    return result ?? { kind: "stop", cause: "setting", message: reasonOf(failure), advice };
  }

  /** One call to a model, read by its adapter. No secret is left in the outcome. */
  async send(
    call: (send: typeof fetch) => Promise<unknown>,
    read: (answer: HttpAnswer) => Outcome,
    signal: AbortSignal,
  ): Promise<Outcome> {
    const answer = await this.exchange(call, signal);
    const outcome = "kind" in answer ? answer : read(answer);
    return outcome.kind === "reply" ? outcome : { ...outcome, message: this.showable(outcome.message) };
  }

  /** A question about the server. Null if it is slow or does not answer in that shape, since no run depends on it. */
  async lookUp<T extends z.ZodType>(call: (send: typeof fetch) => Promise<unknown>, schema: T) {
    const answer = await this.exchange(call, AbortSignal.timeout(LOOK_UP_MS));
    return "kind" in answer || answer.status !== 200 ? null : readBody(answer.text, schema);
  }

  showable(message: string): string {
    // OpenAI quotes a wrong key with its middle starred out.
    const clean = redact(message, this.endpoint.secrets).replace(/[\w-]+\*{4,}[\w-]+/g, "[redacted]");
    return clean.length > LONGEST_MESSAGE ? `${clean.slice(0, LONGEST_MESSAGE)}…` : clean;
  }

  close(): Promise<void> {
    return this.agent.destroy();
  }

  private failureOf(error: unknown): Failure {
    const { url } = this.endpoint;
    if (error instanceof errors.ResponseExceededMaxSizeError) {
      const message = `The reply from ${url} had not ended after ${LARGEST_REPLY_MB} MB.`;
      const advice = "Check that this is the address of a model server, and that it obeys the limit on tokens.";
      return { kind: "stop", cause: "setting", message, advice, lost: true };
    }
    return brokenOff.safeParse(error).success
      ? lostReply(`The connection to ${url} broke off: ${reasonOf(error)}.`)
      : retry(`No answer from ${url}: ${reasonOf(error)}. Is the server running there?`);
  }

  private async transfer(url: string, init: RequestInit | undefined, signal: AbortSignal): Promise<HttpAnswer> {
    const { basicAuth, query, secrets } = this.endpoint;
    const { chat } = descriptorOf(this.spec);
    const borrowed = chat !== undefined && !chat.openAiAccount;
    const headers: Record<string, string> = basicAuth ? { authorization: basicAuth } : {};
    for (const [name, value] of init?.headers instanceof Headers ? init.headers : new Headers(init?.headers)) {
      if (!borrowed || plainHeaders.has(name)) headers[name] = value;
    }
    // Unlike fetch, this follows no redirect, so a key goes only to the address that was named.
    const response = await request(url + query, {
      dispatcher: this.agent,
      method: init?.method ?? "GET",
      headers,
      body: typeof init?.body === "string" ? init.body : null,
      signal,
    });
    const keys = secrets.filter((secret) => secret.length >= SHORTEST_REAL_KEY);
    return { status: response.statusCode, headers: response.headers, text: redact(await response.body.text(), keys) };
  }
}

function reasonOf(error: unknown): string {
  // A name with several addresses fails with one error for each, under a blank message.
  return messageOf(error instanceof AggregateError ? error.errors[0] : error);
}
