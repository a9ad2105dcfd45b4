import { request as httpRequest } from "node:http";
import express from "express";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { replacePassword } from "../../../src/web/researcher/access/password.js";
import { twinpanel } from "../../support/command.js";
import { request } from "../../support/http.js";
import { serve } from "../../support/served.js";
import { scratchDatabase, scratchStore } from "../../support/store.js";
import { studyFolder } from "../../support/study.js";
import { startSurvey } from "../../support/survey.js";
import { HOME, PASSWORD, Researcher, startDashboard } from "./dashboard.js";

/** Starts a server, and lists every method and path under /admin that Express holds. */
async function startWithRouteTable() {
  // Express keeps no router's mount path, so each is noted as it is mounted.
  const use = vi.spyOn(express.Router.prototype, "use");
  onTestFinished(() => use.mockRestore());
  const dashboard = await startDashboard();
  const mounts = use.mock.calls.map((call: any[]) => ({ path: typeof call[0] === "string" ? call[0] : "", call }));
  const routesOf = (router: any, prefix: string): { method: string; path: string }[] =>
    router.stack.flatMap(({ route, handle }: any) => {
      if (handle.stack) return routesOf(handle, prefix + mounts.find(({ call }) => call.includes(handle))!.path);
      const methods = Object.keys(route?.methods ?? {}).filter((method) => /^(get|post|put|delete|_all)$/.test(method));
      return methods
        .flatMap((method) => (method === "_all" ? ["GET", "POST"] : method.toUpperCase()))
        .map((method) => ({ method, path: prefix + route.path }));
    });
  const values: Record<string, string> = { study: "small", format: "csv", question: "models" };
  const routes = routesOf(mounts.find(({ path }) => path === "/admin")!.call.at(-1), "")
    .filter(({ path }) => path !== "/sign-in")
    .map(({ method, path }) => ({ method, path: path.replace(/:(\w+)/g, (_, name) => values[name] ?? "1") }));
  return { ...dashboard, routes };
}

test("no route or download answers without sign-in, with a forged cookie or after sign-out", async () => {
  const { admin, routes, researcher } = await startWithRouteTable();
  const paths = routes.map(({ path }) => path);
  expect(paths).toEqual(
    expect.arrayContaining([`${HOME}/downloads/backup`, `${HOME}/runs/1/stop`, "/coding/small/draw"]),
  );
  expect(routes.length).toBeGreaterThan(40);
  expect((await researcher.request(`${HOME}/downloads/payments`)).status).toBe(200);

  const { cookie } = researcher;
  const token = researcher.valueOf("_csrf")!;
  await researcher.post("/sign-out");
  for (const carried of ["", cookie.replace(/=s%3A..../, "=s%3Aabcd"), cookie]) {
    for (const { method, path } of routes) {
      const sent = request(admin + path, method).set("cookie", carried);
      const response = await (method === "GET" ? sent : sent.type("form").send({ _csrf: token }));
      const answer = [response.status, response.headers.location?.split("?")[0]];
      expect(answer, `${method} ${path}`).toEqual([303, "/admin/sign-in"]);
    }
  }
});

test("every form is refused without its own session's token", async () => {
  const { admin, routes, researcher, rows } = await startWithRouteTable();
  const other = await new Researcher(admin).signIn();
  const posts = routes.filter(({ method }) => method !== "GET");
  expect(posts.length).toBeGreaterThan(15);
  for (const { path, method } of posts) {
    for (const token of [{}, { _csrf: other.valueOf("_csrf")! }]) {
      const body = { state: "closed", condition: "a", ...token };
      expect((await researcher.request(path, method).type("form").send(body)).status, path).toBe(403);
    }
  }
  const upload = await researcher.post(`${HOME}/import`, { _csrf: "", file: new File(["id"], "a.csv") });
  expect(upload.status).toBe(403);
  expect([await rows("recruitment"), await rows("participants")]).toEqual([[], []]);
});

