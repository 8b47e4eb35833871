// What stands on the page: the status, the answer, the photo and the earlier answers. None of it is announced from here.

import { readerSpeaks } from "./announcer.js";
import { byId, element, handOverFocus, hide, setPicture, setText } from "./dom.js";
import { hideViews } from "./views.js";
import { words } from "./wording.js";

const HEADLINE = 140; // characters of an answer in the largest type

let shownQuestion = null;

/** `state` is "busy", "listening", "error" or "". */
export function showStatus(text, state = "") {
  setText(byId("status"), text);
  byId("ask").dataset.state = state;
  if (state === "error") byId("status").scrollIntoView({ block: "nearest" });
}

export function showNote(text) {
  setText(byId("photo-note"), text);
}

/** `question` heads it later, among the earlier answers. */
export function showAnswer(question, { script, certainty = "" }, isLong) {
  const paragraph = ({ text, is_aside }) => element("p", { dir: "auto", tabIndex: -1, className: is_aside ? "aside" : "" }, text);
  shownQuestion = question;
  byId("answer").dataset.kind = certainty;
  byId("answer").classList.toggle("lengthy", script.filter((each) => !each.is_aside).map((each) => each.text).join().length > HEADLINE);
  byId("answer-text").replaceChildren(...script.map(paragraph));
  byId("no-answer").hidden = true;
  byId("reading-controls").hidden = !isLong || readerSpeaks();
  byId(byId("reading-controls").hidden ? "answer" : "card").scrollIntoView({ block: "nearest" });
}

export function focusParagraph(index) {
  byId("answer-text").children[index]?.focus();
}

/** Move the answer, if there is one, to the earlier answers. */
export function retireAnswer() {
  if (shownQuestion === null) return;
  const heading = element("h3", {}, shownQuestion);
  handOverFocus(byId("answer"), byId("speak"));
  hide(byId("reading-controls"), byId("speak"));
  byId("earlier-list").prepend(element("li", {}, heading, ...byId("answer-text").children));
  byId("earlier").hidden = byId("no-answer").hidden = false;
  byId("answer").dataset.kind = "";
  shownQuestion = null;
  hideViews();
}

export function showPicture(blob, captionKey) {
  const picture = byId("picture");
  picture.onload = () => (byId("figure").hidden = false);
  picture.onerror = hidePicture; // a format that only the server can open
  setPicture(picture, blob);
  byId("caption").dataset.say = captionKey;
  byId("caption").textContent = words(captionKey);
}

export function hidePicture() {
  byId("picture").onload = null;
  byId("figure").hidden = true;
}
