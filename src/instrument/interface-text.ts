import { z } from "zod";
import { placeholdersOf } from "./resolving/template.js";

/** The survey's built-in buttons and messages. A study can reword or translate them under `interface`. */
export const ENGLISH_INTERFACE = {
  consentTitle: "Before you begin",
  agree: "I agree and want to take part",
  decline: "I do not want to take part",
  consentChanged: "This information has changed since you opened the page. Please read it again.",
  consentMissing: "To take part, please read this page and agree.",
  returningTitle: "Welcome back",
  returning: "You have been here before. You can go on from where you stopped.",
  startAnew: "That was not me: start from the beginning",
  startingAnew:
    "Your ID was used to start this study in another browser. To go on from where you stopped, open the study in " +
    "that browser. Here you can only start from the beginning.",
  usedTitle: "This ID has been used",
  used:
    "Someone has already opened this study with your ID. To keep that visit private, it is not shown here. " +
    "If it was you, open the study in the browser that you used. If you cannot, or it was not you, write to the researcher.",
  demographicsTitle: "About you",
  progress: "Progress",
  pageOf: "Page {page} of {pages}",
  pageOfAtMost: "Page {page} of at most {pages}",
  continue: "Continue",
  finish: "Finish",
  back: "Back",
  optional: "Optional",
  noAnswer: "Prefer not to answer",
  explain: "Please explain your answer.",
  specify: "Please specify",
  tickAll: "Tick all that apply.",
  rankAll: "Give each a place of its own, from 1 (first) to {max} (last).",
  rankDrag:
    "Drag these into your order, with the first at the top, or use the arrows. On a touch screen, hold, then drag.",
  rankUp: "Move up: {option}",
  rankDown: "Move down: {option}",
  rankPlace: "{option}: place {place} of {max}",
  rankKeep: "Keep this order",
  rankKept: "This order is your answer.",
  rankClear: "Clear the order",
  allocate: "The amounts must add up to {total}. An empty box counts as 0.",
  runningTotal: "Total",
  numberRange: "Give a number from {min} to {max}.",
  readingTime: "You can go on after {seconds} seconds on this page.",
  waitLeft: "Time to wait",
  waitOver: "You can go on now.",
  timeLeft: "Time left",
  secondsLeft: "{seconds} seconds left.",
  timeLimit: "This page moves on by itself after {seconds} seconds. What you have answered by then is kept.",
  timeLimitByHand:
    "You have {seconds} seconds for this page. When they are over, please go on, even if you have not finished.",
  tooSoon: "Please take a little more time over this page. You can go on in {seconds} s. What you entered is kept.",
  keepLink: "To pause, bookmark this page. Its address is your personal link, so do not share it.",
  pagesFinal: "Once you go on, your answers on this page are saved and cannot be changed.",
  alreadySaved:
    "You had already sent that page, perhaps in another tab. Saved pages are final, so your first answers were kept.",
  alreadySavedBack: "You had already sent that page, perhaps in another tab. The answers that you sent then were kept.",
  problemsTitle: "Please check your answers",
  answerMissing: "Please answer this question.",
  explanationMissing: "Please give your reasons.",
  answerInvalid: "This is not one of the possible answers.",
  numberInvalid: "Please enter a number. Write it like this: {example}",
  wholeNumberInvalid: "Please enter a whole number. Use digits only.",
  numberTooLow: "Please enter {min} or more.",
  numberTooHigh: "Please enter {max} or less.",
  numberOffStep: "Please enter a number in steps of {step}, starting from {min}.",
  tickAtLeast: "Please tick at least {min}.",
  tickAtMost: "Please tick no more than {max}.",
  optionStandsAlone: "“{option}” cannot be combined with another answer.",
  specifiedUnchosen: "You typed something beside “{option}”. Please choose that answer, or empty the box.",
  specifiedMissing: "You chose “{option}”. Please type your answer in the box beside it.",
  typedBesideNonAnswer: "You chose “{option}” and also typed an answer. Please empty the box, or untick “{option}”.",
  explanationAlone: "You gave reasons but no answer. Please answer the question, or empty the box for reasons.",
  rankEachOnce: "Please use each place from 1 to {max} once.",
  wrongTotal: "Your amounts add up to {sum}. Please make them add up to {total}.",
  answerNotValid: "This answer is not accepted here. Please check it.",
  textTooShort: "Please write at least {min} characters.",
  textTooLong: "Please use no more than {max} characters.",
  wrongPage: "What was sent does not belong to this page, so nothing was saved. Please answer the questions below.",
  notSaved: "We could not save this page. Nothing you entered is lost. Please wait a moment and try again.",
  completeTitle: "You have finished",
  complete: "Your answers are saved.",
  declinedTitle: "You have not taken part",
  declined: "Nothing about you was stored. Thank you for considering this study.",
  screenedOutTitle: "This study is not for you",
  screenedOut: "From your answers, you are not among the people whom this study can include. Thank you for your time.",
  fullTitle: "This study is full",
  full: "We have all the participants we need for now. Thank you for your interest.",
  closedTitle: "This study has closed",
  closed: "It no longer takes new participants. Thank you for your interest.",
  pausedTitle: "This study is paused",
  paused: "It is not taking new participants at the moment. Please come back later.",
  notOpenTitle: "This study is not open yet",
  notOpen: "The researcher is still preparing it. Please come back later.",
  withdrawnTitle: "You have withdrawn",
  withdrawn: "You have left the study, and the answers you gave through this link have been erased.",
  withdrawnKeptTitle: "You have withdrawn",
  withdrawnKept: "You have left the study, and none of your answers will be analysed. Some of them are still stored.",
  withdrawRest: "Erase the answers that are left",
  yourCode: "Your code",
  returnToPanel: "Return to the recruitment site",
  returnForPayment: "Follow this link so that your participation is credited.",
  reference: "Your participant number is {id}. Quote it if you write to the researcher.",
  withdraw: "Withdraw from the study",
  withdrawTitle: "Withdraw from the study?",
  withdrawWarning:
    "Your answers will be erased, and you will not be able to continue. This cannot be undone. " +
    "Backups and exports made before now still hold them; ask the researcher to have those erased too.",
  withdrawEarlier:
    "Answers that were given with your ID in another browser cannot be erased from here, so the researcher is asked " +
    "to erase them. To erase them at once, withdraw in that browser.",
  withdrawalAsked:
    "Someone has asked, with your ID, to withdraw you from this study. If that was you, withdraw below to erase your " +
    "answers. If not, you can go on, and be paid, as usual. Please tell the researcher.",
  withdrawConfirm: "Withdraw and erase my answers",
  withdrawOnlyWarning: "Your answers will be left out of the analyses.",
  withdrawOnly: "Withdraw",
  withdrawDeclined:
    "Someone has already agreed to take part in this browser, and what they sent is stored. " +
    "If that was you, you can withdraw here. If not, simply close this page.",
  withdrawCancel: "Go back",
  withdrawConsent: "What you agreed to",
  incompleteLinkTitle: "This link is incomplete",
  incompleteLink: "Please open the study from the recruitment site, so that we can credit your participation.",
  notFoundTitle: "This page does not exist",
  notFound: "Please check that you have the whole link.",
  tooManyTitle: "Too many requests",
  tooMany: "Please wait a minute, then reload this page.",
  tooLargeTitle: "That was too much to send",
  tooLarge: "Nothing was saved. Please go back and shorten your answers.",
  failedTitle: "Something went wrong",
  failed: "The pages you finished are saved. Please wait a moment, then reload this page.",
  preview: "Preview: these answers are never counted, and links to the recruitment site are not shown.",
};

export type InterfaceKey = keyof typeof ENGLISH_INTERFACE;

function translationOf(english: string) {
  const known = placeholdersOf(english);
  const rule = known.length > 0 ? `may use only {${known.join("}, {")}}` : "takes no placeholder";
  return z
    .string()
    .min(1)
    .refine((text) => placeholdersOf(text).every((name) => known.includes(name)), rule)
    .optional()
    .describe(english);
}

const translations = Object.entries(ENGLISH_INTERFACE).map(([key, english]) => [key, translationOf(english)]);

export const interfaceText = z
  .strictObject(Object.fromEntries(translations) as Record<InterfaceKey, ReturnType<typeof translationOf>>)
  .default({})
  .describe("Your own wording or translation of the survey's buttons and messages.");
