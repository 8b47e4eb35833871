// The question field. It keeps what was asked, to be asked again or corrected, but its user cannot see it there.

import { byId } from "./dom.js";

const MOVES = /^(Arrow(Left|Right)|Home|End)$/;

let commands, politeWords;
let isSpent = false; // typing now starts a new question

export function setUpQuestion(setup) {
  ({ commands, politeWords } = setup);
  const field = byId("question");
  field.maxLength = setup.limits.questionCharacters;
  field.onfocus = () => isSpent && field.select();
  // As in an address bar, the first tap selects it all, and a second one or an arrow key starts a correction.
  field.onmousedown = (event) => {
    if (document.activeElement === field) isSpent = false;
    else if (isSpent) {
      event.preventDefault();
      field.focus();
    }
  };
  field.onkeydown = (event) => void (isSpent &&= !MOVES.test(event.key));
  field.onbeforeinput = ({ inputType }) => {
    // A screen reader puts the caret at either end. Anywhere else, its user has moved it there.
    const isAtAnEnd = [0, field.value.length].includes(field.selectionEnd) && field.selectionStart === field.selectionEnd;
    if (isSpent && isAtAnEnd && inputType.startsWith("insert") && inputType !== "insertLineBreak") field.value = "";
    isSpent = false;
  };
}

export function setQuestion(text) {
  byId("question").value = text;
}

/** The question, which from now on is an old one. */
export function takeQuestion() {
  const field = byId("question");
  isSpent = true;
  if (document.activeElement === field) field.select();
  return field.value;
}

export const hasNewQuestion = () => !isSpent && byId("question").value !== "";

/** "repeat", "read" or "describe", if that is all that the text says. */
export function commandIn(text) {
  const plain = (phrase) => ` ${phrase.normalize("NFD").toLowerCase().replace(/\p{M}/gu, "").match(/\p{L}+|\p{N}+/gu)?.join(" ")} `;
  const said = politeWords.reduce((rest, polite) => rest.replace(plain(polite), " "), plain(text));
  return Object.keys(commands).find((name) => commands[name].some((phrase) => plain(phrase) === said));
}
