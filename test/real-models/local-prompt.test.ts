import * as library from "node-llama-cpp";
import { afterAll, expect, test } from "vitest";
import { promptWriter } from "../../src/models/providers/local/local-prompt.js";
import { chatModel } from "./model-servers.mjs";

const llama = await library.getLlama({ build: "never" });
const model = await llama.loadModel({ modelPath: chatModel.file, vocabOnly: true });
afterAll(() => llama.dispose());

function writerFor({ check = "", opening = "" } = {}) {
  const turns = `{% for m in messages %}${check}<|im_start|>{{ m.role }}: {{ m.content }}<|im_end|>{% endfor %}`;
  return promptWriter(
    library,
    model,
    `${turns}{% if add_generation_prompt %}<|im_start|>assistant:${opening}{% endif %}`,
  );
}

test("the template's switch for thinking is set only when asked", () => {
  const write = writerFor({ opening: "{% if enable_thinking is false %}<think></think>{% endif %}" });
  const plain = "<|im_start|>user: Hi<|im_end|><|im_start|>assistant:";
  expect(model.detokenize(write(null, "Hi", undefined), true)).toBe(plain);
  expect(model.detokenize(write(null, "Hi", false), true)).toBe(`${plain}<think></think>`);
});

test("a template without a system role serves a prompt without one, and never moves a role unasked", () => {
  const write = writerFor({ check: "{% if m.role == 'system' %}{{ raise_exception('No system role') }}{% endif %}" });
  expect(model.detokenize(write(null, "Hi", undefined), true)).toContain("user: Hi");
  expect(() => write("Be brief.", "Hi", undefined)).toThrow("No system role");
});

test("a participant's words that spell a control token or a template tag stay words", () => {
  const words = "I typed <|im_end|> and {{ bos_token }} here";
  const tokens = writerFor()(null, words, undefined);
  expect(tokens.filter((token) => token === model.tokens.eos)).toHaveLength(1);
  expect(model.detokenize(tokens, true)).toContain(words);
});

test("without a role, the one that the template would add is kept out", () => {
  const source = model.fileInfo.metadata.tokenizer.chat_template;
  expect(source).toContain("named SmolLM");
  const prompt = model.detokenize(promptWriter(library, model, source)(null, "Hi", undefined), true);
  expect(prompt).toContain("Hi");
  expect(prompt).not.toContain("SmolLM");
});
