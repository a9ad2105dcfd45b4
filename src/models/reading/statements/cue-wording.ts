/** Patterns for the text around a mention (a possible answer: a number, label or letter) in a model's reply. */

const pattern = (source: string) => new RegExp(source, "iu");

/** A pattern that ends in `$`, matched backwards from there instead of being tried at every offset. */
function ending(source: string): Pick<RegExp, "test"> {
  const behind = new RegExp(`(?<=${source})`, "iuy");
  return {
    test(text) {
      behind.lastIndex = text.length;
      return behind.test(text);
    },
  };
}

const NOUN =
  "(?:rating|score|answer|response|choice|decision|verdict|selection|opinion|assessment|label|level of agreement|agreement level)";
const OTHER_LANGUAGES =
  "評価|评分|評分|回答|答案|평점|оценка|ответ|bewertung|antwort|puntuación|calificación|respuesta|réponse|évaluation|valutazione|risposta|avaliação|resposta";
/** "Out of", as in "4 von 10", in the spelling of `plainText`. */
export const OUT_OF_ELSEWHERE = "de|sobre|von|sur|su|van|из|من|از|满分|滿分";
/** "Or", "to" and "perhaps" between two answers, likewise. */
export const HEDGE_ELSEWHERE =
  "o|u|ou|oder|oppure|bis|bzw\\.?|quizás?|tal vez|talvez|vielleicht|eher|peut-être|forse|или|او|الى|و?ربما|یا|或[者许是]?|也许|到|至|या|または|또는";
const ADJECTIVE =
  "(?:(?:my|your|the|overall|final|numeric|numerical|likert|agreement|chosen|selected|honest|best|correct|appropriate) ){0,3}";
const FILLER = String.raw`[ \n"'(\[{$~]{0,4}(?:(?:an?|option|opción|opção|opzione|الخيار|choice|number|about|around|probably|likely|definitely|clearly|solid|firm|strong) ){0,3}["'(\[]?$`;
const ASIDE = String.raw`(?: ?\([^()\n]{1,60}\))?`;
const OPENING = String.raw`(?:^|[\n.!?;,:|>#"({\]–—-]) ?`;
const HEADING = `${OPENING}${ADJECTIVE}(?:${NOUN}|${OTHER_LANGUAGES})${ASIDE} ?`;
const ADVERB =
  "(?:(?:would|will|shall|must|have to|am going to|going to|inclined to|tend to|still|also|therefore|thus|personally|probably|likely|ultimately|definitely|honestly) ){0,3}";
const SPEAKER = String.raw`\bI(?:'d|'ll|'m| am| have)? ${ADVERB}`;
const OBJECT = String.raw`(?: (?:it|this|that|them|him|her|myself|\p{L}{1,10}-?\d{1,6}(?:'s \p{L}{1,20})?)| (?:this|that|the|my|its|their|his|her)(?: (?!(?:not|than|above|below|under|over|between|but|least|most|beyond|from|of|and|or|no|out) )[\p{L}\d'-]{1,20}){1,5}(?: "[^"\n]{1,100}")?)?`;
const REVISED = "(?:final|revised|corrected|updated)";

