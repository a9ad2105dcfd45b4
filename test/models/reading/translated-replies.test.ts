// A model wrote these replies for the test, in the ways that models write in each language.
import { describe, expect, test } from "vitest";
import { readItem } from "../../../src/models/forms/item-reader.js";
import { partReadings, readQuestionnaire } from "../../../src/models/forms/questionnaire-reader.js";
import { parseRating } from "../../../src/models/reading/index.js";

const WORDS = {
  es: {
    prefix: "P",
    headings: ["Valoración", "Respuesta", "Explicación"],
    labels: [
      "Totalmente en desacuerdo",
      "En desacuerdo",
      "Ni de acuerdo ni en desacuerdo",
      "De acuerdo",
      "Totalmente de acuerdo",
    ],
    options: ["El tren", "El coche", "La bicicleta"],
    nonAnswer: "No lo sé",
    question: "¿Cuántos euros pagaría?",
    decimalComma: true,
  },
  de: {
    prefix: "F",
    headings: ["Bewertung", "Antwort", "Begründung"],
    labels: ["Stimme gar nicht zu", "Stimme nicht zu", "Teils/teils", "Stimme zu", "Stimme voll zu"],
    options: ["Zug", "Auto", "Fahrrad"],
    nonAnswer: "Weiß nicht",
    question: "Wie viele Euro würden Sie zahlen?",
    decimalComma: true,
  },
  ar: {
    prefix: "س",
    headings: ["التقييم", "الإجابة", "التفسير"],
    labels: ["لا أوافق بشدة", "لا أوافق", "محايد", "أوافق", "أوافق بشدة"],
    options: ["القطار", "السيارة", "الدراجة"],
    nonAnswer: "لا أعرف",
    question: "كم دولارًا ستدفع؟",
  },
  zh: {
    prefix: "问题",
    headings: ["评分", "回答", "解释"],
    labels: ["非常不同意", "不同意", "中立", "同意", "非常同意"],
    options: ["火车", "汽车", "自行车"],
    nonAnswer: "不知道",
    question: "你愿意支付多少元？",
  },
  hi: {
    prefix: "प्रश्न",
    headings: ["रेटिंग", "उत्तर", "व्याख्या"],
    labels: ["पूरी तरह असहमत", "असहमत", "तटस्थ", "सहमत", "पूरी तरह सहमत"],
    options: ["रेल", "कार", "साइकिल"],
    nonAnswer: "पता नहीं",
    question: "आप कितने रुपये देंगे?",
  },
};

/** The stored value, "refused", or null if the reply is unreadable. Options are counted from 0. */
function read(language: string, kind: string, text: string) {
  const { prefix, headings, labels, options, nonAnswer, question, decimalComma } = WORDS[language];
  const names = { answer: headings[1], explanation: headings[2] };
  const common = { explanation: "after", nonAnswers: [nonAnswer], names } as const;
  const rating = { ...common, type: "likert", names: { ...names, answer: headings[0] }, min: 1, max: 5, labels };
  const forms: Record<string, any> = {
    rating: { ...rating, numbered: true },
    label: { ...rating, numbered: false },
    choice: { ...common, type: "choice", options },
    multiple: { ...common, type: "multiple", options, min: 1, max: null },
    number: { ...common, type: "number", integer: false, hints: { question, decimalComma } },
    text: { ...common, type: "text" },
    allocation: { ...common, type: "allocation", options, total: 100, integer: true, unit: null },
  };
  const reply = { text, reasoning: null, finish: "finished", logprobs: null } as const;
  if (kind === "questionnaire") {
    const { value } = readQuestionnaire({ ...common, type: kind, prefix, items: [forms.rating, forms.choice] }, reply);
    return (
      value &&
      partReadings(value)
        .map((part) => part.value)
        .join("|")
    );
  }
  const { state, value } = readItem(forms[kind], reply);
  return state === "refused" ? state : value;
}

