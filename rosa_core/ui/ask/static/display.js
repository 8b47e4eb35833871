// What stands on the page: the status, the answer, the photo and the earlier answers. None of it is announced from here.

import { byId, element, setPicture, setText } from "./dom.js";
import { hideViews } from "./views.js";
import { words } from "./wording.js";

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
export function showAnswer(question, paragraphs, kind) {
  shownQuestion = question;
  byId("answer").dataset.kind = kind;
  byId("answer-text").replaceChildren(...paragraphs.map((text) => element("p", { dir: "auto" }, text)));
  byId("no-answer").hidden = true;
  byId("answer").scrollIntoView({ block: "nearest" });
}

/** Move the answer, if there is one, to the earlier answers. */
export function retireAnswer() {
  if (shownQuestion === null) return;
  const heading = element("h3", {}, shownQuestion);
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
