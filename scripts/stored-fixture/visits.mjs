// What the made-up participants, coders and researcher do in the browser.
import { setTimeout as sleep } from "node:timers/promises";
import { parseHTML } from "linkedom";

class Tab {
  cookie = "";

  async open(address, body) {
    const url = new URL(address, this.url).href;
    const method = body ? "POST" : "GET";
    const response = await fetch(url, { method, body, redirect: "manual", headers: { cookie: this.cookie } });
    this.cookie = response.headers.get("set-cookie")?.split(";")[0] ?? this.cookie;
    this.url = url;
    this.document = parseHTML(await response.text()).document;
    if (response.status === 303) return this.open(response.headers.get("location"));
    if (!response.ok) throw new Error(`${url} gave ${response.status}: ${this.text("main")}`);
    return this;
  }

  attribute = (selector, name) => this.document?.querySelector(selector)?.getAttribute(name);
  text = (selector) => this.document.querySelector(selector).textContent.replace(/\s+/g, " ");
  follow = (selector) => this.open(this.attribute(selector, "href"));

  post(address, fields = {}) {
    const token = this.attribute("[name=_csrf]", "value");
    return this.open(address, new URLSearchParams({ ...(token && { _csrf: token }), ...fields }));
  }

  upload(address, fields) {
    const form = new FormData();
    for (const [name, value] of Object.entries({ _csrf: this.attribute("[name=_csrf]", "value"), ...fields }))
      form.set(name, value);
    return this.open(address, form);
  }

  /** Saves at most `pages` pages of the survey, each with those of the `answers` that it asks for. */
  async answer(answers, pages = Number.POSITIVE_INFINITY) {
    for (let left = pages; left > 0 && this.attribute("main form", "action"); left--) {
      const fields = {};
      for (const field of this.document.querySelectorAll("input, textarea, select")) {
        const name = field.getAttribute("name");
        const isReason = field.localName === "textarea" && name !== "remark";
        const hidden = field.getAttribute("type") === "hidden" ? field.getAttribute("value") : undefined;
        const value = answers[isReason ? "reason" : name] ?? hidden;
        if (value !== undefined) fields[name] = value;
      }
      await this.post(this.attribute("main form", "action"), fields);
    }
    return this;
  }
}

const REASONS = [
  "It is able, I think.",
  "So kind!",
  'Able, and "kind";\nmuy amable, 親切 🙂',
  "=1+1, said the able one",
];

function answersOf(person, changes) {
  return {
    gender: person % 4 < 2 ? "female" : "male",
    age: 20 + 3 * person,
    rely: 1 + (person % 5),
    reason: REASONS[person % REASONS.length],
    doubt: 1 + ((person * person) % 4),
    attend: 5,
    route: person % 3 ? "short" : "long",
    tip: person / 4,
    remark: person % 2 ? "A made-up remark." : undefined,
    seat1: person % 3 ? "A" : "B",
    seat2: person % 2 ? "A" : "B",
    _focus_losses: person % 2,
    ...changes,
  };
}

/** Someone from the panel, who goes through consent, demographics, introduction and questions, or stops after `pages`. */
export async function takePart(link, person, { pages, ...changes } = {}) {
  const tab = await new Tab().open(`${link}?worker=MADE-UP-${person}`);
  return tab.answer(answersOf(person, changes), pages);
}

export async function withdraw(tab) {
  await tab.follow("footer a");
  await tab.post(tab.attribute("form", "action"));
}

/** From another browser, with nothing but the panel ID. */
export async function withdrawById(link, person) {
  await withdraw(await new Tab().open(`${link}?worker=MADE-UP-${person}`));
}

/** Gives the subsample's texts these ticks, in order. */
export async function code(link, ticks) {
  const tab = await new Tab().open(link);
  await tab.follow("a.primary");
  for (const fields of ticks) await tab.post(tab.url, fields);
}

export function signIn(server, password) {
  return new Tab().post(`${server}/admin/sign-in`, { password });
}

export async function preview(researcher, home) {
  await researcher.open(`${home}/preview`);
  await researcher.post(`${home}/preview`, { condition: "human" });
  await researcher.answer(answersOf(30));
  await researcher.open(home);
}

export async function runFromDashboard(researcher, home, fields) {
  await researcher.post(`${home}/runs/new`, fields);
  await researcher.post(`${home}/runs/new`, {
    ...fields,
    confirmed: researcher.attribute("[name=confirmed]", "value"),
  });
  while (/Running/.test(researcher.text("#state"))) await sleep(200).then(() => researcher.open(researcher.url));
  if (!/Finished/.test(researcher.text("#state"))) throw new Error(researcher.text("main"));
}
