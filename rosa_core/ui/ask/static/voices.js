// The app's two voices. `speak` resolves when the text has been said or the signal aborts, and rejects if it cannot be said.

import { post } from "./server.js";
import { language } from "./wording.js";

const DEVICE_PATIENCE_MS = 3000;
const SERVER_PATIENCE_MS = 8000;
const KEPT_SOUNDS = 120;

/** Only a local voice: a network voice would send the answer to the browser's maker. */
export function localVoice() {
  const tag = (voice) => voice.lang.replace("_", "-"); // Android writes es_AR
  const all = window.speechSynthesis?.getVoices() ?? [];
  const voices = all.filter((voice) => voice.localService && tag(voice).split("-")[0] === language());
  const regional = voices.filter((voice) => navigator.languages.includes(tag(voice)));
  return voices.find((voice) => voice.default) ?? regional[0] ?? voices[0];
}

export const deviceVoice = {
  utterance: null, // Chrome fires no events for an utterance that was garbage-collected

  unlock() {
    speechSynthesis.speak(new SpeechSynthesisUtterance(""));
  },

  async fetchAhead() {},

  speak(text, rate, signal) {
    return new Promise((resolve, reject) => {
      const voice = localVoice();
      if (!voice) return reject(new Error("no local voice"));
      // Windows voices obey XML tags, and Apple's obey [[commands]]. A space makes both plain text.
      this.utterance = new SpeechSynthesisUtterance(text.replace(/<|\[(?=\[)/g, "$& "));
      const watchdog = setTimeout(() => {
        speechSynthesis.cancel();
        reject(new Error("the voice did not start"));
      }, DEVICE_PATIENCE_MS);
      const then = (settle) => () => {
        clearTimeout(watchdog);
        settle?.();
      };
      Object.assign(this.utterance, { voice, rate, lang: voice.lang });
      Object.assign(this.utterance, { onstart: then(), onend: then(resolve), onerror: then(reject) });
      signal.onabort = then(() => {
        resolve();
        speechSynthesis.cancel();
      });
      speechSynthesis.speak(this.utterance);
    });
  },
};

// One element for all sounds: iOS lets only an element that a tap has touched play later.
const player = new Audio();
const sounds = new Map();

/** Sounds are kept, and sped up by the player, so that Repeat needs no server at any rate. */
function soundOf(text) {
  const key = `${language()} ${text}`;
  const sound = sounds.get(key) ?? post("rosa_api/speak", text, { as: "blob", patience: SERVER_PATIENCE_MS });
  sound.catch(() => sounds.delete(key));
  sounds.delete(key);
  sounds.set(key, sound);
  if (sounds.size > KEPT_SOUNDS) sounds.delete(sounds.keys().next().value);
  return sound;
}

export const serverVoice = {
  unlock() {
    player.load();
  },

  fetchAhead: soundOf,

  async speak(text, rate, signal) {
    const sound = await soundOf(text);
    if (signal.aborted) return;
    URL.revokeObjectURL(player.src);
    player.src = URL.createObjectURL(sound);
    player.defaultPlaybackRate = player.playbackRate = rate;
    await new Promise((resolve, reject) => {
      player.onended = resolve;
      player.onerror = reject;
      signal.onabort = () => {
        resolve();
        player.pause();
      };
      player.play().catch(reject);
    });
  },
};