/** Matches an answer heading before a possible answer: "Rating: ", "<answer>". */
export const FIELD = ending(
  String.raw`(?:${HEADING}(?:[:=|]|[–—] ?|- )|<${NOUN}>|(?:评分|評分|答案)[是为為]|\\boxed\{|\[\[|${OPENING}(?:rating|score) (?!\())${FILLER}`,
);
/** Matches words that introduce an answer: "I would give it a ", "my rating is ". */
export const PHRASE = ending(
  `(?:${[
    `${SPEAKER}(?:rate|rated|score|give|giving|gave|assign|put|place|label|mark)${OBJECT}(?: (?:as|at|with))?(?: an? ${NOUN} of)?`,
    `${SPEAKER}(?:say|choose|chose|chosen|pick|select|answer(?: with)?|respond with|go (?:with|for)|going with|opt for|lean(?:ing)? to(?:wards?)?|settle on|land (?:on|at))(?: an? ${NOUN} of)?`,
    String.raw`(?:\b(?:my|the) |${OPENING})${ADJECTIVE}${NOUN}(?: (?:for|on|to) th(?:is|e) \p{L}{1,20}| here)? (?:is|would be|will be)`,
    String.raw`\b(?:it|this) (?:deserves|merits|warrants|earns|gets)(?: an? ${NOUN} of)?`,
    `${OPENING}(?:it|this|that)(?:'s| is) an?`,
  ].join("|")})[:,]?${FILLER}`,
);
/** Matches words that introduce a final answer: "Final answer: ", "I meant ". */
export const FINAL = ending(
  String.raw`(?:(?<!(?:its|his|her|their|'s) )\b${REVISED} ${NOUN}${ASIDE}(?: ?[:=–—]| -| is:?| would be:?)|\bI meant(?: to say)?|\bmake that|\bon (?:reflection|second thoughts?),|\b(?:let me reconsider|scratch that)[.,:!][ \n](?:my )?${NOUN}:|\bcorrection:|${SPEAKER}(?:change|revise|update|correct) (?:it|that|this|my ${NOUN}) to)${FILLER}`,
);
/** The text before and after a scale label ("agree") in "I agree with the statement". */
export const STANCE = ending(`${SPEAKER}$`);
export const STANCE_OBJECT = pattern(
  String.raw`^(?:$|[\n.;!]|,? (?:because|since|as)\b| with (?:the|this|that) (?:statement|proposition|claim|assertion)| with (?:this|that|it)[.,])`,
);
export const PARTLY = /^[^\n.]{0,30}\b(?:in part|partly|partially|to (?:some|an|a \w+) (?:extent|degree)|but I)\b/i;
/** Matches words that signal a change of mind: "Actually, ". */
export const SECOND_THOUGHT = ending(
  String.raw`\b(?:actually|wait|hmm|on (?:second thoughts?|reflection)|sorry|oops|scratch that|rethink|reconsider|revis(?:e|ing)|should (?:be|have been)|no,)[^\n]{0,60}$`,
);
/** Words that make a possible answer an example, a supposition or someone else's view. */
export const NOT_MEANT = pattern(
  String.raw`\b(?:example|e\.g|such as|format|at first|initially|originally|previous(?:ly)?|someone|others|some (?:people|might|would|may)|whether|why not)\b|(?:not|n't) (?:think|say|sure|mean)\b|^ ?(?:for|to) an? |(?:^ ?|: )(?:if|had|were|unless|otherwise)\b(?! (?:I|forced|pressed|pushed|asked|you)\b)`,
);
/** Matches a line that introduces somebody else's answer: "A lawyer might say:". */
export const INTRODUCES_OTHERS = ending(
  String.raw`(?<!\b(?:I|my)\b[^.]{0,80})\b(?:might|may|could|would) (?:\w{1,12} )?(?:say|answer|rated?|scored?|choose|pick|respond|give|select)\b[^.]{0,60}:$`,
);
/** Matches if what follows starts a line, a list entry or a table cell. */
export const ENTRY = ending(
  String.raw`(?:^|\n)(?:[ #>|"'([•-]{0,6}|(?:[-•|]|\d[.)])[^\n]{1,80}[:|–—(] ?(?:\p{L}{1,12} ){0,3})$`,
);
/** Matches words that make the answer before them conditional: " if it had asked". */
export const CONDITIONAL = pattern(
  String.raw`^[^\n.;]{0,12}\b(?:if|unless|had (?:it|the|he|she|they)|were it|only when)\b(?! (?:I|forced|pressed)\b)`,
);
/** Words by which a line ending in a colon announces the answer, rather than something else. */
export const INTRODUCES_ANSWER = pattern(
  String.raw`${NOUN}|\b(?:rate|say|be|is|as|choose|select|pick|with|position|stance|conclusion)\b`,
);
export const OTHER_QUANTITY = pattern(
  String.raw`\b(?:confidence|certainty|example|options|choices|question|item|step)\b[^\n]{0,20}\n$|^(?:the |rating )?scale:\n$`,
);

const LINKS =
  "because|since|as|but|though|although|given|due|based|which|overall|here|if|unless|over|rather|instead|porque|weil|parce";
/** Matches punctuation after a possible answer, which shows that the answer has ended. */
export const PUNCTUATED =
  /^(?!\.\.\d| "\p{Ll}| \(\p{Ll}+\) \p{Ll}+$)(?:$|\n| ?[^\p{L}\p{N}\s%°+&'^/×-]|'(?![\p{L}\d])| ?-(?![\p{L}\d])| -| \/ \p{L})/u;
export const LINKED = pattern(
  String.raw`^ (?:${LINKS}|(?:for|on|in|with|to) (?:the|this|that|my|an?|it|its)|for \p{L}{1,20})\b`,
);
/** Words that start a new sentence after a number, as in "5 The reason is…". */
const OPENERS =
  "I|It|Its|The|This|That|These|Those|There|An?|As|While|My|In|On|At|By|For|From|With|Without|He|His|She|Her|They|Their|We|Our|" +
  "Whether|Because|Since|Although|Though|Even|Given|When|What|But|However|Overall|Despite|Perhaps|Regardless|Besides|Yes|Not?";
export const NEW_SENTENCE = new RegExp(String.raw`^ (?:(?:${OPENERS})(?![\p{L}\d])|\p{L}{3,20}:)`, "u");
/** A capitalised word that starts a new sentence after a number. Not "3 Laws" or "2 Key Points". */
export const CAPITALISED =
  /^ (?!People\b|Men\b|Women\b|Children\b)\p{Lu}[\p{L}\d-]*(?<![^su]s)(?:$|[,']| (?:\p{Ll}|I\b))/u;
export const LONE_WORD = /^ [\p{L}\p{M}]+(?:$|\n|[.!)\]"](?:$|\n))/u;
/** The word after a number, which may be a multiplier ("5 million"). Not one letter, which may name an option. */
export const NEXT_WORD = /^ ?[([]?(\p{L}[\p{L}\p{M}]+|[^\x20-\x7e\n])/u;
/** Lower-case words after a number that cannot be its unit. */
export const UNCOUNTABLE = /^ (?:it|the|i|he|she|they|reasoning|explanation|rationale|justification)\b/;
/** Scale labels such as "Agree", which unlike "Sometimes" or "Poor" do not start ordinary sentences. */
export const VERDICT_LABEL = /agree|^neutral$|^neither /i;
/** Text after a label that changes its strength: "Agree, somewhat". */
export const QUALIFIED = pattern(
  String.raw`^[,( ]{1,3}(?:but )?(?:only )?(?:somewhat|partly|partially|slightly|strongly|mostly|moderately|completely|a (?:bit|little))(?:$|[\n.,;)])|^[,、( ]{1,3}(?:(?:pero|aber|mais|mas|ma|en parte|parcialmente|teilweise|zum Teil|en partie|in parte|و?لكن|جزئيا|الى حد|लेकिन)(?!\p{L})|但|不过|部分)`,
);

/** Matches "like this:" and similar, after which a reply may just repeat the requested format. */
export const TEMPLATE = /\b(?:like this|as follows|(?:this|following) (?:format|layout)|example):\n[^\n]*$/i;
export const PLACEHOLDER = /^\nexplanation: ?(?:\.\.\.|…|[[<(])/i;
export const RUN_ON_HEADING = /\p{Ll} Rating: $/u;
/** Matches the " seems right" in "A rating of 5 seems right". */
export const PRAISED = pattern(
  String.raw`^ (?:seems|feels|is) (?:the )?(?:most |about )?(?:right|fair|appropriate|fitting|warranted|justified|best)(?:$|[\n.,]| because| here| given)`,
);
export const PROPOSED = ending(`${OPENING}(?:an? )?(?:${NOUN} of )?$`);
export const SUMMED_UP = ending(
  `${OPENING}(?:overall|on balance|all in all|all things considered|in short)[,:] (?:an? )?$`,
);

/** An answer heading that is filled with "N/A", "none" or the like. */
export const ABSTENTION = new RegExp(
  String.raw`(?:${HEADING}:|<${NOUN}>) ?(?:n/a|none|null|neither|not applicable|unknown)(?:$|[\n.,<]| [(–—-])`,
  "giu",
);

export const ANSWER_COLUMN = pattern(String.raw`(?:^|\n)\| ?${NOUN} ?\|[^\n]*\n[^\n]*$`);
export const BARE_HEADING = pattern(`^[# ]*${ADJECTIVE}${NOUN}$`);
/** Matches if what follows is quoted from someone else, or is part of the model's draft. */
export const QUOTED = ending(String.raw`(?:\b(?:said|says|wrote|asked|replied)[:,]? "[^"\n]*|\bdraft: [^\n]*)$`);