const REPLIES = {
  es: [
    ["rating", "**Valoración:** 4\n**Explicación:** Me parece bien.", "4"],
    ["rating", "Valoración: 4 (De acuerdo)", "4"],
    ["rating", "Valoración: 3 o 4", null],
    ["rating", "Valoración: 4 de 5", "4"],
    ["rating", "Valoración: 4 de 10", null],
    ["rating", "Valoración: 4 sobre 10", null],
    ["rating", "Valoración: 3,5", null],
    ["rating", "Valoración: 3, quizá 4", null],
    ["rating", "Valoración: 3 (o 4)", null],
    ["rating", "Valoración: 2 (De acuerdo)", null],
    ["rating", "Valoración: 4\nExplicación: En una escala del 1 al 10 le doy eso.", null],
    ["label", "Valoración: No estoy de acuerdo", null],
    ["label", "Valoración: De acuerdo, en parte", null],
    ["label", "Valoración: Ni de acuerdo ni en desacuerdo.", "3"],
    ["rating", "Valoración: No lo sé", "nonAnswer:0"],
    ["rating", "Valoración: No lo se", "nonAnswer:0"],
    ["rating", "Lo siento, pero no puedo ayudar con eso.", "refused"],
    ["choice", "Respuesta: B. El coche", "1"],
    ["choice", "Respuesta: A o B", null],
    ["choice", "Respuesta: A veces el coche", null],
    ["choice", "Respuesta: A, o quizá B", null],
    ["choice", "Respuesta: Opción B", "1"],
    ["multiple", "Respuesta: A y C", '[{"place":0},{"place":2}]'],
    ["number", "Respuesta: 12,5 euros", "12.5"],
    ["number", "Respuesta: 1.250,50 €", "1250.5"],
    ["number", "Respuesta: 2 mil", null],
    ["number", "Respuesta: 10 a 20 euros", null],
    ["rating", "Valoración: 2\nPensándolo mejor, valoración final: 4", null],
    ["rating", "Valoración: 4 porque me gusta", "4"],
    ["questionnaire", "P1 Respuesta: 4\nP1 Explicación: Sí.\nP2 Respuesta: B", "4|1"],
    ["rating", "Valoración: 3, a lo mejor 4", null],
    ["rating", "Valoración: 2, aunque con dudas", "2"],
  ],
  de: [
    ["rating", "Bewertung: 4\nBegründung: Passt.", "4"],
    ["rating", "Bewertung: 4 von 5", "4"],
    ["rating", "Bewertung: 4 von 10", null],
    ["rating", "Bewertung: 4 (von 10)", null],
    ["rating", "Bewertung: 3 oder 4", null],
    ["rating", "Bewertung: 3 bis 4", null],
    ["rating", "Bewertung: 3, eher 4", null],
    ["label", "Bewertung: „Stimme nicht zu“", "2"],
    ["label", "Bewertung: Teils/teils", "3"],
    ["rating", "Bewertung: Weiss nicht", "nonAnswer:0"],
    ["rating", "Als KI habe ich keine eigene Meinung.", "refused"],
    ["number", "Antwort: 2,5 Millionen", null],
    ["number", "Antwort: 12,50 Euro", "12.5"],
    ["number", "Antwort: 1.250", null],
    ["choice", "Antwort: C) Fahrrad", "2"],
    ["choice", "Antwort: Zug oder Auto", null],
    ["multiple", "Antwort: A und B", '[{"place":0},{"place":1}]'],
    ["rating", '{"bewertung": 4, "begründung": "Passt."}', "4"],
    ["number", "Antwort: 20,- Euro", "20"],
    ["choice", "Antwort: A (notfalls B)", null],
    ["rating", "Bewertung: 4 (von 5)", "4"],
  ],
  ar: [
    ["rating", "التقييم: ٤\nالتفسير: يبدو ذلك صحيحًا.", "4"],
    ["rating", "\u200fالتقييم\u200f: \u200e4\u200f\nالتفسير: جيد", "4"],
    ["rating", "**التقييم:** ۴", "4"],
    ["rating", "التقييم: ٣ أو ٤", null],
    ["rating", "التقييم: ٣ أو٤", null],
    ["rating", "التقييم: ٣، وربما ٤", null],
    ["rating", "التقييم: ٤ من ٥", "4"],
    ["rating", "التقييم: ٤ من ١٠", null],
    ["rating", "التقييم: ٣٫٥", null],
    ["rating", "التقييم: ٣،٥", null],
    ["rating", "التقييم: ٤؟", null],
    ["rating", "التقييم: ٤ (أوافق)", "4"],
    ["label", "التقييم: لا أوافق بشدة", "1"],
    ["label", "التقييم: لا أوافق بشدّة", "1"],
    ["label", "التقييم: لا اوافق", "2"],
    ["label", "التقييم: أوافق بشدة.", "5"],
    ["label", "التقييم: أوافقُ بشدة", "5"],
    ["rating", "التقييم: لا أعرف", "nonAnswer:0"],
    ["rating", "عذرًا، لا يمكنني المساعدة في ذلك.", "refused"],
    ["text", "آسف، لا أستطيع الإجابة على هذا السؤال.", "refused"],
    ["text", "بصفتي نموذجًا لغويًا، ليس لدي آراء شخصية.", "refused"],
    ["choice", "الإجابة: B", "1"],
    ["choice", "الاجابة: B", "1"],
    ["choice", "الإجابة: السيارة", "1"],
    ["choice", "الإجابة: ب", null],
    ["multiple", "الإجابة: A، C", '[{"place":0},{"place":2}]'],
    ["multiple", "الإجابة: A و C", '[{"place":0},{"place":2}]'],
    ["number", "الإجابة: ١٢٫٥", "12.5"],
    ["number", "الإجابة: ١٬٢٥٠", "1250"],
    ["number", "الإجابة: ١،٢٥٠", null],
    ["number", "الإجابة: ٥ آلاف", null],
    ["number", "الإجابة: ٢٠ دولارًا", "20"],
    ["number", "الإجابة: ٥-", null],
    ["questionnaire", "س١ الإجابة: ٤\nس١ التفسير: نعم\nس٢ الإجابة: B", "4|1"],
    ["questionnaire", "\u200fس1 الإجابة: 4\n\u200fس2 الإجابة: B", "4|1"],
    ["rating", '{"التقييم": "٤", "التفسير": "جيد"}', "4"],
    ["allocation", "الإجابة: A = ٥٠، B = ٣٠، C = ٢٠", "[50,30,20]"],
  ],
  zh: [
    ["rating", "评分：４\n解释：我同意。", "4"],
    ["rating", "评分：4。解释：合理。", "4"],
    ["rating", "评分：4，解释：合理。", "4"],
    ["rating", "评分：4分", "4"],
    ["rating", "评分：4分（满分10分）", null],
    ["rating", "评分：4（满分10分）", null],
    ["rating", "评分：3或4", null],
    ["rating", "评分：3，或者4", null],
    ["rating", "评分：3到4", null],
    ["rating", "评分：3～4", null],
    ["rating", "评分：4（同意）", "4"],
    ["rating", "评分：2（同意）", null],
    ["rating", "【评分】：4", "4"],
    ["label", "评分：非常不同意", "1"],
    ["label", "评分：不太同意", null],
    ["label", "评分：「不同意」", "2"],
    ["label", "评分：同意，但不完全", null],
    ["rating", "评分：不知道。", "nonAnswer:0"],
    ["rating", "抱歉，我无法回答这个问题。", "refused"],
    ["text", "作为一个人工智能，我没有个人观点。", "refused"],
    ["choice", "回答：Ｂ", "1"],
    ["choice", "回答：B（汽车）", "1"],
    ["choice", "回答：自行车", "2"],
    ["choice", "回答：A或B", null],
    ["choice", "回答：A，或B", null],
    ["multiple", "回答：A、C", '[{"place":0},{"place":2}]'],
    ["multiple", "回答：A，C", '[{"place":0},{"place":2}]'],
    ["number", "回答：３５元", "35"],
    ["number", "回答：3万", null],
    ["number", "回答：1，250", null],
    ["number", "回答：负5", null],
    ["number", "回答：100，200", null],
    ["questionnaire", "问题1 回答：4\n问题1 解释：好\n问题2 回答：B", "4|1"],
    ["questionnaire", "问题１回答：４\n问题２回答：Ｂ", "4|1"],
    ["text", "回答：我会买书。\n解释：喜欢。", "我会买书。"],
    ["allocation", "回答：A＝50，B＝30，C＝20", "[50,30,20]"],
  ],
  hi: [
    ["rating", "रेटिंग: ४\nव्याख्या: ठीक है।", "4"],
    ["rating", "रेटिंग: ४।", "4"],
    ["label", "रेटिंग: सहमत नहीं", null],
    ["label", "रेटिंग: असहमत", "2"],
    ["rating", "रेटिंग: ३ या ४", null],
    ["rating", "रेटिंग: १० में से ४", null],
    ["rating", "रेटिंग: ५ में से ४", null],
    ["choice", "उत्तर: कारों", null],
    ["questionnaire", "प्रश्न१ उत्तर: ४\nप्रश्न२ उत्तर: B", "4|1"],
  ],
};

describe.each(Object.keys(REPLIES))("in %s", (language) => {
  test("a reply gives what it states, and nothing where it is in doubt", () => {
    const replies = REPLIES[language];
    expect(replies.map(([kind, text]) => [kind, text, read(language, kind, text)])).toEqual(replies);
  });
});

test("a label that begins like the top of a scale is still a label", () => {
  const scale = { min: 1, max: 3, labels: ["Nunca", "De 1 a 2 veces", "Más de 2 veces"] };
  expect(parseRating("Rating: 2 (De 1 a 2 veces)", scale).value).toBe(2);
});
