// The app's two voices. `speak` resolves when the text has been said or the signal aborts, and rejects if it cannot be said.

import { sleep } from "./dom.js";
import { post } from "./server.js";
import { language } from "./wording.js";

const DEVICE_PATIENCE_MS = 3000;
const SLOWEST_MS_A_CHARACTER = 150;
const AFTER_CANCELLING_MS = 300;
const SERVER_PATIENCE_MS = 8000;
const KEPT_SOUNDS = 120;
// Apple lists its joke voices and its robotic ones among the rest, and often first.
const ODD_VOICE =
  /eloquence|speech\.synthesis\.voice\.(?!Alex)|\b(Albert|Bad News|Bahh|Bells|Boing|Bubbles|Cellos|Eddy|Flo|Fred|Good News|Grandma|Grandpa|Jester|Junior|Kathy|Organ|Ralph|Reed|Rocko|Sandy|Shelley|Superstar|Trinoids|Whisper|Wobble|Zarvox)\b/;
const FINE_VOICE = /premium|enhanced/i;

/** Only a local voice: a network voice would send the answer to the browser's maker. */
export function localVoice() {
  const tag = (voice) => voice.lang.replace("_", "-"); // Android writes es_AR
  const all = window.speechSynthesis?.getVoices() ?? [];
  const hasOneDefault = all.filter((voice) => voice.default).length === 1; // WebKit marks them all
  const merit = (voice) => {
    const names = `${voice.voiceURI} ${voice.name}`;
    const isRegional = navigator.languages.includes(tag(voice));
    return 8 * (hasOneDefault && !!voice.default) - 4 * ODD_VOICE.test(names) + 2 * isRegional + FINE_VOICE.test(names);
  };
  const voices = all.filter((voice) => voice.localService && tag(voice).split("-")[0] === language());
  return voices.sort((one, other) => merit(other) - merit(one))[0];
}

let utterance; // Chrome fires no events for one that was garbage-collected
let cancelledAt = -Infinity;

export const deviceVoice = {
  unlock() {
    speechSynthesis.speak(new SpeechSynthesisUtterance(""));
  },

  async fetchAhead() {},

  /** Safari drops what is spoken just after a `cancel()`, and then says that it has ended. */
  async speak(text, rate, signal) {
    for (let tries = 0; tries < 2; tries += 1) {
      const wait = cancelledAt + AFTER_CANCELLING_MS - performance.now();
      if (wait > 0) await sleep(wait);
      if (signal.aborted || (await utter(text, rate, signal))) return;
      cancelledAt = performance.now();
    }
    throw new Error("the voice dropped it");
  },
};

/** Resolves to whether it started. */
function utter(text, rate, signal) {
  return new Promise((resolve, reject) => {
    const voice = localVoice();
    if (!voice) return reject(new Error("no local voice"));
    let hasStarted = false;
    let watchdog = setTimeout(() => cancel(reject), DEVICE_PATIENCE_MS);
    const finish = (settle) => {
      clearTimeout(watchdog);
      mine.onstart = mine.onend = mine.onerror = signal.onabort = null;
      settle(hasStarted);
    };
    const cancel = (settle) => {
      finish(settle);
      speechSynthesis.cancel();
      cancelledAt = performance.now();
    };
    // Windows voices obey XML tags, and Apple's obey [[commands]]. A space makes both plain text.
    const mine = (utterance = new SpeechSynthesisUtterance(text.replace(/<|\[(?=\[)/g, "$& ")));
    Object.assign(mine, { voice, rate, lang: voice.lang, onend: () => finish(resolve), onerror: () => finish(reject) });
    mine.onstart = () => {
      hasStarted = true;
      clearTimeout(watchdog);
      // An `end` that never comes must not hold up the next answer.
      watchdog = setTimeout(() => cancel(resolve), DEVICE_PATIENCE_MS + (SLOWEST_MS_A_CHARACTER * text.length) / Math.min(rate, 1));
    };
    signal.onabort = () => cancel(resolve);
    speechSynthesis.speak(mine);
  });
}

// One element for all sounds: iOS lets only an element that a tap has touched play later.
const player = new Audio();
const sounds = new Map();

/** Sounds are kept, and sped up by the player, so that Repeat needs no server at any rate. */
function soundOf(text) {
  const key = `${language()} ${text}`;
  const sound = sounds.get(key) ?? post("rosa_api/speak", text, { as: "blob", query: { pronounced: "" }, patience: SERVER_PATIENCE_MS });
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
