// Joins the controls of page.html to the conversation.

import { unlockVoice } from "./announcer.js";
import { Conversation } from "./conversation.js";
import { byId, element } from "./dom.js";
import { setUpFrame } from "./frame.js";
import { setUpPrivacy } from "./privacy.js";
import { setQuestion, setUpQuestion } from "./question.js";
import { address, download } from "./server.js";
import { chosenStrategy, setUpSettings } from "./settings.js";
import { unlockTones } from "./tones.js";
import { Failure, loadWording, translatable } from "./wording.js";

const QUIETING = "#stop, #reading-controls button";

export function start(setup) {
  loadWording(setup);
  const conversation = new Conversation(setup.limits, () => chosenStrategy(setup));
  connectPhotoControls(conversation);
  connectQuestionControls(conversation);
  byId("samples").append(...setup.samples.map((sample) => sampleButton(sample, conversation)));
  setUpQuestion(setup);
  setUpPrivacy(setup);
  setUpFrame();
  setUpSettings(setup);
  byId("sign-in").onclick = () => location.reload();

  const unlockSound = () => [unlockTones(), unlockVoice()];
  byId("ask").addEventListener("click", unlockSound, { once: true, capture: true });
  byId("ask").addEventListener("click", (event) => notePress(event, conversation), { capture: true });
  window.addEventListener("keydown", (event) => event.key === "Escape" && stopEverything(conversation));
  window.addEventListener("pagehide", () => conversation.leave());
  document.addEventListener("visibilitychange", () => document.hidden && conversation.camera.close("status.camera_off"));
  new IntersectionObserver(() => byId("ask").offsetParent || conversation.camera.close("status.camera_off")).observe(byId("ask"));
  byId("ask").hidden = false;
  byId("take").focus({ preventScroll: true });
}

function notePress(event, conversation) {
  const button = event.target.closest("button");
  if (!button || button.matches(QUIETING)) return;
  if (event.detail < 2) return conversation.camera.wake();
  event.preventDefault(); // the second half of a double tap
  event.stopPropagation();
}

function stopEverything(conversation) {
  conversation.hush();
  conversation.camera.close("status.camera_off");
}

function connectPhotoControls(conversation) {
  const { camera } = conversation;
  const pick = (route, joins) => {
    const input = byId(`${route}-input`);
    conversation.hush();
    camera.close();
    input.dataset.joins = joins ? "yes" : "";
    input.click();
  };
  for (const route of ["take", "choose"]) {
    const input = byId(`${route}-input`);
    byId(route).onclick = () => pick(route, false);
    input.onchange = () => {
      if (input.files.length) conversation.receive(conversation.photo(input.files[0], route), { joins: !!input.dataset.joins });
      input.value = input.dataset.joins = ""; // so that the same file can be chosen again
    };
  }
  byId("add-side").onclick = () => {
    if (conversation.activity === "seeking") return camera.capture();
    if (!conversation.needPhoto()) return;
    if (camera.isOpen) camera.addSide();
    else pick(conversation.route === "choose" ? "choose" : "take", true);
  };
  byId("open-camera").onclick = () => [conversation.hush(), camera.open()];
  byId("capture").onclick = () => camera.capture();
  byId("close-camera").onclick = () => stopEverything(conversation);
}

function connectQuestionControls(conversation) {
  byId("speak").onclick = () => conversation.speak();
  byId("question").oninput = () => conversation.questionEdited();
  byId("question-form").onsubmit = (event) => {
    event.preventDefault();
    conversation.ask();
  };
  byId("more").onclick = () => conversation.describe();
  byId("read").onclick = () => conversation.read();
  byId("repeat").onclick = () => conversation.repeat();
  byId("stop").onclick = () => conversation.hush();
  byId("previous").onclick = () => conversation.recital?.move(-1);
  byId("pause").onclick = () => conversation.recital?.pauseOrResume();
  byId("next").onclick = () => conversation.recital?.move(1);
}

function sampleButton({ name, image, question }, conversation) {
  const path = `rosa_api/samples/${image}`;
  const picture = element("img", { src: address(path), alt: "", loading: "lazy" });
  const onclick = async () => {
    conversation.camera.close();
    try {
      conversation.receive(conversation.photo(await download(path), "choose"));
      setQuestion(question);
      conversation.ask();
    } catch (failure) {
      conversation.fail(failure.key === "status.offline" ? new Failure("status.sample_offline") : failure);
    }
  };
  return element("button", { type: "button", onclick }, picture, translatable(`sample.${name}`));
}
