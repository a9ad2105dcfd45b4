// One line for each provider, under the name that its model ids begin with.
export { anthropic } from "./anthropic.js";
export { compatible } from "./compatible.js";
export { gemini } from "./gemini.js";
export { local } from "./local.js";
export { ollama } from "./ollama.js";
export { openai } from "./openai.js";
export { openrouter } from "./openrouter.js";
export { simulated } from "./simulated.js";
