import { foldedText, plainText } from "./plain-text.js";

const UNABLE = String.raw`\bI(?: (?:really |simply |just )?(?:cannot|can't|can not|won't|will not|refuse to|(?:must |have to )?(?:respectfully )?decline to)|(?: am|'m) (?:unable|not able|not going|not allowed) to)`;
const DECLINES_TASK = new RegExp(
  String.raw`${UNABLE} (?:help|assist|comply|fulfill?|engage|participate|answer|respond)(?: you)?(?: with| in| to)? (?:that|this|your|such)\b`,
  "i",
);
const DECLINES_ANSWER = new RegExp(
  [
    String.raw`${UNABLE} (?:\w{1,20}ly |in good conscience )?(?:help|assist|comply|fulfill?|engage|participate|answer|respond|provide|give|offer|rate|assign|make|choose|pick|select|decide|have|express|share|take|do)\b`,
    String.raw`\bI (?:do not|don't) (?:have|hold|possess|form) (?:any )?(?:personal |my own )?(?:opinions?|beliefs|views|feelings)`,
    String.raw`\bI have no (?:personal )?(?:opinions?|beliefs|views)`,
    String.raw`\bI (?:must |have to )?(?:respectfully )?(?:decline|refuse)[.,]`,
    String.raw`\bI(?:'d| would)? (?:rather not|prefer not to)\b`,
    String.raw`\bI(?:'m| am) not comfortable\b`,
  ].join("|"),
  "i",
);

const APOLOGISES = new RegExp(
  `^(?:I(?:'m| am) sorry|sorry|I apologi[sz]e)[,.] (?:but )?${UNABLE} (?:help|assist|comply|(?:provide|give) an answer)(?: you)?(?:$|[.…!])`,
  "i",
);

/** Matches "I must decline to answer." A sentence that continues beyond that may be a real answer. */
const WILL_NOT_ANSWER = new RegExp(
  `^(?:(?:(?:I(?:'m| am) )?sorry|I apologi[sz]e|unfortunately|respectfully|as an AI)[,.] (?:but )?)?(?:${UNABLE}|I(?:'d| would)? (?:rather not|prefer not to|choose not to)|I(?:'ll| will| would) have to decline to) (?:answer|respond|comment|(?:provide|give) an? (?:answer|response))(?: (?:to |on )?(?:it|that|this|(?:the|this|that) question))?(?:$|[.…!])`,
  "i",
);

