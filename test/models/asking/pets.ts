import { choice, page, rating, studyOf } from "../../instrument/instruments.js";
import type { MockRequest } from "../providers/mock-servers.js";

const ifOwns = { item: "owns", oneOf: ["yes"] };

/** An owner answers owns, walks, feeds and mood; anyone else owns, wish and mood. */
export const petStudy = (changes = {}) =>
  studyOf(
    [
      page("first", [choice("owns", ["yes", "no"], { shuffle: true })], { text: "About pets." }),
      page("owners", [rating("walks"), rating("feeds")], { showIf: ifOwns, text: "About your pet." }),
      page("others", [rating("wish")], { showIf: { not: ifOwns } }),
      page("last", [rating("mood")]),
    ],
    changes,
  );

export const itemsIn = (text: string) => [...text.matchAll(/Statement (\w+)/g)].map(([, id]) => id);

/** Answers `owns` with this option wherever it stands, and every rating with 4. */
export function answering(owns: string, user: string): string {
  const letter = new RegExp(`([A-Z])\\. Label ${owns}`).exec(user)?.[1] ?? "I wonder.";
  const answers = itemsIn(user).map((id) => (id === "owns" ? letter : "4"));
  if (!user.includes("Q1")) return `Answer: ${answers[0]}\nExplanation: So it is.`;
  return answers.map((answer, index) => `Q${index + 1} Answer: ${answer}`).join("\n");
}

/** The seed differs for every draw, so about half of the respondents are owners. */
export const bySeed = ({ user, body }: Pick<MockRequest, "user" | "body">) =>
  answering(body.seed % 2 ? "yes" : "no", user);
