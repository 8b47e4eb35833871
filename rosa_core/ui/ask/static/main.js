// Joins the controls of page.html to the conversation.

import { unlockVoice } from "./announcer.js";
import { Conversation } from "./conversation.js";
import { byId, element } from "./dom.js";
import { setUpFrame } from "./frame.js";
import { address } from "./server.js";
import { chosenStrategy, setUpSettings } from "./settings.js";
import { unlockTones } from "./tones.js";
import { photoFromWebcam } from "./webcam.js";
import { Failure, loadWording, translatable } from "./wording.js";

export function start(setup) {
  loadWording(setup);
  const conversation = new Conversation(setup.limits, () => chosenStrategy(setup));
  connectPhotoControls(conversation);
  connectQuestionControls(conversation);
  byId("question").maxLength = setup.limits.questionCharacters;
  byId("samples").append(...setup.samples.map((sample) => sampleButton(sample, conversation)));
  setUpFrame();
  setUpSettings(setup);

  const unlockSound = () => [unlockTones(), unlockVoice()];
  byId("ask").addEventListener("click", unlockSound, { once: true, capture: true });
  window.addEventListener("keydown", (event) => event.key === "Escape" && conversation.hush());
  window.addEventListener("pagehide", () => conversation.leave());
  byId("ask").hidden = false;
  byId("take").focus({ preventScroll: true });
}

function connectPhotoControls(conversation) {
  for (const name of ["take", "choose"]) {
    const input = byId(`${name}-input`);
    byId(name).onclick = () => {
      conversation.hush();
      input.click();
    };
    input.onchange = () => {
      if (input.files.length) conversation.newPhoto(input.files[0]);
      input.value = ""; // so that the same file can be chosen again
    };
  }
  byId("webcam").onclick = async () => {
    conversation.hush();
    const photo = await photoFromWebcam().catch((failure) => conversation.fail(failure));
    if (photo) conversation.newPhoto(photo);
  };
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
}

function sampleButton({ name, image, question }, conversation) {
  const url = address(`rosa_api/samples/${image}`);
  const picture = element("img", { src: url, alt: "", loading: "lazy" });
  const onclick = async () => {
    const file = await fetch(url).then((response) => response.blob()).catch(() => null);
    if (!file) return conversation.fail(new Failure("status.offline"));
    conversation.newPhoto(file);
    byId("question").value = question;
    conversation.ask();
  };
  return element("button", { type: "button", onclick }, picture, translatable(`sample.${name}`));
}