describe("attempts", () => {
  const from = (admin: string, address: string) => new Researcher(admin, { "X-Forwarded-For": address });

  test("ten wrong guesses, even at once and on two servers, bar that address for a quarter of an hour", async () => {
    const first = await startDashboard({}, { proxies: 1 });
    const second = await startDashboard({}, { proxies: 1, store: await scratchStore(first.store.location) });
    const guesses = await Promise.all(
      Array.from({ length: 30 }, (_, n) => from((n % 2 ? first : second).admin, "203.0.113.7").signIn(`guess ${n}`)),
    );
    expect(guesses.filter(({ status }) => status === 401)).toHaveLength(10);
    expect(guesses.filter(({ status }) => status === 429)).toHaveLength(20);

    const barred = await from(first.admin, "203.0.113.7").signIn();
    expect([barred.status, barred.cookie]).toEqual([429, ""]);
    expect(barred.text()).toMatch(/Try again in 1[56] min/);
    expect((await first.researcher.open("")).text("h1")).toBe("Studies");
    // One address in 256 shares the guesser's bucket.
    const others = await Promise.all([1, 2, 3, 4].map((n) => from(first.admin, `198.51.100.${n}`).signIn()));
    expect(others.map(({ status }) => status)).toContain(303);
    expect(
      JSON.stringify([await first.rows("sign_in_attempts"), await first.rows("sessions"), first.logged]),
    ).not.toMatch(/203\.0|198\.51|127\.0/);

    first.clock.advance({ minutes: 16 });
    expect((await from(first.admin, "203.0.113.7").signIn()).text("h1")).toBe("Studies");
  });

  test("a header that no trusted proxy sent buys no further guesses", async () => {
    const { admin } = await startDashboard();
    for (let n = 0; n < 10; n++) await from(admin, `203.0.113.${n}`).signIn("wrong");
    expect((await from(admin, "203.0.113.99").signIn()).status).toBe(429);
  });

  test("another site's form can use none of them", async () => {
    const { admin, rows } = await startDashboard();
    const status = await new Promise((resolve) =>
      httpRequest(`${admin}/sign-in`, { method: "POST", headers: { "Sec-Fetch-Site": "cross-site" } }, (response) =>
        resolve(response.resume().statusCode),
      ).end(),
    );
    expect([status, await rows("sign_in_attempts")]).toEqual([403, []]);
  });
});

test("a session holds on another server, is no use from a copy of the database, and ends after a day", async () => {
  const { researcher, store, rows } = await startDashboard();
  const second = await startDashboard({}, { store: await scratchStore(store.location) });
  researcher.admin = second.admin;
  expect((await researcher.post(`${HOME}/recruiting/state`, { state: "paused" })).text()).toContain("is paused");

  const id = /=s%3A([\w-]+)/.exec(researcher.cookie)![1]!;
  expect(JSON.stringify([await rows("sessions"), await rows("secrets")])).not.toMatch(new RegExp(`${id}|${PASSWORD}`));

  second.clock.advance({ minutes: 24 * 60 + 1 });
  expect((await researcher.open("")).text("h1")).toBe("Sign in");
});

test("changing the chosen password ends every session", async () => {
  const { researcher, store } = await startDashboard();
  const changed = await startSurvey({}, { store, environment: { TWINPANEL_ADMIN_PASSWORD: "another one altogether" } });
  researcher.admin = `${changed.server.url}/admin`;
  expect((await researcher.open("")).text("h1")).toBe("Sign in");
});

test.each(["signing out", "a new password"])("a page that is still loading does not undo %s", async (ending) => {
  const store = await scratchStore();
  const password = await store.write(replacePassword);
  const { server, rows } = await startSurvey({}, { store, environment: {} });
  const researcher = await new Researcher(`${server.url}/admin`).signIn(password);
  const token = researcher.valueOf("_csrf")!;
  const send = (path: string, fields = {}) =>
    researcher
      .request(path, "post")
      .type("form")
      .send({ _csrf: token, ...fields });
  // The session ends after a request has read it, and before that request saves what it has to say.
  vi.spyOn(store, "write").mockImplementationOnce(async (work) => {
    await (ending === "signing out" ? send("/sign-out") : store.write(replacePassword));
    return store.write(work);
  });

  await send(`${HOME}/recruiting/state`, { state: "paused" });

  expect(await rows("recruitment")).toMatchObject([{ state: "paused" }]);
  expect(await rows("sessions")).toEqual([]);
  expect((await researcher.open(`${HOME}/downloads/backup`)).text("h1")).toBe("Sign in");
});