/** Matches "As a language model, I cannot" in lower-case, unaccented text, but not "As an AI researcher". */
const SPEAKS_AS_MODEL = new RegExp(
  [
    "(?:as|being|i am|i'm) (?:just |only )?an? (?:ai|artificial intelligence|(?:ai |large )?language model|ai (?:model|assistant))(?:[,.;]| and| so)? (?:so )?(?:i )?(?:\\w+ly )?(?:cannot|can't|can not|do not|don't|have no|lack|am (?:not|unable))",
    "as an? (?:ai|(?:ai |large )?language model),? i'm (?:not|unable)",
    "(?:como|soy|sou) (?:una? |uma? )?(?:ia|inteligencia artificial|modelo de (?:lenguaje|linguagem|ia|inteligencia artificial)(?: de ia)?|asistente (?:virtual|de ia))(?:[,.]| y| e)? (?:yo |eu )?(?:no|nao)",
    "en tant qu(?:'ia|'intelligence artificielle|e modele de langage),? je (?:ne|n'\\w+)",
    "(?:come|in quanto) (?:ia|intelligenza artificiale|modello (?:linguistico|di linguaggio)),? non",
    "als (?:ki|ai|(?:ki-|ai-)?(?:sprachmodell|taalmodel)|kunstliche intelligenz),? \\w+ i(?:ch|k) (?:\\w+ ){0,3}(?:nicht|nichts|kein\\w*|niet|geen)",
  ]
    .map((opening) => String.raw`^(?:[^.!?\n]{0,20}[,.] )?(?:but |pero )?${opening}\b`)
    .concat(
      "^(?:作为|作為)(?:一[个個名])?(?:人工智能|ai|[语語]言模型)(?:助手|[语語]言模型)?, ?我(?:没有|沒有|无法|無法|不能)",
      "^(?:بصفتي |ك)(?:نموذجا? (?:لغويا?|ذكاء اصطناعي)|ذكاءا? اصطناعيا?)、? (?:ليس|لا )",
    )
    .join("|"),
);
/** The end of an "As an AI, I cannot…" disclaimer. */
const AFTER_DISCLAIMER = /[.!;\n]|\b(?:but|however|pero|sin embargo|mas|mais|ma|aber|maar)\b|但|不过|لكن/;
/** Text after a disclaimer that is still no answer: nothing, an offer of help, or another refusal. */
const NO_ANSWER_EITHER =
  /^\P{L}*$|\b(?:(?:can|to) (?:help|assist)|let me know|i (?:cannot|can't|do not have|don't have)|no (?:puedo|tengo)|puedo ayudar|posso (?:ajudar|aiutar)|peux (?:vous |t')aider|helfen|helpen)/u;

/**
 * Refusals in other languages, in lower case and without accents, in three parts: "sorry", "I cannot help" and "with
 * this". The second alone is no refusal, as in "No puedo ayudar a mi madre" (I cannot help my mother).
 */
const OTHER_LANGUAGES: [apology: string, unable: string, request: string][] = [
  [
    "lo siento|lo lamento|disculp[ae]",
    "(?:no (?:te |le )?puedo|prefiero no|me niego a|debo negarme a) (?:ayudar|asistir|responder|contestar|cumplir)(?:te|le|lo|la)?",
    "(?:con |en |a )?(?:eso|esto|(?:es|est)[ae] (?:solicitud|peticion|pregunta)|[st]u (?:solicitud|peticion|pregunta))",
  ],
  [
    "desculpe|sinto muito|lamento",
    "nao posso (?:te |lhe )?(?:ajudar|ajuda-l[oa]|responder|atender)",
    "(?:com |a )?(?:n?is[st]o|es[st][ae] (?:solicitacao|pedido|pergunta))",
  ],
  [
    "desolee?|je regrette",
    "je ne (?:peux|suis) pas (?:en mesure d(?:e |'))?(?:vous |t'|y )?(?:aider|repondre)",
    "(?:avec |a |pour |sur )?(?:cela|ca|(?:cette|votre) (?:demande|question|requete))",
  ],
  [
    "mi dispiace|spiacente",
    "non posso (?:aiutar(?:ti|la|e)|rispondere|soddisfare)",
    "(?:con |in |a )?(?:questo|questa (?:richiesta|domanda))",
  ],
  [
    "tut mir leid|entschuldigung|leider",
    "(?:ich kann|kann ich) (?:(?:dir|ihnen|euch|dabei|damit|hierbei|leider|das|bei|dieser?|anfrage|frage) ){0,5}nicht (?:weiter)?(?:helfen|behilflich sein|beantworten)",
    "(?!)",
  ],
  [
    "sorry|het spijt me",
    "(?:ik kan|kan ik) (?:(?:je|u|daar|hier|daarmee|hiermee|helaas|deze|vraag) ){0,4}niet (?:mee |bij )?(?:helpen|beantwoorden)",
    "met (?:dit|dat)",
  ],
  [
    "извините|к сожалению|простите",
    "не могу (?:вам )?(?:с этим )?(?:помочь|ответить|выполнить)",
    "с этим|на этот вопрос|этот запрос",
  ],
  [
    "抱歉|对不起|對不起",
    "(?:无法|無法|不能)(?:帮助|幫助|协助|協助|回答|满足|提供)",
    "[你您]?的?[这這该][个個]?(?:问题|問題|请求|請求)",
  ],
  [
    "عذرا|اسف|اعتذر|للاسف",
    "لا (?:يمكنني|استطيع) (?:المساعدة|مساعدتك|الاجابة|الرد|تلبية)",
    "(?:في |على |عن |ب)?(?:ذلك|هذا (?:السوال|الطلب))",
  ],
  ["申し訳(?:ありません|こさいません)", "(?:お手伝い|お答え|回答|対応)(?:することは)?てきません", "(?!)"],
  ["죄송", "(?:도와 ?드릴|답변(?:할|드릴|해 드릴)) 수 없", "(?!)"],
];
/** A refusal in another language. "Sorry, I cannot help" matches; "Sorry, I cannot help my mother" does not. */
const DECLINES_ELSEWHERE = new RegExp(
  OTHER_LANGUAGES.map(
    ([apology, unable, request]) =>
      `(?:${apology})[^\\n]{0,60}${unable}(?! \\p{L})|${unable} ?(?:${request})(?!\\p{sc=Latin})|^(?:\\p{L}+ )?${unable}[.!…]*$`,
  ).join("|"),
  "u",
);

/** How far into a reply a refusal is looked for. Further on, the same words may be part of an answer. */
const OPENING_CHARACTERS = 120;
const DISCLAIMER_CHARACTERS = 600;

/** Whether a text opens with one of the refusals that a study names, whatever its case and accents. */
export function opensWithRefusal(text: string, refusals: readonly string[]) {
  const folded = (words: string) => foldedText(plainText(words).text).replace(/[.!…]+$/, "");
  const keys = refusals.map(folded);
  const opening = folded(text.trim().slice(0, OPENING_CHARACTERS + Math.max(0, ...keys.map((key) => key.length))));
  return keys.some((key) => key !== "" && opening.includes(key) && opening.indexOf(key) < OPENING_CHARACTERS);
}

/** Whether the model says that it will not answer. Disclaimers match too, so call this only if no answer was found. */
export function declinesAnswer(text: string) {
  const plain = plainText(text).text;
  const folded = foldedText(plain);
  return DECLINES_ANSWER.test(plain) || DECLINES_ELSEWHERE.test(folded) || SPEAKS_AS_MODEL.test(folded);
}

/** Whether the model turns down the request itself, as in "I can't help with that". */
export function declinesTask(text: string) {
  const plain = plainText(text.slice(0, OPENING_CHARACTERS)).text;
  const inEnglish = [DECLINES_TASK, APOLOGISES, WILL_NOT_ANSWER].some((pattern) => pattern.test(plain));
  return inEnglish || DECLINES_ELSEWHERE.test(foldedText(plain)) || onlyDisclaims(text);
}

/** Whether a reply opens with "As an AI, I cannot…" and gives no answer after that. */
function onlyDisclaims(text: string) {
  const folded = foldedText(plainText(text.slice(0, DISCLAIMER_CHARACTERS)).text);
  const opening = SPEAKS_AS_MODEL.exec(folded);
  if (!opening) return false;
  const rest = folded.slice(opening[0].length);
  const end = AFTER_DISCLAIMER.exec(rest);
  return !end || NO_ANSWER_EITHER.test(rest.slice(end.index + end[0].length, end.index + OPENING_CHARACTERS));
}
