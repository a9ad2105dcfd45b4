const SECTIONS = [
  { heading: null, pages: { "": "Overview", "/plan": "Plan", "/edit": "Edit" } },
  {
    heading: "People",
    pages: { "/preview": "Preview", "/recruiting": "Recruiting", "/participants": "Participants", "/import": "Import" },
  },
  { heading: "Models", pages: { "/personas": "Personas", "/runs": "Runs", "/protocol": "Protocol" } },
  {
    heading: "Reasons",
    pages: { "/explanations": "Explanations", "/judges": "Judges", "/coding": "Coding by people" },
  },
  { heading: "Results", pages: { "/report": "Report", "/downloads": "Downloads" } },
];

export const CODING_PATH = "/coding";

export const EDITOR_PATH = "/edit";

export const editorHome = (admin: string, study: string) => `${admin}${EDITOR_PATH}/${study}`;

export const studyHome = (admin: string, study: string) => `${admin}/studies/${study}`;

export function navigationOf(admin: string, study: string, currentPath: string, query: string) {
  return SECTIONS.map(({ heading, pages }) => ({
    heading,
    links: Object.entries(pages).map(([page, label]) => {
      const path =
        page === CODING_PATH || page === EDITOR_PATH ? `${admin}${page}/${study}` : studyHome(admin, study) + page;
      const current = currentPath === path || (page !== "" && currentPath.startsWith(`${path}/`));
      return { label, href: path + query, current };
    }),
  }));
}