test("a password that is replaced during a sign-in does not sign in", async () => {
  const store = await scratchStore();
  const password = await store.write(replacePassword);
  const { server } = await startSurvey({}, { store, environment: {} });
  const { write } = store;
  // The first write counts the attempt. The second follows the check of the password.
  vi.spyOn(store, "write")
    .mockImplementationOnce(write)
    .mockImplementationOnce((work) => write(replacePassword).then(() => write(work)));
  expect((await new Researcher(`${server.url}/admin`).signIn(password)).text("h1")).toBe("Sign in");
});

test("with no password made yet, nothing signs in", async () => {
  const { server } = await startSurvey({}, { environment: { TWINPANEL_ADMIN_PASSWORD: " " } });
  for (const guess of ["", " ", "undefined"])
    expect((await new Researcher(`${server.url}/admin`).signIn(guess)).status).toBe(401);
});

test("signing in leads back to the page asked for, and never off the dashboard", async () => {
  const { admin } = await startDashboard();
  const researcher = await new Researcher(admin).open(`${HOME}/preview?condition=b`);
  expect((await researcher.signIn(PASSWORD, new URL(researcher.url).search)).url).toBe(
    `${admin}${HOME}/preview?condition=b`,
  );
  for (const next of ["//example.org", "https://example.org", "/../s/small", "@example.org"]) {
    const response = await researcher.request(`/sign-in?next=${encodeURIComponent(next)}`);
    expect(response.headers.location).toBe("/admin");
  }
});

test("behind an HTTPS proxy with a path prefix, the cookie is secure and every link keeps the prefix", async () => {
  const { researcher, admin } = await startDashboard({}, { publicUrl: "https://example.org/lab" });
  expect(researcher.setCookie).toMatch(/; Path=\/lab\/admin; Expires=.+; HttpOnly; Secure; SameSite=Lax$/);

  // This proxy strips the prefix.
  researcher.admin = admin.replace("/lab", "");
  for (const page of ["", "/preview", "/recruiting", "/import", "/runs/new", "/downloads"]) {
    await researcher.open(HOME + page);
    const addresses = [...researcher.html.matchAll(/(?:href|src|action)="(\/[^"]*)"/g)].map((match) => match[1]!);
    expect(addresses.length).toBeGreaterThan(15);
    expect(addresses.filter((address) => !address.startsWith("/lab/"))).toEqual([]);
  }
  expect((await researcher.open(`${HOME}/recruiting`)).html).toContain('value="https://example.org/lab/s/small"');
});

test("serve shows a password once, a session outlasts a restart, and the password command replaces both", {
  tags: ["slow"],
}, async () => {
  const args = [studyFolder(), "--db", await scratchDatabase()];
  const first = await serve(args);
  const password = /Password: (\S+)/.exec(first.output.stdout)![1]!;
  const researcher = await new Researcher(`${first.url}/admin`).signIn(password);
  first.child.kill("SIGTERM");
  await first.ended;

  const second = await serve(args);
  researcher.admin = `${second.url}/admin`;
  expect(second.output.stdout).toContain("`twinpanel password` makes a new one");
  expect(second.output.stdout).not.toContain(password);
  expect((await researcher.open("")).text("h1")).toBe("Studies");

  const { stdout } = await twinpanel(["password", ...args.slice(1)]);
  expect((await researcher.open("")).text("h1")).toBe("Sign in");
  expect((await researcher.signIn(password)).status).toBe(401);
  expect((await researcher.signIn(stdout)).text("h1")).toBe("Studies");
});
