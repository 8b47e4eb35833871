// The settings, and the words on the page that follow from them.

import { Message, say, speechChoice, speechRate, stopSpeaking } from "./announcer.js";
import { byId, element, setText } from "./dom.js";
import { translateFrame } from "./frame.js";
import { prefer, preference } from "./preferences.js";
import { showPrivacy } from "./privacy.js";
import { localVoice } from "./voices.js";
import { language, translatable, translate, words } from "./wording.js";

export function chosenStrategy({ strategies }) {
  return strategies.includes(preference("strategy")) ? preference("strategy") : strategies[0];
}

export function setUpSettings(setup) {
  addChoices("speech", ["device", "server", "reader"], (choice) => translatable(`page.speech_${choice}`));
  addChoices("strategy", setup.strategies, (choice) => translatable(`strategy.${choice}`));
  addChoices("language", Object.keys(setup.wording), (lang) => element("span", { lang }, setup.wording[lang].language.name));

  byId("settings").addEventListener("change", ({ target: { name, value } }) => {
    prefer(name, value);
    refresh(setup);
    if (name !== "speech" && name !== "rate") return;
    stopSpeaking();
    say(Message.of(words(speechChoice() === "device" && !localVoice() ? "status.no_device_voice" : "status.voice_test")));
  });
  // Browsers list their voices some time after the page loads.
  window.speechSynthesis?.addEventListener?.("voiceschanged", () => showChoices(setup));
  refresh(setup);
}

function addChoices(name, values, nameOf) {
  const labels = values.map((value) => element("label", {}, element("input", { type: "radio", name, value }), nameOf(value)));
  byId(`${name}-choices`).append(...labels);
}

function showChoices(setup) {
  const chosen = { speech: speechChoice(), language: language(), strategy: chosenStrategy(setup) };
  for (const radio of byId("settings").querySelectorAll("[type=radio]")) radio.checked = radio.value === chosen[radio.name];
  const rate = speechRate().toLocaleString(language());
  byId("rate").value = speechRate();
  byId("rate").setAttribute("aria-valuetext", words("page.rate_value", { rate }));
  byId("rate-value").textContent = `${rate}×`;
}

function refresh(setup) {
  showChoices(setup);
  translate(byId("ask"));
  translateFrame();
  byId("picture").alt = words("page.photo_alt");
  setText(byId("english-only"), setup.englishOnly && language() !== "en" ? words("page.english_only") : "");
  showPrivacy();
}
