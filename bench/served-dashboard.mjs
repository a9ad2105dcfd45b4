// The real server in a process of its own, and a researcher who uses its dashboard.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";

const MAIN = join(import.meta.dirname, "../dist/cli/main.js");
const PASSWORD = "a password for the benchmark";

/** Starts a command in `folder`, on that folder's database. */
export function start(folder, ...args) {
  const database = process.env.BENCH_DB ?? join(folder, "study.db");
  const env = { ...process.env, TWINPANEL_DB: database, TWINPANEL_ADMIN_PASSWORD: PASSWORD };
  const child = spawn(process.execPath, [MAIN, ...args], { cwd: folder, env, stdio: ["ignore", "pipe", "pipe"] });
  const kill = () => child.kill("SIGKILL");
  process.on("exit", kill);
  let errors = "";
  child.stderr.on("data", (text) => {
    errors += text;
  });
  const ended = once(child, "close").then(([code]) => {
    process.off("exit", kill);
    if (code !== 0) throw new Error(`${args[0]} failed: ${errors}`);
  });
  return { child, ended };
}

export async function serve(folder, ...studies) {
  const server = start(folder, "serve", ...studies, "--port", "0");
  const [printed] = await Promise.race([once(server.child.stdout, "data"), server.ended]);
  const url = /running at (\S+)/.exec(printed)[1];

  let [cookie, html] = ["", ""];
  const shown = (name) => new RegExp(`name="${name}" value="([^"]*)"`).exec(html)?.[1] ?? "";

  /** Opens a page of the dashboard, or sends it a form, and fails unless the page that comes of it says `expected`. */
  async function visit(path, fields, expected = "", status = 200) {
    const entries = Object.entries({ _csrf: shown("_csrf"), ...fields });
    const body = entries.some(([, value]) => value instanceof File) ? new FormData() : new URLSearchParams();
    for (const [name, value] of entries) body.append(name, value);
    const sent = { headers: { cookie }, redirect: "manual", ...(fields && { method: "POST", body }) };
    const response = await fetch(`${url}/admin${path}`, sent);
    cookie = response.headers.get("set-cookie")?.split(";")[0] ?? cookie;
    if (response.status === 303) return visit(response.headers.get("location").slice("/admin".length), null, expected);
    if (response.headers.has("content-disposition")) return response.body.pipeTo(new WritableStream());
    const page = await response.text();
    if (response.status !== status || !page.includes(expected))
      throw new Error(`${path} gave: ${page.slice(page.indexOf("<main"))}`);
    if (page.includes('name="_csrf"')) html = page;
  }

  async function upload(study, text) {
    const form = { file: new File([text], "simulated.csv"), simulated: "yes" };
    await visit(`/studies/${study}/import`, form);
    const map = /<textarea[^>]*name="map"[^>]*>([^<]*)/.exec(html)[1];
    const entities = { "&#34;": '"', "&#39;": "'", "&amp;": "&", "&lt;": "<", "&gt;": ">" };
    const checked = { map: map.replace(/&#?\w+;/g, (entity) => entities[entity]), confirmed: shown("confirmed") };
    await visit(`/studies/${study}/import`, { ...form, ...checked, shown: shown("shown") }, "import/undo");
  }

  const signIn = () => visit("/sign-in", { password: PASSWORD }, "Sign out");
  return { ...server, url, shown, visit, upload, signIn };
}
