import { parse, stringify } from "yaml";
import { Drafts } from "../../../src/editor/drafts.js";
import { scratchFolder } from "../../support/scratch.js";
import { SMALL_STUDY } from "../../support/study.js";
import { startDashboard } from "./dashboard.js";

export async function startEditor(options = {}) {
  const workspace = scratchFolder();
  const dashboard = await startDashboard({}, { workspace, ...options });
  const { researcher, study } = dashboard;
  const home = `/edit/${study.id}`;
  /** Opens a page of the editor, and sends it with these fields. */
  const edit = async (at, fields, editor = home) => {
    await researcher.open(`${editor}?at=${at}`);
    return researcher.post(`${editor}?at=${at}`, { shown: researcher.valueOf("shown"), ...fields });
  };
  const publish = async (editor = home) => {
    await researcher.open(`${editor}/publish`);
    return researcher.post(`${editor}/publish`, { shown: researcher.valueOf("shown") });
  };
  const draft = async () => parse((await researcher.open(`${home}/study.yaml`)).html);
  const drafts = new Drafts(dashboard.store, dashboard.server.context.studies, workspace, () => new Date());
  /** Makes the small study, with these changes, the draft of `id`. */
  const rewrite = async (id, changes = {}) =>
    drafts.save((await drafts.open(id))!, stringify({ ...SMALL_STUDY, id, ...changes }), "rewrite");
  /** Makes an unpublished study in the dashboard, and returns its editor's address. */
  const create = async (id, changes = {}) => {
    await researcher.open("/edit/new");
    await researcher.post("/edit/new", { title: id, from: "blank" });
    await rewrite(id, changes);
    return `/edit/${id}`;
  };
  return {
    drafts,
    rewrite,
    create,
    ...dashboard,
    workspace,
    home,
    edit,
    publish,
    draft,
    live: () => dashboard.server.context.studies.get(study.id),
  };
}
