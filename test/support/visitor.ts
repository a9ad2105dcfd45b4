import { parseHTML } from "linkedom";
import { request } from "./http.js";

type Fields = Record<string, string | number | undefined>;

/** One browser's cookies, by name. Visitors who share it are tabs of that browser. */
export type Cookies = Map<string, string>;

/** Someone with a browser that runs no script, and keeps no cookie unless it is given a place for them. */
export class Visitor {
  url = "";
  html = "";
  /** The status of the last request, before any redirect was followed. */
  status = 0;
  headers: Record<string, string> = {};
  document: any;

  constructor(
    private readonly requestHeaders: Record<string, string> = {},
    private readonly cookies?: Cookies,
  ) {}

  async open(url = this.url, body?: URLSearchParams): Promise<this> {
    const target = new URL(url, this.url || undefined).href;
    const sent = body ? request(target, "post").type("form").send(String(body)) : request(target);
    if (this.cookies?.size) sent.set("cookie", [...this.cookies.values()].join("; "));
    const { status, headers, text: html = "" } = await sent.set(this.requestHeaders).buffer();
    for (const cookie of headers["set-cookie"] ?? []) this.cookies?.set(cookie.split("=")[0], cookie.split(";")[0]);
    if (status === 303) await this.open(new URL(headers.location!, target).href);
    else Object.assign(this, { url: target, html, headers, document: parseHTML(html).document });
    this.status = status;
    return this;
  }

  get heading(): string {
    return this.document.querySelector("h1").textContent;
  }

  get text(): string {
    return this.document.querySelector("body").textContent.replace(/\s+/g, " ");
  }

  get action(): string | undefined {
    return this.attribute("main form", "action");
  }

  /** Where the Back button posts, on a page of questions or at the end of a preview. */
  get backAction(): string | undefined {
    return this.attribute("[formaction]", "formaction") ?? this.attribute("form.back", "action");
  }

  get pageId(): string | null {
    return new URL(this.action ?? "", this.url).searchParams.get("page");
  }

  get token(): string {
    return /\/p\/([\w-]+)/.exec(this.url)![1]!;
  }

  get exitUrl(): string | undefined {
    return this.attribute("#exit", "href");
  }

  attribute(selector: string, name: string): string | undefined {
    return this.document.querySelector(selector)?.getAttribute(name) ?? undefined;
  }

  /** What the form holds now. */
  get filledIn(): Record<string, string> {
    const fields = [...this.document.querySelectorAll("input[checked], input[type=text], textarea, [selected]")];
    const entries = fields.map((field) => [(field.closest("[name]") ?? field).getAttribute("name"), field.value]);
    return Object.fromEntries(entries.filter(([, value]) => value));
  }

  /** A valid answer to everything on the page, with `fields` in place of those it names. */
  answers(fields: Fields = {}): Fields {
    const answers: Fields = {};
    for (const field of this.document.querySelectorAll("input:not([type=hidden]), textarea")) {
      const name = field.getAttribute("name");
      answers[name] ??= Object.hasOwn(fields, name) ? fields[name] : field.getAttribute("value") || "30";
      if (Object.hasOwn(fields, name) && fields[name] === undefined) delete answers[name];
    }
    return answers;
  }

  /** Sends exactly these fields. */
  post(fields: Fields = {}, action = this.action!): Promise<this> {
    return this.open(action, new URLSearchParams(Object.entries(fields).map(([name, value]) => [name, String(value)])));
  }

  answer(fields: Fields = {}): Promise<this> {
    return this.post(this.answers(fields));
  }

  back(fields: Fields = this.filledIn): Promise<this> {
    return this.post(fields, this.backAction!);
  }

  async finish(fields: Fields = {}): Promise<this> {
    while (this.action) {
      await this.answer(fields);
      if (this.status !== 303) throw new Error(`The page was refused with ${this.status}: ${this.text}`);
    }
    return this;
  }

  async withdraw(): Promise<this> {
    await this.open(this.attribute("footer a", "href"));
    return this.post();
  }
}
